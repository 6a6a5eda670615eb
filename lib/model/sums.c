#include "model/sums.h"

#include <stdlib.h>

/* About what a row costs in the indexes. */
#define INDEX_BYTES 24

/* Make room in each row for metrics that are new. */
static int
widen(struct pt_sums *sums, struct pt_section *s, struct pt_error *e)
{
	const size_t old = sums->width, rows = (size_t)sums->count + 1;
	/* Doubling keeps metrics that come one by one from being quadratic. */
	const size_t width = PT_MAX(s->nmetrics, old < 8 ? 1 : 2 * old);

	if (s->nmetrics <= old && old > 0)
		return 0;
	if (!pt_section_charge(s, rows * (width - old) * sizeof(pt_weight)))
		return pt_section_check(s, e), -1;
	if (PT_GROW(sums->values, sums->values_cap, rows * width) == -1)
		return pt_nomem(e);
	for (size_t row = sums->count; row > 0; row--) {
		pt_weight *to = sums->values + row * width;

		memmove(to, sums->values + row * old, old * sizeof(*to));
		memset(to + old, 0, (width - old) * sizeof(*to));
	}
	sums->width = width;
	return 0;
}

/* Clear no more than the tree needs: spare room is free until it is touched. */
static int
cover(struct pt_sums *sums, const struct pt_section *s)
{
	const size_t need = (size_t)s->nnodes + 1;

	if (PT_GROW(sums->first_row, sums->first_row_cap, need) == -1)
		return -1;
	memset(sums->first_row + sums->covered, 0,
	    (need - sums->covered) * sizeof(*sums->first_row));
	sums->covered = need;
	return 0;
}

static void
free_indexes(struct pt_sums *sums)
{
	free(sums->first_row);
	sums->first_row = NULL;
	pt_map_free(&sums->later_rows);
}

/* A row of zeros; 0 if there is no room. */
static uint32_t
new_row(struct pt_sums *sums, struct pt_section *s, struct pt_sums_row row)
{
	const size_t id = (size_t)sums->count + 1, width = sums->width;

	if (!pt_section_charge(s, INDEX_BYTES + width * sizeof(pt_weight)) ||
	    id == INT32_MAX ||
	    PT_GROW(sums->rows, sums->rows_cap, id + 1) == -1 ||
	    PT_GROW(sums->values, sums->values_cap, (id + 1) * width) == -1)
		return 0;
	sums->rows[id] = row;
	memset(sums->values + id * width, 0, width * sizeof(pt_weight));
	return ++sums->count;
}

static uint32_t
find_row(struct pt_sums *sums, struct pt_section *s, struct pt_sums_row row)
{
	const uint64_t key = pt_pair(row.node, row.context);
	uint32_t first = sums->first_row[row.node], id = first;

	if (id != 0 && sums->rows[id].context != row.context)
		id = pt_map_get(&sums->later_rows, key);
	if (id != 0 || (id = new_row(sums, s, row)) == 0)
		return id;
	if (first == 0)
		return sums->first_row[row.node] = id;
	return pt_map_put(&sums->later_rows, key, id) == 0 ? id : 0;
}

int
pt_sums_add(struct pt_sums *sums, struct pt_section *s,
    const struct pt_sample *samples, size_t count, bool apart,
    struct pt_error *e)
{
	struct pt_sums_row row = {0};

	if (widen(sums, s, e) == -1)
		return -1;
	if (!apart && cover(sums, s) == -1)
		return pt_nomem(e);
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct pt_context context = {r->thread, r->labels};
		uint32_t id;

		if ((r == samples || r->thread != r[-1].thread ||
			r->labels != r[-1].labels) &&
		    pt_keys_add(&sums->contexts, &context, sizeof(context),
			&row.context) == -1)
			return pt_nomem(e);
		row.node = r->node;
		id = apart ? new_row(sums, s, row) : find_row(sums, s, row);
		if (id == 0)
			return pt_section_check(s, e) == -1 ? -1 : pt_nomem(e);
		for (size_t i = 0; i < s->nmetrics; i++)
			sums->values[id * sums->width + i] += r->values[i];
	}
	return pt_section_check(s, e);
}

int
pt_sums_close(struct pt_sums *sums, struct pt_section *s, struct pt_error *e)
{
	free_indexes(sums);
	return widen(sums, s, e);
}

int
pt_sums_check(
    const struct pt_sums *sums, const struct pt_section *s, struct pt_error *e)
{
	for (size_t row = 1; row <= sums->count; row++)
		for (size_t i = 0; i < s->nmetrics; i++)
			if (!pt_weight_fits(
				sums->values[row * sums->width + i]))
				return pt_fatal(e,
				    "a sum of %.*s overflows 64 bits",
				    PT_STR_ARG(
					pt_string(s, s->metrics[i].name)));
	return 0;
}

void
pt_sums_free(struct pt_sums *sums)
{
	free(sums->rows);
	free(sums->values);
	pt_keys_free(&sums->contexts);
	free_indexes(sums);
	*sums = (struct pt_sums){0};
}
