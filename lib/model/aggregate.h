/* Every metric summed for each distinct stack, thread and label set. */
#ifndef PT_MODEL_AGGREGATE_H
#define PT_MODEL_AGGREGATE_H

#include "base/array.h"
#include "model/record.h"
#include "model/stack_totals.h"

/* {0} is empty. Rows count from 1, in the order first seen. */
struct pt_aggregate {
	struct pt_aggregate_row {
		uint32_t node, context;
	} * rows;
	uint32_t count;
	struct pt_keys contexts; /* of struct pt_context */

	pt_weight *values; /* width of them for each row */
	size_t width, rows_cap, values_cap;
	/* A node's first row; its others are hashed with their context. */
	uint32_t *first_row;
	size_t covered, first_row_cap;
	struct pt_map later_rows;
};

/*
 * Add samples of the section, against whose limit the memory counts. With
 * apart, each has a row of its own. The error names no input.
 */
int pt_aggregate_add(struct pt_aggregate *, struct pt_section *,
    const struct pt_sample *, size_t count, bool apart, struct pt_error *);

/* Give each row all of the section's metrics. No more can be added. */
int pt_aggregate_close(
    struct pt_aggregate *, struct pt_section *, struct pt_error *);

/* Fail, with the metric's name, unless each sum is within 64 bits. */
int pt_aggregate_check(
    const struct pt_aggregate *, const struct pt_section *, struct pt_error *);

void pt_aggregate_free(struct pt_aggregate *);

/* A row as a sample, which borrows its values. */
static inline struct pt_sample
pt_aggregate_sample(const struct pt_aggregate *aggregate, uint32_t row)
{
	const struct pt_context *c =
	    (const struct pt_context *)aggregate->contexts.at +
	    aggregate->rows[row].context;

	return (struct pt_sample){.node = aggregate->rows[row].node,
	    .thread = c->thread,
	    .labels = c->labels,
	    .time = PT_NO_TIME,
	    .duration = PT_NO_TIME,
	    .values = aggregate->values + row * aggregate->width};
}

#endif
