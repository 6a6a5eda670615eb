/* The call tree and the flame graph. */
#include "render/heading.h"
#include "render/runs_text.h"
#include "render/tree_lines.h"
#include "view/draw_parts.h"
#include "view/search.h"
#include "view/tree_cursor.h"

#define COLUMNS_FOR_BARS 100
#define BAR_WIDTH 14

static struct pt_str
name_of(const struct pt_outline *o, uint32_t node)
{
	return node == 0 ? PT_STR("all") :
			   pt_tree_name(o->tree, o->nodes[node].name);
}

static bool
is_function(const struct pt_outline *o, uint32_t node)
{
	return node != 0 && !pt_outline_is_thread(o, node);
}

static uint32_t
color_of(const struct pt_view *v, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_branch *sides = o->nodes[node].side;

	if (v->tree.shown->shape.with_base)
		return PT_RGB(pt_palette_change(
		    sides[PT_BASE].total, sides[PT_NEW].total));
	return PT_RGB(is_function(o, node) ?
		pt_view_color(&v->colors, name_of(o, node)) :
		0xbcbcbcu);
}

static void
write_name(const struct pt_view *v, struct pt_pen pen, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const bool closed = o->nodes[node].nchildren > 0 &&
	    pt_ids_get(&v->tree.open, node) == 0;

	pen.end -= closed ? 2 : 0;
	if (is_function(o, node)) {
		pt_pen_function(&pen, v, name_of(o, node));
	} else {
		pen.look = pt_pen_tinted(&pen, PT_INK_DEFAULT, PT_LOOK_BOLD);
		pt_pen_printf(&pen, "%s", node == 0 ? "" : "thread ");
		pt_pen_name(&pen, name_of(o, node));
	}
	pen.end += closed ? 2 : 0;
	if (closed)
		pt_pen_cell(&pen, 2, "▸", PT_INK_CYAN, 0);
}

static void
draw_row(const struct pt_view *v, struct pt_pen pen, uint32_t node,
    struct pt_str lines)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_metric_choice *choice = &v->tree.shown->choice[PT_NEW];
	const struct pt_branch *b = &o->nodes[node].side[PT_NEW];
	const int width = pt_amount_width(choice->seen, choice->kind);
	const struct pt_look look = pen.look;

	pt_pen_right(&pen, width, pt_human(b->total, choice->kind).text);
	pt_pen_percent(
	    &pen, pt_percent(b->total, pt_percent_base(choice, false)), false);
	if (b->self == 0)
		pt_pen_take(&pen, width);
	else
		pt_pen_cell(&pen, width, pt_human(b->self, choice->kind).text,
		    pt_heat_ink(pt_percent(b->self, choice->seen)), 0);
	if (v->columns >= COLUMNS_FOR_BARS)
		pt_pen_meter(&pen, BAR_WIDTH,
		    pt_percent(b->size, pt_outline_width(o, v->tree.root)) /
			100,
		    color_of(v, node));
	pt_pen_take(&pen, 2);
	pen.look = pt_pen_tinted(&pen, PT_INK_DEFAULT, PT_LOOK_DIM);
	pt_pen_text(&pen, lines);
	pen.look = look;
	write_name(v, pen, node);
}

static void
draw_titles(const struct pt_view *v, struct pt_pen pen)
{
	const struct pt_metric_choice *choice = &v->tree.shown->choice[PT_NEW];
	const int width = pt_amount_width(choice->seen, choice->kind);

	pen.look = PT_LOOK_FAINT;
	pt_pen_right(&pen, width, "total");
	pt_pen_right(&pen, PT_PERCENT_WIDTH, "total%");
	pt_pen_right(&pen, width, "self");
	pt_pen_take(&pen, 2 + (v->columns >= COLUMNS_FOR_BARS ? BAR_WIDTH : 0));
	pt_pen_printf(&pen, "%s%s%s",
	    v->tree.inverted ? "function, then its callers" : "function",
	    pt_results_have_base(&v->results) ? ", in the new capture" : "",
	    v->tree.root != 0 ? " (zoomed in)" : "");
}

/* The lines before a name depend on all the rows above it. */
void
pt_draw_tree(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_view_list *list = &v->tree.list;
	struct pt_tree_lines lines = {.width = (size_t)v->columns};

	if (pt_outline_width(o, 0) == 0) {
		pt_draw_nothing(v, c);
		return;
	}
	draw_titles(v, pt_view_pen(v, c, 0));
	for (size_t i = 0; i < list->first + pt_view_list_shown(list); i++) {
		const uint32_t node = v->tree.rows.at[i];
		const struct pt_outline_node *parent =
		    &o->nodes[o->nodes[node].parent];
		struct pt_pen pen =
		    pt_view_pen(v, c, 1 + (int)(i - list->first));

		pt_tree_lines_step(&lines,
		    1 + o->nodes[node].depth - o->nodes[v->tree.root].depth,
		    i == 0 || node == parent->first_child,
		    i == 0 ||
			node + 1 == parent->first_child + parent->nchildren);
		if (i < list->first)
			continue;
		pt_pen_start_row(&pen,
		    i == list->cursor ? PT_LOOK_CURSOR : PT_LOOK_PLAIN,
		    (struct pt_target){PT_TARGET_ROW, (uint32_t)i});
		draw_row(v, pen, node, pt_buf_str(&lines.text));
	}
	c->failed |= lines.text.failed;
	pt_tree_lines_free(&lines);
}

/* Without colour, a box is in reverse, except for the one with the cursor. */
static struct pt_look
look_of_box(const struct pt_view *v, uint32_t node)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	struct pt_look look = {
	    PT_RGB(0x000000), color_of(v, node), 0, PT_LOOK_REVERSE};

	if (node == v->tree.cursor) {
		look = PT_LOOK_CURSOR;
		look.without_color = PT_LOOK_UNDERLINE;
	} else if (is_function(o, node) &&
	    pt_search_matches(&v->search, name_of(o, node))) {
		look = PT_LOOK_MATCH;
		look.without_color |= PT_LOOK_REVERSE;
	} else if (o->nodes[node].depth < o->nodes[v->tree.root].depth) {
		look = PT_LOOK_BAR;
		look.without_color = PT_LOOK_DIM;
	} else if (v->search.functions > 0) {
		look.paper = PT_RGB(0xa8a8a8);
	}
	return look;
}

static void
draw_box(
    const struct pt_view *v, struct pt_canvas *c, struct pt_outline_box box)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_branch *sides = o->nodes[box.node].side;
	const int row = (int)(o->nodes[box.node].depth - v->tree.first_depth);
	struct pt_pen whole = pt_view_pen(v, c, row), pen;

	pt_pen_take(&whole, box.x);
	pen = pt_pen_take(&whole, box.width);
	pen.target = (struct pt_target){PT_TARGET_NODE, box.node};
	if (box.merged > 0) {
		pen.look = PT_LOOK_FAINT;
		pt_pen_fill(&pen, L'░');
		return;
	}
	pt_pen_start_row(&pen, look_of_box(v, box.node), pen.target);
	pt_pen_text(&pen, PT_STR("▏"));
	pt_pen_label(&pen, name_of(o, box.node));
	if (v->tree.shown->shape.with_base &&
	    pen.end - pen.x > PT_AMOUNT_WIDTH &&
	    sides[PT_NEW].total != sides[PT_BASE].total)
		pt_pen_printf(&pen, " %s",
		    pt_signed_amount(sides[PT_NEW].total - sides[PT_BASE].total,
			v->tree.shown->choice[PT_NEW].kind)
			.text);
}

static void
describe_cursor(const struct pt_view *v, struct pt_pen pen)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_metric_choice *choice = &v->tree.shown->choice[PT_NEW];
	const struct pt_branch *now = &o->nodes[v->tree.cursor].side[PT_NEW],
			       *base = &o->nodes[v->tree.cursor].side[PT_BASE];
	struct pt_buf numbers = {0};

	if (v->tree.shown->shape.with_base)
		pt_buf_printf(&numbers, "  total %s → %s (%s)",
		    pt_human(base->total, choice->kind).text,
		    pt_human(now->total, choice->kind).text,
		    pt_human_change(base->total, now->total).text);
	else
		pt_buf_printf(&numbers, "  total %s (%.1f%%)  self %s",
		    pt_human(now->total, choice->kind).text,
		    pt_percent(now->total, pt_percent_base(choice, false)),
		    pt_human(now->self, choice->kind).text);
	pt_pen_subject(&pen, name_of(o, v->tree.cursor), &numbers);
}

void
pt_draw_flame(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_outline *o = pt_tree_view_outline(v);
	const struct pt_tree_view *t = &v->tree;

	if (pt_outline_width(o, 0) == 0) {
		pt_draw_nothing(v, c);
		return;
	}
	for (uint32_t node = t->root; o->nodes[node].depth > t->first_depth;) {
		node = o->nodes[node].parent;
		draw_box(v, c,
		    (struct pt_outline_box){.node = node, .width = v->columns});
	}
	for (size_t i = 0; i < t->boxes.count; i++)
		draw_box(v, c, t->boxes.at[i]);
	describe_cursor(v, pt_view_pen(v, c, v->height - 1));
}
