#include "analysis/tree_flame.h"

#include <stdlib.h>

/* A box of grade g is at least 2^-g of the whole; finer ones are never kept. */
#define FINEST 20

/* A function in both trees. A side that lacks it is all zeros. */
struct pair {
	struct pt_branch side[PT_SIDES];
	uint32_t name, row;
	uint32_t merged;
	bool rest; /* it gathers those of its siblings that are merged */
};

/*
 * The narrowest box to keep is known only after all are counted. So the walk
 * starts by keeping the finest grade, and drops a grade whenever it has too
 * many boxes. A last pass merges the boxes of dropped grades.
 */
struct layout {
	struct pt_tree *tree;
	struct pt_boxes *boxes;
	pt_weight whole;
	unsigned grade;
	size_t of_grade[FINEST + 1], kept;
	struct pair *pending; /* the next is the last */
	size_t npending, pending_cap;
	struct pt_branches children;
	struct pt_ids in_base; /* for each name, its place in children plus 1 */
};

static bool
is_of_grade(const struct layout *l, pt_weight width, unsigned grade)
{
	return width > 0 && width >= l->whole >> grade;
}

static pt_weight
width_of(const struct pair *p)
{
	return p->side[PT_NEW].size + p->side[PT_BASE].size;
}

static void
count_box(struct layout *l, pt_weight width)
{
	const size_t most =
	    l->boxes->most > 0 ? l->boxes->most : PT_FLAME_BOXES;
	unsigned grade = 0;

	while (!is_of_grade(l, width, grade))
		grade++;
	l->of_grade[grade]++;
	for (l->kept++; l->kept > most; l->grade--)
		l->kept -= l->of_grade[l->grade];
}

static int
push(struct layout *l, const struct pair *p)
{
	if (PT_GROW(l->pending, l->pending_cap, l->npending + 1) == -1)
		return -1;
	l->pending[l->npending++] = *p;
	return 0;
}

/* Push the child, or add it to the pending pair at `rest`. */
static int
offer(struct layout *l, const struct pair *child, size_t rest)
{
	const pt_weight width = width_of(child);

	if (child->row <= PT_FLAME_ROWS && is_of_grade(l, width, l->grade)) {
		count_box(l, width);
		return push(l, child);
	}
	for (int i = 0; i < PT_SIDES; i++) {
		l->pending[rest].side[i].total += child->side[i].total;
		l->pending[rest].side[i].size += child->side[i].size;
	}
	l->pending[rest].merged += width > 0;
	return 0;
}

/* The children from `split` on are the base's: pair them with the others. */
static int
offer_children(struct layout *l, size_t split, size_t rest)
{
	const struct pt_branch *at = l->children.at;

	for (size_t i = split; i < l->children.count; i++)
		if (pt_ids_set(&l->in_base, at[i].name, (uint32_t)i + 1) == -1)
			return -1;
	for (size_t i = 0; i < l->children.count; i++) {
		const uint32_t twin = pt_ids_get(&l->in_base, at[i].name);
		struct pair child = {
		    .name = at[i].name, .row = l->pending[rest].row};

		if (i < split)
			child.side[PT_NEW] = at[i];
		if (twin != 0) {
			child.side[PT_BASE] = at[twin - 1];
			l->in_base.at[child.name] = 0;
		}
		if (offer(l, &child, rest) == -1)
			return -1;
	}
	return 0;
}

static int
last_name_first(const void *left, const void *right, void *tree)
{
	const struct pair *a = left, *b = right;

	return pt_str_compare_natural(
	    pt_tree_name(tree, b->name), pt_tree_name(tree, a->name));
}

static int
expand(struct layout *l, struct pt_branch b, struct pt_error *e)
{
	return b.size == 0 ? 0 : pt_tree_expand(l->tree, b, &l->children, e);
}

static int
push_children(struct layout *l, const struct pair *parent, struct pt_error *e)
{
	const struct pair rest = {.row = parent->row + 1, .rest = true};
	const size_t at = l->npending;
	size_t split;

	l->children.count = 0;
	if (expand(l, parent->side[PT_NEW], e) == -1)
		return -1;
	split = l->children.count;
	if (expand(l, parent->side[PT_BASE], e) == -1)
		return -1;
	if (l->children.count == 0)
		return 0;
	if (push(l, &rest) == -1 || offer_children(l, split, at) == -1)
		return pt_nomem(e);
	qsort_r(l->pending + at + 1, l->npending - at - 1, sizeof(*l->pending),
	    last_name_first, l->tree);
	return 0;
}

static int
add_box(struct layout *l, const struct pair *p, struct pt_error *e)
{
	struct pt_boxes *boxes = l->boxes;
	struct pt_box *box;

	if (PT_GROW(boxes->at, boxes->cap, boxes->count + 1) == -1)
		return pt_nomem(e);
	box = &boxes->at[boxes->count++];
	*box = (struct pt_box){.row = p->row,
	    .name = p->name,
	    .merged = p->merged,
	    .thread = l->tree->by_thread && p->row == 1};
	for (int i = 0; i < PT_SIDES; i++) {
		box->self[i] = p->side[i].self;
		box->total[i] = p->side[i].total;
		box->size[i] = p->side[i].size;
	}
	if (p->rest || !is_of_grade(l, width_of(p), l->grade))
		return 0;
	return push_children(l, p, e);
}

/* Without a row of threads, the one thread is the root. */
static int
find_root(struct layout *l, struct pair *root, struct pt_error *e)
{
	for (enum pt_side i = 0; i < PT_SIDES; i++) {
		root->side[i] = pt_tree_root(l->tree, i);
		l->children.count = 0;
		if (!l->tree->by_thread && expand(l, root->side[i], e) == -1)
			return -1;
		if (l->children.count > 0)
			root->side[i] = l->children.at[0];
	}
	l->whole = width_of(root);
	return 0;
}

static void
merge_box(struct pt_box *into, const struct pt_box *box)
{
	for (int i = 0; i < PT_SIDES; i++) {
		into->total[i] += box->total[i];
		into->size[i] += box->size[i];
	}
	into->merged += box->name != 0 ? 1 : box->merged;
}

/*
 * Merge the boxes finer than the last grade, and position the rest. For each
 * row, `rows` has the next free x and what has been merged there so far.
 */
static void
settle(struct layout *l, struct pt_box *rows)
{
	struct pt_boxes *boxes = l->boxes;
	uint32_t dropped = UINT32_MAX; /* the row that we are skipping above */
	size_t kept = 1;

	for (size_t i = 1; i < boxes->count; i++) {
		struct pt_box box = boxes->at[i], *row = &rows[box.row];

		if (box.row > dropped)
			continue;
		dropped = UINT32_MAX;
		if (box.name == 0) {
			merge_box(&box, row);
		} else if (!is_of_grade(l, pt_box_width(&box), l->grade)) {
			merge_box(row, &box);
			dropped = box.row;
			continue;
		}
		box.x = row->x;
		row->x += pt_box_width(&box);
		row[1] = (struct pt_box){.x = box.x};
		if (pt_box_width(&box) > 0)
			boxes->at[kept++] = box;
	}
	boxes->count = kept;
}

int
pt_flame_layout(struct pt_tree *t, struct pt_boxes *boxes, struct pt_error *e)
{
	struct layout l = {.tree = t, .boxes = boxes, .grade = FINEST};
	struct pt_box *rows = calloc(PT_FLAME_ROWS + 3, sizeof(*rows));
	struct pair next = {0};
	int status = rows == NULL ? pt_nomem(e) : find_root(&l, &next, e);

	while (status == 0 && (status = add_box(&l, &next, e)) == 0 &&
	    l.npending > 0)
		next = l.pending[--l.npending];
	if (status == 0)
		settle(&l, rows);
	free(rows);
	free(l.pending);
	free(l.children.at);
	pt_ids_free(&l.in_base);
	return status;
}
