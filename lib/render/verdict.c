#include "render/verdict.h"

#include <inttypes.h>

#include "base/text.h"
#include "render/name.h"
#include "render/runs_text.h"

#define NAME_COLUMNS 200

static void
add_safe(struct pt_buf *text, struct pt_buf *raw)
{
	struct pt_buf safe = {0};

	pt_sanitize(&safe, pt_buf_str(raw));
	pt_name_fit(text, pt_buf_str(&safe), NAME_COLUMNS);
	text->failed |= raw->failed || safe.failed;
	pt_buf_free(&safe);
	pt_buf_free(raw);
}

void
pt_sentence_name(struct pt_buf *text, const struct pt_runs *r, size_t row)
{
	struct pt_buf raw = {0};

	pt_runs_row_name(r, row, &raw);
	add_safe(text, &raw);
}

void
pt_compare_title(struct pt_buf *text, const struct pt_compare *c)
{
	const struct pt_compare_side *base = &c->sides[PT_BASE],
				     *now = &c->sides[PT_NEW];
	struct pt_buf raw = {0};

	pt_runs_describe(&raw, c->runs);
	add_safe(text, &raw);
	if (pt_compare_has_several(c))
		pt_buf_printf(text, ", medians of %zu and %zu runs",
		    base->count, now->count);
	if (base->runs > (int64_t)base->count ||
	    now->runs > (int64_t)now->count)
		pt_buf_printf(text,
		    ", merged from %" PRId64 " and %" PRId64 " runs",
		    base->runs, now->runs);
	pt_buf_char(text, '\n');
}

static struct pt_short
human_time(pt_weight time)
{
	return time == 0 ? (struct pt_short){"an unknown time"} :
			   pt_human(time, PT_UNIT_TIME);
}

void
pt_compare_extent(struct pt_buf *text, const struct pt_compare *c)
{
	const struct pt_compare_side *base = &c->sides[PT_BASE],
				     *now = &c->sides[PT_NEW];

	if (base->time > 0 || now->time > 0)
		pt_buf_printf(text,
		    "%s base run lasted %s, and %s new run %s\n",
		    base->runs > 1 ? "a" : "the", human_time(base->time).text,
		    now->runs > 1 ? "a" : "the", human_time(now->time).text);
	if (c->per != PT_OVER_FRAMES)
		return;
	pt_buf_printf(text, "the main loop is ");
	pt_sanitize(
	    text, pt_utf8_cut(pt_buf_str(&c->runs->loop), NAME_COLUMNS));
	pt_buf_printf(text, ", with %s and %s frames%s\n",
	    pt_human_count((uint64_t)pt_weight_round(base->frames)).text,
	    pt_human_count((uint64_t)pt_weight_round(now->frames)).text,
	    base->runs > 1 || now->runs > 1 ? " a run" : "");
}

void
pt_verdict_headline(struct pt_buf *text, const struct pt_gate *g)
{
	if (pt_gate_failures(g) > 0)
		pt_buf_printf(text,
		    "The gate fails: %zu of the %zu row%s tested grew by more than %g%%.\n",
		    pt_gate_failures(g), g->tested, pt_plural(g->tested),
		    g->policy.fail_above);
	else
		pt_buf_printf(text,
		    "The gate passes: no %sgrowth above %g%% in the %zu row%s tested.\n",
		    pt_compare_has_several(g->compare) ||
			    g->outcomes[PT_UNDER_MIN_DELTA] > 0 ?
			"significant " :
			"",
		    g->policy.fail_above, g->tested, pt_plural(g->tested));
}

static void
add_replacement(struct pt_buf *text, const struct pt_gate *g, size_t row)
{
	const struct pt_compare *c = g->compare;
	const uint32_t gone = g->rows[row].replaces;

	pt_buf_printf(text, "takes the place of ");
	pt_sentence_name(text, c->runs, gone);
	pt_buf_printf(text, ", which is gone (%s)",
	    pt_human_change(g->rows[gone].size, g->rows[row].size).text);
}

void
pt_verdict_replacement(struct pt_buf *text, const struct pt_gate *g, size_t row)
{
	pt_sentence_name(text, g->compare->runs, row);
	pt_buf_char(text, ' ');
	add_replacement(text, g, row);
	pt_buf_char(text, '\n');
}

void
pt_verdict_failure(struct pt_buf *text, const struct pt_gate *g, size_t row)
{
	const struct pt_runs *r = g->compare->runs;
	const bool by_total = g->rows[row].outcome == PT_FAILED_BY_TOTAL;
	struct pt_spread sides[PT_SIDES];
	pt_weight base, now;

	pt_compare_spread(g->compare, row,
	    by_total ? PT_MEASURE_TOTAL : PT_MEASURE_VALUE, sides, NULL);
	base = sides[PT_BASE].median;
	now = sides[PT_NEW].median;
	pt_sentence_name(text, r, row);
	pt_buf_printf(text, ": %s (%s)",
	    pt_runs_amount(r, now - base, true).text,
	    pt_human_change(base, now).text);
	if (by_total)
		pt_buf_printf(
		    text, " in total, through callees too small to test");
	if (g->rows[row].replaces != 0) {
		pt_buf_printf(text, "; it ");
		add_replacement(text, g, row);
	}
	pt_buf_char(text, '\n');
}

static void
add_spared(struct pt_buf *text, const struct pt_gate *g)
{
	static const char *const reasons[PT_OUTCOMES] = {
	    [PT_WITHIN_NOISE] = "within noise",
	    [PT_TOO_SMALL_TO_TEST] = "untested (under --min-share)",
	    [PT_UNDER_MIN_DELTA] = "under --min-delta",
	    [PT_IGNORED] = "ignored",
	    [PT_RENAMED] = "renamed",
	};
	const char *lead = ":";
	size_t count = 0;

	for (size_t i = 0; i < PT_OUTCOMES; i++)
		count += reasons[i] != NULL ? g->outcomes[i] : 0;
	if (count == 0)
		return;
	pt_buf_printf(text, "%s %srow%s grew by more than %g%% without failing",
	    pt_human_count(count).text, pt_gate_failures(g) > 0 ? "other " : "",
	    pt_plural(count), g->policy.fail_above);
	for (size_t i = 0; i < PT_OUTCOMES; i++) {
		if (reasons[i] == NULL || g->outcomes[i] == 0)
			continue;
		pt_buf_printf(text, "%s %s %s", lead,
		    pt_human_count(g->outcomes[i]).text, reasons[i]);
		lead = ",";
	}
	pt_buf_printf(text, ".\n");
}

void
pt_verdict_caveats(struct pt_buf *text, const struct pt_gate *g)
{
	const struct pt_compare *c = g->compare;

	add_spared(text, g);
	if (c->per == PT_OVER_RUNS &&
	    4 * c->sides[PT_NEW].size < c->sides[PT_BASE].size)
		pt_buf_printf(text,
		    "The new side weighs under a quarter of the base: check that its runs did the whole job.\n");
}
