/* The rows above and below the view, which are the same for all five. */
#include "view/draw.h"

#include <stdio.h>

#include "base/text.h"
#include "render/heading.h"
#include "render/runs_text.h"
#include "view/draw_parts.h"
#include "view/view.h"

struct hint {
	int key; /* what a click on it presses, or 0 */
	const char *label, *meaning;
};

static struct pt_target
key_target(int key)
{
	return (struct pt_target){
	    key == 0 ? PT_TARGET_NONE : PT_TARGET_KEY, (uint32_t)key};
}

static void
draw_inputs(const struct pt_view *v, struct pt_pen pen)
{
	struct pt_buf text = {0};

	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		const struct pt_view_files *files = &v->given.files[side];

		if (files->count > 0)
			pt_buf_add(&text,
			    pt_str_ends(pt_cstr(files->at[0]), "/") ?
				pt_cstr(files->at[0]) :
				pt_str_basename(pt_cstr(files->at[0])));
		else if (side == PT_NEW)
			pt_buf_add(&text, PT_STR("standard input"));
		if (files->count > 1)
			pt_buf_printf(&text, " and %zu more", files->count - 1);
		if (files->count > 0 && side == PT_BASE)
			pt_buf_add(&text, PT_STR(" → "));
	}
	pen.end--;
	pt_pen_take(&pen,
	    PT_MAX(pen.end - pen.x - (int)pt_text_width(pt_buf_str(&text)), 1));
	pt_pen_name(&pen, pt_buf_str(&text));
	pen.canvas->failed |= text.failed;
	pt_buf_free(&text);
}

static void
draw_tabs(const struct pt_view *v, struct pt_canvas *c)
{
	const uint32_t warnings = v->warnings->texts.count;
	struct pt_pen pen = pt_pen(c, 0, 0, v->columns);

	pt_pen_start_row(&pen, PT_LOOK_BAR, key_target(0));
	for (enum pt_view_kind kind = 0; kind < PT_VIEW_KINDS; kind++) {
		pen.look = kind == v->kind ? PT_LOOK_CURSOR : PT_LOOK_BAR;
		if (kind == v->kind)
			pen.look.without_color = PT_LOOK_UNDERLINE;
		pen.target = key_target('1' + (int)kind);
		pt_pen_printf(
		    &pen, " %d %s ", (int)kind + 1, pt_view_name(kind));
	}
	if (warnings > 0) {
		pen.look = (struct pt_look){
		    PT_RGB(0x000000), PT_RGB(0xffd75f), 0, PT_LOOK_BOLD};
		pen.target = key_target('!');
		pt_pen_printf(
		    &pen, " ! %u warning%s ", warnings, pt_plural(warnings));
	}
	pen.look = PT_LOOK_BAR;
	pen.target = key_target(0);
	draw_inputs(v, pen);
}

static void
write_comparison(const struct pt_view *v, struct pt_pen *pen)
{
	const struct pt_results_table *table = v->results.table;
	const pt_weight *whole = table->whole.median;

	pt_pen_name(pen, pt_runs_metric(&table->runs));
	pt_pen_printf(pen, ": %s → %s",
	    pt_runs_amount(&table->runs, whole[PT_BASE], false).text,
	    pt_runs_amount(&table->runs, whole[PT_NEW], false).text);
	pen->look.ink = pt_change_ink(whole[PT_NEW] - whole[PT_BASE]);
	pt_pen_printf(
	    pen, "  %s", pt_human_change(whole[PT_BASE], whole[PT_NEW]).text);
	pen->look = PT_LOOK_FAINT;
	if (table->runs.count > 2)
		pt_pen_printf(pen,
		    " · the table has medians over %zu runs; the other views, sums",
		    table->runs.count);
}

static void
draw_summary(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);
	const bool compared = pt_results_have_base(&v->results);
	struct pt_pen pen = pt_pen(c, 1, 1, v->columns - 1);
	struct pt_buf notes = {0};
	struct pt_str rest, note;

	pen.look = PT_LOOK_STRONG;
	pen.target = key_target('m');
	if (compared) {
		write_comparison(v, &pen);
	} else if (choice->found) {
		pt_pen_name(&pen, pt_buf_str(&choice->name));
		pt_pen_printf(&pen, ": %s", pt_metric_total(choice).text);
	} else {
		pt_pen_printf(&pen, "no records");
	}
	pen.look = PT_LOOK_FAINT;
	pen.target = key_target(0);
	pt_heading_notes(&notes, &choice->overview, pt_buf_str(&choice->name),
	    PT_HEADING_STACKS | (compared ? PT_HEADING_NO_EXTENT : 0));
	for (rest = pt_buf_str(&notes);
	     pt_str_split(&rest, '\n', &note) && note.len > 0;)
		pt_pen_printf(&pen, " · %.*s", PT_STR_ARG(note));
	c->failed |= notes.failed;
	pt_buf_free(&notes);
}

static const struct hint *
hints_of(const struct pt_view *v)
{
	static const struct hint views[PT_VIEW_KINDS][10] = {
	    [PT_VIEW_TOP] = {{'f', "f", "focus"}, {'x', "x", "exclude"},
		{'H', "H", "hide"}, {'s', "s", "sort"}, {'/', "/", "search"},
		{'t', "t", "threads"}, {'m', "m", "metric"},
		{0, "←→", "calls"}},
	    [PT_VIEW_TREE] = {{PT_PRESS_ENTER, "Enter", "zoom"},
		{'f', "f", "focus"}, {'i', "i", "invert"},
		{'e', "e", "hot path"}, {'/', "/", "search"},
		{'x', "x", "exclude"}, {'H', "H", "hide"},
		{'T', "T", "by thread"}},
	    [PT_VIEW_FLAME] = {{PT_PRESS_ENTER, "Enter", "zoom"},
		{PT_PRESS_ESC, "Esc", "back"}, {'f', "f", "focus"},
		{'i', "i", "invert"}, {'/', "/", "search"},
		{'x', "x", "exclude"}, {'H', "H", "hide"},
		{'T', "T", "by thread"}},
	    [PT_VIEW_SOURCE] = {{0, "←→", "hot lines"},
		{']', "[ ]", "functions"}, {'f', "f", "focus"},
		{'/', "/", "search"}, {'m', "m", "metric"}},
	    [PT_VIEW_TIMELINE] = {{'w', "w", "worst frame"},
		{'+', "+ -", "zoom"}, {'d', "a d", "pan"},
		{' ', "Space", "filter to this time"},
		{PT_PRESS_ESC, "Esc", "back"}, {']', "[ ]", "frames"},
		{'f', "f", "focus"}},
	};
	static const struct hint without_frames[] = {{'+', "+ -", "zoom"},
	    {'d', "a d", "pan"}, {' ', "Space", "filter to this time"},
	    {PT_PRESS_ESC, "Esc", "back"}, {'f', "f", "focus"}, {0}};
	static const struct hint threads[] = {{' ', "Space", "check"},
	    {'a', "a", "all or none"}, {PT_PRESS_ENTER, "Enter", "apply"},
	    {PT_PRESS_ESC, "Esc", "cancel"}, {0}};
	static const struct hint page[] = {
	    {0, "↑↓", "scroll"}, {PT_PRESS_ESC, "Esc", "close"}, {0}};

	if (v->mode == PT_MODE_MENU)
		return v->menu.kind == PT_QUERY_THREAD ? threads : threads + 2;
	if (v->mode != PT_MODE_VIEW)
		return page;
	if (v->kind == PT_VIEW_TIMELINE && v->timeline.frames.loop.count == 0)
		return without_frames;
	return views[v->kind];
}

static int
hint_width(const struct hint *h)
{
	return (int)(pt_text_width(pt_cstr(h->label)) + strlen(h->meaning)) + 3;
}

/* Those that do not fit are left out. */
static void
write_hints(struct pt_pen *pen, const struct hint *h)
{
	for (; h->label != NULL && pen->x + hint_width(h) <= pen->end; h++) {
		pen->target = key_target(h->key);
		pen->look =
		    (struct pt_look){PT_INK_CYAN, .attributes = PT_LOOK_BOLD};
		pt_pen_printf(pen, " %s", h->label);
		pen->look = PT_LOOK_FAINT;
		pt_pen_printf(pen, " %s ", h->meaning);
	}
}

static void
draw_hints(const struct pt_view *v, struct pt_pen pen)
{
	static const struct hint always[] = {
	    {'u', "u", "undo"}, {'?', "?", "help"}, {'q', "q", "quit"}, {0}};
	const struct hint *first = v->query.nactions > 0 ? always : always + 1;
	struct pt_pen own;
	int width = 0;

	for (const struct hint *h = first; h->label != NULL; h++)
		width += v->mode == PT_MODE_VIEW ? hint_width(h) : 0;
	own = pt_pen_take(&pen, v->columns - width);
	write_hints(&own, hints_of(v));
	write_hints(&pen, first);
}

static void
draw_search(const struct pt_view *v, struct pt_pen pen)
{
	static const struct hint hints[] = {
	    {'n', "n", "next"}, {PT_PRESS_ESC, "Esc", "clear"}, {0}};
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);
	const struct pt_view_search *s = &v->search;

	pen.look = PT_LOOK_STRONG;
	pt_pen_printf(&pen, " /%.*s", PT_STR_ARG(pt_buf_str(&s->text)));
	pen.look.attributes = v->mode == PT_MODE_SEARCH ? PT_LOOK_REVERSE : 0;
	pt_pen_printf(&pen, " ");
	pen.look = PT_LOOK_PLAIN;
	if (s->pattern != NULL && s->functions == 0)
		pt_pen_printf(&pen, " no function matches ");
	else if (s->pattern != NULL)
		pt_pen_printf(&pen, " %s function%s, %s (%.1f%%) ",
		    pt_human_count(s->functions).text, pt_plural(s->functions),
		    pt_human(s->size, choice->kind).text,
		    pt_percent(s->size, pt_percent_base(choice, false)));
	if (v->mode == PT_MODE_VIEW)
		write_hints(&pen, hints);
}

static struct pt_look
message_look(void)
{
	return (struct pt_look){PT_INK_YELLOW, .attributes = PT_LOOK_BOLD};
}

/* A warning is often the first thing on screen, so it leaves room for help. */
static void
draw_message(const struct pt_view *v, struct pt_pen pen)
{
	static const struct hint hints[] = {
	    {'!', "!", "more"}, {'?', "?", "help"}, {0}};
	struct pt_str rest = pt_buf_str(&v->message);
	struct pt_pen text;

	pt_pen_take(&pen, 1);
	text = pt_pen_take(&pen,
	    pen.end - pen.x -
		(v->message_is_warning ?
			hint_width(hints) + hint_width(hints + 1) :
			0));
	text.look = message_look();
	if ((int)pt_text_width(rest) > text.end - text.x) {
		pt_pen_text(
		    &text, pt_text_take_line(&rest, text.end - text.x - 1));
		rest = PT_STR(PT_ELLIPSIS);
	}
	pt_pen_text(&text, rest);
	write_hints(&pen, hints);
}

static void
draw_status(const struct pt_view *v, struct pt_canvas *c)
{
	struct pt_pen pen =
	    pt_pen(c, v->rows - 1 - v->pipeline_rows, 0, v->columns);

	pt_pen_fill(&pen, ' ');
	if (v->message.len > 0) {
		draw_message(v, pen);
	} else if (v->mode == PT_MODE_SEARCH ||
	    (v->mode == PT_MODE_VIEW && v->search.pattern != NULL)) {
		draw_search(v, pen);
	} else {
		draw_hints(v, pen);
	}
}

/* If even its last row has no room for the rest, that loses its middle. */
static void
draw_pipeline(const struct pt_view *v, struct pt_canvas *c)
{
	static const char print[] = "p prints it ";
	struct pt_str rest = pt_buf_str(&v->pipeline);
	struct pt_buf last = {0};
	struct pt_pen pen = pt_pen(c, 0, 0, 0);

	for (int i = 0; i < v->pipeline_rows; i++) {
		pen = pt_pen(c, v->rows - v->pipeline_rows + i, 0, v->columns);
		pt_pen_start_row(&pen, PT_LOOK_BAR, key_target(0));
		pt_pen_printf(&pen, i == 0 ? "$ " : "  ");
		if (i + 1 < v->pipeline_rows)
			pt_pen_text(
			    &pen, pt_text_take_line(&rest, v->columns - 2));
	}
	pt_text_fit(&last, rest, (size_t)PT_MAX(v->columns - 2, 0));
	pt_pen_text(&pen, pt_buf_str(&last));
	pen.look.attributes = PT_LOOK_DIM;
	if (pen.end - pen.x > (int)sizeof(print) + 2)
		pt_pen_right(&pen, pen.end - pen.x, print);
	c->failed |= last.failed;
	pt_buf_free(&last);
}

void
pt_view_draw(const struct pt_view *v, struct pt_canvas *c)
{
	static void (*const views[PT_VIEW_KINDS])(
	    const struct pt_view *, struct pt_canvas *) = {pt_draw_top,
	    pt_draw_tree, pt_draw_flame, pt_draw_source, pt_draw_timeline};

	pt_canvas_clear(c, v->rows, v->columns);
	draw_tabs(v, c);
	draw_summary(v, c);
	if (v->mode == PT_MODE_HELP || v->mode == PT_MODE_WARNINGS)
		pt_draw_page(v, c);
	else
		views[v->kind](v, c);
	if (v->mode == PT_MODE_MENU)
		pt_draw_menu(v, c);
	draw_status(v, c);
	draw_pipeline(v, c);
}

void
pt_view_draw_working(struct pt_canvas *c, int pipeline_rows)
{
	struct pt_pen pen =
	    pt_pen(c, c->rows - 1 - pipeline_rows, 0, c->columns);

	pt_pen_start_row(&pen, message_look(), key_target(0));
	pt_pen_printf(&pen, " working" PT_ELLIPSIS);
}
