/* The source of a function, with weights in the margin. */
#include <inttypes.h>
#include <stdio.h>

#include "view/draw_parts.h"

#define TAB_STOP 4
#define NUMBER_WIDTH 7

static enum pt_unit
unit_of(const struct pt_view *v)
{
	return v->results.listing->choice.kind;
}

static int
amount_width(const struct pt_view *v)
{
	const pt_weight *self = v->results.listing->listing.self;

	return pt_amount_width(PT_MAX(self[PT_NEW], self[PT_BASE]), unit_of(v));
}

static void
write_code(struct pt_pen *pen, struct pt_str text)
{
	const int start = pen->x;
	struct pt_str part;

	while (pen->x < pen->end && pt_str_split(&text, '\t', &part)) {
		pt_pen_text(pen, part);
		pt_pen_take(pen, TAB_STOP - (pen->x - start) % TAB_STOP);
	}
}

/* Heat is a line's share of its function. */
static uint32_t
heat_of(const struct pt_source_row *row, pt_weight weight)
{
	return pt_heat_ink(
	    pt_percent(weight, row->block->weights.total[PT_NEW]));
}

static void
write_weight(const struct pt_view *v, struct pt_pen *pen,
    const struct pt_source_row *row, pt_weight weight)
{
	pt_pen_cell(pen, amount_width(v),
	    weight == 0 ? "" : pt_human(weight, unit_of(v)).text,
	    heat_of(row, weight), 0);
}

static void
draw_line(
    const struct pt_view *v, struct pt_pen pen, const struct pt_source_row *row)
{
	const struct pt_listing_weights none = {0};
	const struct pt_listing_weights *w =
	    row->line == NULL ? &none : &row->line->weights;
	const pt_weight change = w->total[PT_NEW] - w->total[PT_BASE];
	struct pt_short number = {"?"};

	write_weight(v, &pen, row, w->self[PT_NEW]);
	write_weight(v, &pen, row, w->total[PT_NEW]);
	if (pt_results_have_base(&v->results))
		pt_pen_cell(&pen, amount_width(v),
		    change == 0 ? "" :
				  pt_signed_amount(change, unit_of(v)).text,
		    pt_change_ink(change), 0);
	if (row->number != 0)
		snprintf(
		    number.text, sizeof(number.text), "%" PRId64, row->number);
	pt_pen_cell(
	    &pen, NUMBER_WIDTH, number.text, PT_INK_DEFAULT, PT_LOOK_DIM);
	pt_pen_cell(&pen, 2, "│", PT_INK_DEFAULT, PT_LOOK_DIM);
	pt_pen_take(&pen, 1);
	pen.look = pt_pen_tinted(&pen, heat_of(row, w->total[PT_NEW]),
	    row->line != NULL ? PT_LOOK_BOLD : 0);
	write_code(&pen, row->text);
}

static void
draw_file(struct pt_pen pen, const struct pt_source_row *row)
{
	static const char missing[] = "  not found; see --source-dir";

	pen.look = pt_pen_tinted(&pen, PT_INK_CYAN, 0);
	pt_pen_take(&pen, 1);
	if (row->block->file.len == 0) {
		pt_pen_printf(&pen, "the capture names no file");
		return;
	}
	pen.end -= row->has_file ? 0 : (int)strlen(missing);
	pt_pen_name(&pen, row->block->file);
	pen.end += row->has_file ? 0 : (int)strlen(missing);
	pen.look = pt_pen_tinted(&pen, PT_INK_YELLOW, 0);
	pt_pen_printf(&pen, "%s", row->has_file ? "" : missing);
}

static void
draw_titles(const struct pt_view *v, struct pt_canvas *c)
{
	struct pt_pen pen = pt_view_pen(v, c, 0);
	struct pt_buf details = {0};
	pt_weight self = 0, total = 0;

	for (size_t i = 0; i < v->source.list.count; i++) {
		const struct pt_source_row *row = &v->source.rows[i];

		self += row->is_title ? row->block->weights.self[PT_NEW] : 0;
		total = PT_MAX(total, row->block->weights.total[PT_NEW]);
	}
	pt_buf_printf(&details, "  self %s  total %s",
	    pt_human(self, unit_of(v)).text, pt_human(total, unit_of(v)).text);
	pt_pen_subject(&pen, pt_view_selected(v), &details);
	pen = pt_view_pen(v, c, 1);
	pen.look = PT_LOOK_FAINT;
	pt_pen_right(&pen, amount_width(v), "self");
	pt_pen_right(&pen, amount_width(v), "total");
	if (pt_results_have_base(&v->results))
		pt_pen_right(&pen, amount_width(v), "+/-total");
	pt_pen_right(&pen, NUMBER_WIDTH, "line");
}

static void
draw_no_lines(const struct pt_view *v, struct pt_canvas *c)
{
	struct pt_pen pen = pt_view_pen(v, c, 0);

	pt_pen_subject(&pen, pt_view_selected(v), &(struct pt_buf){0});
	if (v->selection.name == 0)
		pt_draw_nothing(v, c);
	else if (v->results.listing->listing.nblocks == 0)
		pt_draw_notice(v, c, "The capture has no line numbers.");
	else
		pt_draw_notice(v, c,
		    "The capture has no line numbers for this function. Press ] for the next.");
}

void
pt_draw_source(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_view_list *list = &v->source.list;

	if (list->count == 0) {
		draw_no_lines(v, c);
		return;
	}
	draw_titles(v, c);
	for (size_t i = 0; i < pt_view_list_shown(list); i++) {
		const size_t index = list->first + i;
		const struct pt_source_row *row = &v->source.rows[index];
		struct pt_pen pen = pt_view_pen(v, c, 2 + (int)i);

		pt_pen_start_row(&pen,
		    index == list->cursor ? PT_LOOK_CURSOR : PT_LOOK_PLAIN,
		    (struct pt_target){PT_TARGET_ROW, (uint32_t)index});
		if (row->is_title)
			draw_file(pen, row);
		else
			draw_line(v, pen, row);
	}
}
