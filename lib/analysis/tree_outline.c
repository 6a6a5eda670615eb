#include "analysis/tree_outline.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"

int
pt_outline_init(struct pt_outline *o, struct pt_tree *t, struct pt_error *e)
{
	*o = (struct pt_outline){.tree = t};
	if (PT_GROW_ZERO(o->nodes, o->cap, 1) == -1)
		return pt_nomem(e);
	o->count = 1;
	for (enum pt_side side = 0; side < PT_SIDES; side++) {
		struct pt_branch root = pt_tree_root(t, side);

		/* Without a level of threads, the one thread is the root. */
		o->branches.count = 0;
		if (!t->by_thread && root.size > 0 &&
		    pt_tree_expand(t, root, &o->branches, e) == -1)
			return -1;
		o->nodes[0].side[side] =
		    o->branches.count > 0 ? o->branches.at[0] : root;
	}
	return 0;
}

void
pt_outline_free(struct pt_outline *o)
{
	free(o->nodes);
	free(o->branches.at);
	pt_ids_free(&o->by_name);
}

/* Add one side's children, each to the node that has its name or a new one. */
static int
add_children(struct pt_outline *o, uint32_t parent, enum pt_side side,
    struct pt_error *e)
{
	const struct pt_branch branch = o->nodes[parent].side[side];

	o->branches.count = 0;
	if (branch.size > 0 &&
	    pt_tree_expand(o->tree, branch, &o->branches, e) == -1)
		return -1;
	for (size_t i = 0; i < o->branches.count; i++) {
		const struct pt_branch *child = &o->branches.at[i];
		uint32_t id = pt_ids_get(&o->by_name, child->name);

		if (child->size == 0)
			continue;
		/* An id below the first child is left over from another node.
		 */
		if (id < o->nodes[parent].first_child) {
			id = (uint32_t)o->count;
			if (PT_GROW(o->nodes, o->cap, o->count + 1) == -1 ||
			    pt_ids_set(&o->by_name, child->name, id) == -1)
				return pt_nomem(e);
			o->nodes[o->count++] =
			    (struct pt_outline_node){.name = child->name,
				.parent = parent,
				.depth = o->nodes[parent].depth + 1};
		}
		o->nodes[id].side[side] = *child;
	}
	return 0;
}

static int
widest_first(const void *left, const void *right, void *tree)
{
	const struct pt_outline_node *a = left, *b = right;
	const pt_weight x = a->side[PT_NEW].size + a->side[PT_BASE].size;
	const pt_weight y = b->side[PT_NEW].size + b->side[PT_BASE].size;

	if (x != y)
		return PT_ORDER(y, x);
	return pt_str_compare_natural(
	    pt_tree_name(tree, a->name), pt_tree_name(tree, b->name));
}

int
pt_outline_expand(struct pt_outline *o, uint32_t node, struct pt_error *e)
{
	const size_t first = o->count;

	if (o->nodes[node].expanded)
		return 0;
	o->nodes[node].expanded = true;
	o->nodes[node].first_child = (uint32_t)first;
	if (add_children(o, node, PT_NEW, e) == -1 ||
	    add_children(o, node, PT_BASE, e) == -1)
		return -1;
	o->nodes[node].nchildren = (uint32_t)(o->count - first);
	qsort_r(o->nodes + first, o->count - first, sizeof(*o->nodes),
	    widest_first, o->tree);
	return 0;
}

int
pt_outline_descend(
    struct pt_outline *o, uint32_t *node, uint32_t name, struct pt_error *e)
{
	if (pt_outline_expand(o, *node, e) == -1)
		return -1;
	for (uint32_t i = 0; i < o->nodes[*node].nchildren; i++) {
		if (o->nodes[o->nodes[*node].first_child + i].name == name) {
			*node = o->nodes[*node].first_child + i;
			return 1;
		}
	}
	return 0;
}

static bool
is_call_of(const struct pt_tree *t, uint32_t node, uint32_t name)
{
	return t->nodes[node].name == name && t->nodes[node].caller >= PT_SIDES;
}

/* The names from the widest call of the function out to the tree's root. */
static int
trace_widest_call(const struct pt_tree *t, uint32_t name, struct pt_ids *path,
    uint32_t *length)
{
	const uint32_t above_outline = t->by_thread ? 0 : 1;
	pt_weight widest = 0;
	uint32_t best = 0;

	for (uint32_t id = PT_SIDES; id < t->nnodes; id++) {
		if (is_call_of(t, id, name) &&
		    pt_tree_branch(t, id, 0).size > widest) {
			widest = pt_tree_branch(t, id, 0).size;
			best = id;
		}
	}
	for (*length = 0; best >= PT_SIDES; best = t->nodes[best].caller)
		if (pt_ids_set(path, (*length)++, t->nodes[best].name) == -1)
			return -1;
	*length -= *length > 0 ? above_outline : 0;
	return 0;
}

static int
find_top_down(
    struct pt_outline *o, uint32_t name, uint32_t *node, struct pt_error *e)
{
	struct pt_ids path = {0};
	uint32_t length = 0;
	int found = trace_widest_call(o->tree, name, &path, &length) == -1 ?
	    pt_nomem(e) :
	    length > 0;

	for (*node = 0; found == 1 && length > 0;)
		found = pt_outline_descend(o, node, path.at[--length], e);
	pt_ids_free(&path);
	return found;
}

/* An inverted tree has no index, so a search of it looks at so many nodes. */
#define MAX_SEARCHED 100000

/* Search a level at a time, so that a function with self is found as a leaf. */
static int
find_inverted(
    struct pt_outline *o, uint32_t name, uint32_t *node, struct pt_error *e)
{
	struct pt_ids queue = {0};
	uint32_t next = 0, end = 1;
	int status = pt_ids_set(&queue, 0, 0) == -1 ? pt_nomem(e) : 0;

	for (*node = 0; status == 0 && next < end && end < MAX_SEARCHED;) {
		const uint32_t parent = queue.at[next++];

		if (*node != 0 &&
		    o->nodes[parent].depth >= o->nodes[*node].depth)
			break;
		status = pt_outline_expand(o, parent, e);
		for (uint32_t i = 0;
		     status == 0 && i < o->nodes[parent].nchildren; i++) {
			const uint32_t id = o->nodes[parent].first_child + i;

			if (o->nodes[id].name == name &&
			    !pt_outline_is_thread(o, id) &&
			    (*node == 0 ||
				pt_outline_width(o, id) >
				    pt_outline_width(o, *node)))
				*node = id;
			if (pt_ids_set(&queue, end++, id) == -1)
				status = pt_nomem(e);
		}
	}
	pt_ids_free(&queue);
	return status == -1 ? -1 : *node != 0;
}

int
pt_outline_find(
    struct pt_outline *o, uint32_t name, uint32_t *node, struct pt_error *e)
{
	if (name == 0)
		return 0;
	return o->tree->inverted ? find_inverted(o, name, node, e) :
				   find_top_down(o, name, node, e);
}

uint32_t
pt_outline_ancestor(const struct pt_outline *o, uint32_t node, uint32_t depth)
{
	while (o->nodes[node].depth > depth)
		node = o->nodes[node].parent;
	return node;
}

static int
add_box(struct pt_outline_boxes *boxes, struct pt_outline_box box)
{
	if (box.width <= 0)
		return 0;
	if (PT_GROW(boxes->at, boxes->cap, boxes->count + 1) == -1)
		return -1;
	boxes->at[boxes->count++] = box;
	return 0;
}

/*
 * Children start at their parent's column and their edges are rounded from
 * there, so that no error builds up along a row.
 */
static int
place_children(const struct pt_outline *o, struct pt_outline_box parent,
    uint32_t root, int columns, struct pt_outline_boxes *boxes)
{
	const struct pt_outline_node *node = &o->nodes[parent.node];
	const uint32_t end = node->first_child + node->nchildren;
	const double scale = columns / (double)pt_outline_width(o, root);
	struct pt_outline_box box = {.x = parent.x};
	pt_weight sum = 0;

	for (uint32_t id = node->first_child; id < end; box.x += box.width) {
		const uint32_t last =
		    pt_outline_fits(o, id, root, columns) ? id + 1 : end;
		int edge;

		box.node = id;
		box.merged =
		    pt_outline_fits(o, id, root, columns) ? 0 : end - id;
		while (id < last)
			sum += pt_outline_width(o, id++);
		edge = sum == pt_outline_width(o, parent.node) ?
		    parent.width :
		    PT_MIN((int)lround((double)sum * scale), parent.width);
		box.width = parent.x + edge - box.x;
		if (add_box(boxes, box) == -1)
			return -1;
	}
	return 0;
}

int
pt_outline_flame(struct pt_outline *o, uint32_t root, int columns,
    uint32_t last_depth, struct pt_outline_boxes *boxes, struct pt_error *e)
{
	const struct pt_outline_box first = {.node = root, .width = columns};

	boxes->count = 0;
	if (pt_outline_width(o, root) > 0 && add_box(boxes, first) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < boxes->count; i++) {
		const struct pt_outline_box box = boxes->at[i];

		if (box.merged > 0 || o->nodes[box.node].depth >= last_depth)
			continue;
		if (pt_outline_expand(o, box.node, e) == -1)
			return -1;
		if (place_children(o, box, root, columns, boxes) == -1)
			return pt_nomem(e);
	}
	return 0;
}
