#include "render/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "model/record.h"
#include "render/grid.h"
#include "render/name.h"
#include "render/table_markup.h"

/*
 * Text is buffered to find column widths, so a long table is written in pages.
 */
#define PAGE_ROWS 20000
#define PAGE_BYTES ((size_t)16 << 20)

/* The columns that a title's name gets, however long the rest is. */
#define LEAST_NAME 12

struct pt_table {
	const struct pt_report *report;
	const struct pt_column *columns;
	size_t ncolumns, column; /* the one that the next cell is for */
	size_t cells, rows;      /* written so far: in this row, and in all */
	bool titled, in_rows;
	const char *overflow; /* the first column with a value too large */
	enum pt_color color;
	struct pt_buf prefix, cell, line;
	struct pt_buf row_end; /* the cells that are the same in every row */
	struct pt_grid grid;   /* for PT_TEXT */
	size_t nshown;
	struct pt_column shown[];
};

static bool
is_shown(const struct pt_report *report, const struct pt_column *column)
{
	return !(column->flags &
	    (pt_report_is_human(report) ? PT_COLUMN_MACHINE_ONLY :
					  PT_COLUMN_HUMAN_ONLY));
}

static void
add_words(struct pt_table *t, struct pt_buf *to, struct pt_str text)
{
	pt_style_escape(to, t->report->style, text, &t->cell);
}

static void
write_titles(struct pt_table *t)
{
	static const char *const between[] = {"", "\t", ",", "", " | "};
	const enum pt_style style = t->report->style;
	struct pt_buf *to = style == PT_TEXT ? &t->grid.text : &t->line;

	t->titled = true;
	if (style == PT_HTML) {
		pt_html_table_start(to, t->shown, t->nshown);
		return;
	}
	if (style == PT_MARKDOWN)
		pt_buf_add(to, PT_STR("| "));
	for (size_t i = 0; i < t->nshown; i++) {
		const struct pt_column *c = &t->shown[i];
		bool titled = pt_report_is_human(t->report) && c->title != NULL;

		pt_buf_add(to, pt_cstr(i == 0 ? "" : between[style]));
		add_words(t, to, pt_cstr(titled ? c->title : c->name));
		if (style == PT_TEXT)
			pt_grid_add(&t->grid, PT_DIM, 0, false);
	}
	if (style == PT_MARKDOWN) {
		pt_buf_add(to, PT_STR(" |\n|"));
		for (size_t i = 0; i < t->nshown; i++)
			pt_buf_add(to,
			    t->shown[i].flags & PT_COLUMN_LEFT ?
				PT_STR(":--|") :
				PT_STR("--:|"));
	}
	if (t->row_end.len > 0)
		pt_buf_printf(
		    to, "%smetric%sunit", between[style], between[style]);
	if (style != PT_TEXT)
		pt_buf_char(to, '\n');
}

static void
add_constant(struct pt_table *t, const char *column, struct pt_str value)
{
	if (t->report->style == PT_JSON)
		pt_buf_printf(&t->row_end, ",\"%s\":", column);
	else
		pt_buf_char(
		    &t->row_end, t->report->style == PT_TSV ? '\t' : ',');
	add_words(t, &t->row_end, value);
	t->line.failed |= t->row_end.failed;
}

/* The metric is NULL for a table without one. */
static struct pt_table *
new_table(const struct pt_report *report, const struct pt_column *columns,
    size_t count, const struct pt_str *metric, enum pt_unit unit,
    struct pt_error *e)
{
	struct pt_table *t = calloc(1, sizeof(*t) + count * sizeof(*columns));

	if (t == NULL) {
		pt_nomem(e);
		return NULL;
	}
	t->report = report;
	t->columns = columns;
	t->ncolumns = count;
	for (size_t i = 0; i < count; i++)
		if (is_shown(report, &columns[i]))
			t->shown[t->nshown++] = columns[i];
	if (metric != NULL && !pt_report_is_human(report)) {
		add_constant(t, "metric", *metric);
		add_constant(t, "unit", pt_cstr(pt_unit_name(unit)));
	}
	t->titled = report->style == PT_JSON;
	if (report->style == PT_TSV || report->style == PT_CSV)
		write_titles(t);
	return t;
}

struct pt_table *
pt_table_new(const struct pt_report *report, const struct pt_column *columns,
    size_t count, struct pt_error *e)
{
	return new_table(report, columns, count, NULL, PT_UNIT_COUNT, e);
}

struct pt_table *
pt_table_of_metric(const struct pt_report *report,
    const struct pt_column *columns, size_t count, struct pt_str metric,
    enum pt_unit unit, struct pt_error *e)
{
	return new_table(report, columns, count, &metric, unit, e);
}

/*
 * The buffer for the next cell's text, or NULL if it is not shown. The number
 * is the cell's value as JSON spells it, or "".
 */
static struct pt_buf *
open_cell(struct pt_table *t, const char *number)
{
	const struct pt_column *column = &t->columns[t->column];
	const bool first = t->cells == 0;

	if (!is_shown(t->report, column))
		return NULL;
	if (!t->titled)
		write_titles(t);
	t->cells++;
	switch (t->report->style) {
	case PT_TEXT:
		pt_buf_add(&t->grid.text, pt_buf_str(&t->prefix));
		return &t->grid.text;
	case PT_TSV:
	case PT_CSV:
		pt_buf_repeat(
		    &t->line, t->report->style == PT_TSV ? '\t' : ',', !first);
		break;
	case PT_JSON:
		if (first)
			pt_buf_add(&t->line,
			    t->rows == 0 ? PT_STR("[\n") : PT_STR(",\n"));
		pt_buf_char(&t->line, first ? '{' : ',');
		pt_quote_json(&t->line, pt_cstr(column->name));
		pt_buf_char(&t->line, ':');
		break;
	case PT_MARKDOWN:
		pt_buf_add(&t->line, first ? PT_STR("| ") : PT_STR(" | "));
		pt_buf_add(&t->line, pt_buf_str(&t->prefix));
		break;
	case PT_HTML:
		pt_buf_add(&t->line, first ? PT_STR("<tr>") : PT_STR(""));
		pt_html_cell_start(&t->line, column, t->color, number);
		add_words(t, &t->line, pt_buf_str(&t->prefix));
		break;
	}
	return &t->line;
}

static void
turn_page(struct pt_table *t)
{
	if (t->overflow == NULL)
		pt_grid_write(&t->grid, t->report, t->shown, t->nshown);
	pt_grid_free(&t->grid);
	t->titled = false;
}

static void
close_cell(struct pt_table *t, const struct pt_buf *opened)
{
	static const char *const ends[] = {"", "\n", "\n", "}", " |\n", "\n"};

	if (opened == &t->grid.text)
		pt_grid_add(&t->grid, t->color, t->prefix.len, false);
	t->line.failed |= t->prefix.failed;
	t->color = PT_PLAIN;
	t->prefix.len = 0;
	if (++t->column < t->ncolumns)
		return;
	t->column = t->cells = 0;
	t->rows++;
	t->in_rows = true;
	pt_buf_add(&t->line, pt_buf_str(&t->row_end));
	pt_buf_add(&t->line, pt_cstr(ends[t->report->style]));
	pt_output_drain(t->report->out, &t->line);
	if (t->report->style == PT_TEXT &&
	    (t->rows % PAGE_ROWS == 0 || t->grid.text.len > PAGE_BYTES))
		turn_page(t);
}

void
pt_table_text(struct pt_table *t, struct pt_str text)
{
	struct pt_buf *to = open_cell(t, "");

	if (to != NULL)
		add_words(t, to, text);
	close_cell(t, to);
}

void
pt_table_number(struct pt_table *t, const char *human, const char *bare)
{
	struct pt_buf *to = open_cell(t, bare);

	if (to != NULL && t->report->style == PT_HTML)
		add_words(t, to, pt_cstr(human));
	else if (to != NULL)
		pt_buf_add(
		    to, pt_cstr(pt_report_is_human(t->report) ? human : bare));
	close_cell(t, to);
}

void
pt_table_blank(struct pt_table *t)
{
	pt_table_number(t, "", t->report->style == PT_JSON ? "null" : "");
}

void
pt_table_amount(struct pt_table *t, pt_weight amount, enum pt_unit unit)
{
	struct pt_short human = {""}, bare;

	if (!pt_weight_fits(amount) && t->overflow == NULL)
		t->overflow = t->columns[t->column].name;
	if (pt_report_is_human(t->report))
		human = pt_human(amount, unit);
	*pt_put_weight(bare.text, amount) = '\0';
	pt_table_number(t, human.text, bare.text);
}

void
pt_table_count(struct pt_table *t, int64_t count)
{
	pt_table_amount(t, pt_weight_of(count), PT_UNIT_COUNT);
}

void
pt_table_time(struct pt_table *t, int64_t nanoseconds)
{
	pt_table_amount(t, pt_weight_of(nanoseconds), PT_UNIT_TIME);
}

void
pt_table_moment(struct pt_table *t, int64_t time)
{
	char bare[PT_NUMBER_MAX];

	if (time == PT_NO_TIME) {
		pt_table_blank(t);
		return;
	}
	*pt_put_int(bare, time) = '\0';
	pt_table_number(t, pt_exact_time(time).text, bare);
}

void
pt_table_bar(struct pt_table *t, double columns)
{
	static const char *const eighths[] = {
	    "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
	struct pt_buf *to = open_cell(t, "");
	long left = PT_MAX(lround(columns * 8), columns > 0);

	for (; to != NULL && left > 0; left -= 8)
		pt_buf_add(to, pt_cstr(eighths[PT_MIN(left, 8) - 1]));
	close_cell(t, to);
}

void
pt_table_percent(struct pt_table *t, double percent)
{
	struct pt_short s;

	snprintf(s.text, sizeof(s.text),
	    pt_report_is_human(t->report) ? "%.1f%%" : "%.2f", percent);
	pt_table_number(t, s.text, s.text);
}

/* In Markdown and HTML, prose ends a table, so any more rows need titles. */
static void
end_rows(struct pt_table *t)
{
	if (t->in_rows && t->report->style == PT_MARKDOWN)
		pt_buf_char(&t->line, '\n');
	else if (t->in_rows && t->report->style == PT_HTML)
		pt_buf_add(&t->line, PT_STR(PT_HTML_TABLE_END));
	t->titled = t->in_rows = false;
}

const struct pt_report *
pt_table_report(const struct pt_table *t)
{
	return t->report;
}

void
pt_table_line(struct pt_table *t, enum pt_color color, const char *format, ...)
{
	struct pt_buf raw = {0};
	va_list args;

	va_start(args, format);
	pt_buf_vprintf(&raw, format, args);
	va_end(args);
	if (t->report->style == PT_TEXT) {
		pt_sanitize(&t->grid.text, pt_buf_str(&raw));
		pt_grid_add(&t->grid, color, 0, true);
	} else if (t->report->style == PT_MARKDOWN && raw.len > 0) {
		end_rows(t);
		pt_buf_repeat(&t->line, '*', color == PT_BOLD ? 2 : 0);
		add_words(t, &t->line, pt_buf_str(&raw));
		pt_buf_repeat(&t->line, '*', color == PT_BOLD ? 2 : 0);
		pt_buf_add(&t->line, PT_STR("\n\n"));
	} else if (t->report->style == PT_HTML && raw.len > 0) {
		end_rows(t);
		pt_html_paragraph(&t->line, color, pt_buf_str(&raw));
	}
	t->line.failed |= raw.failed;
	pt_buf_free(&raw);
}

void
pt_table_title(struct pt_table *t, const char *lead, struct pt_str name,
    const char *format, ...)
{
	const size_t width = t->report->width;
	struct pt_buf escaped = {0}, fitted = {0};
	char rest[256];
	size_t taken;
	va_list args;

	va_start(args, format);
	vsnprintf(rest, sizeof(rest), format, args);
	va_end(args);
	taken = strlen(lead) + strlen(rest);
	pt_escape(&escaped, name);
	pt_name_fit(&fitted, pt_buf_str(&escaped),
	    width == 0 ? SIZE_MAX : PT_MAX(width, taken + LEAST_NAME) - taken);
	pt_table_line(t, PT_BOLD, "%s%s%s", lead, pt_buf_cstr(&fitted), rest);
	t->line.failed |= escaped.failed || fitted.failed;
	pt_buf_free(&escaped);
	pt_buf_free(&fitted);
}

void
pt_table_more(struct pt_table *t, uint64_t count, const char *noun,
    const char *format, ...)
{
	char rest[256];
	va_list args;

	if (count == 0)
		return;
	va_start(args, format);
	vsnprintf(rest, sizeof(rest), format, args);
	va_end(args);
	pt_table_line(t, PT_DIM, "%s more %s%s%s; %s",
	    pt_human_count(count).text, noun, pt_plural(count), rest,
	    t->report->style == PT_HTML ?
		"the command below shows all with -n 0" :
		"-n 0 shows all");
}

void
pt_table_rest(
    struct pt_table *t, uint64_t count, uint64_t limit, const char *noun)
{
	if (count == 0)
		pt_table_line(t, PT_BOLD, "no %ss", noun);
	pt_table_more(t, count - pt_rows_shown(count, limit), noun, "%s", "");
}

void
pt_table_break(struct pt_table *t)
{
	if (!pt_report_is_human(t->report))
		return;
	if (t->report->style == PT_TEXT)
		pt_grid_add(&t->grid, PT_PLAIN, 0, true);
	end_rows(t);
}

void
pt_table_color(struct pt_table *t, enum pt_color color)
{
	t->color = color;
}

void
pt_table_prefix(struct pt_table *t, struct pt_str text)
{
	pt_buf_add(&t->prefix, text);
}

int
pt_table_end(struct pt_table *t, struct pt_error *e)
{
	struct pt_output *out = t->report->out;
	int status;

	if (t->overflow != NULL) {
		status = pt_fatal(
		    e, "a sum in the column %s overflows 64 bits", t->overflow);
	} else {
		if (t->report->style == PT_TEXT)
			turn_page(t);
		if (t->report->style == PT_HTML)
			end_rows(t);
		if (t->report->style == PT_JSON)
			pt_buf_add(&t->line,
			    t->rows == 0 ? PT_STR("[]\n") : PT_STR("\n]\n"));
		pt_output_drain(out, &t->line);
		status = pt_output_check(out, e);
	}
	pt_table_free(t);
	return status;
}

void
pt_table_free_text(struct pt_table *t, struct pt_buf *text)
{
	t->line.failed |= text->failed;
	pt_buf_free(text);
}

int
pt_table_end_with(struct pt_table *t, struct pt_buf *text, struct pt_error *e)
{
	pt_table_free_text(t, text);
	return pt_table_end(t, e);
}

void
pt_table_free(struct pt_table *t)
{
	if (t == NULL)
		return;
	pt_grid_free(&t->grid);
	pt_buf_free(&t->prefix);
	pt_buf_free(&t->row_end);
	pt_buf_free(&t->cell);
	pt_buf_free(&t->line);
	free(t);
}
