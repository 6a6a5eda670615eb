/* A timeline as SVG with tooltips. It has no script, style sheet or ids. */
#ifndef PT_RENDER_TIMELINE_SVG_H
#define PT_RENDER_TIMELINE_SVG_H

#include "analysis/timeline.h"

/* The usual width in pixels, and a number of cells that suits it. */
#define PT_TIMELINE_SVG_WIDTH 1200
#define PT_TIMELINE_SVG_CELLS 500
#define PT_TIMELINE_SVG_MIN_WIDTH 400

uint32_t pt_timeline_svg_cells(unsigned width);

/*
 * Append an <svg class="timeline"> of the usual width, without a heading, for a
 * page. It scales to the room it is given, and its text is in currentColor.
 */
int pt_timeline_svg(
    struct pt_buf *, const struct pt_timeline *, struct pt_error *);

/* A file of timelines, one under another. Set the width; the rest is zeros. */
struct pt_timeline_picture {
	unsigned width, height;
	struct pt_buf body;
};

/* Add a timeline with its heading. */
int pt_timeline_picture_add(struct pt_timeline_picture *,
    const struct pt_timeline *, struct pt_error *);

/* Add a line of text. */
void pt_timeline_picture_note(struct pt_timeline_picture *, const char *);

/* Append the whole file, and release the picture. */
void pt_timeline_picture_end(struct pt_timeline_picture *, struct pt_buf *);

#endif
