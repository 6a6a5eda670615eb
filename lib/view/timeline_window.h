/* Keeping the timeline's index and layout in step with its query and window. */
#ifndef PT_VIEW_TIMELINE_WINDOW_H
#define PT_VIEW_TIMELINE_WINDOW_H

#include "view/state.h"

/* Index the capture under the query. If it has no timeline, this fills trouble.
 */
int pt_timeline_view_prepare(struct pt_view *);

/* Lay out a window, after moving it to within the capture. */
int pt_timeline_view_show(struct pt_view *, struct pt_view_window);

/* Lay it out again if the size of the screen calls for that. */
int pt_timeline_view_refit(struct pt_view *);

/* Forget all but which section is to be shown. */
void pt_timeline_view_free(struct pt_timeline_view *);

#endif
