#include "render/diff.h"

#include <stdio.h>
#include <stdlib.h>

#include "render/runs_text.h"
#include "render/verdict.h"

/* The most failures or replacements that get a sentence of their own. */
#define MAX_SENTENCES 20
#define FIXED_COLUMNS 20

struct diff {
	const struct pt_report *report;
	const struct pt_compare *c;
	const struct pt_gate *gate;
	const uint32_t *order;
	struct pt_table *table;
	struct pt_buf text;
};

static const char *
status_of(const struct pt_compare_row *row)
{
	if (row->present[PT_BASE] == row->present[PT_NEW])
		return "";
	return row->present[PT_NEW] ? "new" : "gone";
}

static const char *
reason_of(const struct pt_gate_row *row)
{
	static const char *const reasons[PT_OUTCOMES] = {[PT_NO_GROWTH] = "",
	    [PT_FAILED] = "grew",
	    [PT_FAILED_BY_TOTAL] = "total",
	    [PT_WITHIN_NOISE] = "noise",
	    [PT_TOO_SMALL_TO_TEST] = "untested",
	    [PT_UNDER_MIN_DELTA] = "min-delta",
	    [PT_IGNORED] = "ignored",
	    [PT_RENAMED] = "renamed"};

	return reasons[row->outcome];
}

static void
gate_cell(const struct diff *d, const struct pt_gate_row *row)
{
	const bool failed = pt_gate_row_failed(row);
	const char *word = failed      ? "fail" :
	    pt_gate_row_is_tested(row) ? "pass" :
					 "";

	if (pt_report_is_human(d->report) && row->outcome != PT_NO_GROWTH)
		word = row->outcome == PT_FAILED ? "FAIL" :
		    failed                       ? "FAIL (total)" :
						   reason_of(row);
	pt_table_color(d->table, failed ? PT_RED : PT_DIM);
	pt_table_text(d->table, pt_cstr(word));
}

/* The median absolute deviation, as a percentage of the median. */
static void
deviation_cell(
    const struct diff *d, const struct pt_spread *spread, pt_weight deviation)
{
	char text[64] = "";

	if (spread->count > 1 && spread->median != 0)
		snprintf(text, sizeof(text), "%.1f%%",
		    pt_percent(deviation, pt_weight_abs(spread->median)));
	pt_table_color(d->table, PT_DIM);
	pt_table_number(d->table, text, "");
}

static void
chance_cells(const struct diff *d, const struct pt_gate_test *test)
{
	if (test->done) {
		pt_chance_cell(d->table, test->p);
		pt_chance_cell(d->table, test->p_holm);
	} else {
		pt_table_blank(d->table);
		pt_table_blank(d->table);
	}
}

/* People see the numbers that a row failed by, but a column keeps its meaning.
 */
static void
write_row(struct diff *d, size_t i)
{
	const struct pt_runs *r = d->c->runs;
	const struct pt_gate_row *verdict = &d->gate->rows[i];
	const bool human = pt_report_is_human(d->report);
	const bool by_total = verdict->outcome == PT_FAILED_BY_TOTAL;
	const char *status = status_of(&d->c->rows[i]);
	struct pt_spread sides[PT_SIDES];
	pt_weight deviation[PT_SIDES], base, now;

	pt_compare_spread(d->c, i,
	    by_total && human ? PT_MEASURE_TOTAL : PT_MEASURE_VALUE, sides,
	    deviation);
	base = sides[PT_BASE].median;
	now = sides[PT_NEW].median;
	pt_runs_key_cells(
	    d->table, r, i, i == PT_WHOLE_ROW || pt_gate_row_failed(verdict));
	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		pt_runs_amount_cell(d->table, r, sides[side].median, false);
		deviation_cell(d, &sides[side], deviation[side]);
	}
	pt_table_color(d->table, pt_change_color(base, now));
	pt_runs_amount_cell(d->table, r, now - base, true);
	pt_table_color(d->table, pt_change_color(base, now));
	if (human && *status != '\0')
		pt_table_number(d->table, status, "");
	else
		pt_change_cell(d->table, d->report, base, now);
	chance_cells(
	    d, &verdict->tests[by_total ? PT_MEASURE_TOTAL : PT_MEASURE_VALUE]);
	pt_table_text(d->table, pt_cstr(status));
	gate_cell(d, verdict);
	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		pt_table_amount(d->table, deviation[side], PT_UNIT_COUNT);
		pt_table_amount(d->table, sides[side].min, PT_UNIT_COUNT);
		pt_table_amount(d->table, sides[side].max, PT_UNIT_COUNT);
	}
	pt_table_text(d->table, pt_cstr(reason_of(verdict)));
	d->text.len = 0;
	if (verdict->replaces != 0)
		pt_runs_row_name(r, verdict->replaces, &d->text);
	pt_table_text(d->table, pt_buf_str(&d->text));
	d->text.len = 0;
}

static void
write_heading(struct diff *d)
{
	pt_compare_title(&d->text, d->c);
	pt_table_lines(d->table,
	    d->report->style == PT_MARKDOWN && pt_gate_is_set(d->gate) ?
		PT_PLAIN :
		PT_BOLD,
	    &d->text);
	pt_compare_extent(&d->text, d->c);
	pt_table_lines(d->table, PT_DIM, &d->text);
	pt_runs_notes(d->table, d->c->runs);
	pt_table_break(d->table);
}

/* The i-th row of the report: the whole comes last. */
static uint32_t
row_at(const struct diff *d, size_t i)
{
	return i + 1 < d->c->count ? d->order[i] : PT_WHOLE_ROW;
}

/* Text goes with the failures on standard error, but a comment stands alone. */
static void
write_verdict(struct diff *d)
{
	const bool comment = d->report->style == PT_MARKDOWN;
	size_t sentences = 0;

	pt_verdict_headline(&d->text, d->gate);
	pt_table_lines(d->table, PT_BOLD, &d->text);
	for (size_t i = 0; i < d->c->count && comment; i++)
		if (pt_gate_row_failed(&d->gate->rows[row_at(d, i)]) &&
		    sentences++ < MAX_SENTENCES)
			pt_verdict_failure(&d->text, d->gate, row_at(d, i));
	pt_verdict_caveats(&d->text, d->gate);
	if (comment && !pt_compare_has_several(d->c))
		pt_buf_printf(&d->text, "Note: " PT_NO_STATISTICS ".\n");
	pt_table_lines(d->table, PT_PLAIN, &d->text);
}

static void
write_rows(struct diff *d, uint64_t limit)
{
	size_t shown = 0, cut = 0, same = 0, sentences = 0;

	for (size_t i = 0; i + 1 < d->c->count; i++) {
		const struct pt_compare_row *row = &d->c->rows[d->order[i]];
		const bool failed =
		    pt_gate_row_failed(&d->gate->rows[d->order[i]]);

		if (!row->present[PT_BASE] && !row->present[PT_NEW])
			continue;
		if (pt_report_is_human(d->report) && !failed &&
		    pt_compare_delta(row) == 0 &&
		    (*status_of(row) == '\0' || pt_compare_has_several(d->c)))
			same++;
		else if (limit > 0 && shown++ >= limit && !failed)
			cut++;
		else
			write_row(d, d->order[i]);
	}
	if (d->c->runs->opts.stat == PT_STAT_NONE)
		write_row(d, PT_WHOLE_ROW);
	pt_runs_more(d->table, d->report, cut, "row", " changed less");
	if (same > 0)
		pt_table_line(d->table, PT_DIM, "%s row%s did not change",
		    pt_human_count(same).text, pt_plural(same));
	for (size_t i = 0; i + 1 < d->c->count; i++)
		if (d->gate->rows[d->order[i]].replaces != 0 &&
		    sentences++ < MAX_SENTENCES)
			pt_verdict_replacement(&d->text, d->gate, d->order[i]);
	pt_table_lines(d->table, PT_PLAIN, &d->text);
}

static struct pt_table *
start_table(const struct diff *d, struct pt_column *room, struct pt_error *e)
{
	const bool several = pt_compare_has_several(d->c),
		   gate = pt_gate_is_set(d->gate);
	const unsigned for_people =
	    several ? PT_COLUMN_HUMAN_ONLY : PT_COLUMN_ABSENT;
	const unsigned for_machines =
	    several ? PT_COLUMN_MACHINE_ONLY : PT_COLUMN_ABSENT;
	const unsigned of_gate =
	    gate ? PT_COLUMN_MACHINE_ONLY : PT_COLUMN_ABSENT;
	const struct pt_column fixed[] = {
	    {"base", NULL, 0},
	    {"base_spread", "±", for_people},
	    {"new", NULL, 0},
	    {"new_spread", "±", for_people},
	    {"delta", NULL, 0},
	    {"change_pct", "change", 0},
	    {"p", NULL, for_machines},
	    {"p_holm", "p (Holm)", several ? 0 : PT_COLUMN_ABSENT},
	    {"status", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"gate", NULL, gate ? PT_COLUMN_LEFT : PT_COLUMN_ABSENT},
	    {"base_mad", NULL, for_machines},
	    {"base_min", NULL, for_machines},
	    {"base_max", NULL, for_machines},
	    {"new_mad", NULL, for_machines},
	    {"new_min", NULL, for_machines},
	    {"new_max", NULL, for_machines},
	    {"reason", NULL, of_gate},
	    {"replaces", NULL, of_gate},
	};

	_Static_assert(PT_COUNT(fixed) <= FIXED_COLUMNS, "too many columns");
	return pt_runs_table(
	    d->report, d->c->runs, fixed, PT_COUNT(fixed), room, e);
}

int
pt_diff_write(const struct pt_report *report, const struct pt_gate *gate,
    uint64_t limit, struct pt_error *e)
{
	uint32_t *order = pt_compare_order(gate->compare, e);
	struct diff d = {
	    .report = report, .c = gate->compare, .gate = gate, .order = order};
	struct pt_column columns[PT_MAX_KEYS + FIXED_COLUMNS];

	if (order == NULL || (d.table = start_table(&d, columns, e)) == NULL) {
		free(order);
		return -1;
	}
	if (pt_gate_is_set(gate) && report->style == PT_MARKDOWN)
		write_verdict(&d);
	write_heading(&d);
	write_rows(&d, limit);
	if (pt_gate_is_set(gate) && report->style == PT_TEXT) {
		pt_table_line(d.table, PT_PLAIN, "%s", "");
		write_verdict(&d);
	}
	free(order);
	return pt_table_end_with(d.table, &d.text, e);
}

void
pt_diff_warn(const struct pt_gate *gate, const struct pt_diag *diag)
{
	struct pt_buf line = {0};

	if (pt_gate_is_set(gate) && !pt_compare_has_several(gate->compare))
		pt_warn(diag, PT_NO_STATISTICS);
	for (size_t i = 0; i < gate->compare->count; i++) {
		if (!pt_gate_row_failed(&gate->rows[i]))
			continue;
		line.len = 0;
		pt_verdict_failure(&line, gate, i);
		if (!line.failed)
			pt_warn(diag, "regression: %.*s", (int)line.len - 1,
			    line.p);
	}
	pt_buf_free(&line);
}
