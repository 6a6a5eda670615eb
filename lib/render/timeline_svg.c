#include "render/timeline_svg.h"

#include <math.h>

#include "render/svg.h"
#include "render/timeline_labels.h"

/* Sizes in pixels. */
#define MARGIN 170
#define PADDING 10
#define LANE 18
#define CHART 28 /* the height of a counter, and of the frames */
#define AXIS 22
#define GAP 8 /* between threads */
#define HEADING 44
#define GLYPH 6.7
#define TOOLTIP_COLUMNS 200

#define INK "#1c2128"

struct drawing {
	struct pt_buf *out, text;
	const struct pt_timeline *timeline;
	const struct pt_timeline_row *row;
	unsigned width, y;
	double cell; /* its width */
};

uint32_t
pt_timeline_svg_cells(unsigned width)
{
	return (width - MARGIN - PADDING) / 2;
}

static double
x_of(const struct drawing *d, double position)
{
	return MARGIN + position * d->cell;
}

static unsigned
height_of(const struct pt_timeline_row *row)
{
	return row->kind == PT_ROW_COUNTER || row->kind == PT_ROW_FRAMES ?
	    CHART :
	    LANE;
}

/* Write the drawing's text on the line that starts at y, and empty it. */
static void
put_text(struct drawing *d, double x, unsigned y, double room,
    const char *attributes)
{
	if (d->text.len > 0 && room >= 3 * GLYPH) {
		pt_buf_printf(d->out, "<text x=\"%.1f\" y=\"%u\"%s>", x, y + 13,
		    attributes);
		pt_svg_label(
		    d->out, pt_buf_str(&d->text), (size_t)(room / GLYPH));
		pt_buf_add(d->out, PT_STR("</text>\n"));
	}
	d->text.len = 0;
}

static struct pt_short
time_label(const struct drawing *d, int64_t time)
{
	const struct pt_timeline *t = d->timeline;

	return pt_timeline_time_label(
	    t, time, pt_time_between(t->since, t->until) / 1000);
}

static void
put_tooltip(struct drawing *d, const struct pt_timeline_box *box)
{
	const enum pt_timeline_kind kind = d->row->kind;

	pt_buf_add(d->out, PT_STR("<title>"));
	pt_svg_text(d->out, pt_timeline_box_name(d->timeline, d->row, box),
	    TOOLTIP_COLUMNS);
	if (kind == PT_ROW_FRAMES)
		pt_buf_printf(d->out, " #%u", box->id);
	if (box->count > 1 && box->busy > 0)
		pt_buf_printf(d->out, ", %s, and %s more: %s in all, from ",
		    pt_human_time(box->longest).text,
		    pt_human_count(box->count - 1).text,
		    pt_human_time(box->busy).text);
	else if (box->count > 1)
		pt_buf_printf(d->out, " and %s more, from ",
		    pt_human_count(box->count - 1).text);
	else if (box->end > box->start)
		pt_buf_printf(d->out, ": %s, from ",
		    pt_human_time(pt_time_between(box->start, box->end)).text);
	else
		pt_buf_add(d->out, PT_STR(" at "));
	pt_buf_printf(d->out, "%s</title>", time_label(d, box->start).text);
}

static void
draw_rect(struct drawing *d, const struct pt_timeline_box *box, double width,
    double height, double opacity)
{
	pt_buf_printf(d->out,
	    "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\" fill=\"#%06x\"",
	    x_of(d, box->first), d->y + height_of(d->row) - 1 - round(height),
	    width, round(height),
	    pt_timeline_color(d->timeline, d->row, box).rgb);
	if (opacity < 1)
		pt_buf_printf(d->out, " opacity=\"%.2g\"", opacity);
	pt_buf_char(d->out, '>');
	put_tooltip(d, box);
	pt_buf_add(d->out, PT_STR("</rect>\n"));
}

#define ON_BOX " fill=\"" INK "\" pointer-events=\"none\""
#define FAINT " opacity=\".7\" pointer-events=\"none\""

/* Write the drawing's text after a box, if the next one leaves room for it. */
static bool
name_after(struct drawing *d, const struct pt_timeline_box *box)
{
	const double right = x_of(d, box->first + box->cells),
		     room =
			 x_of(d,
			     pt_timeline_next_cell(d->timeline, d->row, box)) -
	    right - 6;

	if (d->row->kind == PT_ROW_WAITS ||
	    room < (double)PT_MIN(d->text.len, 12) * GLYPH)
		return false;
	put_text(d, right + 3, d->y, room, FAINT);
	return true;
}

static void
draw_box(struct drawing *d, const struct pt_timeline_box *box)
{
	const double width = box->cells * d->cell, room = width - 6;
	const struct pt_short time =
	    pt_human_time(pt_time_between(box->start, box->end));
	const unsigned height = height_of(d->row);

	draw_rect(d, box, width > 3 ? width - 0.8 : width, height - 1, 1);
	pt_timeline_box_label(&d->text, d->timeline, d->row, box);
	if ((double)(d->text.len + 1 + strlen(time.text)) * GLYPH <= room)
		pt_buf_printf(&d->text, " %s", time.text);
	if (d->row->kind == PT_ROW_FRAMES && (double)d->text.len * GLYPH > room)
		d->text.len = 0;
	if (room < 5 * GLYPH && (double)d->text.len * GLYPH > room &&
	    name_after(d, box))
		return;
	put_text(d, x_of(d, box->first) + 3, d->y + (height - LANE) / 2, room,
	    ON_BOX);
}

/* Denser marks are darker. There are few levels, so that marks can be joined.
 */
static double
level_of(const struct drawing *d, const struct pt_timeline_box *box)
{
	const double density = pt_timeline_density(d->timeline, d->row, box);

	if (d->row->kind == PT_ROW_FRAMES)
		return fmax(1, round(density * (CHART - 1)));
	if (box->busy == 0 || density > 0.7)
		return 1;
	return density > 0.25 ? 0.75 : 0.5;
}

/* Name a run of marks inside it, or else after it if there is room. */
static void
name_marks(struct drawing *d, size_t from, size_t to)
{
	const struct pt_timeline_box *boxes = d->row->boxes;
	const double left = x_of(d, boxes[from].first),
		     right = x_of(d, boxes[to - 1].first + 1);

	if (d->row->kind == PT_ROW_FRAMES || d->row->kind == PT_ROW_WAITS)
		return;
	pt_timeline_box_label(&d->text, d->timeline, d->row, &boxes[from]);
	if ((double)d->text.len * GLYPH + 8 <= right - left)
		put_text(d, left + 3, d->y, right - left, ON_BOX);
	else
		name_after(d, &boxes[to - 1]);
	d->text.len = 0;
}

static void
draw_marks(struct drawing *d, size_t from, size_t to)
{
	const struct pt_timeline_box *boxes = d->row->boxes;

	for (size_t i = from; i < to;) {
		struct pt_timeline_box sum = boxes[i];
		const double level = level_of(d, &sum);

		for (i++; i < to && level_of(d, &boxes[i]) == level; i++)
			pt_timeline_merge(&sum, &boxes[i]);
		sum.cells = boxes[i - 1].first + 1 - sum.first;
		if (d->row->kind == PT_ROW_FRAMES)
			draw_rect(d, &sum, sum.cells * d->cell, level, 1);
		else
			draw_rect(
			    d, &sum, sum.cells * d->cell, LANE - 1, level);
	}
	name_marks(d, from, to);
}

/* One step of a counter: a value that holds from one cell up to another. */
static void
draw_step(struct drawing *d, uint32_t from, uint32_t to, double value)
{
	double height;

	if (isnan(value) || to <= from)
		return;
	height = 2 + round(pt_timeline_level(d->row, value) * (CHART - 6));
	pt_buf_printf(d->out,
	    "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"><title>%s at %s</title></rect>\n",
	    x_of(d, from), d->y + CHART - 1 - height, (to - from) * d->cell,
	    height, pt_timeline_value(value).text,
	    time_label(d, pt_timeline_time(d->timeline, from)).text);
}

static void
draw_counter(struct drawing *d)
{
	const struct pt_timeline_row *row = d->row;
	double in_force = row->before, drawn = NAN;
	uint32_t from = 0;
	size_t next = 0;

	pt_buf_printf(d->out,
	    "<g fill=\"#%06x\" opacity=\".6\" shape-rendering=\"crispEdges\">\n",
	    pt_timeline_color(d->timeline, row, NULL).rgb);
	for (uint32_t i = 0; i < d->timeline->cells; i++) {
		double value = in_force;

		if (next < row->count && row->boxes[next].first == i) {
			value = pt_timeline_extreme(&row->boxes[next], value);
			in_force = row->boxes[next++].last;
		}
		if (value == drawn)
			continue;
		draw_step(d, from, i, drawn);
		from = i;
		drawn = value;
	}
	draw_step(d, from, d->timeline->cells, drawn);
	pt_buf_add(d->out, PT_STR("</g>\n"));
	pt_timeline_range(&d->text, row);
	put_text(d, MARGIN + 3, d->y, d->width - MARGIN, FAINT);
}

/* Whether the thread's name needs a line above its first row. */
static bool
needs_header(struct drawing *d, size_t i)
{
	bool needed;

	pt_timeline_row_label(&d->text, d->timeline, i);
	needed = d->text.len > 0;
	d->text.len = 0;
	return needed;
}

static void
draw_labels(struct drawing *d, size_t i)
{
	const double indent = d->row->thread == 0 ? PADDING : 2 * PADDING;

	if (pt_timeline_starts_thread(d->timeline, i)) {
		const bool header = needs_header(d, i);

		pt_buf_printf(d->out,
		    "<path d=\"M%d %.1fH%u\" stroke=\"currentColor\" opacity=\".15\"/>\n",
		    PADDING, d->y + GAP / 2.0 - 0.5, d->width - PADDING);
		d->y += GAP;
		pt_timeline_thread_label(&d->text, d->timeline, i);
		put_text(d, PADDING, d->y,
		    (header ? d->width : MARGIN) - PADDING - 4,
		    " font-weight=\"bold\"");
		d->y += header ? LANE : 0;
	}
	pt_timeline_row_label(&d->text, d->timeline, i);
	put_text(d, indent, d->y + (height_of(d->row) - LANE) / 2,
	    MARGIN - indent - 4, FAINT);
}

static void
draw_rows(struct drawing *d)
{
	const struct pt_timeline *t = d->timeline;

	for (size_t i = 0; i < t->count; d->y += height_of(&t->rows[i++])) {
		const struct pt_timeline_row *row = d->row = &t->rows[i];

		draw_labels(d, i);
		if (row->kind == PT_ROW_COUNTER) {
			draw_counter(d);
			continue;
		}
		for (size_t k = 0, end; k < row->count; k = end) {
			end = pt_timeline_run_end(t, row, k);
			if (row->boxes[k].is_mark)
				draw_marks(d, k, end);
			else
				draw_box(d, &row->boxes[k]);
		}
	}
}

/* The axis and the frames' boundaries, from the top to the bottom given. */
static void
draw_lines(struct drawing *d, unsigned top, unsigned bottom)
{
	const struct pt_timeline *t = d->timeline;
	const struct pt_timeline_ticks ticks =
	    pt_timeline_ticks(t, (d->width - MARGIN) / 100);
	const struct pt_timeline_row *frames = t->rows;

	for (size_t i = 0; i < ticks.count; i++) {
		const int64_t time =
		    (int64_t)(ticks.first + (pt_weight)i * ticks.step);
		const double x = x_of(d, pt_timeline_position(t, time));

		pt_buf_printf(d->out,
		    "<path d=\"M%.1f %uV%u\" stroke=\"currentColor\" opacity=\".1\"/>\n",
		    x, top, bottom);
		pt_buf_printf(&d->text, "%s",
		    pt_timeline_time_label(t, time, ticks.step).text);
		if (x + 3 + (double)d->text.len * GLYPH > d->width)
			d->text.len = 0;
		put_text(d, x + 3, top, d->width, FAINT);
	}
	if (t->count == 0 || frames->kind != PT_ROW_FRAMES ||
	    frames->count * 20 > d->width)
		return;
	for (size_t i = 0; i < frames->count; i++)
		if (frames->boxes[i].start > t->since)
			pt_buf_printf(d->out,
			    "<path class=\"boundary\" d=\"M%.1f %uV%u\" stroke=\"currentColor\" stroke-dasharray=\"3\" opacity=\".4\"/>\n",
			    x_of(d, frames->boxes[i].first), top + AXIS,
			    bottom);
}

/* Draw from y down, and return where the drawing ends. */
static unsigned
draw(
    struct pt_buf *out, const struct pt_timeline *t, unsigned width, unsigned y)
{
	struct pt_buf rows = {0};
	struct drawing d = {.out = &rows,
	    .timeline = t,
	    .width = width,
	    .y = y + AXIS,
	    .cell = (double)(width - MARGIN - PADDING) / t->cells};

	/* The lines lie behind the rows, whose height they need. */
	draw_rows(&d);
	d.out = out;
	draw_lines(&d, y, d.y);
	pt_buf_add(out, pt_buf_str(&rows));
	pt_timeline_left_out(&d.text, t);
	if (d.text.len > 0) {
		put_text(&d, PADDING, d.y + GAP, width - 2 * PADDING, FAINT);
		d.y += GAP + LANE;
	}
	out->failed |= rows.failed || d.text.failed;
	pt_buf_free(&rows);
	pt_buf_free(&d.text);
	return d.y + PADDING;
}

#define FONT \
	"font-family=\"ui-monospace, Menlo, 'DejaVu Sans Mono', monospace\" " \
	"font-size=\"11\" fill=\"currentColor\""

int
pt_timeline_svg(
    struct pt_buf *out, const struct pt_timeline *t, struct pt_error *e)
{
	struct pt_buf body = {0};
	const unsigned height = draw(&body, t, PT_TIMELINE_SVG_WIDTH, 0);

	pt_buf_printf(out,
	    "<svg class=\"timeline\" viewBox=\"0 0 %d %u\" " FONT ">\n",
	    PT_TIMELINE_SVG_WIDTH, height);
	pt_buf_add(out, pt_buf_str(&body));
	pt_buf_add(out, PT_STR("</svg>\n"));
	out->failed |= body.failed;
	pt_buf_free(&body);
	return out->failed ? pt_nomem(e) : 0;
}

int
pt_timeline_picture_add(struct pt_timeline_picture *p,
    const struct pt_timeline *t, struct pt_error *e)
{
	struct drawing d = {.out = &p->body};
	const double room = p->width - 2 * PADDING;

	pt_buf_add(&d.text, pt_cstr(pt_section_source(t->section)));
	put_text(&d, PADDING, p->height + 6, room * 11 / 13,
	    " font-size=\"13\" font-weight=\"bold\"");
	pt_timeline_heading(&d.text, t);
	put_text(&d, PADDING, p->height + 6 + LANE, room, "");
	p->body.failed |= d.text.failed;
	pt_buf_free(&d.text);
	p->height = draw(&p->body, t, p->width, p->height + HEADING);
	return p->body.failed ? pt_nomem(e) : 0;
}

void
pt_timeline_picture_note(struct pt_timeline_picture *p, const char *text)
{
	struct drawing d = {.out = &p->body};

	pt_buf_add(&d.text, pt_cstr(text));
	put_text(&d, PADDING, p->height, p->width - 2 * PADDING, "");
	pt_buf_free(&d.text);
	p->height += LANE + PADDING;
}

void
pt_timeline_picture_end(struct pt_timeline_picture *p, struct pt_buf *out)
{
	pt_buf_printf(out,
	    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" color=\"" INK
	    "\" " FONT ">\n"
	    "<path d=\"M0 0H%uV%uH0z\" fill=\"#fff\"/>\n",
	    p->width, p->height, p->width, p->height, p->width, p->height);
	pt_buf_add(out, pt_buf_str(&p->body));
	pt_buf_add(out, PT_STR("</svg>\n"));
	pt_buf_free(&p->body);
}
