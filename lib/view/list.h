/* The cursor and the scrolling of a list. */
#ifndef PT_VIEW_LIST_H
#define PT_VIEW_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* {0} is empty. */
struct pt_view_list {
	size_t count, cursor;
	size_t first; /* on the screen */
	int height;
};

/* Follow a key that moves up or down. Returns false for any other key. */
bool pt_view_list_move(struct pt_view_list *, int key);

/* Keep the cursor in the list, and scroll to it. */
void pt_view_list_fit(struct pt_view_list *, int height);

/* How many rows are on the screen. */
size_t pt_view_list_shown(const struct pt_view_list *);

#endif
