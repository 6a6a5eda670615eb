#include "render/timeline_text.h"

#include <stdlib.h>

#include "base/text.h"

#define INDENT 2

struct writer {
	struct pt_buf *out, text;
	const struct pt_timeline *timeline;
	struct pt_timeline_style style;
	struct pt_timeline_cell *line, *cells; /* the cells follow the margin */
	size_t margin;
};

size_t
pt_timeline_margin(size_t width)
{
	return PT_MIN(PT_MAX(width / 5, 10), 24);
}

static bool
same_paint(const struct pt_timeline_cell *a, const struct pt_timeline_cell *b)
{
	return a->paint == b->paint && a->color.rgb == b->color.rgb;
}

static void
start_paint(struct writer *w, const struct pt_timeline_cell *cell)
{
	const bool fill = cell->paint == PT_PAINT_FILL;

	if (cell->paint == PT_PAINT_NONE)
		pt_buf_add(w->out, PT_STR("\033[0m"));
	else if (cell->paint == PT_PAINT_DIM)
		pt_buf_add(w->out, PT_STR("\033[0;2m"));
	else if (w->style.colors == 256)
		pt_buf_printf(w->out, "\033[0;%s;5;%um",
		    fill ? "38;5;16;48" : "38", cell->color.of_256);
	else
		pt_buf_printf(w->out, "\033[0;%s%um", fill ? "30;4" : "3",
		    cell->color.of_8);
}

/* Write the line, and clear it for the next. */
static void
end_line(struct writer *w)
{
	const struct pt_timeline_cell blank = {.text = " "}, *last = &blank;
	const size_t width = w->margin + w->timeline->cells;
	size_t count = width;

	while (count > 0 && strcmp(w->line[count - 1].text, " ") == 0 &&
	    w->line[count - 1].paint != PT_PAINT_FILL)
		count--;
	for (size_t i = 0; i < count; last = &w->line[i++]) {
		if (w->style.colors > 0 && !same_paint(last, &w->line[i]))
			start_paint(w, &w->line[i]);
		pt_buf_add(w->out, pt_cstr(w->line[i].text));
	}
	if (w->style.colors > 0 && !same_paint(last, &blank))
		start_paint(w, &blank);
	pt_buf_char(w->out, '\n');
	for (size_t i = 0; i < width; i++)
		w->line[i] = blank;
}

/* Put the text at a column of the line, and empty it. */
static void
put_text(struct writer *w, size_t at, size_t room, enum pt_timeline_paint how)
{
	room = pt_timeline_draw_text(
	    w->line + at, room, pt_buf_str(&w->text), w->style);
	for (size_t i = 0; i < room; i++)
		w->line[at + i].paint = how;
	w->text.len = 0;
}

static void
write_prose(struct writer *w)
{
	if (w->text.len == 0)
		return;
	pt_sanitize(w->out, pt_buf_str(&w->text));
	pt_buf_char(w->out, '\n');
	w->text.len = 0;
}

/* A thread's name gets a line of its own if the margin is taken or too narrow.
 */
static void
write_labels(struct writer *w, size_t i)
{
	const struct pt_timeline *t = w->timeline;
	const size_t indent = t->rows[i].thread == 0 ? 0 : INDENT;

	if (pt_timeline_starts_thread(t, i)) {
		bool alone;

		pt_timeline_row_label(&w->text, t, i);
		alone = w->text.len > 0;
		w->text.len = 0;
		pt_timeline_thread_label(&w->text, t, i);
		alone |= pt_text_width(pt_buf_str(&w->text)) >= w->margin;
		put_text(w, 0, alone ? w->margin + t->cells : w->margin - 1,
		    PT_PAINT_NONE);
		if (alone)
			end_line(w);
	}
	pt_timeline_row_label(&w->text, t, i);
	put_text(w, indent, w->margin - indent - 1, PT_PAINT_DIM);
}

int
pt_timeline_text(struct pt_buf *out, const struct pt_timeline *t, size_t margin,
    struct pt_timeline_style style, struct pt_error *e)
{
	struct writer w = {
	    .out = out, .timeline = t, .style = style, .margin = margin};

	if ((w.line = calloc(margin + t->cells, sizeof(*w.line))) == NULL)
		return pt_nomem(e);
	w.cells = w.line + margin;
	for (size_t i = 0; i < margin; i++)
		w.line[i].text[0] = ' ';
	pt_timeline_heading(&w.text, t);
	write_prose(&w);
	pt_timeline_draw_axis(w.cells, t, style);
	end_line(&w);
	for (size_t i = 0; i < t->count; i++) {
		bool whole;

		write_labels(&w, i);
		whole = pt_timeline_draw_row(w.cells, t, &t->rows[i], style);
		end_line(&w);
		if (whole)
			continue;
		pt_timeline_range(&w.text, &t->rows[i]);
		put_text(&w, margin, t->cells, PT_PAINT_DIM);
		end_line(&w);
	}
	pt_timeline_left_out(&w.text, t);
	write_prose(&w);
	out->failed |= w.text.failed;
	pt_buf_free(&w.text);
	free(w.line);
	return out->failed ? pt_nomem(e) : 0;
}
