#include "render/trend.h"

#include <math.h>

#include "render/runs_text.h"
#include "render/spark.h"
#include "render/trend_text.h"
#include "render/verdict.h"

#define SPARK_CELLS 30
#define NARROW_SPARK_CELLS 15
/* Changes at so many places get a command. */
#define MAX_COMMANDS 3
#define MAX_SENTENCES 20

struct writer {
	const struct pt_report *report;
	const struct pt_trend *t;
	struct pt_table *table;
	struct pt_buf text;
};

/* The median over the points of each cell. Returns NAN where there is none. */
static double
cell_level(const struct pt_trend *t, size_t start, size_t end)
{
	size_t count = 0;

	for (size_t i = start; i < end; i++)
		if (t->series[i].count > 0)
			t->by_run[count++] = t->series[i].median;
	return count == 0 ? NAN : (double)pt_median(t->by_run, count);
}

/* The row's series, with a bar before the first point after a step. */
static void
sparkline_cell(struct writer *w, const struct pt_trend_change *c)
{
	const size_t n = w->t->npoints;
	const size_t cells = PT_MIN(n,
	    w->report->width > 0 && w->report->width < 110 ?
		NARROW_SPARK_CELLS :
		SPARK_CELLS);
	/* A step is always between two cells, so that it is sharp. */
	const size_t at = c->kind == PT_STEP ? c->at : n;
	const size_t mark = at == n ?
	    cells :
	    PT_MAX(PT_MIN((at * cells + n / 2) / n, cells - 1), 1);
	double levels[SPARK_CELLS], least = INFINITY, most = -INFINITY;

	pt_trend_series(w->t, c->row, PT_MEASURE_VALUE);
	for (size_t i = 0; i < cells; i++) {
		levels[i] = i < mark ?
		    cell_level(w->t, i * at / mark, (i + 1) * at / mark) :
		    cell_level(w->t,
			at + (i - mark) * (n - at) / (cells - mark),
			at + (i + 1 - mark) * (n - at) / (cells - mark));
		least = fmin(least, levels[i]);
		most = fmax(most, levels[i]);
	}
	for (size_t i = 0; i < cells; i++)
		pt_buf_printf(&w->text, "%s%s", i == mark ? "┊" : "",
		    isnan(levels[i]) ?
			" " :
			pt_spark_block(most > least ?
				(size_t)lround(PT_SPARK_TOP *
				    (levels[i] - least) / (most - least)) :
				0));
	pt_table_color(w->table, PT_YELLOW);
	pt_table_text(w->table, pt_buf_str(&w->text));
	w->text.len = 0;
}

static void
point_cell(struct writer *w, size_t point)
{
	struct pt_short room;
	const struct pt_str name = pt_trend_point_name(w->t, point, &room);

	if (w->t->runs->opts.group_by == PT_GROUP_BY_FRAME)
		pt_table_number(w->table, room.text, room.text);
	else
		pt_table_text(w->table, name);
}

static void
write_change(struct writer *w, const struct pt_trend_change *c)
{
	const struct pt_runs *r = w->t->runs;
	const bool human = pt_report_is_human(w->report);

	pt_runs_key_cells(w->table, r, c->row, c->failed);
	pt_table_text(
	    w->table, c->kind == PT_STEP ? PT_STR("step") : PT_STR("drift"));
	point_cell(w, c->at);
	pt_runs_amount_cell(w->table, r, c->before, false);
	pt_runs_amount_cell(w->table, r, c->after, false);
	pt_table_color(w->table, pt_change_color(c->before, c->after));
	pt_change_cell(w->table, w->report, c->before, c->after);
	pt_chance_cell(w->table, c->p);
	pt_table_color(w->table, c->failed ? PT_RED : PT_DIM);
	pt_table_text(w->table,
	    pt_cstr(!c->failed ? "pass" :
		    human      ? "FAIL" :
				 "fail"));
	if (human)
		sparkline_cell(w, c);
	else
		pt_table_blank(w->table);
}

static void
add_failure(struct pt_buf *text, const struct pt_trend *t,
    const struct pt_trend_change *c)
{
	pt_sentence_name(text, t->runs, c->row);
	pt_buf_add(text, PT_STR(": "));
	pt_trend_change_text(text, t, c);
}

static void
write_verdict(struct writer *w)
{
	const struct pt_trend *t = w->t;

	pt_trend_headline(&w->text, t);
	pt_table_lines(
	    w->table, pt_trend_is_gate(t) ? PT_BOLD : PT_PLAIN, &w->text);
	for (size_t i = 0, n = 0;
	     i < t->nchanges && w->report->style == PT_MARKDOWN; i++)
		if (t->changes[i].failed && n++ < MAX_SENTENCES)
			add_failure(&w->text, t, &t->changes[i]);
	pt_trend_caveat(&w->text, t);
	pt_table_lines(w->table, PT_PLAIN, &w->text);
}

static void
write_heading(struct writer *w)
{
	pt_trend_title(&w->text, w->t);
	pt_table_lines(w->table, PT_BOLD, &w->text);
	pt_runs_notes(w->table, w->t->runs);
	pt_table_break(w->table);
}

static void
write_commands(
    struct writer *w, const struct pt_trend_inputs *inputs, size_t shown)
{
	const struct pt_trend_change *done[MAX_COMMANDS], *c = w->t->changes;
	struct pt_short room;
	size_t count = 0;

	for (; c < w->t->changes + shown && count < MAX_COMMANDS; c++) {
		const struct pt_str at =
		    pt_trend_point_name(w->t, c->at, &room);
		bool known = false;

		for (size_t i = 0; i < count; i++)
			known |=
			    done[i]->at == c->at && done[i]->kind == c->kind;
		if (known)
			continue;
		pt_buf_add(&w->text, PT_STR("  "));
		pt_trend_command(&w->text, w->t, c, inputs);
		if (w->text.len <= 2)
			break;
		if (count == 0)
			pt_table_line(w->table, PT_PLAIN, "%s", "");
		pt_table_line(w->table, PT_DIM, "to compare the two %s %.*s:",
		    c->kind == PT_STEP ? "sides of the step at" :
					 "ends of the drift from",
		    PT_STR_ARG(at));
		pt_table_lines(w->table, PT_PLAIN, &w->text);
		done[count++] = c;
	}
	w->text.len = 0;
}

int
pt_trend_write(const struct pt_report *report, const struct pt_trend *t,
    const struct pt_trend_inputs *inputs, uint64_t limit, struct pt_error *e)
{
	const struct pt_column fixed[] = {
	    {"kind", NULL, PT_COLUMN_LEFT},
	    {"at", NULL, PT_COLUMN_LEFT},
	    {"before", NULL, 0},
	    {"after", NULL, 0},
	    {"change_pct", "change", 0},
	    {"p", NULL, 0},
	    {"gate", NULL,
		pt_trend_is_gate(t) ? PT_COLUMN_LEFT : PT_COLUMN_ABSENT},
	    {"series", NULL, PT_COLUMN_HUMAN_ONLY | PT_COLUMN_LEFT},
	};
	struct pt_column columns[PT_MAX_KEYS + PT_COUNT(fixed)];
	struct writer w = {.report = report,
	    .t = t,
	    .table = pt_runs_table(
		report, t->runs, fixed, PT_COUNT(fixed), columns, e)};
	const bool verdict_first =
	    report->style == PT_MARKDOWN && pt_trend_is_gate(t);
	const size_t shown = pt_rows_shown(t->nchanges, limit);
	size_t cut = 0;

	if (w.table == NULL)
		return -1;
	if (verdict_first)
		write_verdict(&w);
	write_heading(&w);
	for (size_t i = 0; i < t->nchanges; i++)
		if (i < shown || t->changes[i].failed)
			write_change(&w, &t->changes[i]);
		else
			cut++;
	pt_runs_more(w.table, report, cut, "change", "");
	if (report->style == PT_TEXT)
		write_commands(&w, inputs, shown);
	if (t->nchanges > 0 &&
	    (pt_trend_is_gate(t) ||
		(t->needed > 1 && t->runs->opts.group_by != PT_GROUP_BY_FRAME)))
		pt_table_line(w.table, PT_PLAIN, "%s", "");
	if (!verdict_first && report->style != PT_HTML)
		write_verdict(&w);
	return pt_table_end_with(w.table, &w.text, e);
}

static void
list_row(struct writer *w, size_t row)
{
	const struct pt_runs *r = w->t->runs;
	const struct pt_spread *series =
	    pt_trend_series(w->t, row, PT_MEASURE_VALUE);

	for (size_t i = 0; i < w->t->npoints; i++) {
		if (series[i].count == 0)
			continue;
		pt_runs_key_cells(w->table, r, row, false);
		point_cell(w, i);
		pt_table_count(w->table, (int64_t)series[i].count);
		pt_runs_amount_cell(w->table, r, series[i].median, false);
		pt_runs_amount_cell(w->table, r, series[i].min, false);
		pt_runs_amount_cell(w->table, r, series[i].max, false);
	}
}

int
pt_trend_list(const struct pt_report *report, const struct pt_trend *t,
    uint64_t limit, struct pt_error *e)
{
	static const struct pt_column fixed[] = {
	    {"point", NULL, PT_COLUMN_LEFT}, {"runs", NULL, 0},
	    {"median", NULL, 0}, {"min", NULL, 0}, {"max", NULL, 0}};
	struct pt_column columns[PT_MAX_KEYS + PT_COUNT(fixed)];
	struct writer w = {.report = report,
	    .t = t,
	    .table = pt_runs_table(
		report, t->runs, fixed, PT_COUNT(fixed), columns, e)};
	const size_t shown = pt_rows_shown(t->ntested, limit);

	if (w.table == NULL)
		return -1;
	write_heading(&w);
	for (size_t i = 0; i < shown; i++)
		list_row(&w, t->tested[i]);
	pt_runs_more(w.table, report, t->ntested - shown, "row", "");
	return pt_table_end_with(w.table, &w.text, e);
}

void
pt_trend_warn(const struct pt_trend *t, const struct pt_diag *diag)
{
	struct pt_buf line = {0};

	if (t->needed == 0)
		pt_warn(diag,
		    "too few points to tell a change from noise; add points or runs");
	for (size_t i = 0; i < t->nchanges; i++) {
		if (!t->changes[i].failed)
			continue;
		line.len = 0;
		add_failure(&line, t, &t->changes[i]);
		if (!line.failed)
			pt_warn(diag, "regression: %.*s", (int)line.len - 1,
			    line.p);
	}
	pt_buf_free(&line);
}
