#include "render/info.h"

#include <stdio.h>
#include <time.h>

#include "base/text.h"
#include "model/attrs.h"
#include "model/private.h"
#include "render/thread_name.h"

/* How many of a label's values are spelled out for people. */
#define SHOWN_VALUES 5

static void
start_kind(struct pt_info_writer *w, const char *kind, bool limited)
{
	if (w->limited && w->rows > 0)
		pt_table_rest(w->table, w->rows, w->limit, w->kind);
	w->kind = kind;
	w->rows = 0;
	w->limited = limited && w->limit > 0;
}

/* Write the cells before the value, unless the row is past the limit. */
static bool
start_row(struct pt_info_writer *w, struct pt_str name)
{
	bool repeat = w->rows++ > 0 && pt_report_is_human(w->report);

	if (w->limited && w->rows > w->limit)
		return false;
	pt_table_text(w->table, pt_cstr(pt_section_source(w->info->section)));
	pt_table_text(w->table, pt_cstr(repeat ? "" : w->kind));
	pt_table_text(w->table, name);
	return true;
}

static void
text_row(struct pt_info_writer *w, struct pt_str name, struct pt_str value)
{
	if (!start_row(w, name))
		return;
	pt_table_text(w->table, value);
	pt_table_blank(w->table);
}

/* People see the unit after the amount, unless the amount says it. */
static void
amount_row(struct pt_info_writer *w, struct pt_str name, pt_weight amount,
    struct pt_str unit)
{
	int64_t factor;
	enum pt_unit kind = pt_unit_parse(unit, &factor);

	if (!start_row(w, name))
		return;
	if (pt_report_is_human(w->report) && kind == PT_UNIT_COUNT &&
	    !pt_str_is(unit, "count")) {
		w->value.len = 0;
		if (amount == PT_WEIGHT_ONE && pt_str_is(unit, "records"))
			unit = PT_STR("record");
		pt_buf_printf(&w->value, "%s %.*s", pt_human(amount, kind).text,
		    PT_STR_ARG(unit));
		pt_table_text(w->table, pt_buf_str(&w->value));
	} else {
		pt_table_amount(w->table, amount, kind);
	}
	pt_table_text(w->table, unit);
}

static void
count_row(struct pt_info_writer *w, const char *name, uint64_t count)
{
	if (count > 0 || !pt_report_is_human(w->report))
		amount_row(w, pt_cstr(name), (pt_weight)count * PT_WEIGHT_ONE,
		    PT_STR("count"));
}

/* Machines get the number as it is, and people this text. */
static void
number_row(struct pt_info_writer *w, struct pt_str name, int64_t number,
    const char *human, struct pt_str unit)
{
	char bare[PT_NUMBER_MAX];

	if (!start_row(w, name))
		return;
	*pt_put_int(bare, number) = '\0';
	pt_table_number(w->table, human, bare);
	pt_table_text(w->table, unit);
}

/* A date if the capture's clock counts from 1970, else the time on that clock.
 */
static struct pt_short
human_start(const struct pt_section *s, int64_t start)
{
	const time_t seconds = (time_t)(start / 1000000000);
	struct pt_short text;
	struct tm date;

	if (!pt_str_is(pt_section_get(s, PT_ATTR_CLOCK), "unix") ||
	    gmtime_r(&seconds, &date) == NULL ||
	    strftime(text.text, sizeof(text.text), "%Y-%m-%d %H:%M:%S UTC",
		&date) == 0)
		return pt_human_time(start);
	return text;
}

static struct pt_short
human_frequency(int64_t hertz)
{
	static const char *const prefixes[] = {"", "k", "M", "G"};
	double value = (double)hertz;
	struct pt_short text;
	size_t i = 0;

	for (; value >= 999.5 && i + 1 < PT_COUNT(prefixes); i++)
		value /= 1000;
	snprintf(text.text, sizeof(text.text), "%.3g %sHz", value, prefixes[i]);
	return text;
}

static void
write_period(struct pt_info_writer *w, int64_t period)
{
	const struct pt_str unit =
	    pt_section_get(w->info->section, PT_ATTR_PERIOD_UNIT);
	int64_t factor = 1, amount;
	const enum pt_unit kind =
	    unit.p == NULL ? PT_UNIT_COUNT : pt_unit_parse(unit, &factor);
	const bool fits = !__builtin_mul_overflow(period, factor, &amount);

	number_row(w, PT_STR(PT_ATTR_PERIOD), period,
	    pt_human(pt_weight_of(fits ? amount : period),
		fits ? kind : PT_UNIT_COUNT)
		.text,
	    unit.p != NULL ? unit : PT_STR("count"));
}

static void
write_attr(struct pt_info_writer *w, struct pt_str key, struct pt_str value)
{
	const struct pt_str nanoseconds = PT_STR("nanoseconds");
	int64_t n;

	if (!pt_parse_int(value, &n)) {
		text_row(w, key, value);
		return;
	}
	if (pt_str_is(key, PT_ATTR_START))
		number_row(w, key, n, human_start(w->info->section, n).text,
		    nanoseconds);
	else if (pt_str_is(key, PT_ATTR_PERIOD))
		write_period(w, n);
	else if (pt_str_is(key, PT_ATTR_CLOCK_RATE) && n > 0)
		number_row(w, key, n, human_frequency(n).text, PT_STR("hertz"));
	else if (pt_str_is(key, PT_ATTR_WINDOW) ||
	    pt_str_is(key, PT_ATTR_WINDOW_START) ||
	    pt_str_is(key, PT_ATTR_WINDOW_END))
		number_row(w, key, n, pt_human_time(n).text, nanoseconds);
	else
		text_row(w, key, value);
}

/* Only this report shows what a capture recorded of its machine and user. */
static void
write_private(struct pt_info_writer *w)
{
	struct pt_str rest = pt_section_private(w->info->section);
	struct pt_attr attr;

	while (pt_attr_next(&rest, &attr))
		text_row(w, attr.key, pt_unescape(&w->value, attr.value));
}

static void
write_attrs(struct pt_info_writer *w)
{
	const struct pt_section *s = w->info->section;
	const int64_t duration = w->info->duration;

	start_kind(w, "capture", false);
	for (size_t i = 0; i < s->nattrs; i++) {
		struct pt_str key = pt_string(s, s->attrs[i].key);

		if (!pt_str_is(key, PT_ATTR_SOURCE) &&
		    !pt_str_is(key, PT_ATTR_DEFAULT) &&
		    !pt_str_is(key, PT_ATTR_LOOP) &&
		    !pt_str_is(key, PT_ATTR_DURATION))
			write_attr(w, key, pt_string(s, s->attrs[i].value));
	}
	write_private(w);
	if (duration != -1)
		amount_row(w, PT_STR("duration"), pt_weight_of(duration),
		    PT_STR("nanoseconds"));
	if (pt_default_metric(s).p != NULL)
		text_row(w, PT_STR("default"), pt_default_metric(s));
}

static void
write_metrics(struct pt_info_writer *w)
{
	const struct pt_section *s = w->info->section;

	start_kind(w, "metric", false);
	for (int i = 0; i < (int)s->nmetrics; i++)
		if (!w->info->one_metric || i == w->info->column)
			amount_row(w, pt_string(s, s->metrics[i].name),
			    w->info->stats.metrics[i].sum,
			    pt_string(s, s->metrics[i].unit));
}

static void
write_counts(struct pt_info_writer *w)
{
	const struct pt_capture_stats *c = &w->info->stats;

	start_kind(w, "count", false);
	count_row(w, "samples", c->samples);
	count_row(w, "spans", c->spans);
	count_row(w, "counters", c->counters);
	count_row(w, "waits", c->waits);
	count_row(w, "bookmarks", c->bookmarks - c->frame_marks);
	if (c->frame_marks > 0)
		count_row(w, "frame_marks", c->frame_marks);
	count_row(w, "threads", w->info->threads.count);
	count_row(w, "functions", w->info->functions);
	count_row(w, "stacks", c->stacks);
	count_row(w, "depth", c->max_depth);
}

static void
write_threads(struct pt_info_writer *w)
{
	const struct pt_thread_table *r = &w->info->threads;

	start_kind(w, "thread", true);
	for (size_t i = 0; i < r->count; i++) {
		const uint32_t row = w->info->thread_order[i];

		pt_thread_label(&w->name, r, row);
		amount_row(w,
		    pt_report_is_human(w->report) ?
			pt_buf_str(&w->name) :
			pt_thread_table_name(r, r->at[row].name),
		    (pt_weight)w->info->records[row] * PT_WEIGHT_ONE,
		    PT_STR("records"));
	}
}

/* Machines get a row for each value, and people one for each key. */
static void
write_label_rows(
    struct pt_info_writer *w, const struct pt_str *items, size_t count)
{
	struct pt_buf plain = {0};
	struct pt_attr first, attr;

	for (size_t i = 0, n; i < count; i += n) {
		struct pt_str rest = items[i];

		pt_attr_next(&rest, &first);
		w->value.len = 0;
		for (n = 0; i + n < count; n++) {
			rest = items[i + n];
			pt_attr_next(&rest, &attr);
			if (n > 0 &&
			    (!pt_report_is_human(w->report) ||
				!pt_str_equal(attr.key, first.key)))
				break;
			if (n > 0 && n < SHOWN_VALUES)
				pt_buf_add(&w->value, PT_STR(", "));
			if (n < SHOWN_VALUES)
				pt_buf_add(
				    &w->value, pt_unescape(&plain, attr.value));
		}
		if (n > SHOWN_VALUES)
			pt_buf_printf(&w->value, " and %s more",
			    pt_human_count(n - SHOWN_VALUES).text);
		text_row(
		    w, pt_unescape(&plain, first.key), pt_buf_str(&w->value));
	}
	w->value.failed |= plain.failed;
	pt_buf_free(&plain);
}

static void
write_bookmarks(struct pt_info_writer *w)
{
	start_kind(w, "bookmark", true);
	for (size_t i = 0; i < w->info->nbookmarks; i++) {
		const struct pt_info_bookmark *mark = &w->info->bookmarks[i];

		if (!start_row(w,
			pt_strings_get(&w->info->bookmark_texts, mark->text)))
			continue;
		pt_table_moment(w->table, mark->time);
		pt_table_text(w->table, PT_STR("nanoseconds"));
	}
}

static int
write_capture(
    void *writer, const struct pt_capture_info *info, struct pt_error *e)
{
	struct pt_info_writer *w = writer;

	w->info = info;
	if (w->captures++ > 0)
		pt_table_break(w->table);
	pt_table_title(
	    w->table, "", pt_cstr(pt_section_source(info->section)), "%s", "");
	write_attrs(w);
	write_metrics(w);
	write_counts(w);
	write_threads(w);
	start_kind(w, "label", true);
	if (info->labels.count > 0)
		write_label_rows(w, info->labels.at + 1, info->labels.count);
	start_kind(w, "module", true);
	for (uint32_t i = 1; i <= info->modules.count; i++)
		text_row(w, pt_str_basename(info->modules.at[i]),
		    info->modules.at[i]);
	write_bookmarks(w);
	start_kind(w, NULL, false);
	return w->name.failed || w->value.failed ? pt_nomem(e) : 0;
}

int
pt_info_writer_start(
    struct pt_info_writer *w, struct pt_info_opts *opts, struct pt_error *e)
{
	static const struct pt_column columns[] = {
	    {"source", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"kind", NULL, PT_COLUMN_LEFT},
	    {"name", NULL, PT_COLUMN_LEFT},
	    {"value", NULL, PT_COLUMN_STRETCH},
	    {"unit", NULL, PT_COLUMN_MACHINE_ONLY},
	};

	opts->done = write_capture;
	opts->context = w;
	w->table = pt_table_new(w->report, columns, PT_COUNT(columns), e);
	return w->table == NULL ? -1 : 0;
}

int
pt_info_writer_end(struct pt_info_writer *w, struct pt_error *e)
{
	pt_buf_free(&w->name);
	return pt_table_end_with(w->table, &w->value, e);
}
