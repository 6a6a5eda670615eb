#include "view/canvas.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/array.h"
#include "base/text.h"
#include "render/name.h"

#define REPLACEMENT_CHARACTER 0xfffd

/* More than any column can need, even with combining marks. */
#define BYTES_PER_COLUMN 16

void
pt_canvas_clear(struct pt_canvas *c, int rows, int columns)
{
	const size_t count = (size_t)rows * (size_t)columns;

	c->rows = c->columns = 0;
	if (PT_GROW(c->cells, c->cap, count) == -1) {
		c->failed = true;
		return;
	}
	c->rows = rows;
	c->columns = columns;
	for (size_t i = 0; i < count; i++)
		c->cells[i] = (struct pt_canvas_cell){.text = {' '}};
}

void
pt_canvas_free(struct pt_canvas *c)
{
	free(c->cells);
	pt_buf_free(&c->formatted);
	pt_buf_free(&c->safe);
	pt_buf_free(&c->fitted);
}

struct pt_canvas_cell *
pt_canvas_at(const struct pt_canvas *c, int y, int x)
{
	if (y < 0 || y >= c->rows || x < 0 || x >= c->columns)
		return NULL;
	return &c->cells[y * c->columns + x];
}

struct pt_pen
pt_pen(struct pt_canvas *c, int y, int x, int width)
{
	return (struct pt_pen){
	    .canvas = c, .y = y, .x = x, .end = PT_MIN(x + width, c->columns)};
}

struct pt_pen
pt_pen_take(struct pt_pen *pen, int width)
{
	struct pt_pen part = *pen;

	part.end = pen->x = PT_MIN(pen->x + PT_MAX(width, 0), pen->end);
	return part;
}

/* Writing over half of a wide character blanks its other half. */
static void
put(const struct pt_pen *pen, int x, uint32_t character)
{
	struct pt_canvas_cell *cell = pt_canvas_at(pen->canvas, pen->y, x);
	struct pt_canvas_cell *next = pt_canvas_at(pen->canvas, pen->y, x + 1);

	if (cell == NULL)
		return;
	if (x > 0 && cell->text[0] == 0)
		cell[-1].text[0] = ' ';
	if (next != NULL && next->text[0] == 0)
		next->text[0] = ' ';
	*cell = (struct pt_canvas_cell){{character}, pen->look, pen->target};
}

static void
add_mark(struct pt_canvas_cell *cell, uint32_t mark)
{
	for (size_t i = 1; cell != NULL && i < PT_COUNT(cell->text); i++) {
		if (cell->text[i] == 0) {
			cell->text[i] = mark;
			return;
		}
	}
}

/* Take a character off sanitized text, and return its columns. */
static int
take_character(struct pt_str *text, uint32_t *character)
{
	const size_t length = pt_utf8_next(*text, character);
	const int width = length == 0 ? -1 : wcwidth((wchar_t)*character);

	*text = pt_str_from(*text, PT_MAX(length, 1));
	if (width >= 0)
		return width;
	*character = REPLACEMENT_CHARACTER;
	return 1;
}

static void
write_safe(struct pt_pen *pen, struct pt_str text)
{
	struct pt_canvas_cell *last = NULL;

	while (text.len > 0) {
		uint32_t character;
		const int width = take_character(&text, &character);

		if (pen->x + width > pen->end)
			return;
		if (width == 0) {
			add_mark(last, character);
			continue;
		}
		last = pt_canvas_at(pen->canvas, pen->y, pen->x);
		put(pen, pen->x++, character);
		if (width == 2)
			put(pen, pen->x++, 0);
	}
}

/* The length of the longest start of the text that fits the columns. */
static size_t
length_within(struct pt_str text, int columns)
{
	struct pt_str rest = text;
	uint32_t character;

	for (struct pt_str next = rest; next.len > 0; rest = next)
		if ((columns -= take_character(&next, &character)) < 0)
			break;
	return text.len - rest.len;
}

struct pt_str
pt_text_take_line(struct pt_str *text, int columns)
{
	struct pt_str line =
	    pt_str(text->p, length_within(*text, PT_MAX(columns, 2)));
	const char *space = memrchr(line.p, ' ', line.len);

	if (line.len < text->len && space != NULL)
		line.len = (size_t)(space - line.p) + 1;
	*text = pt_str_from(*text, line.len);
	return line;
}

void
pt_pen_text(struct pt_pen *pen, struct pt_str text)
{
	struct pt_canvas *c = pen->canvas;

	if (pen->x >= pen->end)
		return;
	c->safe.len = 0;
	pt_sanitize(&c->safe,
	    pt_utf8_cut(text, (size_t)(pen->end - pen->x) * BYTES_PER_COLUMN));
	c->failed |= c->safe.failed;
	write_safe(pen, pt_buf_str(&c->safe));
}

void
pt_pen_printf(struct pt_pen *pen, const char *format, ...)
{
	struct pt_buf *text = &pen->canvas->formatted;
	va_list args;

	text->len = 0;
	va_start(args, format);
	pt_buf_vprintf(text, format, args);
	va_end(args);
	pen->canvas->failed |= text->failed;
	pt_pen_text(pen, pt_buf_str(text));
}

void
pt_pen_name(struct pt_pen *pen, struct pt_str name)
{
	struct pt_canvas *c = pen->canvas;

	if (pen->x >= pen->end)
		return;
	c->safe.len = c->fitted.len = 0;
	pt_escape(&c->safe, name);
	pt_name_fit(
	    &c->fitted, pt_buf_str(&c->safe), (size_t)(pen->end - pen->x));
	c->failed |= c->safe.failed || c->fitted.failed;
	write_safe(pen, pt_buf_str(&c->fitted));
}

void
pt_pen_right(struct pt_pen *pen, int width, const char *text)
{
	struct pt_pen gap =
	    pt_pen_take(pen, width - (int)pt_text_width(pt_cstr(text)));

	pt_pen_fill(&gap, ' ');
	pt_pen_text(pen, pt_cstr(text));
}

void
pt_pen_fill(const struct pt_pen *pen, uint32_t character)
{
	for (int x = pen->x; x < pen->end; x++)
		put(pen, x, character);
}
