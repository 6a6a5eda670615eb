/* Two sides of a table of runs, each row reduced to its median on each. */
#ifndef PT_ANALYSIS_COMPARE_H
#define PT_ANALYSIS_COMPARE_H

#include "analysis/runs.h"
#include "analysis/side.h"
#include "analysis/spread.h"

struct pt_compare_row {
	pt_weight median[PT_SIDES];
	/* The change of its trimmed mean, which even a rare row has. */
	double growth;
	double share; /* percent of the busy weight, on the side where it is
	                 more */
	bool present[PT_SIDES];
};

/* Set the first group; the rest starts as zeros. */
struct pt_compare {
	/* Its groups are sides, and all of the base was read first. */
	const struct pt_runs *runs;
	enum pt_per per;

	struct pt_compare_side {
		size_t first, count; /* its captures, among the runs */
		int64_t runs; /* the same, with a merge as all its runs */
		/* Medians over the runs. The time is 0 if any is unknown. */
		pt_weight size, busy, time, frames;
	} sides[PT_SIDES];
	struct pt_compare_row *rows; /* as in the table of runs */
	size_t count;

	pt_weight *values; /* room for the runs of two rows */
	bool *present;
};

/* Fails if a side has no runs. */
int pt_compare_sides(struct pt_compare *, struct pt_error *);
void pt_compare_free(struct pt_compare *);

/*
 * A row's values on the base side and then on the new, and how many of each.
 * They may be changed, and last until the next call. A run without the row has
 * the value 0, except that it has no statistic of durations.
 */
pt_weight *pt_compare_values(const struct pt_compare *, size_t row,
    enum pt_measure, size_t counts[PT_SIDES]);

/* The same, but with one row's base and another's new side. */
pt_weight *pt_compare_values_across(const struct pt_compare *, size_t base_row,
    size_t new_row, enum pt_measure, size_t counts[PT_SIDES]);

/* The spread of a row on each side, and its median distance from the median. */
void pt_compare_spread(const struct pt_compare *, size_t row, enum pt_measure,
    struct pt_spread spread[PT_SIDES], pt_weight deviation[PT_SIDES]);

/* All rows but the whole, the largest change first, or NULL. Free it. */
uint32_t *pt_compare_order(const struct pt_compare *, struct pt_error *);

static inline pt_weight
pt_compare_delta(const struct pt_compare_row *row)
{
	return row->median[PT_NEW] - row->median[PT_BASE];
}

static inline double
pt_compare_change(const struct pt_compare_row *row)
{
	return pt_change_percent(row->median[PT_BASE], row->median[PT_NEW]);
}

/* Whether either side has more than one capture. */
static inline bool
pt_compare_has_several(const struct pt_compare *c)
{
	return c->runs->count > 2;
}

static inline const char *
pt_side_name(enum pt_side side)
{
	return side == PT_BASE ? "the base side" : "the new side";
}

#endif
