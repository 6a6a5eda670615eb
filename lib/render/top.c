#include "render/top.h"

#include <stdio.h>

#include "base/array.h"
#include "render/heading.h"

struct top {
	const struct pt_flat *flat;
	const struct pt_metric_choice *choice;
	const struct pt_top_opts *opts;
	size_t last; /* the key that is the column "name" */
	struct pt_flat_order order;
};

/* A part of a line has a column, unless an earlier key has one of that name. */
static unsigned
part_flags(const struct top *t, bool lines, enum pt_key_kind kind)
{
	for (size_t i = 0; i < t->last; i++)
		if (t->flat->by->at[i].kind == kind)
			return PT_COLUMN_ABSENT;
	return lines ? PT_COLUMN_MACHINE_ONLY : PT_COLUMN_ABSENT;
}

static unsigned
calls_flags(const struct top *t)
{
	if (!t->choice->has_calls)
		return PT_COLUMN_ABSENT;
	return t->opts->sort == PT_SORT_CALLS ||
		pt_flat_shows_calls(t->flat, t->choice) ?
	    0 :
	    PT_COLUMN_MACHINE_ONLY;
}

static size_t
list_columns(const struct top *t, struct pt_column *columns)
{
	const struct pt_by *by = t->flat->by;
	const struct pt_key *last = &by->at[t->last];
	bool modules = t->flat->has_modules && pt_key_is_of_frame(last) &&
	    !pt_by_has(by, PT_KEY_MODULE);
	const bool lines = pt_by_has(by, PT_KEY_LINE);
	const struct pt_column fixed[] = {
	    {"name", last->name, PT_COLUMN_STRETCH},
	    {"self", NULL, 0},
	    {"self_pct", "self%", 0},
	    {"total", NULL, 0},
	    {"total_pct", "total%", 0},
	    {"calls", NULL, calls_flags(t)},
	    {"module", NULL, modules ? PT_COLUMN_LEFT : PT_COLUMN_ABSENT},
	    {"function", NULL, part_flags(t, lines, PT_KEY_FUNCTION)},
	    {"file", NULL, part_flags(t, lines, PT_KEY_FILE)},
	    {"line", NULL, part_flags(t, lines, PT_KEY_LINE)},
	};

	for (size_t i = 0; i < t->last; i++)
		columns[i] = (struct pt_column){
		    by->at[i].name, NULL, PT_COLUMN_MACHINE_ONLY};
	memcpy(columns + t->last, fixed, sizeof(fixed));
	return t->last + PT_COUNT(fixed);
}

static void
write_location(const struct pt_flat *f, struct pt_table *table,
    const struct pt_flat_row *row)
{
	struct pt_flat_location at = {0};

	if (f->locations != NULL)
		at = f->locations[row->frame_key];
	pt_table_text(table, pt_strings_get(&f->names, at.function));
	pt_table_text(table, pt_strings_get(&f->names, at.file));
	if (at.line != 0)
		pt_table_count(table, at.line);
	else
		pt_table_blank(table);
}

static void
write_row(
    const struct top *t, struct pt_table *table, const struct pt_flat_row *row)
{
	pt_weight base = pt_percent_base(t->choice, t->opts->of_capture);
	double share = pt_percent(row->self, base);

	for (size_t i = 0; i <= t->last; i++)
		pt_table_text(table, pt_flat_key(t->flat, row, i));
	pt_table_amount(table, row->self, t->choice->kind);
	pt_table_color(table, pt_heat(share));
	pt_table_percent(table, share);
	pt_table_amount(table, row->total, t->choice->kind);
	pt_table_percent(table, pt_percent(row->total, base));
	pt_table_count(table, row->calls);
	pt_table_color(table, PT_DIM);
	pt_table_text(table, pt_flat_module(t->flat, row));
	write_location(t->flat, table, row);
}

/* The last of a table's titles has its weight. */
static void
write_title(const struct top *t, struct pt_table *table,
    const struct pt_flat_group *g, size_t key)
{
	const struct pt_str name =
	    pt_flat_key(t->flat, t->order.rows[g->first], key);
	const pt_weight base = pt_percent_base(t->choice, t->opts->of_capture);
	char lead[sizeof(t->flat->by->at->name) + 1];

	snprintf(lead, sizeof(lead), "%s ", t->flat->by->at[key].name);
	if (key + 1 < t->last)
		pt_table_title(table, lead, name, "%s", "");
	else
		pt_table_title(table, lead, name, ": %s (%.1f%%)",
		    pt_human(g->self, t->choice->kind).text,
		    pt_percent(g->self, base));
}

static void
write_more(const struct top *t, struct pt_table *table, size_t count,
    const char *noun, pt_weight self)
{
	pt_table_more(table, count, noun, " with %s of self (%.1f%%)",
	    pt_human(self, t->choice->kind).text,
	    pt_percent(self, pt_percent_base(t->choice, t->opts->of_capture)));
}

static void
write_group(
    const struct top *t, struct pt_table *table, const struct pt_flat_group *g)
{
	const size_t shown = pt_rows_shown(g->count, t->opts->limit);
	pt_weight rest = g->self;

	pt_table_break(table);
	for (size_t i = 0; i < t->last; i++)
		write_title(t, table, g, i);
	for (size_t i = g->first; i < g->first + shown; i++) {
		write_row(t, table, t->order.rows[i]);
		rest -= pt_weight_abs(t->order.rows[i]->self);
	}
	write_more(t, table, g->count - shown, "row", rest);
}

static int
write_table(
    const struct top *t, const struct pt_report *report, struct pt_error *e)
{
	struct pt_column columns[PT_MAX_KEYS + 10];
	struct pt_table *table = pt_table_of_choice(
	    report, columns, list_columns(t, columns), t->choice, e);
	const size_t shown = pt_rows_shown(t->order.ngroups, t->opts->tables);
	pt_weight rest = 0;

	if (table == NULL)
		return -1;
	pt_table_heading(
	    table, t->choice, t->opts->of_capture ? PT_HEADING_OF_CAPTURE : 0);
	for (size_t i = 0; i < shown; i++)
		write_group(t, table, &t->order.groups[i]);
	for (size_t i = shown; i < t->order.ngroups; i++)
		rest += t->order.groups[i].self;
	if (shown < t->order.ngroups)
		pt_table_break(table);
	write_more(t, table, t->order.ngroups - shown, "table", rest);
	return pt_table_end(table, e);
}

int
pt_top_write(const struct pt_report *report, const struct pt_flat *flat,
    const struct pt_metric_choice *choice, const struct pt_top_opts *opts,
    struct pt_error *e)
{
	struct top t = {.flat = flat,
	    .choice = choice,
	    .opts = opts,
	    .last = flat->by->count - 1,
	    .order = {.flat = flat, .sort = opts->sort, .limit = opts->limit}};
	int status;

	if (opts->sort == PT_SORT_CALLS && choice->found && !choice->has_calls)
		return pt_fatal(e,
		    "cannot sort by calls: the input has samples, which count none");
	if ((status = pt_flat_order_make(&t.order, e)) == 0)
		status = write_table(&t, report, e);
	pt_flat_order_free(&t.order);
	return status;
}
