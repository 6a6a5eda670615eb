#include "analysis/flat_order.h"

#include <stdlib.h>

#define FEW_ROWS 64

static size_t
last_key(const struct pt_flat_order *o)
{
	return o->flat->by->count - 1;
}

static int
compare_keys(const struct pt_flat_order *o, const struct pt_flat_row *a,
    const struct pt_flat_row *b, size_t from, size_t to)
{
	int order = 0;

	for (size_t i = from; i < to && order == 0; i++)
		order = pt_str_compare_natural(
		    pt_flat_key(o->flat, a, i), pt_flat_key(o->flat, b, i));
	return order;
}

static pt_weight
rank(const struct pt_flat_order *o, const struct pt_flat_row *row)
{
	const pt_weight ranks[] = {row->self, row->total, row->calls, 0};

	return pt_weight_abs(ranks[o->sort]);
}

static int
compare_rows(const void *left, const void *right, void *context)
{
	const struct pt_flat_row *a = *(const struct pt_flat_row *const *)left;
	const struct pt_flat_row *b = *(const struct pt_flat_row *const *)right;
	const struct pt_flat_order *o = context;
	int order = compare_keys(o, a, b, 0, last_key(o));

	if (order != 0)
		return order;
	if (rank(o, a) != rank(o, b))
		return rank(o, a) > rank(o, b) ? -1 : 1;
	if (o->sort == PT_SORT_SELF &&
	    pt_weight_abs(a->total) != pt_weight_abs(b->total))
		return pt_weight_abs(a->total) > pt_weight_abs(b->total) ? -1 :
									   1;
	return compare_keys(o, a, b, last_key(o), last_key(o) + 1);
}

static int
compare_groups(const void *left, const void *right)
{
	const struct pt_flat_group *a = left, *b = right;

	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	return a->first < b->first ? -1 : 1;
}

/*
 * Of one table that shows few rows, only those need an order. Keep the best so
 * far sorted at the front; most other rows are worse than the last of them.
 */
static void
sort_shown_rows(struct pt_flat_order *o, size_t shown)
{
	const struct pt_flat_row **rows = o->rows;

	for (size_t i = 1; i < o->nrows; i++) {
		const struct pt_flat_row *row = rows[i];
		size_t at = PT_MIN(i, shown);

		if (compare_rows(&row, &rows[at - 1], o) >= 0)
			continue;
		rows[i] = rows[--at];
		for (; at > 0 && compare_rows(&row, &rows[at - 1], o) < 0; at--)
			rows[at] = rows[at - 1];
		rows[at] = row;
	}
}

int
pt_flat_order_make(struct pt_flat_order *o, struct pt_error *e)
{
	const struct pt_flat *f = o->flat;

	o->rows = calloc(f->count + 1, sizeof(const struct pt_flat_row *));
	o->groups = calloc(f->count + 1, sizeof(*o->groups));
	if (o->rows == NULL || o->groups == NULL)
		return pt_nomem(e);
	o->nrows = o->ngroups = 0;
	for (size_t i = 0; i < f->count; i++)
		if (!pt_flat_row_is_empty(&f->rows[i]))
			o->rows[o->nrows++] = &f->rows[i];
	if (last_key(o) == 0 && o->limit > 0 && o->limit <= FEW_ROWS)
		sort_shown_rows(o, o->limit);
	else
		qsort_r(o->rows, o->nrows, sizeof(const struct pt_flat_row *),
		    compare_rows, o);
	for (size_t i = 0; i < o->nrows; i++) {
		if (i == 0 ||
		    compare_keys(
			o, o->rows[i - 1], o->rows[i], 0, last_key(o)) != 0)
			o->groups[o->ngroups++].first = i;
		o->groups[o->ngroups - 1].count++;
		o->groups[o->ngroups - 1].self +=
		    pt_weight_abs(o->rows[i]->self);
	}
	if (o->sort != PT_SORT_NAME)
		qsort(
		    o->groups, o->ngroups, sizeof(*o->groups), compare_groups);
	return 0;
}

void
pt_flat_order_free(struct pt_flat_order *o)
{
	free(o->rows);
	free(o->groups);
}

bool
pt_flat_shows_calls(
    const struct pt_flat *f, const struct pt_metric_choice *choice)
{
	bool has_weight = false;

	if (!choice->has_calls)
		return false;
	for (size_t i = 0; i < f->count; i++) {
		if (f->rows[i].total != 0 && f->rows[i].calls != 0)
			return true;
		has_weight |= f->rows[i].total != 0;
	}
	return !has_weight;
}
