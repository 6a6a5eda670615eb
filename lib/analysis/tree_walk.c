#include "analysis/tree_walk.h"

#include <stdlib.h>

static int
lightest_first(const void *left, const void *right, void *tree)
{
	const struct pt_branch *a = left, *b = right;

	if (a->left_out != b->left_out)
		return a->left_out > 0 ? -1 : 1;
	if (pt_weight_abs(a->total) != pt_weight_abs(b->total))
		return pt_weight_abs(a->total) < pt_weight_abs(b->total) ? -1 :
									   1;
	return pt_str_compare_natural(
	    pt_tree_name(tree, b->name), pt_tree_name(tree, a->name));
}

static void
sort(const struct pt_tree *t, struct pt_branches *list, size_t first)
{
	if (list->count - first > 1)
		qsort_r(list->at + first, list->count - first,
		    sizeof(*list->at), lightest_first, (void *)t);
}

/*
 * Merge the branches smaller than least into one, but keep the last min_rows.
 */
static void
fold(const struct pt_tree *t, struct pt_branches *list, size_t first,
    pt_weight least, size_t min_rows)
{
	struct pt_branch rest = {0};
	size_t kept = first;

	for (size_t i = first; i < list->count; i++) {
		const struct pt_branch *b = &list->at[i];

		if (b->size >= least ||
		    (list->count - i <= min_rows && b->size > 0)) {
			list->at[kept++] = *b;
			continue;
		}
		/*
		 * The merged branch counts everything under it as self, so self
		 * still adds up.
		 */
		rest.self += t->inverted && b->depth > 1 ? 0 : b->total;
		rest.total += b->total;
		rest.size += b->size;
		rest.depth = b->depth;
		rest.left_out++;
	}
	if (rest.size > 0)
		list->at[kept++] = rest;
	list->count = kept;
}

void
pt_tree_rank(const struct pt_tree *t, struct pt_branches *list, size_t first,
    pt_weight least)
{
	fold(t, list, first, least, 0);
	sort(t, list, first);
}

/* Whether the limit would leave nothing of the report, or of a thread. */
static bool
leaves_nothing(const struct pt_tree_walk *w, size_t first)
{
	for (size_t i = first; i < w->pending.count; i++)
		if (w->pending.at[i].size >= w->limits.least)
			return false;
	return w->row.depth <= 0;
}

static int
push_children(struct pt_tree_walk *w, struct pt_error *e)
{
	struct pt_branches *pending = &w->pending;
	const size_t first = pending->count;
	const bool too_deep =
	    w->limits.depth != 0 && w->row.depth >= (int64_t)w->limits.depth;

	if (pt_tree_expand(w->tree, w->row, pending, e) == -1)
		return -1;
	if (w->limits.min_rows > 0 && leaves_nothing(w, first)) {
		sort(w->tree, pending, first);
		fold(w->tree, pending, first, w->limits.least,
		    w->limits.min_rows);
	} else {
		fold(w->tree, pending, first,
		    too_deep ? w->row.size + 1 : w->limits.least, 0);
	}
	sort(w->tree, pending, first);
	if (w->limits.hot_path && w->row.depth >= 0 && pending->count > first) {
		pending->at[first] = pending->at[pending->count - 1];
		pending->count = first + 1;
	}
	return 0;
}

int
pt_tree_next(struct pt_tree_walk *w, struct pt_error *e)
{
	struct pt_branches *pending = &w->pending;
	const size_t before = pending->count;

	if (!w->started)
		w->row = pt_tree_root(w->tree, PT_NEW);
	w->started = true;
	if (w->row.left_out == 0 && push_children(w, e) == -1)
		return -1;
	if (pending->count == 0)
		return 0;
	w->first = pending->count > before;
	w->row = pending->at[--pending->count];
	w->last = pending->count == 0 ||
	    pending->at[pending->count - 1].depth != w->row.depth;
	return 1;
}

void
pt_tree_walk_free(struct pt_tree_walk *w)
{
	free(w->pending.at);
}
