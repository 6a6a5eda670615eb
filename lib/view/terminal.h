/* The terminal, through ncurses. No other file knows of that library. */
#ifndef PT_VIEW_TERMINAL_H
#define PT_VIEW_TERMINAL_H

#include "view/canvas.h"

struct pt_terminal;

/*
 * Find the terminal, but leave it as it is. It is standard output or else
 * standard error. Keys come from standard input if that is a terminal too, and
 * else from the controlling terminal.
 */
struct pt_terminal *pt_terminal_open(bool color, struct pt_error *);
void pt_terminal_close(struct pt_terminal *);

/* Take over the screen. From here ncurses handles suspending and resizing. */
int pt_terminal_start(struct pt_terminal *, struct pt_error *);
void pt_terminal_stop(struct pt_terminal *);

/* Give the screen back in haste. This is safe in a signal handler. */
void pt_terminal_restore(struct pt_terminal *);

void pt_terminal_size(const struct pt_terminal *, int *rows, int *columns);
bool pt_terminal_has_color(const struct pt_terminal *);
void pt_terminal_show(struct pt_terminal *, const struct pt_canvas *);

/*
 * Get the next event, whose key is 0 if the screen only needs drawing again.
 * Wait for at most so many milliseconds, or with -1 for ever. Returns 1, 0 if
 * none came, or -1 if the terminal is gone.
 */
int pt_terminal_read(struct pt_terminal *, int wait_ms, struct pt_view_event *,
    struct pt_error *);

#endif
