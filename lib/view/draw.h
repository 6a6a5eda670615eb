/* The viewer's state as a screen. */
#ifndef PT_VIEW_DRAW_H
#define PT_VIEW_DRAW_H

#include "view/canvas.h"
#include "view/state.h"

void pt_view_draw(const struct pt_view *, struct pt_canvas *);
/* Replace the status line of what was last drawn. */
void pt_view_draw_working(struct pt_canvas *, int pipeline_rows);

#endif
