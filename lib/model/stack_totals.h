/*
 * A sink that sums one metric for each distinct stack of a section. Reports
 * start from this, so that they look at names once a stack, not once a record.
 */
#ifndef PT_MODEL_STACK_TOTALS_H
#define PT_MODEL_STACK_TOTALS_H

#include "model/metric_choice.h"
#include "model/record.h"

#define PT_MAX_KEYS 8

struct pt_cell {
	pt_weight weight;
	int64_t calls;
	uint32_t node;
	uint32_t context; /* an index of contexts */
};

/*
 * The thread and labels that separate cells of one stack; 0 if not asked for.
 */
struct pt_context {
	uint32_t thread, labels;
};

struct pt_cells {
	const struct pt_cell *at; /* in the order first seen */
	size_t count;
	const struct pt_context *contexts; /* from 1 */
	uint32_t ncontexts;
	/*
	 * The weight inside labelled spans that has other labels or none. It
	 * adds to the totals of those spans' stacks and contexts, and to no
	 * self or sum.
	 */
	const struct pt_cell *covers;
	size_t ncovers;
	bool more; /* more cells of this section follow, and node ids will be
	              reused */
};

struct pt_stack_totals_opts {
	struct pt_metric_choice
	    *choice; /* borrowed; the sink updates and finishes it */
	bool by_thread, by_labels;
	/* The keys that the report asks for. It warns of any that no input has.
	 */
	const char *label_keys[PT_MAX_KEYS];
	size_t nlabel_keys;
	bool needs_lines; /* warn if no input has lines */
	/* If not NULL, it gives a column to sum as calls, or -1. */
	int (*calls_column)(
	    const struct pt_section *, const struct pt_metric_choice *);
	/* Called at the end of each section that has the metric. */
	int (*done)(void *context, struct pt_section *, const struct pt_cells *,
	    struct pt_error *);
	void *context;
	bool in_parts; /* done may be called before the end too */
};

struct pt_sink *pt_stack_totals_new(
    const struct pt_stack_totals_opts *, struct pt_error *);

#endif
