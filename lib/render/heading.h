/* The heading that says what a report's numbers are. */
#ifndef PT_RENDER_HEADING_H
#define PT_RENDER_HEADING_H

#include "model/metric_choice.h"
#include "render/table.h"

/* What percentages are of: what reached the tool, or the whole capture. */
static inline pt_weight
pt_percent_base(const struct pt_metric_choice *choice, bool of_capture)
{
	return of_capture ? choice->capture : choice->seen;
}

struct pt_metric_total {
	char text[3 * sizeof(struct pt_short)];
};

/* "1.20 s", and after a filter how much of the capture that is. */
struct pt_metric_total pt_metric_total(const struct pt_metric_choice *);

/* "[3 more]", for siblings in a tree that are shown as one. */
struct pt_short pt_name_of_more(uint32_t count);

/* The line above a report: the metric and its total. */
void pt_table_heading(
    struct pt_table *, const struct pt_metric_choice *, bool of_capture);

#endif
