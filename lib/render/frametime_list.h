/* The report of pt-stat --per frame --list, which is written as frames end. */
#ifndef PT_RENDER_FRAMETIME_LIST_H
#define PT_RENDER_FRAMETIME_LIST_H

#include "analysis/stat.h"
#include "render/table.h"

/* Set report and limit; the rest starts as zeros. */
struct pt_frametime_list {
	const struct pt_report *report;
	uint64_t limit; /* rows; 0 for all */

	struct pt_table *table;
	struct pt_buf label;
	uint64_t count;
};

/* This sets the options so that the sink feeds the report. */
void pt_frametime_list_start(struct pt_frametime_list *, struct pt_stat_opts *);
int pt_frametime_list_end(
    struct pt_frametime_list *, const struct pt_stat *, struct pt_error *);

#endif
