#include "analysis/stat_order.h"

#include <stdlib.h>

static pt_weight
rank(const struct pt_stat_order *o, const struct pt_stat_row *row)
{
	const struct pt_summary *s = &row->summary;
	const pt_weight ranks[] = {s->sum, pt_weight_abs(row->self), row->calls,
	    s->min, s->mean, s->median, s->p90, s->p99, s->max, 0};

	return ranks[o->sort];
}

static pt_weight
thread_rank(const struct pt_stat_order *o, const struct pt_stat_row *row)
{
	const struct pt_stat_thread *t = &o->stat->named[row->key.thread];

	if (o->sort == PT_STAT_BY_NAME)
		return 0;
	return o->stat->opts.rows == PT_OF_WAITS ? t->switched_out :
						   t->profiled;
}

static int
compare_entries(const void *left, const void *right, void *context)
{
	const struct pt_stat_entry *x = left, *y = right;
	const struct pt_stat_row *a = x->row, *b = y->row;
	const struct pt_stat_order *o = context;
	const struct pt_thread_table *names = &o->stat->thread_table;
	int order = PT_ORDER(thread_rank(o, b), thread_rank(o, a));

	if (order == 0)
		order = pt_thread_table_compare(
		    names, a->key.thread, b->key.thread);
	if (order == 0)
		order = PT_ORDER(y->group_sum, x->group_sum);
	if (order == 0)
		order = pt_thread_table_compare(
		    names, a->key.parent, b->key.parent);
	if (order == 0)
		order = PT_ORDER(rank(o, b), rank(o, a));
	if (order == 0)
		order =
		    pt_thread_table_compare(names, a->key.name, b->key.name);
	return order;
}

size_t
pt_stat_group_end(const struct pt_stat_order *o, size_t i)
{
	const struct pt_stat_key key = o->entries[i].row->key;

	while (i < o->count && o->entries[i].row->key.thread == key.thread &&
	    o->entries[i].row->key.parent == key.parent)
		i++;
	return i;
}

pt_weight
pt_stat_sum_between(const struct pt_stat_order *o, size_t i, size_t end)
{
	pt_weight sum = 0;

	for (; i < end; i++)
		sum += o->entries[i].row->summary.sum;
	return sum;
}

/* 1, 0 or -1. */
static int
is_wanted(const struct pt_stat_order *o, const struct pt_stat_row *row,
    struct pt_error *e)
{
	if (o->names == NULL)
		return row->calls > 0 || row->self != 0 ||
		    row->summary.sum != 0;
	if (row->calls == 0)
		return 0;
	return pt_pattern_match(o->names,
	    pt_thread_table_name(&o->stat->thread_table, row->key.name), e);
}

int
pt_stat_order_make(struct pt_stat_order *o, struct pt_error *e)
{
	const struct pt_stat *st = o->stat;

	o->entries = calloc((size_t)st->keys.count + 1, sizeof(*o->entries));
	if (o->entries == NULL)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= st->keys.count; id++) {
		int wanted = is_wanted(o, &st->rows[id], e);

		if (wanted == -1)
			return -1;
		if (wanted)
			o->entries[o->count++].row = &st->rows[id];
	}
	qsort_r(o->entries, o->count, sizeof(*o->entries), compare_entries, o);
	if (st->opts.rows != PT_PER_PARENT || o->sort == PT_STAT_BY_NAME)
		return 0;
	for (size_t i = 0; i < o->count;) {
		const size_t end = pt_stat_group_end(o, i);

		for (pt_weight sum = pt_stat_sum_between(o, i, end); i < end;
		     i++)
			o->entries[i].group_sum = sum;
	}
	qsort_r(o->entries, o->count, sizeof(*o->entries), compare_entries, o);
	return 0;
}
