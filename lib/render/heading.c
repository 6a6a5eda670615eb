#include "render/heading.h"

#include <inttypes.h>
#include <stdio.h>

#include "render/name.h"

#define ESTIMATED \
	"stacks are estimated: the capture records only callers and callees"
#define INCOMPLETE "incomplete: part of the input could not be read"

/* How many of the functions that -f matched are named, and in what width. */
#define NAMED_MATCHES 4
#define NAME_WIDTH 40

static bool
is_partial(const struct pt_metric_choice *choice)
{
	return choice->filtered ||
	    (choice->diff_base == 0 && choice->seen != choice->capture);
}

struct pt_metric_total
pt_metric_total(const struct pt_metric_choice *choice)
{
	const struct pt_short seen = pt_human(choice->seen, choice->kind);
	struct pt_metric_total total;

	if (choice->diff_base > 0)
		snprintf(total.text, sizeof(total.text),
		    "the change from a base of %s",
		    pt_human(choice->diff_base, choice->kind).text);
	else if (is_partial(choice))
		snprintf(total.text, sizeof(total.text),
		    "%s, %.1f%% of the capture's %s", seen.text,
		    pt_percent(choice->seen, choice->capture),
		    pt_human(choice->capture, choice->kind).text);
	else
		snprintf(total.text, sizeof(total.text), "%s", seen.text);
	return total;
}

struct pt_short
pt_name_of_more(uint32_t count)
{
	struct pt_short name;

	snprintf(name.text, sizeof(name.text), "[%.20s more]",
	    pt_human_count(count).text);
	return name;
}

static void
add_extent(struct pt_buf *to, const struct pt_overview *o)
{
	const bool timed = o->runs > 0 && !o->lacks_duration;
	const size_t start = to->len;

	if (o->runs > 1)
		pt_buf_printf(
		    to, "the sum of %s captures", pt_human_count(o->runs).text);
	if (timed)
		pt_buf_printf(to,
		    o->runs > 1 ? ", which lasted %s in all" :
				  "the capture lasted %s",
		    pt_human_time(o->duration).text);
	if (timed && o->runs == 1 && o->frame >= 0)
		pt_buf_printf(to, "; this is %s of frame %" PRId64,
		    pt_human_time(o->window).text, o->frame);
	else if (timed && o->window < o->duration)
		pt_buf_printf(
		    to, "; the window is %s", pt_human_time(o->window).text);
	pt_buf_repeat(to, '\n', to->len > start);
}

static void
add_matched(struct pt_buf *to, const struct pt_overview *o)
{
	const uint32_t named = PT_MIN(o->matched.count, NAMED_MATCHES);

	if (o->nmatched < 2 || named == 0)
		return;
	pt_buf_printf(to, "-f matched ");
	for (uint32_t id = 1; id <= named; id++) {
		if (id > 1)
			pt_buf_printf(to, id == o->nmatched ? " and " : ", ");
		pt_name_fit(to, o->matched.at[id], NAME_WIDTH);
	}
	if (o->nmatched > named)
		pt_buf_printf(to, " and %s more",
		    pt_human_count(o->nmatched - named).text);
	pt_buf_char(to, '\n');
}

static bool
uses_estimates(const struct pt_overview *o, unsigned flags)
{
	return o->estimated &&
	    (o->selects_stacks || (flags & PT_HEADING_STACKS));
}

void
pt_heading_notes(struct pt_buf *to, const struct pt_overview *o,
    struct pt_str metric, unsigned flags)
{
	if (!(flags & PT_HEADING_NO_EXTENT))
		add_extent(to, o);
	if (!(flags & PT_HEADING_NO_EXTENT) && o->runs > 1 &&
	    pt_metric_is_gauge(metric))
		pt_buf_printf(to,
		    "%.*s is a gauge: snapshots of one process should not be summed\n",
		    PT_STR_ARG(metric));
	if (o->overlapping && pt_str_is(metric, "wall"))
		pt_buf_printf(to,
		    "overlapping spans count in full, so a thread's wall may exceed the duration\n");
	add_matched(to, o);
	if (uses_estimates(o, flags))
		pt_buf_printf(to, "%s\n", ESTIMATED);
	if (o->incomplete)
		pt_buf_printf(to, "%s\n", INCOMPLETE);
}

/* A machine format has no heading, so its caveats go to standard error. */
static void
warn_of(const struct pt_report *report, bool estimated, bool incomplete)
{
	if (pt_report_is_human(report))
		return;
	if (estimated)
		pt_warn(report->diag, ESTIMATED);
	if (incomplete && (report->damaged == NULL || *report->damaged == 0))
		pt_warn(report->diag, INCOMPLETE);
}

void
pt_table_notes(struct pt_table *t, const struct pt_overview *o,
    struct pt_str metric, unsigned flags)
{
	struct pt_buf notes = {0};
	struct pt_str rest, line;

	pt_heading_notes(&notes, o, metric, flags);
	for (rest = pt_buf_str(&notes);
	     pt_str_split(&rest, '\n', &line) && line.len > 0;)
		pt_table_line(t,
		    pt_str_starts(line, "incomplete") ? PT_YELLOW : PT_DIM,
		    "%.*s", (int)line.len, line.p);
	pt_table_free_text(t, &notes);
	warn_of(pt_table_report(t), uses_estimates(o, flags), o->incomplete);
}

void
pt_table_incomplete(struct pt_table *t, bool incomplete)
{
	if (!incomplete)
		return;
	pt_table_line(t, PT_YELLOW, INCOMPLETE);
	warn_of(pt_table_report(t), false, true);
}

void
pt_table_heading(
    struct pt_table *t, const struct pt_metric_choice *choice, unsigned flags)
{
	if (!choice->found)
		pt_table_line(t, PT_BOLD, "no records");
	else
		pt_table_title(t, "", pt_buf_str(&choice->name), ": %s",
		    pt_metric_total(choice).text);
	pt_table_notes(t, &choice->overview, pt_buf_str(&choice->name), flags);
	if ((flags & PT_HEADING_OF_CAPTURE) && is_partial(choice))
		pt_table_line(t, PT_DIM, "percentages are of the capture");
}

struct pt_table *
pt_table_of_choice(const struct pt_report *report,
    const struct pt_column *columns, size_t count,
    const struct pt_metric_choice *choice, struct pt_error *e)
{
	return pt_table_of_metric(
	    report, columns, count, pt_buf_str(&choice->name), choice->kind, e);
}
