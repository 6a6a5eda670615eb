/* The menus of threads and of metrics. */
#ifndef PT_VIEW_MENU_H
#define PT_VIEW_MENU_H

#include "view/state.h"

/* The kind is PT_QUERY_THREAD or PT_QUERY_METRIC. */
int pt_menu_open(struct pt_view *, enum pt_query_kind);
int pt_menu_event(struct pt_view *, const struct pt_view_event *);

#endif
