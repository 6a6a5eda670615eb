#include "view/tree_cursor.h"

int
pt_tree_cursor_move(struct pt_view *v, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	struct pt_selection *selection = &v->selection;

	v->tree.cursor = node;
	if (pt_view_select(v, pt_tree_name(o->tree, o->nodes[node].name),
		pt_outline_is_thread(o, node)) == -1)
		return -1;
	selection->depth = o->nodes[node].depth;
	for (; node != 0; node = o->nodes[node].parent) {
		uint32_t name;

		if (pt_view_add_name(v,
			pt_tree_name(o->tree, o->nodes[node].name),
			&name) == -1)
			return -1;
		if (pt_ids_set(
			&selection->path, o->nodes[node].depth - 1, name) == -1)
			return pt_nomem(&v->e);
	}
	return 0;
}

static uint32_t
name_in_tree(const struct pt_view *v, uint32_t name)
{
	return pt_strings_find(
	    &v->tree.shown->tree.names, pt_strings_get(&v->names, name));
}

/* Follow the selection's path as far as it goes. Returns 1 if to its end. */
static int
follow_path(struct pt_view *v, uint32_t *node)
{
	const struct pt_selection *selection = &v->selection;
	int found = selection->depth > 0;

	*node = 0;
	for (uint32_t i = 0; found == 1 && i < selection->depth; i++)
		found = pt_outline_descend(pt_tree_view_outline(v), node,
		    name_in_tree(v, selection->path.at[i]), &v->e);
	return found;
}

static int
find_selection(struct pt_view *v)
{
	uint32_t nearest, widest = 0;
	int found = follow_path(v, &nearest);

	if (found == 0 && !v->selection.is_thread &&
	    (found = pt_outline_find(pt_tree_view_outline(v),
		 name_in_tree(v, v->selection.name), &widest, &v->e)) == 1)
		nearest = widest;
	return found == -1 ? -1 : pt_tree_cursor_move(v, nearest);
}

int
pt_tree_cursor_enter(struct pt_view *v, bool with_base)
{
	struct pt_tree_view *t = &v->tree;
	struct pt_results_tree *wanted = pt_results_tree(&v->results,
	    (struct pt_tree_shape){t->by_thread, t->inverted, with_base},
	    &v->e);
	const struct pt_outline *o;

	if (wanted == NULL)
		return -1;
	if (wanted != t->shown) {
		t->shown = wanted;
		t->root = t->nearlier_roots = t->first_depth = 0;
		pt_ids_free(&t->open);
	}
	if (find_selection(v) == -1)
		return -1;
	o = pt_tree_view_outline(v);
	while (pt_outline_ancestor(o, t->cursor, o->nodes[t->root].depth) !=
	    t->root)
		t->root = t->earlier_roots.at[--t->nearlier_roots];
	return 0;
}

int
pt_tree_cursor_zoom(struct pt_view *v, uint32_t node)
{
	struct pt_tree_view *t = &v->tree;

	if (node == t->root)
		return 0;
	if (pt_ids_set(&t->earlier_roots, t->nearlier_roots++, t->root) == -1)
		return pt_nomem(&v->e);
	t->root = node;
	/* From the whole tree there is nowhere to go back to. */
	if (node == 0)
		t->nearlier_roots = 0;
	return 0;
}

/* The cursor must stay under the root. */
static int
zoom_back(struct pt_view *v)
{
	struct pt_tree_view *t = &v->tree;
	const struct pt_outline *o = pt_tree_view_outline(v);

	if (t->nearlier_roots == 0)
		return 0;
	t->root = t->earlier_roots.at[--t->nearlier_roots];
	if (pt_outline_ancestor(o, t->cursor, o->nodes[t->root].depth) ==
	    t->root)
		return 1;
	return pt_view_used(pt_tree_cursor_move(v, t->root));
}

static int
toggle(struct pt_view *v, bool *option)
{
	*option = !*option;
	v->selection.depth = 0;
	v->selection_moved = true;
	return 1;
}

int
pt_tree_cursor_event(struct pt_view *v, const struct pt_view_event *event)
{
	switch (event->key) {
	case PT_PRESS_ENTER:
		return pt_view_used(pt_tree_cursor_zoom(v, v->tree.cursor));
	case PT_PRESS_ESC:
		return zoom_back(v);
	case 'i':
		return toggle(v, &v->tree.inverted);
	case 'T':
		return toggle(v, &v->tree.by_thread);
	default:
		return 0;
	}
}
