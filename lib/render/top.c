#include "render/top.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "render/heading.h"

#define FEW_ROWS 64

/* The rows that share all keys but the last. */
struct group {
	size_t first, count;
	pt_weight self; /* magnitudes, summed */
};

struct top {
	const struct pt_flat *flat;
	const struct pt_metric_choice *choice;
	const struct pt_top_opts *opts;
	size_t last; /* the key that is the column "name" */
	const struct pt_flat_row **rows;
	struct group *groups;
	size_t nrows, ngroups;
};

static int
compare_keys(const struct top *t, const struct pt_flat_row *a,
    const struct pt_flat_row *b, size_t from, size_t to)
{
	int order = 0;

	for (size_t i = from; i < to && order == 0; i++)
		order = pt_str_compare(
		    pt_flat_key(t->flat, a, i), pt_flat_key(t->flat, b, i));
	return order;
}

static pt_weight
rank(const struct top *t, const struct pt_flat_row *row)
{
	const pt_weight ranks[] = {row->self, row->total, row->calls, 0};

	return pt_weight_abs(ranks[t->opts->sort]);
}

static int
compare_rows(const void *left, const void *right, void *top)
{
	const struct pt_flat_row *a = *(const struct pt_flat_row *const *)left;
	const struct pt_flat_row *b = *(const struct pt_flat_row *const *)right;
	const struct top *t = top;
	int order = compare_keys(t, a, b, 0, t->last);

	if (order != 0)
		return order;
	if (rank(t, a) != rank(t, b))
		return rank(t, a) > rank(t, b) ? -1 : 1;
	return compare_keys(t, a, b, t->last, t->last + 1);
}

static int
compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	return a->first < b->first ? -1 : 1;
}

/*
 * Of one table that shows few rows, only those need an order. Keep the best so
 * far sorted at the front; most other rows are worse than the last of them.
 */
static void
sort_shown_rows(struct top *t, size_t shown)
{
	const struct pt_flat_row **rows = t->rows;

	for (size_t i = 1; i < t->nrows; i++) {
		const struct pt_flat_row *row = rows[i];
		size_t at = PT_MIN(i, shown);

		if (compare_rows(&row, &rows[at - 1], t) >= 0)
			continue;
		rows[i] = rows[--at];
		for (; at > 0 && compare_rows(&row, &rows[at - 1], t) < 0; at--)
			rows[at] = rows[at - 1];
		rows[at] = row;
	}
}

static int
arrange(struct top *t, struct pt_error *e)
{
	const struct pt_flat *f = t->flat;

	t->rows = calloc(f->count + 1, sizeof(const struct pt_flat_row *));
	t->groups = calloc(f->count + 1, sizeof(*t->groups));
	if (t->rows == NULL || t->groups == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < f->count; i++)
		if (!pt_flat_row_is_empty(&f->rows[i]))
			t->rows[t->nrows++] = &f->rows[i];
	if (t->last == 0 && t->opts->limit > 0 && t->opts->limit <= FEW_ROWS)
		sort_shown_rows(t, t->opts->limit);
	else
		qsort_r(t->rows, t->nrows, sizeof(const struct pt_flat_row *),
		    compare_rows, t);
	for (size_t i = 0; i < t->nrows; i++) {
		if (i == 0 ||
		    compare_keys(t, t->rows[i - 1], t->rows[i], 0, t->last) !=
			0)
			t->groups[t->ngroups++].first = i;
		t->groups[t->ngroups - 1].count++;
		t->groups[t->ngroups - 1].self +=
		    pt_weight_abs(t->rows[i]->self);
	}
	if (t->opts->sort != PT_SORT_NAME)
		qsort(
		    t->groups, t->ngroups, sizeof(*t->groups), compare_groups);
	return 0;
}

static size_t
list_columns(const struct top *t, struct pt_column *columns)
{
	const struct pt_by *by = t->flat->by;
	const struct pt_key *last = &by->at[t->last];
	bool modules = t->flat->has_modules && pt_key_is_of_frame(last) &&
	    !pt_by_has(by, PT_KEY_MODULE);
	const struct pt_column fixed[] = {
	    {"name", last->name, PT_COLUMN_STRETCH},
	    {"self", NULL, 0},
	    {"self_pct", "self%", 0},
	    {"total", NULL, 0},
	    {"total_pct", "total%", 0},
	    {"calls", NULL, t->choice->has_calls ? 0 : PT_COLUMN_ABSENT},
	    {"module", NULL, modules ? PT_COLUMN_LEFT : PT_COLUMN_ABSENT},
	};

	for (size_t i = 0; i < t->last; i++)
		columns[i] = (struct pt_column){
		    by->at[i].name, NULL, PT_COLUMN_MACHINE_ONLY};
	memcpy(columns + t->last, fixed, sizeof(fixed));
	return t->last + PT_COUNT(fixed);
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
}

/* The last of a table's titles has its weight. */
static void
write_title(const struct top *t, struct pt_table *table, const struct group *g,
    size_t key)
{
	const struct pt_str name = pt_flat_key(t->flat, t->rows[g->first], key);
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
write_group(const struct top *t, struct pt_table *table, const struct group *g)
{
	const size_t shown = pt_rows_shown(g->count, t->opts->limit);
	pt_weight rest = g->self;

	pt_table_break(table);
	for (size_t i = 0; i < t->last; i++)
		write_title(t, table, g, i);
	for (size_t i = g->first; i < g->first + shown; i++) {
		write_row(t, table, t->rows[i]);
		rest -= pt_weight_abs(t->rows[i]->self);
	}
	write_more(t, table, g->count - shown, "row", rest);
}

static int
write_table(
    const struct top *t, const struct pt_report *report, struct pt_error *e)
{
	struct pt_column columns[PT_MAX_KEYS + 7];
	struct pt_table *table =
	    pt_table_new(report, columns, list_columns(t, columns), e);
	const size_t shown = pt_rows_shown(t->ngroups, t->opts->tables);
	pt_weight rest = 0;

	if (table == NULL)
		return -1;
	pt_table_heading(table, t->choice, t->opts->of_capture);
	for (size_t i = 0; i < shown; i++)
		write_group(t, table, &t->groups[i]);
	for (size_t i = shown; i < t->ngroups; i++)
		rest += t->groups[i].self;
	if (shown < t->ngroups)
		pt_table_break(table);
	write_more(t, table, t->ngroups - shown, "table", rest);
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
	    .last = flat->by->count - 1};
	int status;

	if (opts->sort == PT_SORT_CALLS && choice->found && !choice->has_calls)
		return pt_fatal(e,
		    "cannot sort by calls: the input has samples, which count none");
	if ((status = arrange(&t, e)) == 0)
		status = write_table(&t, report, e);
	free(t.rows);
	free(t.groups);
	return status;
}
