/* The viewer on a terminal. */
#ifndef PT_VIEW_SESSION_H
#define PT_VIEW_SESSION_H

#include "view/terminal.h"
#include "view/view.h"

/* Draw and take events until the user quits. The terminal has been started. */
int pt_view_run(struct pt_view *, struct pt_terminal *, struct pt_error *);

#endif
