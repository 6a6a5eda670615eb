/*
 * Where a series changes, by ranks. The Mann-Whitney statistic is maximised
 * over the place of a cut, and over intervals, which finds a rise that was
 * undone later. Each part is then searched again.
 */
#ifndef PT_ANALYSIS_CUTS_H
#define PT_ANALYSIS_CUTS_H

#include "base/error.h"
#include "base/number.h"

/* The search stops at this many cuts of one series. */
#define PT_MAX_CUTS 64

/* A series of points, each with one run or more. */
struct pt_points {
	size_t count;
	const pt_weight *values; /* of the runs, point by point */
	const size_t
	    *first; /* each point's first value, and last their number */
	const double *medians;
	double
	    noise; /* the standard deviation of a median, from point to point */
	/*
	 * The points are the frames of one run. Those are not independent: work
	 * comes in bursts. So the search is among the medians of stretches.
	 */
	bool are_frames;
};

struct pt_cut {
	size_t at; /* the first point after it */
	double p;  /* corrected for the places that were tried */
};

/* The cuts whose p is at most alpha, in order; cuts has room for PT_MAX_CUTS.
 */
int pt_find_cuts(const struct pt_points *, double alpha, struct pt_cut *cuts,
    size_t *count, struct pt_error *);

/*
 * How many of the last points a change must last to be significant at best, or
 * 0 if no change could be. This reads only count, first and are_frames.
 */
size_t pt_points_needed(const struct pt_points *, double alpha);

/* How many points the search takes as one. */
size_t pt_points_stretch(const struct pt_points *);

#endif
