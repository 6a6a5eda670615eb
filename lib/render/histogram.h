/* The report of pt-stat --histogram. */
#ifndef PT_RENDER_HISTOGRAM_H
#define PT_RENDER_HISTOGRAM_H

#include "analysis/stat.h"
#include "render/table.h"

/* Set report and stat; the rest starts as zeros. */
struct pt_histograms {
	const struct pt_report *report;
	const struct pt_stat *stat;

	struct pt_column columns[7];
	struct pt_table *table;
	struct pt_buf text;
	size_t count;
};

int pt_histograms_start(struct pt_histograms *, struct pt_error *);
/* The row must have a call. */
void pt_histograms_add(struct pt_histograms *, const struct pt_stat_row *);
/* Given how many rows matched, it says how many were not added. */
int pt_histograms_end(
    struct pt_histograms *, size_t matched, struct pt_error *);

#endif
