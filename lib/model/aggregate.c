#include "model/aggregate.h"

#include <stdlib.h>

/* About what a row costs in the indexes. */
#define INDEX_BYTES 24

/* Make room in each row for metrics that are new. */
static int
widen(struct pt_aggregate *aggregate, struct pt_section *s, struct pt_error *e)
{
	const size_t old = aggregate->width,
		     rows = (size_t)aggregate->count + 1;
	/* Doubling keeps metrics that come one by one from being quadratic. */
	const size_t width = PT_MAX(s->nmetrics, old < 8 ? 1 : 2 * old);

	if (s->nmetrics <= old && old > 0)
		return 0;
	if (!pt_section_charge(s, rows * (width - old) * sizeof(pt_weight)))
		return pt_section_check(s, e), -1;
	if (PT_GROW(aggregate->values, aggregate->values_cap, rows * width) ==
	    -1)
		return pt_nomem(e);
	for (size_t row = aggregate->count; row > 0; row--) {
		pt_weight *to = aggregate->values + row * width;

		memmove(to, aggregate->values + row * old, old * sizeof(*to));
		memset(to + old, 0, (width - old) * sizeof(*to));
	}
	aggregate->width = width;
	return 0;
}

/*
 * Clear only what the tree needs: spare capacity costs nothing until touched.
 */
static int
cover(struct pt_aggregate *aggregate, const struct pt_section *s)
{
	const size_t need = (size_t)s->nnodes + 1;

	if (PT_GROW(aggregate->first_row, aggregate->first_row_cap, need) == -1)
		return -1;
	memset(aggregate->first_row + aggregate->covered, 0,
	    (need - aggregate->covered) * sizeof(*aggregate->first_row));
	aggregate->covered = need;
	return 0;
}

static void
free_indexes(struct pt_aggregate *aggregate)
{
	free(aggregate->first_row);
	aggregate->first_row = NULL;
	pt_map_free(&aggregate->later_rows);
}

/* A row of zeros; 0 if there is no room. */
static uint32_t
new_row(struct pt_aggregate *aggregate, struct pt_section *s,
    struct pt_aggregate_row row)
{
	const size_t id = (size_t)aggregate->count + 1,
		     width = aggregate->width;

	if (!pt_section_charge(s, INDEX_BYTES + width * sizeof(pt_weight)) ||
	    id == INT32_MAX ||
	    PT_GROW(aggregate->rows, aggregate->rows_cap, id + 1) == -1 ||
	    PT_GROW(aggregate->values, aggregate->values_cap,
		(id + 1) * width) == -1)
		return 0;
	aggregate->rows[id] = row;
	memset(aggregate->values + id * width, 0, width * sizeof(pt_weight));
	return ++aggregate->count;
}

static uint32_t
find_row(struct pt_aggregate *aggregate, struct pt_section *s,
    struct pt_aggregate_row row)
{
	const uint64_t key = pt_pair(row.node, row.context);
	uint32_t first = aggregate->first_row[row.node], id = first;

	if (id != 0 && aggregate->rows[id].context != row.context)
		id = pt_map_get(&aggregate->later_rows, key);
	if (id != 0 || (id = new_row(aggregate, s, row)) == 0)
		return id;
	if (first == 0)
		return aggregate->first_row[row.node] = id;
	return pt_map_put(&aggregate->later_rows, key, id) == 0 ? id : 0;
}

int
pt_aggregate_add(struct pt_aggregate *aggregate, struct pt_section *s,
    const struct pt_sample *samples, size_t count, bool apart,
    struct pt_error *e)
{
	const uint32_t contexts = aggregate->contexts.count;
	const size_t nmetrics = s->nmetrics;
	uint32_t context_id = 0;

	if (widen(aggregate, s, e) == -1)
		return -1;
	if (!apart && cover(aggregate, s) == -1)
		return pt_nomem(e);
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct pt_context context = {r->thread, r->labels};
		struct pt_aggregate_row row;
		pt_weight *sums;
		uint32_t id;

		if ((r == samples || r->thread != r[-1].thread ||
			r->labels != r[-1].labels) &&
		    pt_keys_add(&aggregate->contexts, &context, sizeof(context),
			&context_id) == -1)
			return pt_nomem(e);
		row = (struct pt_aggregate_row){r->node, context_id};
		id = apart ? new_row(aggregate, s, row) :
			     find_row(aggregate, s, row);
		if (id == 0)
			return pt_section_check(s, e) == -1 ? -1 : pt_nomem(e);
		sums = aggregate->values + id * aggregate->width;
		for (size_t i = 0; i < nmetrics; i++)
			sums[i] += r->values[i];
	}
	pt_section_charge(
	    s, (size_t)(aggregate->contexts.count - contexts) * INDEX_BYTES);
	return pt_section_check(s, e);
}

int
pt_aggregate_close(
    struct pt_aggregate *aggregate, struct pt_section *s, struct pt_error *e)
{
	free_indexes(aggregate);
	return widen(aggregate, s, e);
}

int
pt_aggregate_check(const struct pt_aggregate *aggregate,
    const struct pt_section *s, struct pt_error *e)
{
	for (size_t row = 1; row <= aggregate->count; row++)
		for (size_t i = 0; i < s->nmetrics; i++)
			if (!pt_weight_fits(
				aggregate->values[row * aggregate->width + i]))
				return pt_fatal(e,
				    "a sum of %.*s overflows 64 bits",
				    PT_STR_ARG(
					pt_string(s, s->metrics[i].name)));
	return 0;
}

void
pt_aggregate_free(struct pt_aggregate *aggregate)
{
	free(aggregate->rows);
	free(aggregate->values);
	pt_keys_free(&aggregate->contexts);
	free_indexes(aggregate);
	*aggregate = (struct pt_aggregate){0};
}
