/* What the tree and the flame graph share: a cursor in an outline, and zoom. */
#ifndef PT_VIEW_TREE_CURSOR_H
#define PT_VIEW_TREE_CURSOR_H

#include "view/actions.h"

/* Get the tree, and put the cursor on the selection or as near as can be. */
int pt_tree_cursor_enter(struct pt_view *, bool with_base);

/* Move the cursor to a node, and select it. */
int pt_tree_cursor_move(struct pt_view *, uint32_t node);

/* Make a node the root of what is shown. Esc goes back to the root before. */
int pt_tree_cursor_zoom(struct pt_view *, uint32_t node);

/* As a view's event, for zooming and for the shape of the tree. */
int pt_tree_cursor_event(struct pt_view *, const struct pt_view_event *);

static inline struct pt_outline *
pt_tree_view_outline(const struct pt_view *v)
{
	return &v->tree.shown->outline;
}

#endif
