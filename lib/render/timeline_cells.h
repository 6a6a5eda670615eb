/* A timeline's rows as the cells of a terminal. */
#ifndef PT_RENDER_TIMELINE_CELLS_H
#define PT_RENDER_TIMELINE_CELLS_H

#include "render/timeline_labels.h"

struct pt_timeline_cell {
	/* One safe character. The cell after a wide one has an empty text. */
	char text[16];
	enum pt_timeline_paint {
		PT_PAINT_NONE,
		PT_PAINT_DIM,
		PT_PAINT_INK,  /* the text has the colour */
		PT_PAINT_FILL, /* black text on the colour */
	} paint;
	struct pt_timeline_color color;
};

/* What the terminal has. {0} is plain ASCII, apart from the names. */
struct pt_timeline_style {
	bool blocks;     /* box and block characters */
	unsigned colors; /* 0, 8 or 256 */
};

/*
 * Write text in at most `room` cells, which keep their paint. A long name is
 * elided. Returns how many cells it took.
 */
size_t pt_timeline_draw_text(struct pt_timeline_cell *, size_t room,
    struct pt_str, struct pt_timeline_style);

/*
 * Each of these fills as many cells as the timeline has. Drawing a row returns
 * false if it is a counter whose curve left no room to say its range.
 */
void pt_timeline_draw_blank(
    struct pt_timeline_cell *, const struct pt_timeline *);
void pt_timeline_draw_axis(struct pt_timeline_cell *,
    const struct pt_timeline *, struct pt_timeline_style);
bool pt_timeline_draw_row(struct pt_timeline_cell *, const struct pt_timeline *,
    const struct pt_timeline_row *, struct pt_timeline_style);

#endif
