/* The timeline's axis and rows, in the cells that pt-timeline prints. */
#include <inttypes.h>
#include <stdlib.h>

#include "render/timeline_cells.h"
#include "view/draw_parts.h"
#include "view/search.h"

struct drawing {
	const struct pt_view *v;
	const struct pt_timeline_view *t;
	struct pt_canvas *canvas;
	struct pt_timeline_style style;
	struct pt_timeline_cell *cells;
};

static struct pt_look
look_of_cell(const struct pt_timeline_cell *cell)
{
	switch (cell->paint) {
	case PT_PAINT_DIM:
		return PT_LOOK_FAINT;
	case PT_PAINT_INK:
		return (struct pt_look){.ink = PT_RGB(cell->color.rgb)};
	case PT_PAINT_FILL:
		return (struct pt_look){PT_RGB(0x000000),
		    PT_RGB(cell->color.rgb), 0, PT_LOOK_REVERSE};
	default:
		return PT_LOOK_PLAIN;
	}
}

static void
copy_cells(const struct drawing *d, struct pt_pen pen)
{
	for (uint32_t i = 0; i < d->t->layout->cells; i++) {
		pen.x = d->t->margin + (int)i;
		pen.look = look_of_cell(&d->cells[i]);
		pt_pen_text(&pen, pt_cstr(d->cells[i].text));
	}
}

static void
highlight(const struct drawing *d, int y, uint32_t first, uint32_t count,
    struct pt_look look)
{
	for (uint32_t i = first; i < first + count; i++) {
		struct pt_canvas_cell *cell =
		    pt_canvas_at(d->canvas, y, d->t->margin + (int)i);

		if (cell != NULL)
			cell->look = look;
	}
}

/* The part of the axis that the other views are filtered to stands out. */
static void
draw_axis(const struct drawing *d)
{
	const struct pt_timeline *layout = d->t->layout;
	const struct pt_query_step *filter =
	    pt_query_latest(&d->v->query, PT_QUERY_WINDOW);
	struct pt_pen pen = pt_view_pen(d->v, d->canvas, d->t->strip_rows);
	double from, to;

	pt_timeline_draw_axis(d->cells, layout, d->style);
	copy_cells(d, pen);
	pt_pen_cell(&pen, d->t->margin - 1,
	    pt_human_time(pt_time_between(layout->since, layout->until)).text,
	    PT_INK_DEFAULT, PT_LOOK_BOLD);
	if (filter == NULL ||
	    (filter->since == PT_NO_TIME && filter->until == PT_NO_TIME))
		return;
	from = pt_timeline_position(layout, filter->since);
	to = filter->until == PT_NO_TIME ?
	    layout->cells :
	    pt_timeline_position(layout, filter->until);
	highlight(d, pen.y, (uint32_t)from, (uint32_t)(to - from + 0.5),
	    (struct pt_look){PT_INK_CYAN, .attributes = PT_LOOK_UNDERLINE});
}

/* A thread is named on its first row, and on the first row of the screen. */
static void
draw_label(const struct drawing *d, struct pt_pen pen, size_t index)
{
	const struct pt_timeline *layout = d->t->layout;
	const uint32_t row = d->t->rows.at[index];
	const bool names_thread = layout->rows[row].kind != PT_ROW_FRAMES &&
	    !pt_timeline_row_is_counter(&layout->rows[row]) &&
	    (pt_timeline_starts_thread(layout, row) ||
		index == d->t->list.first);
	struct pt_buf label = {0};

	if (names_thread)
		pt_timeline_thread_label(&label, layout, row);
	else
		pt_timeline_row_label(&label, layout, row);
	if (label.len == 0 && layout->rows[row].deeper > 0)
		pt_buf_printf(
		    &label, "e: %" PRIu32 " more", layout->rows[row].deeper);
	pen = pt_pen_take(&pen, d->t->margin - 1);
	pen.look = names_thread ? PT_LOOK_STRONG : PT_LOOK_FAINT;
	pt_pen_fill(&pen, ' ');
	pt_pen_printf(&pen, index == d->t->list.cursor ? "▸" : " ");
	pt_pen_name(&pen, pt_buf_str(&label));
	d->canvas->failed |= label.failed;
	pt_buf_free(&label);
}

static void
draw_row(const struct drawing *d, struct pt_pen pen, size_t index)
{
	const struct pt_timeline *layout = d->t->layout;
	const struct pt_timeline_row *row = &layout->rows[d->t->rows.at[index]];
	const struct pt_timeline_box *cursor = pt_timeline_view_box(d->t);

	pen.target = (struct pt_target){PT_TARGET_ROW, (uint32_t)index};
	draw_label(d, pen, index);
	pt_timeline_draw_row(d->cells, layout, row, d->style);
	copy_cells(d, pen);
	for (size_t i = 0; pt_timeline_row_has_stacks(row) && i < row->count;
	     i++)
		if (pt_search_matches(&d->v->search,
			pt_timeline_box_name(layout, row, &row->boxes[i])))
			highlight(d, pen.y, row->boxes[i].first,
			    row->boxes[i].cells, PT_LOOK_MATCH);
	if (index == d->t->list.cursor)
		highlight(d, pen.y,
		    cursor == NULL ? pt_timeline_view_cell(d->t) :
				     cursor->first,
		    cursor == NULL ? 1 : cursor->cells, PT_LOOK_CURSOR);
}

static void
add_details(struct pt_buf *text, const struct pt_timeline *layout,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	const int64_t step = pt_timeline_time(layout, 1) - layout->since;

	if (row->kind == PT_ROW_COUNTER)
		pt_buf_printf(text, " = %s", pt_timeline_value(box->last).text);
	else if (box->count > 1)
		pt_buf_printf(text, "  %s, the longest of %s here",
		    pt_human_time(box->longest).text,
		    pt_human_count(box->count).text);
	else if (box->end > box->start)
		pt_buf_printf(text, "  %s",
		    pt_human_time(pt_time_between(box->start, box->end)).text);
	pt_buf_printf(text, "  at %s",
	    pt_timeline_time_label(layout, box->start, step).text);
}

static void
describe_cursor(const struct drawing *d, struct pt_pen pen)
{
	const struct pt_timeline_view *t = d->t;
	const struct pt_timeline_row *row = pt_timeline_view_row(t);
	const struct pt_timeline_box *box = pt_timeline_view_box(t);
	const size_t captures = d->v->results.captures[PT_NEW]->count;
	struct pt_buf name = {0}, details = {0};

	if (box != NULL) {
		pt_buf_printf(
		    &name, "%s", row->kind == PT_ROW_FRAMES ? "frame " : "");
		pt_timeline_box_label(&name, t->layout, row, box);
		add_details(&details, t->layout, row, box);
	}
	if (row != NULL && row->thread != 0) {
		pt_buf_add(
		    &details, box != NULL ? PT_STR("  on ") : PT_STR("on "));
		pt_timeline_thread_label(
		    &details, t->layout, t->rows.at[t->list.cursor]);
	}
	if (captures > 1)
		pt_buf_printf(&details,
		    "  (capture %zu of %zu; c for the next)", t->section + 1,
		    captures);
	pt_pen_subject(&pen, pt_buf_str(&name), &details);
	d->canvas->failed |= name.failed;
	pt_buf_free(&name);
}

void
pt_draw_timeline(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_timeline_view *t = &v->timeline;
	const int first_row = t->strip_rows + 1;
	struct drawing d = {v, t, c, {true, c->color ? 256 : 0}, NULL};
	struct pt_error notice = t->trouble;

	if (t->index == NULL) {
		if (strstr(notice.text, "no timeline") == NULL)
			pt_fail_in(&notice, "No timeline");
		pt_draw_notice(v, c, notice.text);
		return;
	}
	if ((d.cells = calloc(t->layout->cells, sizeof(*d.cells))) == NULL) {
		c->failed = true;
		return;
	}
	pt_draw_frame_strip(v, c);
	draw_axis(&d);
	for (size_t i = 0; i < pt_view_list_shown(&t->list); i++)
		draw_row(&d, pt_view_pen(v, c, first_row + (int)i),
		    t->list.first + i);
	describe_cursor(&d, pt_view_pen(v, c, first_row + t->list.height));
	pt_draw_frame_causes(v, c, first_row + t->list.height + 1);
	free(d.cells);
}
