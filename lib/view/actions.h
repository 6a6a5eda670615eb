/* What any view may do to the viewer. Failure fills the viewer's e. */
#ifndef PT_VIEW_ACTIONS_H
#define PT_VIEW_ACTIONS_H

#include "view/state.h"

/* Show a line until the next key. */
void pt_view_say(struct pt_view *, const char *format, ...) PT_PRINTF(2, 3);

int pt_view_add_name(struct pt_view *, struct pt_str, uint32_t *id);

/* Select a function or a thread, with no call path. */
int pt_view_select(struct pt_view *, struct pt_str name, bool is_thread);

/* Start an action of the query, which pt_view_undo can take back. */
int pt_view_begin_action(struct pt_view *, bool is_zoom);
void pt_view_undo(struct pt_view *);

/* Focus on the selection, exclude it or hide it. */
int pt_view_narrow(struct pt_view *, enum pt_query_kind, bool is_zoom);

/* Replace the pipeline with one that ends in the report, whose words this
 * frees. */
int pt_view_spell(struct pt_view *, struct pt_pipeline_report *);

/* For a view's event: 1 if the status is 0, else -1. */
static inline int
pt_view_used(int status)
{
	return status == -1 ? -1 : 1;
}

#endif
