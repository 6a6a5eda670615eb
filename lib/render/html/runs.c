/* The sections on several runs: the tables of pt-diff and pt-trend. */
#include "base/shell.h"
#include "render/diff.h"
#include "render/html/sections.h"
#include "render/trend.h"
#include "render/trend_svg.h"

#define TABLE_ROWS 20
#define CHARTS 6

int
pt_page_comparison(struct pt_page *p)
{
	const struct pt_page_words *words = p->content->words;
	const struct pt_gate *gate = p->content->gate;
	struct pt_buf line;

	PT_PUT(p,
	    "<p class=\"lead\">The base runs against the new ones, with the largest change first. <b>[whole]</b> is the whole profile.");
	if (pt_compare_has_several(gate->compare))
		PT_PUT(p,
		    " <b>±</b> is how much a side's runs differ from each other, and <b>p</b> is how often noise alone would look like such growth.");
	PT_PUT(p, "</p>\n");
	if (pt_diff_write(pt_page_report(p), gate, TABLE_ROWS, p->e) == -1)
		return -1;
	line = pt_page_start_command(p, "pt-diff", &words->comparing);
	if (pt_gate_is_set(gate))
		pt_buf_printf(
		    &line, " --fail-above %.15g", gate->policy.fail_above);
	pt_words_add(&line, &words->base_inputs);
	pt_shell_word(&line, "--vs");
	pt_words_add(&line, &words->inputs);
	pt_page_command(p, &line);
	return 0;
}

int
pt_page_trends(struct pt_page *p)
{
	const struct pt_page_words *words = p->content->words;
	const struct pt_trend *trend = p->content->trend;
	struct pt_buf line;

	PT_PUT(p,
	    "<p class=\"lead\">What changed by more than its usual noise, and when. A <b>step</b> is a sudden change, and a <b>drift</b> is a gradual one.</p>\n");
	if (pt_trend_write(pt_page_report(p), trend, NULL, TABLE_ROWS, p->e) ==
	    -1)
		return -1;
	PT_PUT(p, "<div class=\"picture\">");
	pt_trend_svg(&p->html, trend, CHARTS);
	PT_PUT(p, "</div>\n");
	line = pt_page_start_command(p, "pt-trend", &words->points);
	pt_words_add(&line, &words->comparing);
	if (pt_trend_is_gate(trend))
		pt_buf_printf(
		    &line, " --fail-above %.15g", trend->policy.fail_above);
	pt_words_add(&line, &words->base_inputs);
	pt_words_add(&line, &words->inputs);
	pt_page_command(p, &line);
	return 0;
}
