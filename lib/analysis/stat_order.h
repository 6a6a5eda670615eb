/* The rows of call statistics, sorted and grouped by thread and parent. */
#ifndef PT_ANALYSIS_STAT_ORDER_H
#define PT_ANALYSIS_STAT_ORDER_H

#include "analysis/stat.h"
#include "base/pattern.h"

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
};

struct pt_stat_entry {
	const struct pt_stat_row *row;
	pt_weight group_sum; /* of the rows that have its thread and parent */
};

/* Set the first group; the rest starts as zeros. The owner frees entries. */
struct pt_stat_order {
	const struct pt_stat *stat;
	enum pt_stat_sort sort;
	struct pt_pattern *names; /* if set, keep only called rows that match */

	struct pt_stat_entry *entries;
	size_t count;
};

int pt_stat_order_make(struct pt_stat_order *, struct pt_error *);

/* The end of the entries that share the thread and parent of entry i. */
size_t pt_stat_group_end(const struct pt_stat_order *, size_t i);
/* The summed durations of the entries from i up to end. */
pt_weight pt_stat_sum_between(
    const struct pt_stat_order *, size_t i, size_t end);

#endif
