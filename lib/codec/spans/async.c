#include "codec/spans/async.h"

#include <stdlib.h>

/* An outermost slice and all inside it, as a range of layout.slices. */
struct tree {
	int64_t start;
	size_t from, count;
	uint32_t thread;
};

struct layout {
	struct pt_span_item *slices;
	struct tree *trees;
	size_t ntrees, slices_cap, trees_cap;
	struct pt_track_heap tracks;
};

int
pt_async_list_add(struct pt_decoder *d, struct pt_async_list *list,
    struct pt_async_item item, struct pt_error *e)
{
	if (list->count == UINT32_MAX)
		return pt_fail(e, "%s: too many async events", d->in->name);
	if (PT_DECODER_GROW(d, list->items, list->cap, list->count + 1, e) ==
	    -1)
		return -1;
	item.order = list->count;
	list->items[list->count++] = item;
	return 0;
}

/* What a begin and an end must share. Each round asks less than the last. */
enum round {
	SAME_PROCESS_AND_NAME,
	SAME_NAME,
	SAME_PROCESS,
	SAME_ID,
	ROUNDS,
};

static int
compare_keys(const struct pt_async_item *a, const struct pt_async_item *b,
    enum round round)
{
	if (a->id != b->id)
		return PT_ORDER(a->id, b->id);
	if ((round == SAME_PROCESS_AND_NAME || round == SAME_PROCESS) &&
	    a->process != b->process)
		return PT_ORDER(a->process, b->process);
	return round <= SAME_NAME ? PT_ORDER(a->item.name, b->item.name) : 0;
}

static int
compare_for_pairing(const void *left, const void *right, void *round)
{
	const struct pt_async_item *a = left, *b = right;
	const int by_key = compare_keys(a, b, *(enum round *)round);

	if (by_key != 0)
		return by_key;
	if (a->item.time != b->item.time)
		return PT_ORDER(a->item.time, b->item.time);
	return PT_ORDER(a->order, b->order);
}

/* Pair what this round can. An end that was used gets a time in its `end`. */
static int
pair_round(struct pt_span_builder *b, struct pt_async_item *items, size_t count,
    enum round round)
{
	const struct pt_span_pairing uniting = {
	    .unite = b->unite, .context = b->context};
	struct pt_ids open = {0};
	uint32_t height = 0;
	int status = 0;

	qsort_r(items, count, sizeof(*items), compare_for_pairing, &round);
	for (size_t i = 0; i < count && status == 0; i++) {
		struct pt_span_item *x = &items[i].item, *begin;

		if (i > 0 && compare_keys(&items[i - 1], &items[i], round) != 0)
			height = 0;
		if (x->kind == PT_ITEM_BEGIN) {
			status = pt_ids_set(&open, height++, (uint32_t)i);
		} else if (x->kind == PT_ITEM_END && height > 0) {
			begin = &items[open.at[--height]].item;
			begin->kind = PT_ITEM_SLICE;
			begin->end = x->end = x->time;
			begin->labels =
			    pt_span_united(&uniting, begin->labels, x->labels);
		}
	}
	pt_ids_free(&open);
	return status == -1 ? pt_nomem(b->e) : 0;
}

/* Move the items that are still unpaired to the front, and count them. */
static size_t
gather_unpaired(struct pt_async_item *items, size_t count)
{
	size_t unpaired = 0;

	for (size_t i = 0; i < count; i++) {
		const struct pt_async_item x = items[i];

		if (x.item.end == PT_SPAN_RUNNING) {
			items[i] = items[unpaired];
			items[unpaired++] = x;
		}
	}
	return unpaired;
}

int
pt_async_pair(
    struct pt_span_builder *b, struct pt_async_list *list, int64_t last)
{
	size_t unpaired = list->count, kept = 0;

	for (enum round round = 0; round < ROUNDS && unpaired > 0; round++) {
		if (pair_round(b, list->items, unpaired, round) == -1)
			return -1;
		unpaired = gather_unpaired(list->items, unpaired);
	}
	for (size_t i = 0; i < list->count; i++) {
		struct pt_async_item x = list->items[i];

		if (x.item.kind == PT_ITEM_END) {
			b->pairing.lone_ends += x.item.end == PT_SPAN_RUNNING;
			continue;
		}
		x.item.kind = PT_ITEM_SLICE;
		if (x.item.end == PT_SPAN_RUNNING)
			x.item.end = last;
		list->items[kept++] = x;
	}
	list->count = kept;
	return 0;
}

/* The slices of each id together, parents first. */
static int
compare_for_nesting(const void *left, const void *right)
{
	const struct pt_async_item *a = left, *b = right;
	const int by_key = compare_keys(a, b, SAME_PROCESS);

	if (by_key != 0)
		return by_key;
	if (a->item.time != b->item.time)
		return PT_ORDER(a->item.time, b->item.time);
	if (a->item.end != b->item.end)
		return PT_ORDER(b->item.end, a->item.end);
	return PT_ORDER(a->order, b->order);
}

static int
compare_trees(const void *left, const void *right)
{
	const struct tree *a = left, *b = right;

	if (a->thread != b->thread)
		return PT_ORDER(a->thread, b->thread);
	if (a->start != b->start)
		return PT_ORDER(a->start, b->start);
	return PT_ORDER(a->from, b->from);
}

/* Make trees of the slices in this range, which all have one id. */
static int
add_trees(struct pt_span_builder *b, struct layout *l,
    const struct pt_async_item *items, size_t from, size_t to)
{
	struct pt_span_placement *p = &b->placement;
	int64_t root_end = INT64_MIN;
	uint32_t track = 0;

	/* While they are placed, `labels` leads back to the item. */
	for (size_t i = from; i < to; i++) {
		l->slices[i] = items[i].item;
		l->slices[i].labels = (uint32_t)i;
	}
	if (pt_span_place(b->d, p, l->slices + from, to - from, b->e) == -1)
		return -1;
	for (size_t i = 0; i < to - from; i++) {
		const struct pt_async_item *x = &items[p->placed[i].labels];

		for (; i == p->ends[track]; track++)
			root_end = INT64_MIN;
		if (x->item.time >= root_end) {
			if (PT_DECODER_GROW(b->d, l->trees, l->trees_cap,
				l->ntrees + 1, b->e) == -1)
				return -1;
			l->trees[l->ntrees++] =
			    (struct tree){x->item.time, from + i, 0, x->thread};
			root_end = x->item.end;
		}
		l->slices[from + i] = x->item;
		l->trees[l->ntrees - 1].count++;
	}
	return 0;
}

/* Push the tree on an idle async track of its thread, or on a new one. */
static int
push_tree(struct pt_span_builder *b, struct layout *l, const struct tree *tree,
    int column)
{
	struct pt_busy_track busy = {.until = l->slices[tree->from].end};

	if (pt_track_heap_has_idle(&l->tracks, tree->start)) {
		busy.track = l->tracks.at[0].track;
		pt_track_heap_reuse(&l->tracks, busy.until);
	} else {
		busy.track = pt_span_builder_track(b, tree->thread, true);
		if (pt_track_heap_add(b->d, &l->tracks, busy, b->e) == -1)
			return -1;
	}
	return pt_span_builder_push_nested(
	    b, l->slices + tree->from, tree->count, busy.track, column);
}

int
pt_async_push(struct pt_span_builder *b, struct pt_async_list *list, int column)
{
	const struct pt_async_item *items = list->items;
	struct layout l = {0};
	int status;

	if (list->count == 0)
		return 0;
	qsort(list->items, list->count, sizeof(*items), compare_for_nesting);
	status =
	    PT_DECODER_GROW(b->d, l.slices, l.slices_cap, list->count, b->e);
	for (size_t from = 0, to = 0; from < list->count && status == 0;
	     from = to) {
		while (to < list->count &&
		    compare_keys(&items[from], &items[to], SAME_PROCESS) == 0)
			to++;
		status = add_trees(b, &l, items, from, to);
	}
	if (status == 0 && l.ntrees > 0)
		qsort(l.trees, l.ntrees, sizeof(*l.trees), compare_trees);
	for (size_t i = 0; i < l.ntrees && status == 0; i++) {
		if (i > 0 && l.trees[i].thread != l.trees[i - 1].thread)
			l.tracks.count = 0;
		status = push_tree(b, &l, &l.trees[i], column);
	}
	free(l.slices);
	free(l.trees);
	free(l.tracks.at);
	return status;
}
