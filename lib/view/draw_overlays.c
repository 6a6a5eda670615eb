/* What is drawn over a view: a menu, or a page of text. */
#include "view/draw_parts.h"

#define MENU_WIDTH 60
#define KEYS_WIDTH 15

/* Draw a row of the menu's border, and return a pen for what is inside it. */
static struct pt_pen
border_row(const struct pt_view *v, struct pt_canvas *c, int row,
    const char *left, uint32_t middle, const char *right)
{
	const int width = PT_MIN(MENU_WIDTH, v->columns);
	struct pt_pen pen = pt_view_pen(v, c, row), inside;

	pt_pen_take(&pen, (v->columns - width) / 2);
	pen.look.ink = PT_INK_CYAN;
	pt_pen_text(&pen, pt_cstr(left));
	inside = pt_pen_take(&pen, width - 2);
	pt_pen_fill(&inside, middle);
	pt_pen_text(&pen, pt_cstr(right));
	inside.look = PT_LOOK_PLAIN;
	return inside;
}

static void
draw_item(const struct pt_view *v, struct pt_pen pen, size_t index)
{
	const struct pt_view_menu *m = &v->menu;
	const struct pt_view_item *item = &m->items[index];
	const enum pt_unit unit = pt_results_choice(&v->results)->kind;
	const int amount_width = pt_amount_width(m->whole, unit);
	struct pt_pen name;

	pt_pen_start_row(&pen,
	    index == m->list.cursor ? PT_LOOK_CURSOR : PT_LOOK_PLAIN,
	    (struct pt_target){PT_TARGET_ROW, (uint32_t)index});
	if (m->kind == PT_QUERY_METRIC) {
		pt_pen_printf(&pen, item->checked ? " • " : "   ");
		pt_pen_name(&pen, pt_strings_get(&v->names, item->name));
		return;
	}
	pt_pen_printf(&pen, item->checked ? " [x] " : " [ ] ");
	name = pt_pen_take(
	    &pen, pen.end - pen.x - amount_width - PT_PERCENT_WIDTH - 1);
	pt_pen_name(&name, pt_strings_get(&v->names, item->name));
	pt_pen_right(&pen, amount_width, pt_human(item->weight, unit).text);
	pt_pen_percent(&pen, pt_percent(item->weight, m->whole), false);
}

void
pt_draw_menu(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_view_menu *m = &v->menu;
	const int shown = (int)pt_view_list_shown(&m->list);
	const int top = PT_MAX(v->height - shown - 2, 0) / 3;
	struct pt_pen title = border_row(v, c, top, "╭", L'─', "╮");

	pt_pen_take(&title, 1);
	title.look = PT_LOOK_STRONG;
	pt_pen_printf(&title, " %s ",
	    m->kind == PT_QUERY_METRIC ? "Metric" :
		m->toggled ? "Threads: Enter keeps those that are checked" :
			     "Threads: Enter keeps only this one");
	for (int i = 0; i < shown; i++)
		draw_item(v, border_row(v, c, top + 1 + i, "│", ' ', "│"),
		    m->list.first + (size_t)i);
	border_row(v, c, top + 1 + shown, "╰", L'─', "╯");
}

static void
draw_page_line(struct pt_pen pen, struct pt_str line)
{
	struct pt_str first;
	struct pt_pen keys;

	pt_pen_take(&pen, 1);
	pt_str_split(&line, '\t', &first);
	if (line.p == NULL) {
		pt_pen_text(&pen, first);
		return;
	}
	keys = pt_pen_take(&pen, first.len == 0 ? 0 : KEYS_WIDTH);
	keys.look = (struct pt_look){PT_INK_CYAN, .attributes = PT_LOOK_BOLD};
	pt_pen_take(&keys, 1);
	pt_pen_text(&keys, first);
	pen.look = first.len == 0 ? PT_LOOK_STRONG : PT_LOOK_PLAIN;
	pt_pen_text(&pen, line);
}

void
pt_draw_page(const struct pt_view *v, struct pt_canvas *c)
{
	struct pt_str rest = pt_buf_str(&v->page), line;

	for (int row = -(int)v->page_list.cursor;
	     row < v->height && pt_str_split(&rest, '\n', &line); row++)
		draw_page_line(pt_view_pen(v, c, row), line);
}
