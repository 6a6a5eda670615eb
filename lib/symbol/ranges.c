#include "symbol/ranges.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"

/* The ranges that have started, with the one that was added last on top. */
struct heap {
	const struct pt_range **at;
	size_t count;
};

static void
heap_push(struct heap *h, const struct pt_range *range)
{
	size_t i = h->count++;

	for (; i > 0 && h->at[(i - 1) / 2]->order < range->order;
	     i = (i - 1) / 2)
		h->at[i] = h->at[(i - 1) / 2];
	h->at[i] = range;
}

static void
heap_pop(struct heap *h)
{
	const struct pt_range *last = h->at[--h->count];
	size_t i = 0;

	for (size_t child; (child = 2 * i + 1) < h->count; i = child) {
		if (child + 1 < h->count &&
		    h->at[child + 1]->order > h->at[child]->order)
			child++;
		if (h->at[child]->order < last->order)
			break;
		h->at[i] = h->at[child];
	}
	h->at[i] = last;
}

void
pt_ranges_add(struct pt_ranges *r, uint64_t low, uint64_t high, uint32_t id)
{
	if (low >= high)
		return;
	if (r->nadded == UINT32_MAX ||
	    PT_GROW(r->added, r->added_cap, r->nadded + 1) == -1) {
		r->failed = true;
		return;
	}
	r->added[r->nadded] =
	    (struct pt_range){low, high, id, (uint32_t)r->nadded};
	r->nadded++;
}

static int
by_low(const void *a, const void *b)
{
	const struct pt_range *x = a, *y = b;

	return PT_ORDER(x->low, y->low);
}

/* Each step starts a range or ends one, so there are at most 2n pieces. */
static void
cut_into_pieces(struct pt_ranges *r, struct heap *open)
{
	const struct pt_range *next = r->added, *end = next + r->nadded;

	while (next < end || open->count > 0) {
		uint64_t at = next < end ? next->low : UINT64_MAX;

		if (open->count > 0)
			at = PT_MIN(at, open->at[0]->high);
		while (next < end && next->low == at)
			heap_push(open, next++);
		while (open->count > 0 && open->at[0]->high <= at)
			heap_pop(open);
		r->pieces[r->npieces++] = (struct pt_range_piece){
		    at, open->count > 0 ? open->at[0]->id : 0};
	}
}

void
pt_ranges_finish(struct pt_ranges *r)
{
	struct heap open = {0};

	if (r->nadded > 0 && !r->failed) {
		open.at = calloc(r->nadded, sizeof(*open.at));
		r->pieces = calloc(2 * r->nadded, sizeof(*r->pieces));
		r->failed = open.at == NULL || r->pieces == NULL;
		qsort(r->added, r->nadded, sizeof(*r->added), by_low);
		if (!r->failed)
			cut_into_pieces(r, &open);
	}
	free(open.at);
	free(r->added);
	r->added = NULL;
	r->nadded = r->added_cap = 0;
}

uint32_t
pt_ranges_find(const struct pt_ranges *r, uint64_t address)
{
	size_t low = 0, high = r->npieces;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (r->pieces[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low == 0 ? 0 : r->pieces[low - 1].id;
}

void
pt_ranges_free(struct pt_ranges *r)
{
	free(r->added);
	free(r->pieces);
	*r = (struct pt_ranges){0};
}

void
pt_symbols_add(struct pt_symbols *table, uint64_t address, uint64_t size,
    struct pt_str name)
{
	uint32_t id;

	if (name.len == 0 || name.len > PT_MAX_SYMBOL)
		return;
	if (pt_strings_add(&table->names, name, &id) == -1)
		table->ranges.failed = true;
	else
		pt_ranges_add(&table->ranges, address, address + size, id);
}

void
pt_symbols_free(struct pt_symbols *table)
{
	pt_ranges_free(&table->ranges);
	pt_strings_free(&table->names);
}
