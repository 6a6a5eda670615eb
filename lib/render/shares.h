/* The report of pt-stat --per frame --list, which is written as frames end. */
#ifndef PT_RENDER_SHARES_H
#define PT_RENDER_SHARES_H

#include "analysis/stat.h"
#include "render/table.h"

/* Set report and limit; the rest starts as zeros. */
struct pt_shares {
	const struct pt_report *report;
	uint64_t limit; /* rows; 0 for all */

	struct pt_table *table;
	struct pt_buf label;
	uint64_t count;
};

/* This sets the options so that the sink feeds the report. */
int pt_shares_start(
    struct pt_shares *, struct pt_stat_opts *, struct pt_error *);
int pt_shares_end(struct pt_shares *, struct pt_error *);

#endif
