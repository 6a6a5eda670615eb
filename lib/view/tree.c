/* The call tree, as rows that open and close. */
#include "view/tree_cursor.h"

/* A new tree starts with the branches open that have this part of its weight.
 */
#define OPEN_SHARE 20
/* ...but only down to this depth, below which the user opens what is wanted. */
#define OPEN_DEPTH 60

static bool
is_open(const struct pt_view *v, uint32_t node)
{
	return pt_ids_get(&v->tree.open, node) != 0;
}

static int
set_open(struct pt_view *v, uint32_t node, bool open)
{
	if (pt_outline_expand(pt_tree_view_outline(v), node, &v->e) == -1)
		return -1;
	return pt_ids_set(&v->tree.open, node, open) == -1 ? pt_nomem(&v->e) :
							     0;
}

/* The row after a node's own, or the root if there is none. */
static uint32_t
next_row(const struct pt_view *v, uint32_t node)
{
	const struct pt_outline_node *nodes = pt_tree_view_outline(v)->nodes;

	if (is_open(v, node) && nodes[node].nchildren > 0)
		return nodes[node].first_child;
	for (; node != v->tree.root; node = nodes[node].parent) {
		const struct pt_outline_node *parent =
		    &nodes[nodes[node].parent];

		if (node + 1 < parent->first_child + parent->nchildren)
			return node + 1;
	}
	return node;
}

/* Inverted, the list of hot functions is what the user wants to see first. */
static int
open_heavy_branches(struct pt_view *v)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const uint32_t depth =
	    v->tree.inverted ? 1u + v->tree.by_thread : OPEN_DEPTH;
	uint32_t node = v->tree.root;

	do {
		if (o->nodes[node].depth < depth &&
		    pt_outline_fits(o, node, v->tree.root, OPEN_SHARE) &&
		    set_open(v, node, true) == -1)
			return -1;
	} while ((node = next_row(v, node)) != v->tree.root);
	return 0;
}

static int
list_rows(struct pt_view *v)
{
	struct pt_tree_view *t = &v->tree;
	uint32_t node = t->cursor, count = 0;

	while (node != t->root) {
		node = pt_tree_view_outline(v)->nodes[node].parent;
		if (set_open(v, node, true) == -1)
			return -1;
	}
	do {
		if (node == t->cursor)
			t->list.cursor = count;
		if (pt_ids_set(&t->rows, count++, node) == -1)
			return pt_nomem(&v->e);
	} while ((node = next_row(v, node)) != t->root);
	t->list.count = count;
	return 0;
}

static int
enter(struct pt_view *v)
{
	if (pt_tree_cursor_enter(v, false) == -1 ||
	    (v->tree.open.cap == 0 && open_heavy_branches(v) == -1))
		return -1;
	return list_rows(v);
}

/* Open the node, or if it is open go to its heaviest child. */
static int
move_in(struct pt_view *v, uint32_t node)
{
	const struct pt_outline_node *at =
	    &pt_tree_view_outline(v)->nodes[node];

	if (!is_open(v, node))
		return set_open(v, node, true);
	return at->nchildren == 0 ? 0 : pt_tree_cursor_move(v, at->first_child);
}

static int
move_out(struct pt_view *v, uint32_t node)
{
	const struct pt_outline_node *at =
	    &pt_tree_view_outline(v)->nodes[node];

	if (node == v->tree.root)
		return 0;
	if (is_open(v, node) && at->nchildren > 0)
		return set_open(v, node, false);
	return pt_tree_cursor_move(v, at->parent);
}

/* Go down the heaviest children for as long as they outweigh self. */
static int
follow_hot_path(struct pt_view *v, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);

	for (;; node = o->nodes[node].first_child) {
		if (set_open(v, node, true) == -1)
			return -1;
		if (o->nodes[node].nchildren == 0 ||
		    (!v->tree.inverted &&
			pt_outline_width(o, o->nodes[node].first_child) <
			    o->nodes[node].side[PT_NEW].self))
			return pt_tree_cursor_move(v, node);
	}
}

static int
change_rows(struct pt_view *v, const struct pt_view_event *event)
{
	const uint32_t node = v->tree.cursor;
	int used;

	switch (event->key) {
	case PT_PRESS_RIGHT:
		return pt_view_used(move_in(v, node));
	case PT_PRESS_LEFT:
		return pt_view_used(move_out(v, node));
	case ' ':
	case PT_MOUSE_CLICK:
		return pt_view_used(set_open(v, node, !is_open(v, node)));
	case 'e':
		return pt_view_used(follow_hot_path(v, node));
	default:
		used = pt_tree_cursor_event(v, event);
		if (used == 1 && set_open(v, v->tree.root, true) == -1)
			return -1;
		return used;
	}
}

static int
handle(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_tree_view *t = &v->tree;
	const bool click = event->key == PT_MOUSE_CLICK;
	int used;

	if (click &&
	    (event->target.kind != PT_TARGET_ROW ||
		event->target.index >= t->list.count))
		return 0;
	if (click && event->target.index != t->list.cursor) {
		t->list.cursor = event->target.index;
	} else if (!pt_view_list_move(&t->list, event->key)) {
		used = change_rows(v, event);
		return used == 1 ? pt_view_used(list_rows(v)) : used;
	}
	return pt_view_used(pt_tree_cursor_move(v, t->rows.at[t->list.cursor]));
}

/* The rows on the screen are expanded, to show which of them can be opened. */
static int
fit(struct pt_view *v)
{
	struct pt_view_list *list = &v->tree.list;

	pt_view_list_fit(list, v->height - 1);
	for (size_t i = 0; i < pt_view_list_shown(list); i++)
		if (pt_outline_expand(pt_tree_view_outline(v),
			v->tree.rows.at[list->first + i], &v->e) == -1)
			return -1;
	return 0;
}

static int
spell(struct pt_view *v)
{
	struct pt_pipeline_report report = {0};

	pt_buf_printf(&report.words, "pt-tree%s%s",
	    v->tree.inverted ? " --inverted" : "",
	    v->tree.by_thread ? "" : " --merge-threads");
	return pt_view_spell(v, &report);
}

const struct pt_view_ops pt_tree_view_ops = {"tree", enter, handle, fit, spell};
