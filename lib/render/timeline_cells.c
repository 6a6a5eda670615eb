#include "render/timeline_cells.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "render/name.h"

/* In fewer cells than this, the start of a name says more than both its ends.
 */
#define ELIDE_CELLS 20
/* The fewest cells in which a cut name is still worth writing beside a box. */
#define NAME_CELLS 12
/* Frames narrower than this get no lines, which would hide the spans. */
#define BOUNDARY_CELLS 8

struct drawing {
	struct pt_timeline_cell *cells;
	const struct pt_timeline *timeline;
	const struct pt_timeline_row *row;
	struct pt_timeline_style style;
	struct pt_buf text;
};

static void
set_text(struct pt_timeline_cell *cell, const char *text)
{
	snprintf(cell->text, sizeof(cell->text), "%s", text);
}

static void
paint(struct pt_timeline_cell *cells, size_t count, enum pt_timeline_paint how,
    struct pt_timeline_color color)
{
	for (size_t i = 0; i < count; i++)
		cells[i] = (struct pt_timeline_cell){" ", how, color};
}

static size_t
place_text(struct pt_timeline_cell *cells, size_t room, struct pt_str text,
    const char *ellipsis)
{
	struct pt_timeline_cell *last = NULL;
	size_t used = 0, len;
	uint32_t c;

	for (; text.len > 0 && (len = pt_utf8_next(text, &c)) > 0;
	     text = pt_str_from(text, len)) {
		const struct pt_str glyph = pt_str(text.p, len);
		const size_t width = len == 1 ? 1 : pt_text_width(glyph);

		if (used + width > room)
			break;
		if (width > 0)
			(last = &cells[used])->text[0] = '\0';
		if (width > 1)
			last[1].text[0] = '\0';
		used += width;
		if (pt_str_is(glyph, PT_ELLIPSIS) && width > 0)
			set_text(last, ellipsis);
		else if (last != NULL &&
		    strlen(last->text) + len < sizeof(last->text))
			strncat(last->text, glyph.p, len);
	}
	return used;
}

static size_t
text_width(struct pt_str text)
{
	struct pt_buf safe = {0};
	size_t width;

	pt_sanitize(&safe, text);
	width = pt_text_width(pt_buf_str(&safe));
	pt_buf_free(&safe);
	return width;
}

size_t
pt_timeline_draw_text(struct pt_timeline_cell *cells, size_t room,
    struct pt_str text, struct pt_timeline_style style)
{
	const char *ellipsis = style.blocks ? PT_ELLIPSIS : "~";
	struct pt_buf safe = {0}, fitted = {0};
	size_t used;

	pt_sanitize(&safe, text);
	text = pt_buf_str(&safe);
	if (pt_text_width(text) <= room || room < 4) {
		used = place_text(cells, room, text, ellipsis);
	} else if (room >= ELIDE_CELLS) {
		pt_name_fit(&fitted, text, room);
		used = place_text(cells, room, pt_buf_str(&fitted), ellipsis);
	} else {
		used = place_text(cells, room - 1, text, ellipsis);
		set_text(&cells[used++], ellipsis);
	}
	pt_buf_free(&safe);
	pt_buf_free(&fitted);
	return used;
}

void
pt_timeline_draw_blank(
    struct pt_timeline_cell *cells, const struct pt_timeline *t)
{
	paint(cells, t->cells, PT_PAINT_NONE, (struct pt_timeline_color){0});
}

void
pt_timeline_draw_axis(struct pt_timeline_cell *cells,
    const struct pt_timeline *t, struct pt_timeline_style style)
{
	struct pt_timeline_ticks ticks =
	    pt_timeline_ticks(t, PT_MAX(t->cells / 9, 1));
	const size_t longest =
	    strlen(pt_timeline_time_label(t, t->until, ticks.step).text);

	ticks = pt_timeline_ticks(t, PT_MAX(t->cells / (longest + 3), 1));
	paint(cells, t->cells, PT_PAINT_DIM, (struct pt_timeline_color){0});
	for (size_t i = 0; i < ticks.count; i++) {
		const int64_t time =
		    (int64_t)(ticks.first + (pt_weight)i * ticks.step);
		const struct pt_short label =
		    pt_timeline_time_label(t, time, ticks.step);
		const size_t at = (size_t)lround(pt_timeline_position(t, time));

		if (at + 1 + strlen(label.text) > t->cells)
			break;
		set_text(&cells[at], style.blocks ? "▏" : "|");
		place_text(
		    cells + at + 1, t->cells - at - 1, pt_cstr(label.text), "");
	}
}

/* Lines where frames start, which show wherever nothing is drawn over them. */
static void
draw_boundaries(struct drawing *d)
{
	const struct pt_timeline_row *frames = d->timeline->rows;

	if (frames->kind != PT_ROW_FRAMES ||
	    frames->count * BOUNDARY_CELLS > d->timeline->cells)
		return;
	for (size_t i = 0; i < frames->count; i++) {
		const struct pt_timeline_box *frame = &frames->boxes[i];

		if (frame->start <= d->timeline->since)
			continue;
		set_text(&d->cells[frame->first], d->style.blocks ? "▏" : "|");
		d->cells[frame->first].paint = PT_PAINT_DIM;
	}
}

static struct pt_str
label_of(struct drawing *d, const struct pt_timeline_box *box)
{
	d->text.len = 0;
	pt_timeline_box_label(&d->text, d->timeline, d->row, box);
	return pt_buf_str(&d->text);
}

/* Write the drawing's text after a box, if the next one leaves room for it. */
static bool
name_after(struct drawing *d, const struct pt_timeline_box *box)
{
	const enum pt_timeline_kind kind = d->row->kind;
	const size_t end = box->first + box->cells,
		     next = pt_timeline_next_cell(d->timeline, d->row, box),
		     width = text_width(pt_buf_str(&d->text));
	/* A bookmark is nothing without its text, so even a part of it helps.
	 */
	const size_t least =
	    kind == PT_ROW_BOOKMARKS || kind == PT_ROW_TEXTS ? 4 : NAME_CELLS;
	size_t room = next - end;

	if (kind == PT_ROW_FRAMES || kind == PT_ROW_WAITS ||
	    room <= PT_MIN(width, least))
		return false;
	room = PT_MIN(room - 1, width);
	paint(d->cells + end, room, PT_PAINT_INK, d->cells[box->first].color);
	pt_timeline_draw_text(
	    d->cells + end, room, pt_buf_str(&d->text), d->style);
	return true;
}

static void
draw_box(struct drawing *d, const struct pt_timeline_box *box)
{
	struct pt_timeline_cell *cells = d->cells + box->first;
	const bool filled = d->style.colors > 0 && d->style.blocks;
	const struct pt_short time =
	    pt_human_time(pt_time_between(box->start, box->end));
	size_t room, width;

	paint(cells, box->cells, PT_PAINT_FILL,
	    pt_timeline_color(d->timeline, d->row, box));
	if (filled) {
		set_text(cells, "▏");
	} else if (box->cells == 1) {
		set_text(cells, d->style.blocks ? "█" : "#");
	} else {
		set_text(cells, "[");
		set_text(cells + box->cells - 1, "]");
	}
	room = box->cells - (filled || box->cells == 1 ? 1 : 2);
	width = text_width(label_of(d, box));
	if (room < PT_MIN(width, 4) && name_after(d, box))
		return;
	if (width + 1 + strlen(time.text) <= room)
		pt_buf_printf(&d->text, " %s", time.text);
	/* A part of a frame's number would be another number. */
	if (d->row->kind != PT_ROW_FRAMES || d->text.len <= room)
		pt_timeline_draw_text(
		    cells + 1, room, pt_buf_str(&d->text), d->style);
}

/* A bar of a height from 0 to 1. */
static const char *
bar(double level, struct pt_timeline_style style)
{
	static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇",
	    "█"},
				 *const ascii[] = {
				     "_", "_", ".", "-", "=", "+", "*", "#"};

	return (style.blocks ? blocks : ascii)[lround(level * 7)];
}

static void
draw_mark(struct drawing *d, const struct pt_timeline_box *box)
{
	static const char *const shades[][2] = {
	    {".", "░"}, {":", "▒"}, {"#", "▓"}};
	const double density = pt_timeline_density(d->timeline, d->row, box);
	struct pt_timeline_cell *cell = &d->cells[box->first];

	paint(
	    cell, 1, PT_PAINT_INK, pt_timeline_color(d->timeline, d->row, box));
	if (d->row->kind == PT_ROW_FRAMES)
		set_text(cell, bar(density, d->style));
	else if (box->busy == 0)
		set_text(cell, d->style.blocks ? "◆" : "*");
	else
		set_text(cell,
		    shades[(density > 0.25) + (density > 0.7)]
			  [d->style.blocks]);
}

/* Name a run of marks inside it if it is long, or else after it. */
static void
name_marks(struct drawing *d, size_t from, size_t to)
{
	const struct pt_timeline_box *first = &d->row->boxes[from];
	struct pt_timeline_cell *cells = d->cells + first->first;
	const size_t width = text_width(label_of(d, first));

	if (2 * width + 4 > to - from)
		name_after(d, &d->row->boxes[to - 1]);
	else if (d->row->kind != PT_ROW_FRAMES && d->row->kind != PT_ROW_WAITS)
		pt_timeline_draw_text(
		    cells + 1, width, pt_buf_str(&d->text), d->style);
}

/* The range goes in the longest stretch where the curve is flat. */
static bool
draw_counter(struct drawing *d)
{
	const struct pt_timeline_row *row = d->row;
	double in_force = row->before;
	size_t next = 0, flat = 0, longest = 0, end = 0;

	for (uint32_t i = 0; i < d->timeline->cells; i++) {
		struct pt_timeline_cell *cell = &d->cells[i];
		double value = in_force;

		if (next < row->count && row->boxes[next].first == i) {
			value = pt_timeline_extreme(&row->boxes[next], value);
			in_force = row->boxes[next++].last;
		}
		paint(cell, 1, PT_PAINT_INK,
		    pt_timeline_color(d->timeline, row, NULL));
		if (!isnan(value))
			set_text(
			    cell, bar(pt_timeline_level(row, value), d->style));
		flat = i > 0 && strcmp(cell->text, cell[-1].text) == 0 ?
		    flat + 1 :
		    1;
		if (flat >= longest) {
			longest = flat;
			end = i + 1;
		}
	}
	pt_buf_char(&d->text, ' ');
	pt_timeline_range(&d->text, row);
	pt_buf_char(&d->text, ' ');
	if (d->text.len + 2 > longest)
		return false;
	pt_timeline_draw_text(d->cells + end - 1 - d->text.len, d->text.len,
	    pt_buf_str(&d->text), d->style);
	return true;
}

bool
pt_timeline_draw_row(struct pt_timeline_cell *cells,
    const struct pt_timeline *t, const struct pt_timeline_row *row,
    struct pt_timeline_style style)
{
	struct drawing d = {cells, t, row, style, {0}};
	bool whole = true;

	pt_timeline_draw_blank(cells, t);
	if (row->kind == PT_ROW_COUNTER) {
		whole = draw_counter(&d);
	} else {
		draw_boundaries(&d);
		for (size_t i = 0, end; i < row->count; i = end) {
			end = pt_timeline_run_end(t, row, i);
			if (!row->boxes[i].is_mark) {
				draw_box(&d, &row->boxes[i]);
				continue;
			}
			for (size_t k = i; k < end; k++)
				draw_mark(&d, &row->boxes[k]);
			name_marks(&d, i, end);
		}
	}
	pt_buf_free(&d.text);
	return whole;
}
