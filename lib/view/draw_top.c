/* The table of functions or of their changes, over callers and callees. */
#include <stdio.h>

#include "render/heading.h"
#include "render/runs_text.h"
#include "view/draw_parts.h"

/* Narrower screens leave out the bars, and then the modules. */
#define COLUMNS_FOR_BARS 100
#define COLUMNS_FOR_MODULES 110
#define BAR_WIDTH 14
#define MODULE_WIDTH 22

/* A narrower list of callers or callees takes room from one that is empty. */
#define ROOMY_CALLS 70
#define NO_CALLS_WIDTH 15

/* The widths of the columns. One that is left out has 0. */
struct columns {
	int amount, calls, bar, module;
	pt_weight largest; /* what fills a bar */
};

static pt_weight
change_of(const struct pt_results_row *row)
{
	return row->median[PT_NEW] - row->median[PT_BASE];
}

static pt_weight
bar_weight(const struct pt_view *v, const struct pt_results_row *row)
{
	if (pt_results_have_base(&v->results))
		return change_of(row);
	return v->top.sort == PT_SORT_TOTAL ? row->total : row->self;
}

static struct columns
measure(const struct pt_view *v)
{
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);
	const struct pt_results_table *table = v->results.table;
	const bool compared = pt_results_have_base(&v->results);
	struct columns columns = {0};
	int64_t most_calls = 0;
	size_t longest_module = strlen("module");

	for (size_t i = 0; i < table->count; i++) {
		most_calls = PT_MAX(most_calls, table->rows[i].calls);
		longest_module =
		    PT_MAX(longest_module, table->rows[i].module.len);
		columns.largest = PT_MAX(columns.largest,
		    pt_weight_abs(bar_weight(v, &table->rows[i])));
	}
	columns.amount = compared ?
	    pt_amount_width(PT_MAX(table->whole.median[PT_BASE],
				table->whole.median[PT_NEW]),
		pt_runs_unit(&table->runs)) :
	    pt_amount_width(choice->seen, choice->kind);
	if (!compared && pt_results_show_calls(&v->results))
		columns.calls = PT_MAX(
		    (int)strlen(pt_human_count((uint64_t)most_calls).text) + 2,
		    8);
	if (v->columns >= COLUMNS_FOR_BARS || compared)
		columns.bar = BAR_WIDTH;
	if (v->columns >= COLUMNS_FOR_MODULES && v->results.flat.has_modules &&
	    !compared)
		columns.module = (int)PT_MIN(longest_module + 3, MODULE_WIDTH);
	return columns;
}

/* A title that sorts the table when it is clicked. */
static void
write_title(struct pt_pen *pen, const struct pt_view *v, int width,
    const char *title, enum pt_flat_sort sort)
{
	struct pt_short text;

	snprintf(text.text, sizeof(text.text), "%s%s",
	    sort == v->top.sort ? "▾" : "", title);
	pen->target = (struct pt_target){PT_TARGET_COLUMN, sort};
	pt_pen_cell(pen, width, text.text, PT_INK_DEFAULT,
	    sort == v->top.sort ? PT_LOOK_BOLD : PT_LOOK_DIM);
}

static void
draw_titles(const struct pt_view *v, struct pt_pen pen, struct columns columns)
{
	struct pt_pen name;

	pen.look = PT_LOOK_FAINT;
	write_title(&pen, v, columns.amount, "self", PT_SORT_SELF);
	pt_pen_right(&pen, PT_PERCENT_WIDTH, "self%");
	write_title(&pen, v, columns.amount, "total", PT_SORT_TOTAL);
	pt_pen_right(&pen, PT_PERCENT_WIDTH, "total%");
	if (columns.calls > 0)
		write_title(&pen, v, columns.calls, "calls", PT_SORT_CALLS);
	pt_pen_take(&pen, columns.bar + 2);
	name = pt_pen_take(&pen, pen.end - pen.x - columns.module);
	write_title(&name, v, 0, "function", PT_SORT_NAME);
	pen.target.kind = PT_TARGET_NONE;
	pt_pen_printf(&pen, "  module");
}

static void
draw_row(const struct pt_view *v, struct pt_pen pen,
    const struct pt_results_row *row, struct columns columns)
{
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);
	const pt_weight whole = pt_percent_base(choice, false);
	struct pt_pen name;

	pt_pen_right(
	    &pen, columns.amount, pt_human(row->self, choice->kind).text);
	pt_pen_percent(&pen, pt_percent(row->self, whole), true);
	pt_pen_right(
	    &pen, columns.amount, pt_human(row->total, choice->kind).text);
	pt_pen_percent(&pen, pt_percent(row->total, whole), false);
	if (columns.calls > 0)
		pt_pen_right(&pen, columns.calls,
		    pt_human(pt_weight_of(row->calls), PT_UNIT_COUNT).text);
	if (columns.bar > 0)
		pt_pen_meter(&pen, columns.bar,
		    pt_percent(bar_weight(v, row), columns.largest) / 100,
		    PT_RGB(pt_view_color(&v->colors, row->name)));
	pt_pen_take(&pen, 2);
	name = pt_pen_take(&pen, pen.end - pen.x - columns.module);
	pt_pen_function(&name, v, row->name);
	pt_pen_take(&pen, 2);
	pen.look = pt_pen_tinted(&pen, PT_INK_DEFAULT, PT_LOOK_DIM);
	pt_pen_name(&pen, row->module);
}

static void
draw_change_titles(
    const struct pt_view *v, struct pt_pen pen, struct columns columns)
{
	pen.look = PT_LOOK_FAINT;
	pen.target = (struct pt_target){PT_TARGET_KEY, 's'};
	pt_pen_right(&pen, columns.amount, "base");
	pt_pen_right(&pen, columns.amount, "new");
	pt_pen_cell(
	    &pen, columns.amount, "▾delta", PT_INK_DEFAULT, PT_LOOK_BOLD);
	pt_pen_right(&pen, PT_AMOUNT_WIDTH, "change");
	pt_pen_take(&pen, columns.bar + 2);
	pt_pen_printf(&pen, "function, by %s",
	    v->top.sort == PT_SORT_TOTAL ? "total" : "self");
}

static void
draw_change(const struct pt_view *v, struct pt_pen pen,
    const struct pt_results_row *row, struct columns columns)
{
	const struct pt_runs *runs = &v->results.table->runs;
	const struct pt_short change =
	    pt_human_change(row->median[PT_BASE], row->median[PT_NEW]);
	const uint32_t ink = pt_change_ink(change_of(row));

	for (enum pt_side side = PT_SIDES; side-- > 0;)
		pt_pen_right(&pen, columns.amount,
		    pt_runs_amount(runs, row->median[side], false).text);
	pt_pen_cell(&pen, columns.amount,
	    pt_runs_amount(runs, change_of(row), true).text, ink, 0);
	pt_pen_cell(&pen, PT_AMOUNT_WIDTH,
	    !row->present[PT_BASE]    ? "new" :
		!row->present[PT_NEW] ? "gone" :
					change.text,
	    ink, 0);
	pt_pen_meter(&pen, columns.bar,
	    pt_percent(change_of(row), columns.largest) / 100, ink);
	pt_pen_take(&pen, 2);
	pt_pen_function(&pen, v, row->name);
}

static struct pt_look
look_of_row(const struct pt_top_view *top, enum pt_top_part part, size_t index)
{
	if (index != top->lists[part].cursor)
		return PT_LOOK_PLAIN;
	if (part == top->part)
		return PT_LOOK_CURSOR;
	return part == PT_TOP_FUNCTIONS ? PT_LOOK_IDLE_CURSOR : PT_LOOK_PLAIN;
}

/* The callers are on the left and the callees on the right, if there are any.
 */
static struct pt_pen
half_row(const struct pt_view *v, struct pt_canvas *c, int row,
    enum pt_top_part part)
{
	const bool has_callers = v->top.lists[PT_TOP_CALLERS].count > 0,
		   has_callees = v->top.lists[PT_TOP_CALLEES].count > 0;
	struct pt_pen right = pt_view_pen(v, c, row), left;
	int width = (v->columns - 1) / 2;

	if (has_callers != has_callees && width < ROOMY_CALLS)
		width = has_callers ?
		    PT_MAX(width,
			PT_MIN(v->columns - 1 - NO_CALLS_WIDTH, ROOMY_CALLS)) :
		    PT_MIN(width,
			PT_MAX(v->columns - 1 - ROOMY_CALLS, NO_CALLS_WIDTH));
	left = pt_pen_take(&right, width);
	pt_pen_take(&right, 1);
	return part == PT_TOP_CALLERS ? left : right;
}

static void
draw_calls_title(
    const struct pt_view *v, struct pt_pen pen, enum pt_top_part part)
{
	const size_t count = v->top.lists[part].count;

	pen.look = PT_LOOK_FAINT;
	pt_pen_fill(&pen, L'─');
	pt_pen_take(&pen, 1);
	if (v->top.is_peeking) {
		pt_pen_printf(&pen, " looking for %s ",
		    part == PT_TOP_CALLERS ? "callers" : "callees");
		return;
	}
	pen.look = PT_LOOK_STRONG;
	pt_pen_printf(&pen, " %s %s%s ",
	    count == 0 ? "no" : pt_human_count(count).text,
	    part == PT_TOP_CALLERS ? "caller" : "callee", pt_plural(count));
	pen.look = PT_LOOK_FAINT;
	if (pt_results_have_base(&v->results) && count > 0)
		pt_pen_printf(&pen, "in the new capture ");
}

static void
draw_calls(const struct pt_view *v, struct pt_canvas *c, int row,
    enum pt_top_part part)
{
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);
	const struct pt_view_list *list = &v->top.lists[part];

	draw_calls_title(v, half_row(v, c, row, part), part);
	for (size_t i = list->first; i < list->first + pt_view_list_shown(list);
	     i++) {
		const struct pt_branch *call = &v->top.calls[part].at[i];
		struct pt_pen pen = half_row(v, c, ++row, part);

		pt_pen_start_row(&pen, look_of_row(&v->top, part, i),
		    (struct pt_target){part == PT_TOP_CALLERS ?
			    PT_TARGET_CALLER :
			    PT_TARGET_CALLEE,
			(uint32_t)i});
		pt_pen_right(&pen, pt_amount_width(choice->seen, choice->kind),
		    pt_human(call->total, choice->kind).text);
		pt_pen_percent(&pen,
		    pt_percent(call->total, pt_percent_base(choice, false)),
		    false);
		pt_pen_take(&pen, 2);
		pt_pen_function(
		    &pen, v, pt_tree_name(&v->results.calls->tree, call->name));
	}
}

void
pt_draw_top(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_view_list *list = &v->top.lists[PT_TOP_FUNCTIONS];
	const bool compared = pt_results_have_base(&v->results);
	const struct columns columns = measure(v);

	if (list->count == 0) {
		pt_draw_nothing(v, c);
		return;
	}
	(compared ? draw_change_titles : draw_titles)(
	    v, pt_view_pen(v, c, 0), columns);
	for (size_t i = 0; i < pt_view_list_shown(list); i++) {
		const size_t index = list->first + i;
		struct pt_pen pen = pt_view_pen(v, c, 1 + (int)i);

		pt_pen_start_row(&pen,
		    look_of_row(&v->top, PT_TOP_FUNCTIONS, index),
		    (struct pt_target){PT_TARGET_ROW, (uint32_t)index});
		(compared ? draw_change : draw_row)(
		    v, pen, &v->results.table->rows[index], columns);
	}
	draw_calls(v, c, 1 + list->height, PT_TOP_CALLERS);
	draw_calls(v, c, 1 + list->height, PT_TOP_CALLEES);
}
