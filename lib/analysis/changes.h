/* The steps and drifts of one series: its cuts, described by levels and lines.
 */
#ifndef PT_ANALYSIS_CHANGES_H
#define PT_ANALYSIS_CHANGES_H

#include "analysis/cuts.h"

#define PT_MAX_CHANGES (2 * PT_MAX_CUTS)

struct pt_change {
	enum pt_change_kind {
		PT_STEP,
		PT_DRIFT
	} kind;
	/*
	 * A step is just before the point at; the level before it starts at
	 * from, and the one after it lasts up to, but without, end. A drift
	 * runs from at, which from equals, to end.
	 */
	size_t from, at, end;
	double before, after; /* as the points' medians are */
	double p;
};

/* Fill the noise of points from their medians. scratch has room for as many. */
void pt_points_measure_noise(struct pt_points *, double *scratch);

/* The changes in order of time; changes has room for PT_MAX_CHANGES. */
int pt_find_changes(const struct pt_points *, double alpha,
    struct pt_change *changes, size_t *count, struct pt_error *);

#endif
