/* The reports of pt-stat on calls and waits. */
#ifndef PT_RENDER_STAT_H
#define PT_RENDER_STAT_H

#include "analysis/stat.h"
#include "render/report.h"

struct pt_stat_view {
	enum pt_stat_sort {
		PT_STAT_BY_SUM,
		PT_STAT_BY_SELF,
		PT_STAT_BY_CALLS,
		PT_STAT_BY_MIN,
		PT_STAT_BY_MEAN,
		PT_STAT_BY_MEDIAN,
		PT_STAT_BY_P90,
		PT_STAT_BY_P99,
		PT_STAT_BY_MAX,
		PT_STAT_BY_NAME,
	} sort;
	uint64_t limit;   /* rows of each thread, or parent; 0 for all */
	uint64_t threads; /* 0 for all */
	/* If set, the rows whose names match are shown as histograms. */
	struct pt_pattern *histogram;
};

int pt_stat_write(const struct pt_report *, const struct pt_stat *,
    const struct pt_stat_view *, struct pt_error *);

#endif
