/* The line above a report that says what its numbers are. */
#ifndef PT_RENDER_HEADING_H
#define PT_RENDER_HEADING_H

#include "model/pick.h"
#include "render/table.h"

/* What percentages are of: what reached the tool, or the whole capture. */
static inline pt_weight
pt_percent_base(const struct pt_pick *pick, bool of_capture)
{
	return of_capture ? pick->capture : pick->seen;
}

/* "wall: 1.20 s", and after a filter how much of the capture that is. */
void pt_table_heading(
    struct pt_table *, const struct pt_pick *, bool of_capture);

#endif
