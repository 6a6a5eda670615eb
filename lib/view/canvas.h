/*
 * A screen in memory. All text reaches it through a pen, which makes any bytes
 * printable, so no name can act as an escape.
 */
#ifndef PT_VIEW_CANVAS_H
#define PT_VIEW_CANVAS_H

#include "base/buf.h"
#include "view/event.h"

/* A colour is the terminal's default, one of its own, or PT_RGB. */
enum {
	PT_INK_DEFAULT,
	PT_INK_RED,
	PT_INK_GREEN,
	PT_INK_YELLOW,
	PT_INK_BLUE,
	PT_INK_MAGENTA,
	PT_INK_CYAN,
};
#define PT_RGB(rgb) (0x1000000u | (rgb))

enum {
	PT_LOOK_BOLD = 1 << 0,
	PT_LOOK_DIM = 1 << 1,
	PT_LOOK_REVERSE = 1 << 2,
	PT_LOOK_UNDERLINE = 1 << 3,
};

/* {0} is plain text. */
struct pt_look {
	uint32_t ink, paper;
	uint8_t attributes;
	uint8_t without_color; /* further attributes that replace the colours */
};

struct pt_canvas_cell {
	/* A character and its combining marks. The right half of a wide one is
	 * 0. */
	uint32_t text[3];
	struct pt_look look;
	struct pt_target target;
};

/* {0} is empty. Like a buffer, it remembers failure. */
struct pt_canvas {
	struct pt_canvas_cell *cells;
	int rows, columns;
	bool color; /* set it if the terminal will show colours */
	bool failed;

	size_t cap;
	struct pt_buf formatted, safe, fitted;
};

/* It writes along a row, from x up to end. Anything past that is cut off. */
struct pt_pen {
	struct pt_canvas *canvas;
	int y, x, end;
	struct pt_look look;
	struct pt_target target;
};

/* Make it blank, at this size. */
void pt_canvas_clear(struct pt_canvas *, int rows, int columns);
void pt_canvas_free(struct pt_canvas *);

/* The cell, or NULL if that is off the canvas. */
struct pt_canvas_cell *pt_canvas_at(const struct pt_canvas *, int y, int x);

/* A plain pen for part of a row. */
struct pt_pen pt_pen(struct pt_canvas *, int y, int x, int width);

/* Take the next columns off a pen, as a pen of their own. */
struct pt_pen pt_pen_take(struct pt_pen *, int width);

/* These move the pen past what they write. */
void pt_pen_text(struct pt_pen *, struct pt_str);
void pt_pen_printf(struct pt_pen *, const char *format, ...) PT_PRINTF(2, 3);
/* A name from a capture, spelled and shortened as in reports. */
void pt_pen_name(struct pt_pen *, struct pt_str);
/* Text that ends at the right of a column this wide. */
void pt_pen_right(struct pt_pen *, int width, const char *text);

/* Fill the rest of the pen's room with a character, without moving the pen. */
void pt_pen_fill(const struct pt_pen *, uint32_t character);

/* Take a line that fits off the text, breaking it at a space if there is one.
 */
struct pt_str pt_text_take_line(struct pt_str *, int columns);

#endif
