/* The viewer's state as a screen. */
#ifndef PT_VIEW_DRAW_H
#define PT_VIEW_DRAW_H

#include "view/canvas.h"
#include "view/state.h"

void pt_view_draw(const struct pt_view *, struct pt_canvas *);

#endif
