/* Which rows of a table of runs changed along its groups, and when. */
#ifndef PT_ANALYSIS_TREND_H
#define PT_ANALYSIS_TREND_H

#include "analysis/changes.h"
#include "analysis/gate.h"

struct pt_trend_point {
	uint32_t group;
	size_t first, count; /* its runs, in the trend's order */
	pt_weight busy;      /* their median */
};

struct pt_trend_change {
	uint32_t row;
	enum pt_change_kind kind;
	size_t from, at, end; /* points, as in struct pt_change */
	pt_weight before, after;
	double p;    /* corrected for the places and the rows that were tried */
	bool stands; /* it is a rise, and the row is still up at the last point
	              */
	bool failed;
};

/* Set the first group; the rest starts as zeros. */
struct pt_trend {
	const struct pt_runs *runs;
	struct pt_gate_policy policy;
	/* The names of the groups, if the caller numbered them; borrowed. */
	const char *const *group_names;

	struct pt_trend_point *points;
	size_t npoints;
	uint32_t *order;  /* the runs, point by point */
	uint32_t *tested; /* the rows, the heaviest first and the whole last */
	size_t ntested;
	/* In a gate: by row, the row that it was before a rename. */
	struct pt_ids former;
	/* The largest first. The whole comes last, if no other row explains it.
	 */
	struct pt_trend_change *changes;
	size_t nchanges, changes_cap, failed;
	/* The points that a change must last to be found; 0 if there are too
	 * few. */
	size_t needed;

	/* The series that pt_trend_series last gave, and room to make it. */
	struct pt_spread *series;
	pt_weight *by_run, *by_point;
	bool *present;
};

/*
 * Labels are put in natural order, and other groups in order of number. As in
 * analysis/gate.h, a gate that cannot be trusted to fail is an error.
 */
int pt_trend_find(struct pt_trend *, struct pt_error *);
void pt_trend_free(struct pt_trend *);

/*
 * A row's runs at each point, until the next call. The count is 0 where a row
 * has no statistic of durations because it did not occur. The series includes
 * the row's former names.
 */
const struct pt_spread *pt_trend_series(
    const struct pt_trend *, size_t row, enum pt_measure);

/* A label's value, a file's name or a frame's number, which goes in the room.
 */
struct pt_str pt_trend_point_name(
    const struct pt_trend *, size_t point, struct pt_short *room);

static inline bool
pt_trend_is_gate(const struct pt_trend *t)
{
	return t->policy.fail_above >= 0;
}

#endif
