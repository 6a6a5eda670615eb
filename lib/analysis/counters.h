/* What each counter's values came to. */
#ifndef PT_ANALYSIS_COUNTERS_H
#define PT_ANALYSIS_COUNTERS_H

#include "analysis/thread_table.h"
#include "model/budget.h"
#include "model/record.h"

/* A long double holds any 64-bit integer exactly. */
struct pt_counter {
	/* Of the finite numbers, which include bools and arrays' elements. */
	long double min, max, sum;
	uint64_t numbers;
	uint64_t count;        /* of records */
	uint32_t thread, name; /* ids of names in the thread table */

	/* The latest record of the last section that has one. */
	struct pt_buf type, last;
	long double last_number; /* if it is one finite number, else NaN */
	int64_t last_at;
	uint32_t last_section;
};

/* A sink. It is freed as one, and can be read once it is finished. */
struct pt_counters {
	struct pt_sink sink;
	struct pt_thread_table thread_table;
	struct pt_counter *at; /* by thread's name, then by name */
	size_t count, cap;
	bool incomplete; /* some capture is marked so */

	struct pt_budget budget;
	struct pt_map by_names, by_node; /* to an index plus 1 */
};

struct pt_counters *pt_counters_new(struct pt_error *);

/* A counter event's value if it is one finite number or a bool, else NaN. */
double pt_counter_value(const struct pt_event *);

#endif
