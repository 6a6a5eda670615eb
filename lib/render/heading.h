/* The heading that says what a report's numbers are. */
#ifndef PT_RENDER_HEADING_H
#define PT_RENDER_HEADING_H

#include "model/metric_choice.h"
#include "render/table.h"

/*
 * What percentages are of: what reached the tool (of a difference, its base),
 * or the whole capture.
 */
static inline pt_weight
pt_percent_base(const struct pt_metric_choice *choice, bool of_capture)
{
	if (of_capture)
		return choice->capture;
	return choice->diff_base > 0 ? choice->diff_base : choice->seen;
}

struct pt_metric_total {
	char text[3 * sizeof(struct pt_short)];
};

/* "1.20 s", and after a filter how much of the capture that is. */
struct pt_metric_total pt_metric_total(const struct pt_metric_choice *);

/* "[3 more]", for siblings in a tree that are shown as one. */
struct pt_short pt_name_of_more(uint32_t count);

enum {
	PT_HEADING_OF_CAPTURE = 1 << 0, /* --of-capture was given */
	PT_HEADING_STACKS = 1 << 1,     /* the report shows whole stacks */
	PT_HEADING_NO_EXTENT = 1
	    << 2, /* it says itself how many runs, how long */
};

/*
 * Append a line for each thing that a reader should know of the inputs: how
 * many there are and how long they lasted, what -f matched, and any caveats.
 */
void pt_heading_notes(struct pt_buf *, const struct pt_overview *,
    struct pt_str metric, unsigned flags);

/* The same as lines of a table. */
void pt_table_notes(struct pt_table *, const struct pt_overview *,
    struct pt_str metric, unsigned flags);

/* Only the note that the input is incomplete, for a report with no heading. */
void pt_table_incomplete(struct pt_table *, bool incomplete);

/* The lines above a report: the metric and its total, then the notes. */
void pt_table_heading(
    struct pt_table *, const struct pt_metric_choice *, unsigned flags);

/* pt_table_of_metric, for the chosen metric. */
struct pt_table *pt_table_of_choice(const struct pt_report *,
    const struct pt_column *, size_t count, const struct pt_metric_choice *,
    struct pt_error *);

#endif
