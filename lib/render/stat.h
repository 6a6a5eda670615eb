/* The reports of pt-stat on calls and waits. */
#ifndef PT_RENDER_STAT_H
#define PT_RENDER_STAT_H

#include "analysis/stat_order.h"
#include "render/table.h"

struct pt_stat_view {
	enum pt_stat_sort sort;
	uint64_t limit;   /* rows of each thread, or parent; 0 for all */
	uint64_t threads; /* 0 for all */
	/* If set, the rows whose names match are shown as histograms. */
	struct pt_pattern *histogram;
};

int pt_stat_write(const struct pt_report *, const struct pt_stat *,
    const struct pt_stat_view *, struct pt_error *);

/* Which loop the threads were cut at. */
void pt_stat_loop_heading(struct pt_table *, const struct pt_stat *);

#endif
