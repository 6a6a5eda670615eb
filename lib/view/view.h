/*
 * The viewer, without a terminal: give it events, bring it up to date, and have
 * view/draw.h draw it.
 */
#ifndef PT_VIEW_VIEW_H
#define PT_VIEW_VIEW_H

#include "view/state.h"

/* All of these are borrowed. The base may be NULL. */
struct pt_view *pt_view_new(struct pt_capture *now, struct pt_capture *base,
    const struct pt_view_command *, struct pt_view_warnings *,
    struct pt_error *);
void pt_view_free(struct pt_view *);

/*
 * A step that fails is taken back, and its error becomes the viewer's message.
 * So these two fail only if nothing can be shown, and then fill the viewer's e.
 */
int pt_view_event(struct pt_view *, const struct pt_view_event *);
/* Call this before drawing, and again whenever the size changes. */
int pt_view_resize(struct pt_view *, int rows, int columns);

/* Whether work goes on in the background, after which the screen will change.
 */
bool pt_view_is_busy(const struct pt_view *);
/* Whether work is left, of which each pt_view_resize does a small part. */
bool pt_view_has_work(const struct pt_view *);

const char *pt_view_name(enum pt_view_kind);

#endif
