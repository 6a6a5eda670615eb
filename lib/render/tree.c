#include "render/tree.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/tree_walk.h"
#include "render/heading.h"
#include "render/tree_lines.h"

#define BAR_WIDTH 8

/* The name of a row for what was left out, where a script may read it. */
#define LEFT_OUT PT_STR("[left out]")

struct writer {
	const struct pt_report *report;
	const struct pt_tree *tree;
	const struct pt_metric_choice *choice;
	const struct pt_tree_opts *opts;
	pt_weight base; /* of percentages */
	struct pt_tree_limits limits;
	struct pt_column columns[9];
	struct pt_table *table;
	struct pt_str thread, function; /* those of the current row */
	bool too_deep, too_small;       /* whether anything was */
};

static void
list_columns(struct writer *w)
{
	static const char *const titles[2][2] = {
	    {"function", "function, then callers"},
	    {"line", "line, then callers"}};
	const struct pt_column columns[PT_COUNT(w->columns)] = {
	    {"thread", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"depth", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"name", titles[w->tree->key == PT_KEY_LINE][w->tree->inverted],
		PT_COLUMN_STRETCH},
	    {"self", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"total", NULL, 0},
	    {"total_pct", "total%", 0},
	    {"bar", "",
		w->report->out->terminal && w->report->width >= 60 ?
		    PT_COLUMN_HUMAN_ONLY | PT_COLUMN_LEFT :
		    PT_COLUMN_ABSENT},
	    /* A tree is read by its totals, so people get those first. */
	    {"self", NULL,
		w->tree->inverted ? PT_COLUMN_ABSENT : PT_COLUMN_HUMAN_ONLY},
	    {"function", NULL,
		w->opts->peek != NULL ? PT_COLUMN_MACHINE_ONLY :
					PT_COLUMN_ABSENT},
	};

	memcpy(w->columns, columns, sizeof(columns));
}

static void
write_name(struct writer *w, const struct pt_branch *b, struct pt_str lines)
{
	pt_table_prefix(w->table, lines);
	if (b->left_out == 0)
		pt_table_text(w->table, pt_tree_name(w->tree, b->name));
	else if (pt_report_is_human(w->report))
		pt_table_text(
		    w->table, pt_cstr(pt_name_of_more(b->left_out).text));
	else
		pt_table_text(w->table, LEFT_OUT);
}

static void
write_cells(struct writer *w, const struct pt_branch *b, struct pt_str lines)
{
	const bool human = pt_report_is_human(w->report);
	const double percent = pt_percent(b->total, w->base);
	const enum pt_color color = b->left_out > 0 ? PT_DIM :
	    b->depth == PT_PEEK_FUNCTION            ? PT_BOLD :
						      PT_PLAIN;
	struct pt_table *table = w->table;

	pt_table_text(table, w->thread);
	pt_table_count(table, b->depth);
	pt_table_color(table, color);
	write_name(w, b, lines);
	pt_table_amount(table, b->self, w->choice->kind);
	pt_table_color(table, color);
	pt_table_amount(table, b->total, w->choice->kind);
	pt_table_color(table, color);
	pt_table_percent(table, percent);
	pt_table_color(table, pt_heat(percent));
	pt_table_bar(table, fmin(fabs(percent), 100) / 100 * BAR_WIDTH);
	pt_table_color(table, color);
	if (human && b->self != 0 && b->left_out == 0)
		pt_table_amount(table, b->self, w->choice->kind);
	else
		pt_table_blank(table);
	pt_table_text(table, w->function);
}

static int
write_row(struct writer *w, const struct pt_branch *b, struct pt_str lines,
    struct pt_error *e)
{
	if (b->left_out > 0 && w->limits.depth != 0 &&
	    b->depth > (int64_t)w->limits.depth)
		w->too_deep = true;
	else if (b->left_out > 0)
		w->too_small = true;
	write_cells(w, b, lines);
	return pt_output_check(w->report->out, e);
}

static void
write_heading(struct writer *w, const struct pt_branch *thread)
{
	pt_table_title(w->table, "thread ", w->thread, ": %s (%.1f%%)",
	    pt_human(thread->total, w->choice->kind).text,
	    pt_percent(thread->total, w->base));
}

/* Threads or peeked functions that were left out: in text they are prose. */
static void
write_rest(struct writer *w, struct pt_branch rest, const char *noun)
{
	w->too_small = true;
	if (pt_report_is_human(w->report))
		pt_table_line(w->table, PT_DIM, "%s more %s%s with %s (%.1f%%)",
		    pt_human_count(rest.left_out).text, noun,
		    pt_plural(rest.left_out),
		    pt_human(rest.total, w->choice->kind).text,
		    pt_percent(rest.total, w->base));
	else
		write_cells(w, &rest, PT_STR(""));
}

static void
write_thread(struct writer *w, const struct pt_tree_walk *walk)
{
	struct pt_branch rest = walk->row;

	pt_table_break(w->table);
	if (rest.left_out > 0) {
		w->thread = LEFT_OUT;
		rest.depth = 1;
		write_rest(w, rest, "thread");
		return;
	}
	w->thread = pt_tree_name(w->tree, walk->row.name);
	if (w->tree->by_thread &&
	    !(walk->first && walk->last && pt_str_is(w->thread, "[no thread]")))
		write_heading(w, &walk->row);
}

static int
write_tree(struct writer *w, struct pt_tree *tree, struct pt_error *e)
{
	struct pt_tree_walk walk = {.tree = tree, .limits = w->limits};
	struct pt_tree_lines lines = {.width = w->report->width};
	int status;

	while ((status = pt_tree_next(&walk, e)) == 1) {
		if (walk.row.depth == 0) {
			write_thread(w, &walk);
			continue;
		}
		if (pt_report_is_human(w->report))
			pt_tree_lines_step(&lines, (size_t)walk.row.depth,
			    walk.first, walk.last);
		status = lines.text.failed ?
		    pt_nomem(e) :
		    write_row(w, &walk.row, pt_buf_str(&lines.text), e);
		if (status == -1)
			break;
	}
	pt_tree_lines_free(&lines);
	pt_tree_walk_free(&walk);
	return status;
}

/* Callers go above the function and callees below, the heaviest first. */
static int
write_calls(struct writer *w, struct pt_branch function, int32_t depth,
    struct pt_error *e)
{
	struct pt_branches list = {0};
	int status = pt_peek_list(w->opts->peek, function, depth, &list, e);

	pt_tree_rank(w->tree, &list, 0, w->limits.least);
	for (size_t i = list.count; i-- > 0 && status == 0;) {
		const char *lines = "├ ";

		if (depth == PT_PEEK_CALLER && i + 1 == list.count)
			lines = "┌ ";
		else if (depth == PT_PEEK_CALLEE && i == 0)
			lines = "└ ";
		status = write_row(w, &list.at[i], pt_cstr(lines), e);
	}
	free(list.at);
	return status;
}

static int
write_functions(
    struct writer *w, const struct pt_tree_walk *thread, struct pt_error *e)
{
	struct pt_branches *list = &w->opts->peek->functions;

	pt_tree_rank(w->tree, list, 0, w->limits.least);
	for (size_t i = list->count; i-- > 0;) {
		const struct pt_branch f = list->at[i];

		if (i + 1 == list->count)
			write_thread(w, thread);
		else
			pt_table_break(w->table);
		w->function =
		    f.left_out > 0 ? LEFT_OUT : pt_tree_name(w->tree, f.name);
		if (f.left_out > 0)
			write_rest(w, f, "function");
		else if (write_calls(w, f, PT_PEEK_CALLER, e) == -1 ||
		    write_row(w, &f, PT_STR(""), e) == -1 ||
		    write_calls(w, f, PT_PEEK_CALLEE, e) == -1)
			return -1;
	}
	return 0;
}

static int
write_peek(struct writer *w, struct pt_tree *tree, struct pt_error *e)
{
	struct pt_tree_walk walk = {.tree = tree, .limits.depth = 1};
	int status;

	while ((status = pt_tree_next(&walk, e)) == 1) {
		if (walk.row.depth == 0 &&
		    (pt_peek_thread(w->opts->peek, walk.row, e) == -1 ||
			write_functions(w, &walk, e) == -1)) {
			status = -1;
			break;
		}
	}
	pt_tree_walk_free(&walk);
	return status;
}

static void
write_limits(struct writer *w)
{
	if (w->too_small || w->too_deep)
		pt_table_break(w->table);
	if (w->too_small)
		pt_table_line(w->table, PT_DIM,
		    "what is under %g%% is left out; --min-pct 0 shows all",
		    w->opts->min_percent);
	if (w->too_deep)
		pt_table_line(w->table, PT_DIM,
		    "what is deeper than %s is left out; --depth 0 shows all",
		    pt_human_count(w->opts->depth).text);
}

int
pt_tree_write(const struct pt_report *report, struct pt_tree *tree,
    const struct pt_metric_choice *choice, const struct pt_tree_opts *opts,
    struct pt_error *e)
{
	const pt_weight base = pt_percent_base(choice, opts->of_capture);
	/* Slightly less, because the double for 0.1 is more than a tenth. */
	const double least = (double)base * opts->min_percent / (100 + 1e-12);
	struct writer w = {.report = report,
	    .tree = tree,
	    .choice = choice,
	    .opts = opts,
	    .base = base,
	    .limits = {opts->depth, (pt_weight)ceil(least), opts->hot_path,
		opts->min_rows},
	    .function = PT_STR("")};
	int status;

	list_columns(&w);
	w.table = pt_table_of_choice(
	    report, w.columns, PT_COUNT(w.columns), choice, e);
	if (w.table == NULL)
		return -1;
	pt_table_heading(w.table, choice,
	    PT_HEADING_STACKS | (opts->of_capture ? PT_HEADING_OF_CAPTURE : 0));
	status = opts->peek != NULL ? write_peek(&w, tree, e) :
				      write_tree(&w, tree, e);
	if (status == -1) {
		pt_table_free(w.table);
		return -1;
	}
	write_limits(&w);
	return pt_table_end(w.table, e);
}
