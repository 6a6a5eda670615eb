/* The flame graph, with its root at the top. */
#include "view/tree_cursor.h"

/* Zoom in on the cursor's callers until it is wide enough to have a box. */
static int
reveal_cursor(struct pt_view *v)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const uint32_t cursor = v->tree.cursor;
	uint32_t root = cursor;

	if (pt_outline_fits(o, cursor, v->tree.root, v->columns))
		return 0;
	while (pt_outline_fits(o, cursor, o->nodes[root].parent, v->columns))
		root = o->nodes[root].parent;
	pt_view_say(v, "zoomed in to show the selection; Esc zooms out");
	return pt_tree_cursor_zoom(v, root);
}

static int
enter(struct pt_view *v)
{
	if (pt_tree_cursor_enter(v, pt_results_have_base(&v->results)) == -1)
		return -1;
	return reveal_cursor(v);
}

/* Moving out of what is zoomed in on takes the zoom along. */
static int
move_to(struct pt_view *v, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	struct pt_tree_view *t = &v->tree;

	if (pt_outline_ancestor(o, node, o->nodes[t->root].depth) != t->root)
		t->root = node;
	if (t->root == 0)
		t->nearlier_roots = 0;
	if (pt_tree_cursor_move(v, node) == -1)
		return -1;
	return pt_view_used(reveal_cursor(v));
}

static int
move_down(struct pt_view *v, int rows)
{
	struct pt_outline *o = pt_tree_view_outline(v);
	uint32_t node = v->tree.cursor;

	for (; rows > 0; rows--) {
		if (pt_outline_expand(o, node, &v->e) == -1)
			return -1;
		if (o->nodes[node].nchildren == 0)
			break;
		node = o->nodes[node].first_child;
	}
	return move_to(v, node);
}

static int
move_up(struct pt_view *v, int rows)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const uint32_t depth = o->nodes[v->tree.cursor].depth;

	return move_to(v,
	    pt_outline_ancestor(
		o, v->tree.cursor, depth - PT_MIN(depth, (uint32_t)rows)));
}

/* Go to the next box of the row, or else to a sibling that has no box. */
static int
move_along(struct pt_view *v, int step)
{
	const struct pt_outline_node *nodes = pt_tree_view_outline(v)->nodes;
	const struct pt_outline_boxes *boxes = &v->tree.boxes;
	const uint32_t cursor = v->tree.cursor;
	const struct pt_outline_node *parent = &nodes[nodes[cursor].parent];
	const uint32_t sibling = cursor + (uint32_t)step;
	size_t i = 0;

	while (i < boxes->count && boxes->at[i].node != cursor)
		i++;
	for (i += (size_t)step; i < boxes->count &&
	     nodes[boxes->at[i].node].depth == nodes[cursor].depth;
	     i += (size_t)step)
		if (boxes->at[i].merged == 0)
			return move_to(v, boxes->at[i].node);
	if (cursor != 0 && sibling >= parent->first_child &&
	    sibling < parent->first_child + parent->nchildren)
		return move_to(v, sibling);
	return 1;
}

static int
click(struct pt_view *v, struct pt_target target)
{
	if (target.kind != PT_TARGET_NODE ||
	    target.index >= pt_tree_view_outline(v)->count)
		return 0;
	if (target.index == v->tree.cursor)
		return pt_view_used(pt_tree_cursor_zoom(v, target.index));
	return move_to(v, target.index);
}

/* After zooming out, the cursor goes up to the nearest caller that has a box.
 */
static int
zoom_or_reshape(struct pt_view *v, const struct pt_view_event *event)
{
	const int used = pt_tree_cursor_event(v, event);
	const struct pt_outline *o = pt_tree_view_outline(v);
	uint32_t node = v->tree.cursor;

	if (used != 1 || event->key != PT_PRESS_ESC)
		return used;
	while (!pt_outline_fits(o, node, v->tree.root, v->columns))
		node = o->nodes[node].parent;
	return move_to(v, node);
}

static int
handle(struct pt_view *v, const struct pt_view_event *event)
{
	switch (event->key) {
	case PT_PRESS_UP:
	case PT_MOUSE_WHEEL_UP:
		return move_up(v, 1);
	case PT_PRESS_DOWN:
	case PT_MOUSE_WHEEL_DOWN:
		return move_down(v, 1);
	case PT_PRESS_PAGE_UP:
		return move_up(v, v->height / 2);
	case PT_PRESS_PAGE_DOWN:
		return move_down(v, v->height / 2);
	case PT_PRESS_HOME:
		return move_to(v, 0);
	case PT_PRESS_END:
		return move_down(v, INT32_MAX);
	case PT_PRESS_LEFT:
		return move_along(v, -1);
	case PT_PRESS_RIGHT:
		return move_along(v, 1);
	case PT_MOUSE_CLICK:
		return click(v, event->target);
	default:
		return zoom_or_reshape(v, event);
	}
}

/* The last row describes the cursor. Some of its callees are kept in sight. */
static int
fit(struct pt_view *v)
{
	struct pt_tree_view *t = &v->tree;
	struct pt_outline *o = pt_tree_view_outline(v);
	const uint32_t rows = (uint32_t)PT_MAX(v->height - 1, 1);
	const uint32_t depth = o->nodes[t->cursor].depth;
	const uint32_t below = rows / 4, above = PT_MIN(depth, rows / 8);

	t->first_depth = PT_MIN(t->first_depth, depth - above);
	if (depth + below >= t->first_depth + rows)
		t->first_depth = depth + below + 1 - rows;
	return pt_outline_flame(o, t->root, v->columns,
	    t->first_depth + rows - 1, &t->boxes, &v->e);
}

static int
spell(struct pt_view *v)
{
	struct pt_pipeline_report report = {
	    .base = PT_BASE_AS_FLAG, .ending = "-o flame.svg"};

	pt_buf_printf(&report.words, "pt-flame%s%s",
	    v->tree.inverted ? " --inverted" : "",
	    v->tree.by_thread ? " --threads" : "");
	return pt_view_spell(v, &report);
}

const struct pt_view_ops pt_flame_view_ops = {
    "flame", enter, handle, fit, spell};
