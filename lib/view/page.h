/* The pages of text that cover a view: the help, and the warnings. */
#ifndef PT_VIEW_PAGE_H
#define PT_VIEW_PAGE_H

#include "view/state.h"

/*
 * Write the page of the viewer's mode, for the size of its screen. A line that
 * has a tab is keys and their meaning, and one that starts with it is a title.
 */
int pt_page_fit(struct pt_view *);

/* Scroll, or on any other key close the page. */
void pt_page_event(struct pt_view *, const struct pt_view_event *);

#endif
