#include "render/diff.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/order.h"
#include "render/table.h"

#define NO_STATISTICS \
	"with one run a side the gate is a plain threshold, and cannot tell noise from change"

struct diff {
	const struct pt_report *report;
	const struct pt_compare *c;
	const struct pt_gate *gate;
	struct pt_table *table;
};

static int
compare_rows(const void *compare, uint32_t a, uint32_t b)
{
	const struct pt_compare *c = compare;
	const pt_weight x = pt_weight_abs(pt_compare_delta(&c->rows[a]));
	const pt_weight y = pt_weight_abs(pt_compare_delta(&c->rows[b]));
	int order = PT_ORDER(y, x);

	for (size_t i = 0; i < c->by->count && order == 0; i++)
		order = pt_str_compare(
		    pt_compare_key(c, a, i), pt_compare_key(c, b, i));
	return order;
}

/* Averaged counts all get the same decimal places, so that they line up. */
static struct pt_short
human_count(const struct pt_compare *c, pt_weight w)
{
	const bool small =
	    pt_weight_abs(c->rows[0].mean[PT_BASE]) < pt_weight_of(100);
	const pt_weight step = PT_WEIGHT_ONE / (small ? 1000 : 10);
	struct pt_short s;
	char *end;

	if (c->runs[PT_BASE] + c->runs[PT_NEW] == 2 && !c->merged &&
	    c->normalize.per == PT_OVER_RUNS)
		return pt_human(w, PT_UNIT_COUNT);
	/* A last digit keeps the zeros before it, and is then cut off. */
	w = pt_scale(w, (struct pt_ratio){1, step}) * step;
	s = pt_human(w + (w < 0 ? -1 : 1), PT_UNIT_COUNT);
	end = s.text + strlen(s.text) - (small ? 3 : 5);
	*end = '\0';
	return s;
}

static struct pt_short
human_amount(const struct pt_compare *c, pt_weight w, bool sign)
{
	struct pt_short s;

	if (c->normalize.per == PT_OVER_WHOLE)
		snprintf(s.text, sizeof(s.text), "%.2f%%", pt_weight_real(w));
	else if (c->choice->kind == PT_UNIT_COUNT)
		s = human_count(c, w);
	else
		s = pt_human(w, c->choice->kind);
	if (sign && w > 0) {
		memmove(s.text + 1, s.text, sizeof(s.text) - 1);
		s.text[0] = '+';
	}
	return s;
}

static struct pt_short
human_change(const struct pt_compare_row *row)
{
	const double change = pt_compare_change(row);
	struct pt_short s = {"from 0"};

	if (isfinite(change))
		snprintf(s.text, sizeof(s.text),
		    change == 0 ? "%.0f%%" : "%+.1f%%", change);
	return s;
}

static void
amount_cell(const struct diff *d, pt_weight w, bool sign)
{
	if (pt_report_is_human(d->report) && pt_weight_fits(w))
		pt_table_number(d->table, human_amount(d->c, w, sign).text, "");
	else
		pt_table_amount(d->table, w, PT_UNIT_COUNT);
}

static void
chance_cell(const struct diff *d, const struct pt_compare_row *row, double p)
{
	char human[32] = "<0.001", bare[32];

	if (p >= 0.001)
		snprintf(human, sizeof(human), "%.3f", p);
	snprintf(bare, sizeof(bare), "%.6g", p);
	if (row->tested)
		pt_table_number(d->table, human, bare);
	else
		pt_table_blank(d->table);
}

static const char *
status_of(const struct pt_compare_row *row)
{
	if (row->present[PT_BASE] == row->present[PT_NEW])
		return "";
	return row->present[PT_NEW] ? "new" : "gone";
}

static void
write_row(const struct diff *d, size_t i)
{
	const struct pt_compare_row *row = &d->c->rows[i];
	const pt_weight delta = pt_compare_delta(row);
	const enum pt_color color = delta > 0 ? PT_RED :
	    delta < 0                         ? PT_GREEN :
						PT_PLAIN;
	const bool human = pt_report_is_human(d->report);
	char change[64];

	for (size_t key = 0; key < d->c->by->count; key++) {
		pt_table_color(
		    d->table, i == 0 || row->failed ? PT_BOLD : PT_PLAIN);
		pt_table_text(d->table, pt_compare_key(d->c, i, key));
	}
	amount_cell(d, row->mean[PT_BASE], false);
	amount_cell(d, row->mean[PT_NEW], false);
	pt_table_color(d->table, color);
	amount_cell(d, delta, true);
	pt_table_color(d->table, color);
	snprintf(change, sizeof(change), "%.2f", pt_compare_change(row));
	if (human && *status_of(row) != '\0')
		pt_table_number(d->table, status_of(row), "");
	else if (human || isfinite(pt_compare_change(row)))
		pt_table_number(d->table, human_change(row).text, change);
	else
		pt_table_blank(d->table);
	chance_cell(d, row, row->p);
	chance_cell(d, row, row->p_holm);
	pt_table_text(d->table, pt_cstr(status_of(row)));
	pt_table_color(d->table, row->failed ? PT_RED : PT_DIM);
	pt_table_text(d->table,
	    pt_cstr(row->failed ? human ? "FAIL" : "fail" :
		    row->tested ? "pass" :
				  ""));
}

static void
write_heading(const struct diff *d)
{
	const struct pt_compare *c = d->c;
	const char *const per[] = {c->merged ? " per run" : "",
	    c->normalize.frame != NULL ? " per frame" : " per ", " per second",
	    " as a share"};
	struct pt_str frame = pt_buf_str(&c->normalize.frame_name);
	char runs[96] = "";

	if (d->gate->statistical)
		snprintf(runs, sizeof(runs), ", means of %zu and %zu runs",
		    c->runs[PT_BASE], c->runs[PT_NEW]);
	pt_table_line(d->table, PT_BOLD, "%s %.*s%s%.*s%s",
	    c->total ? "total" : "self",
	    PT_STR_ARG(pt_buf_str(&c->choice->name)), per[c->normalize.per],
	    PT_STR_ARG(frame), runs);
	pt_table_break(d->table);
}

static void
write_verdict(const struct diff *d)
{
	const struct pt_gate *g = d->gate;

	pt_table_line(d->table, PT_PLAIN, "%s", "");
	if (g->failed > 0)
		pt_table_line(d->table, PT_BOLD,
		    "The gate fails: %zu of the %zu rows tested grew by more than %g%%.",
		    g->failed, g->tested, g->fail_above);
	else
		pt_table_line(d->table, PT_BOLD,
		    "The gate passes: no %sgrowth above %g%% in the %zu row%s tested.",
		    g->statistical ? "significant " : "", g->fail_above,
		    g->tested, pt_plural(g->tested));
	/* Readers of a pull request's comment do not see standard error. */
	if (!g->statistical && d->report->style == PT_MARKDOWN)
		pt_table_line(d->table, PT_PLAIN, "Note: " NO_STATISTICS ".");
}

static void
write_rows(const struct diff *d, const uint32_t *order, uint64_t limit)
{
	size_t shown = 0, cut = 0, same = 0;

	for (size_t i = 0; i + 1 < d->c->count; i++) {
		const struct pt_compare_row *row = &d->c->rows[order[i]];

		if (pt_report_is_human(d->report) &&
		    pt_compare_delta(row) == 0 && *status_of(row) == '\0')
			same++;
		else if (limit > 0 && shown++ >= limit && !row->failed)
			cut++;
		else
			write_row(d, order[i]);
	}
	write_row(d, 0);
	pt_table_more(d->table, cut, "row", " changed less");
	if (same > 0)
		pt_table_line(d->table, PT_DIM, "%s row%s did not change",
		    pt_human_count(same).text, pt_plural(same));
}

static size_t
list_columns(const struct diff *d, struct pt_column *columns)
{
	const struct pt_by *by = d->c->by;
	const size_t last = by->count - 1;
	const bool p = d->gate->statistical;
	const struct pt_column fixed[] = {
	    {"name", by->at[last].name, PT_COLUMN_STRETCH},
	    {"base", NULL, 0},
	    {"new", NULL, 0},
	    {"delta", NULL, 0},
	    {"change_pct", "change", 0},
	    {"p", NULL, p ? PT_COLUMN_MACHINE_ONLY : PT_COLUMN_ABSENT},
	    {"p_holm", "p (Holm)", p ? 0 : PT_COLUMN_ABSENT},
	    {"status", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"gate", NULL,
		pt_gate_is_set(d->gate) ? PT_COLUMN_LEFT : PT_COLUMN_ABSENT},
	};

	for (size_t i = 0; i < last; i++)
		columns[i] =
		    (struct pt_column){by->at[i].name, NULL, PT_COLUMN_LEFT};
	memcpy(columns + last, fixed, sizeof(fixed));
	return last + PT_COUNT(fixed);
}

int
pt_diff_write(const struct pt_report *report, const struct pt_compare *c,
    const struct pt_gate *gate, uint64_t limit, struct pt_error *e)
{
	struct diff d = {report, c, gate, NULL};
	struct pt_column columns[PT_MAX_KEYS + 9];
	uint32_t *order = pt_sorted_ids(c->count - 1, compare_rows, c, e);

	if (order == NULL)
		return -1;
	d.table = pt_table_new(report, columns, list_columns(&d, columns), e);
	if (d.table != NULL) {
		write_heading(&d);
		write_rows(&d, order, limit);
		if (pt_gate_is_set(gate))
			write_verdict(&d);
	}
	free(order);
	return d.table == NULL ? -1 : pt_table_end(d.table, e);
}

void
pt_diff_warn(const struct pt_compare *c, const struct pt_gate *gate,
    const struct pt_diag *diag)
{
	struct pt_buf name = {0};

	if (pt_gate_is_set(gate) && !gate->statistical)
		pt_warn(diag, NO_STATISTICS);
	for (size_t i = 0; i < c->count; i++) {
		if (!c->rows[i].failed)
			continue;
		name.len = 0;
		for (size_t key = 0; key < c->by->count; key++)
			pt_buf_printf(&name, "%s%.*s", name.len > 0 ? ", " : "",
			    PT_STR_ARG(pt_compare_key(c, i, key)));
		pt_warn(diag, "regression: %s: %s (%s)", pt_buf_cstr(&name),
		    human_amount(c, pt_compare_delta(&c->rows[i]), true).text,
		    human_change(&c->rows[i]).text);
	}
	pt_buf_free(&name);
}
