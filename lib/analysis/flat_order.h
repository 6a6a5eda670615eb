/* The rows of a flat table, sorted and grouped as reports show them. */
#ifndef PT_ANALYSIS_FLAT_ORDER_H
#define PT_ANALYSIS_FLAT_ORDER_H

#include "analysis/flat.h"

enum pt_flat_sort {
	PT_SORT_SELF,
	PT_SORT_TOTAL,
	PT_SORT_CALLS,
	PT_SORT_NAME,
};

/* The rows that share all keys but the last. */
struct pt_flat_group {
	size_t first, count;
	pt_weight self; /* the sum of the rows' magnitudes */
};

/* Set the first group; the rest starts as zeros. */
struct pt_flat_order {
	const struct pt_flat *flat;
	enum pt_flat_sort sort;
	uint64_t limit; /* only so many rows of a group need be in order; 0 for
	                   all */

	const struct pt_flat_row **rows; /* without the empty ones */
	struct pt_flat_group *groups;    /* heaviest first, unless by name */
	size_t nrows, ngroups;
};

int pt_flat_order_make(struct pt_flat_order *, struct pt_error *);
void pt_flat_order_free(struct pt_flat_order *);

/*
 * Whether a column of calls is worth showing to people. It is not beside the
 * samples of a capture that counts calls only for its spans.
 */
bool pt_flat_shows_calls(
    const struct pt_flat *, const struct pt_metric_choice *);

#endif
