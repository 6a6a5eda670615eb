/* Durations counted in bins whose edges are round numbers. */
#ifndef PT_ANALYSIS_HISTOGRAM_H
#define PT_ANALYSIS_HISTOGRAM_H

#include "analysis/series.h"

/* Six bins to a decade, for all that 64 bits can hold. */
#define PT_MAX_BINS (6 * 19 + 2)

/*
 * Bins are adjacent. The first and last are not empty, and no two empty bins
 * are neighbours.
 */
struct pt_histogram {
	struct pt_bin {
		int64_t from, to; /* from is included, to is not */
		uint64_t count;
	} bins[PT_MAX_BINS];
	size_t count;
	uint64_t tallest;
};

/* Of a series that is not empty and has no negative value. */
void pt_histogram_fill(
    struct pt_histogram *, const struct pt_series *, const struct pt_summary *);

#endif
