/* A timeline as lines of text. */
#ifndef PT_RENDER_TIMELINE_TEXT_H
#define PT_RENDER_TIMELINE_TEXT_H

#include "render/timeline_cells.h"

#define PT_TIMELINE_MIN_WIDTH 30

/* Of a line of this width, the columns that the rows' labels take. */
size_t pt_timeline_margin(size_t width);

/* Append the heading, the axis, and each row after a margin for its label. */
int pt_timeline_text(struct pt_buf *, const struct pt_timeline *, size_t margin,
    struct pt_timeline_style, struct pt_error *);

#endif
