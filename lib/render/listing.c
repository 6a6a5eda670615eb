#include "render/listing.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "render/heading.h"

#define TAB_STOP 4

/* A longer line, as minified code has, is cut to this many bytes. */
#define LINE_BYTES_MAX 1000

/* What a column of weights and that of line numbers take, with their gaps. */
#define WEIGHT_WIDTH 9
#define CHANGE_WIDTH 10
#define NUMBER_WIDTH 7
#define LEAST_TEXT_WIDTH 20

struct writer {
	const struct pt_report *report;
	const struct pt_listing *listing;
	const struct pt_listing_opts *opts;
	enum pt_unit unit;
	struct pt_table *table;
	struct pt_buf text, safe;

	const struct pt_listing_block *block;
	const struct pt_source_file *source;
	struct pt_strings reported; /* files that are missing or outdated */
	uint64_t nmissing;
	struct pt_str first_missing;
};

static struct pt_short
change_text(const struct writer *w, const pt_weight sides[PT_SIDES])
{
	const pt_weight change = sides[PT_NEW] - sides[PT_BASE];
	struct pt_short s;

	snprintf(s.text, sizeof(s.text), "%s%.30s", change > 0 ? "+" : "",
	    pt_human(change, w->unit).text);
	return s;
}

/* Heat is a line's share of its function. */
static enum pt_color
heat(const struct writer *w, pt_weight weight)
{
	return pt_heat(pt_percent(pt_weight_abs(weight),
	    pt_weight_abs(w->block->weights.total[PT_NEW])));
}

static void
write_weight(struct writer *w, pt_weight weight)
{
	pt_table_color(w->table, weight == 0 ? PT_DIM : heat(w, weight));
	if (weight == 0)
		pt_table_number(w->table, ".", "0");
	else
		pt_table_amount(w->table, weight, w->unit);
}

static void
write_change(struct writer *w, const pt_weight sides[PT_SIDES])
{
	const pt_weight change = sides[PT_NEW] - sides[PT_BASE];

	if (change == 0 || !pt_report_is_human(w->report)) {
		write_weight(w, change);
		return;
	}
	pt_table_color(w->table, change > 0 ? PT_RED : PT_GREEN);
	pt_table_number(w->table, change_text(w, sides).text, "");
}

static void
expand_tabs(struct pt_buf *to, struct pt_str line)
{
	const size_t start = to->len;

	for (size_t i = 0; i < line.len; i++) {
		if (line.p[i] == '\t')
			pt_buf_repeat(
			    to, ' ', TAB_STOP - (to->len - start) % TAB_STOP);
		else
			pt_buf_char(to, line.p[i]);
	}
}

static size_t
text_width(const struct writer *w)
{
	const size_t margin = 2 * WEIGHT_WIDTH + NUMBER_WIDTH +
	    (w->listing->has_base ? 2 * CHANGE_WIDTH : 0);

	if (w->report->width == 0)
		return SIZE_MAX;
	return PT_MAX(w->report->width, margin + LEAST_TEXT_WIDTH) - margin;
}

static void
write_source(struct writer *w, struct pt_str line)
{
	const struct pt_str kept = pt_utf8_cut(line, LINE_BYTES_MAX);

	w->text.len = w->safe.len = 0;
	if (pt_report_is_human(w->report))
		expand_tabs(&w->text, kept);
	else
		pt_buf_add(&w->text, kept);
	if (kept.len < line.len)
		pt_buf_add(&w->text, PT_STR(PT_ELLIPSIS));
	if (w->report->style != PT_TEXT) {
		pt_table_text(w->table, pt_buf_str(&w->text));
		return;
	}
	/* Unlike a name, code keeps its backslashes single and its brackets. */
	pt_sanitize(&w->safe, pt_buf_str(&w->text));
	w->text.len = 0;
	pt_text_fit(&w->text, pt_buf_str(&w->safe), text_width(w));
	pt_table_prefix(w->table, pt_buf_str(&w->text));
	pt_table_text(w->table, PT_STR(""));
}

/* People see the weights before the line's number, and machines after it. */
static void
write_line(struct writer *w, const struct pt_listing_line *line)
{
	const struct pt_listing_weights *x = &line->weights;
	const struct pt_str text = pt_source_line(w->source, line->number);
	char number[PT_NUMBER_MAX] = "?";

	if (line->number != 0)
		*pt_put_int(number, line->number) = '\0';
	pt_table_text(w->table, w->block->function);
	pt_table_text(w->table, w->block->file);
	if (line->number != 0)
		pt_table_number(w->table, number, number);
	else
		pt_table_blank(w->table);
	write_weight(w, x->self[PT_NEW]);
	write_weight(w, x->total[PT_NEW]);
	write_change(w, x->self);
	write_change(w, x->total);
	pt_table_color(w->table, PT_DIM);
	pt_table_number(w->table, number, number);
	if (text.p != NULL) {
		pt_table_color(w->table, heat(w, x->total[PT_NEW]));
		write_source(w, text);
	} else {
		pt_table_blank(w->table);
	}
	write_weight(w, x->self[PT_BASE]);
	write_weight(w, x->total[PT_BASE]);
	write_change(w, x->self);
	write_change(w, x->total);
}

/* The lines without weight from first to last, as far as the file has them. */
static void
write_context(struct writer *w, int64_t first, int64_t last)
{
	last = PT_MIN(last, (int64_t)w->source->nlines);
	for (int64_t number = first; number <= last; number++)
		write_line(w, &(struct pt_listing_line){.number = number});
}

static void
write_lines_in_context(struct writer *w)
{
	const struct pt_listing_block *b = w->block;
	const int64_t context = (int64_t)PT_MIN(w->opts->context, INT32_MAX);
	int64_t last = 0; /* the line with weight before this one */

	for (size_t i = 0; i < b->nlines; i++) {
		const int64_t number = b->lines[i].number;
		int64_t first = PT_MAX(number - context, 1);

		if (number >= b->start_line)
			first = PT_MAX(first, b->start_line);
		if (last > 0 && first <= last + context + 2) {
			first = last + 1;
		} else if (last > 0) {
			write_context(w, last + 1, last + context);
			pt_table_line(w->table, PT_DIM, "%s", PT_ELLIPSIS);
		}
		write_context(w, first, number - 1);
		write_line(w, &b->lines[i]);
		last = number;
	}
	write_context(w, last + 1, last + context);
}

static void
write_title(struct writer *w)
{
	const struct pt_listing_block *b = w->block;
	const struct pt_listing_weights *x = &b->weights;
	const struct pt_str file = pt_utf8_cut(pt_str_basename(b->file), 100);

	w->text.len = 0;
	if (file.len > 0)
		pt_buf_printf(&w->text, "  %.*s", PT_STR_ARG(file));
	pt_buf_printf(
	    &w->text, "   self %s", pt_human(x->self[PT_NEW], w->unit).text);
	if (w->listing->has_base)
		pt_buf_printf(&w->text, " (%s)", change_text(w, x->self).text);
	pt_buf_printf(
	    &w->text, "  total %s", pt_human(x->total[PT_NEW], w->unit).text);
	if (w->listing->has_base)
		pt_buf_printf(&w->text, " (%s)", change_text(w, x->total).text);
	pt_table_break(w->table);
	pt_table_title(w->table, "", b->function, "%s", pt_buf_cstr(&w->text));
}

static const char *
where_text(struct writer *w, struct pt_str file)
{
	w->text.len = 0;
	pt_source_files_where(w->opts->sources, file, &w->text);
	return pt_buf_cstr(&w->text);
}

/* Say what is wrong with the block's source. Warnings come once for a file. */
static void
check_source(struct writer *w)
{
	const struct pt_str file =
	    w->block->file.len == 0 && w->source->path != NULL ?
	    pt_cstr(w->source->path) :
	    w->block->file;
	const int64_t stale = pt_listing_stale_line(w->block, w->source);
	const uint32_t known = w->reported.count;
	uint32_t id = 0;

	if (w->source->path != NULL && stale == 0)
		return;
	if (file.len == 0)
		pt_table_line(w->table, PT_DIM, "the capture names no file");
	else if (stale == 0)
		pt_table_line(
		    w->table, PT_DIM, "no source %s", where_text(w, file));
	else if (w->report->style == PT_HTML) /* its reader sees no warning */
		pt_table_line(w->table, PT_RED,
		    "this file is not the version that was profiled");
	w->text.failed |= pt_strings_add(&w->reported, file, &id) == -1;
	if (id <= known)
		return;
	if (stale != 0)
		pt_warn(w->opts->diag,
		    "%s is not the version that was profiled: line %" PRId64
		    " has weight, but %s",
		    w->source->path, stale,
		    (uint64_t)stale > w->source->nlines ?
			"the file ends before it" :
			"holds no code");
	else if (w->nmissing++ == 0)
		w->first_missing = file;
}

static int
write_block(
    struct writer *w, const struct pt_listing_block *b, struct pt_error *e)
{
	w->block = b;
	w->source = pt_listing_source(b, w->opts->sources, e);
	if (w->source == NULL)
		return -1;
	write_title(w);
	check_source(w);
	if (pt_report_is_human(w->report) && w->source->path != NULL)
		write_lines_in_context(w);
	else
		for (size_t i = 0; i < b->nlines; i++)
			write_line(w, &b->lines[i]);
	return 0;
}

static int
write_blocks(struct writer *w, struct pt_error *e)
{
	const struct pt_listing *l = w->listing;
	const uint64_t shown = pt_rows_shown(l->nfunctions, w->opts->limit);
	uint64_t functions = 0;

	for (size_t i = 0; i < l->nblocks; i++) {
		functions += i == 0 ||
		    !pt_str_equal(
			l->blocks[i - 1].function, l->blocks[i].function);
		if (functions > shown)
			break;
		if (write_block(w, &l->blocks[i], e) == -1)
			return -1;
	}
	if (shown < l->nfunctions || l->self_without_lines != 0)
		pt_table_break(w->table);
	pt_table_more(w->table, l->nfunctions - shown, "function", "%s", "");
	if (l->self_without_lines != 0)
		pt_table_line(w->table, PT_DIM,
		    "%s of self is in functions that have no lines",
		    pt_human(l->self_without_lines, w->unit).text);
	return 0;
}

static void
write_heading(struct writer *w, const struct pt_metric_choice *choice)
{
	const struct pt_str metric = pt_buf_str(&choice->name);
	const pt_weight *self = w->listing->self;

	if (!w->listing->has_base || !choice->found) {
		pt_table_heading(w->table, choice, 0);
		return;
	}
	pt_table_title(w->table, "", metric, ": %s, against a base of %s",
	    pt_human(self[PT_NEW], w->unit).text,
	    pt_human(self[PT_BASE], w->unit).text);
	pt_table_notes(
	    w->table, &choice->overview, metric, PT_HEADING_NO_EXTENT);
}

static void
warn_of_missing(struct writer *w)
{
	if (w->nmissing == 0)
		return;
	pt_warn(w->opts->diag,
	    "found no source for %" PRIu64 " file%s (looked for %s%s); "
	    "name the folder with --source-dir",
	    w->nmissing, pt_plural(w->nmissing),
	    w->nmissing > 1 ? "the first " : "it ",
	    where_text(w, w->first_missing));
}

int
pt_listing_write(const struct pt_report *report, const struct pt_listing *l,
    const struct pt_metric_choice *choice, const struct pt_listing_opts *opts,
    struct pt_error *e)
{
	const unsigned of_base = l->has_base ? 0 : PT_COLUMN_ABSENT;
	const struct pt_column columns[] = {
	    {"name", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"file", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"line", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"self", NULL, 0},
	    {"total", NULL, 0},
	    {"+/-self", NULL, PT_COLUMN_HUMAN_ONLY | of_base},
	    {"+/-total", NULL, PT_COLUMN_HUMAN_ONLY | of_base},
	    {"line", NULL, PT_COLUMN_HUMAN_ONLY},
	    {"text", report->style == PT_TEXT ? "" : NULL, PT_COLUMN_STRETCH},
	    {"base_self", NULL, PT_COLUMN_MACHINE_ONLY | of_base},
	    {"base_total", NULL, PT_COLUMN_MACHINE_ONLY | of_base},
	    {"self_change", NULL, PT_COLUMN_MACHINE_ONLY | of_base},
	    {"total_change", NULL, PT_COLUMN_MACHINE_ONLY | of_base},
	};
	struct writer w = {
	    .report = report, .listing = l, .opts = opts, .unit = choice->kind};
	int status;

	w.table =
	    pt_table_of_choice(report, columns, PT_COUNT(columns), choice, e);
	if (w.table == NULL)
		return -1;
	if (report->style != PT_HTML) /* a page has said this already */
		write_heading(&w, choice);
	if ((status = write_blocks(&w, e)) == 0)
		warn_of_missing(&w);
	pt_strings_free(&w.reported);
	pt_table_free_text(w.table, &w.text);
	pt_table_free_text(w.table, &w.safe);
	if (status == 0)
		return pt_table_end(w.table, e);
	pt_table_free(w.table);
	return -1;
}
