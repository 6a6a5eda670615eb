#include "render/info.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"
#include "model/capture_stats.h"
#include "model/metric_choice.h"
#include "render/thread_name.h"

/* How many of a label's values are spelled out for people. */
#define SHOWN_VALUES 5

struct info {
	struct pt_sink sink;
	const struct pt_report *report;
	struct pt_table *table;
	uint64_t limit, captures;
	struct pt_metric_choice choice;
	struct pt_capture_stats stats;
	const struct pt_section *s;
	const char *kind; /* of the rows being written */
	uint64_t rows;    /* of that kind so far, shown or not */
	bool limited;
	struct pt_buf name, value;
};

static void
start_kind(struct info *in, const char *kind, bool limited)
{
	if (in->limited && in->rows > 0)
		pt_table_rest(in->table, in->rows, in->limit, in->kind);
	in->kind = kind;
	in->rows = 0;
	in->limited = limited && in->limit > 0;
}

/* Write the cells before the value, unless the row is past the limit. */
static bool
start_row(struct info *in, struct pt_str name)
{
	bool repeat = in->rows++ > 0 && pt_report_is_human(in->report);

	if (in->limited && in->rows > in->limit)
		return false;
	pt_table_text(in->table, pt_cstr(pt_section_source(in->s)));
	pt_table_text(in->table, pt_cstr(repeat ? "" : in->kind));
	pt_table_text(in->table, name);
	return true;
}

static void
text_row(struct info *in, struct pt_str name, struct pt_str value)
{
	if (!start_row(in, name))
		return;
	pt_table_text(in->table, value);
	pt_table_blank(in->table);
}

/* People see the unit after the amount, unless the amount says it. */
static void
amount_row(
    struct info *in, struct pt_str name, pt_weight amount, struct pt_str unit)
{
	int64_t factor;
	enum pt_unit kind = pt_unit_parse(unit, &factor);

	if (!start_row(in, name))
		return;
	if (pt_report_is_human(in->report) && kind == PT_UNIT_COUNT &&
	    !pt_str_is(unit, "count")) {
		in->value.len = 0;
		pt_buf_printf(&in->value, "%s %.*s",
		    pt_human(amount, kind).text, PT_STR_ARG(unit));
		pt_table_text(in->table, pt_buf_str(&in->value));
	} else {
		pt_table_amount(in->table, amount, kind);
	}
	pt_table_text(in->table, unit);
}

static void
count_row(struct info *in, const char *name, uint64_t count)
{
	if (count > 0 || !pt_report_is_human(in->report))
		amount_row(in, pt_cstr(name), (pt_weight)count * PT_WEIGHT_ONE,
		    PT_STR("count"));
}

static void
write_attrs(struct info *in)
{
	const struct pt_section *s = in->s;
	const struct pt_capture_stats *c = &in->stats;
	int64_t duration = pt_section_get_int(s, PT_ATTR_DURATION, -1);

	start_kind(in, "capture", false);
	for (size_t i = 0; i < s->nattrs; i++) {
		struct pt_str key = pt_string(s, s->attrs[i].key);

		if (!pt_str_is(key, PT_ATTR_SOURCE) &&
		    !pt_str_is(key, PT_ATTR_DEFAULT) &&
		    !pt_str_is(key, PT_ATTR_DURATION))
			text_row(in, key, pt_string(s, s->attrs[i].value));
	}
	if (duration == -1 && c->has_times &&
	    __builtin_sub_overflow(c->last, c->first, &duration))
		duration = -1;
	if (duration != -1)
		amount_row(in, PT_STR("duration"), pt_weight_of(duration),
		    PT_STR("nanoseconds"));
	if (pt_default_metric(s).p != NULL)
		text_row(in, PT_STR("default"), pt_default_metric(s));
}

static void
write_metrics(struct info *in)
{
	const struct pt_section *s = in->s;

	start_kind(in, "metric", false);
	for (int i = 0; i < (int)s->nmetrics; i++)
		if (in->choice.wanted == NULL || i == in->choice.column)
			amount_row(in, pt_string(s, s->metrics[i].name),
			    in->stats.metrics[i].sum,
			    pt_string(s, s->metrics[i].unit));
}

static int
write_counts(struct info *in, struct pt_error *e)
{
	const struct pt_capture_stats *c = &in->stats;
	struct pt_ids named = {0};
	uint64_t functions = 0, threads = 0;

	for (uint32_t id = 1; id <= in->s->frames.count; id++) {
		uint32_t name = pt_frame(in->s, id)->name;

		if (pt_ids_get(&c->frames, id) == 0 || pt_ids_get(&named, name))
			continue;
		functions++;
		if (pt_ids_set(&named, name, 1) == -1)
			return pt_ids_free(&named), pt_nomem(e);
	}
	pt_ids_free(&named);
	for (uint32_t id = 1; id <= in->s->nthreads; id++)
		threads += c->threads[id] > 0;
	start_kind(in, "count", false);
	count_row(in, "samples", c->samples);
	count_row(in, "spans", c->spans);
	count_row(in, "counters", c->counters);
	count_row(in, "waits", c->waits);
	count_row(in, "bookmarks", c->bookmarks);
	count_row(in, "threads", threads);
	count_row(in, "functions", functions);
	count_row(in, "stacks", c->stacks);
	count_row(in, "depth", c->max_depth);
	return 0;
}

/* The threads that have records. */
struct thread_counts {
	struct pt_thread_table thread_table;
	uint64_t *records; /* by member */
};

static int
compare_threads(const void *thread_counts, uint32_t a, uint32_t b)
{
	const struct thread_counts *c = thread_counts;
	const int order = PT_ORDER(c->records[b], c->records[a]);

	return order != 0 ? order :
			    pt_thread_table_order(&c->thread_table, a, b);
}

static int
write_thread_counts(
    struct info *in, const struct thread_counts *c, struct pt_error *e)
{
	const struct pt_thread_table *r = &c->thread_table;
	uint32_t *order = pt_sorted_ids(r->count, compare_threads, c, e);

	if (order == NULL)
		return -1;
	start_kind(in, "thread", true);
	for (size_t i = 0; i < r->count; i++) {
		pt_thread_label(&in->name, r, order[i]);
		amount_row(in,
		    pt_report_is_human(in->report) ?
			pt_buf_str(&in->name) :
			pt_thread_table_name(r, r->at[order[i]].name),
		    (pt_weight)c->records[order[i]] * PT_WEIGHT_ONE,
		    PT_STR("records"));
	}
	free(order);
	return 0;
}

static int
write_threads(struct info *in, struct pt_error *e)
{
	struct thread_counts c = {
	    .records = calloc((size_t)in->s->nthreads + 1, sizeof(*c.records))};
	int status;

	if (c.records == NULL)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= in->s->nthreads; id++)
		if (in->stats.threads[id] > 0)
			c.records[pt_thread_table_add(&c.thread_table, in->s,
			    id)] = in->stats.threads[id];
	status = c.thread_table.failed ? pt_nomem(e) :
					 write_thread_counts(in, &c, e);
	pt_thread_table_free(&c.thread_table);
	free(c.records);
	return status;
}

static int
compare_texts(const void *left, const void *right)
{
	return pt_str_compare(
	    *(const struct pt_str *)left, *(const struct pt_str *)right);
}

/* Machines get a row for each value, and people one for each key. */
static void
write_label_rows(struct info *in, const struct pt_str *items, size_t count)
{
	struct pt_buf plain = {0};
	struct pt_attr first, attr;

	for (size_t i = 0, n; i < count; i += n) {
		struct pt_str rest = items[i];

		pt_attr_next(&rest, &first);
		in->value.len = 0;
		for (n = 0; i + n < count; n++) {
			rest = items[i + n];
			pt_attr_next(&rest, &attr);
			if (n > 0 &&
			    (!pt_report_is_human(in->report) ||
				!pt_str_equal(attr.key, first.key)))
				break;
			if (n > 0 && n < SHOWN_VALUES)
				pt_buf_add(&in->value, PT_STR(", "));
			if (n < SHOWN_VALUES)
				pt_buf_add(&in->value,
				    pt_unescape(&plain, attr.value));
		}
		if (n > SHOWN_VALUES)
			pt_buf_printf(&in->value, " and %s more",
			    pt_human_count(n - SHOWN_VALUES).text);
		text_row(
		    in, pt_unescape(&plain, first.key), pt_buf_str(&in->value));
	}
	in->value.failed |= plain.failed;
	pt_buf_free(&plain);
}

static void
write_module_rows(struct info *in, const struct pt_str *paths, size_t count)
{
	for (size_t i = 0; i < count; i++)
		text_row(in, pt_str_basename(paths[i]), paths[i]);
}

static int
gather_labels(const struct info *in, struct pt_strings *items)
{
	struct pt_attr attr;
	uint32_t item;

	for (uint32_t id = 1; id <= in->s->labels.count; id++) {
		struct pt_str rest = pt_labels(in->s, id);

		while (
		    in->stats.labels.at[id] != 0 && pt_attr_next(&rest, &attr))
			if (pt_strings_add(items, attr.whole, &item) == -1)
				return -1;
	}
	return 0;
}

static int
gather_modules(const struct info *in, struct pt_strings *paths)
{
	const struct pt_section *s = in->s;
	uint32_t path;

	for (uint32_t id = 1; id <= s->frames.count; id++)
		if (pt_ids_get(&in->stats.frames, id) != 0 &&
		    pt_strings_add(paths,
			pt_string(
			    s, pt_module(s, pt_frame(s, id)->module)->path),
			&path) == -1)
			return -1;
	return 0;
}

/* Rows from a set of texts, in their order as bytes. */
static int
write_sorted(struct info *in, const char *kind,
    int (*gather)(const struct info *, struct pt_strings *),
    void (*write_rows)(struct info *, const struct pt_str *, size_t),
    struct pt_error *e)
{
	struct pt_strings set = {0};
	int status = gather(in, &set);

	start_kind(in, kind, true);
	if (status == 0 && set.count > 0) {
		qsort(set.at + 1, set.count, sizeof(*set.at), compare_texts);
		write_rows(in, set.at + 1, set.count);
	}
	pt_strings_free(&set);
	return status == -1 ? pt_nomem(e) : 0;
}

static int
info_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	return pt_capture_stats_samples(
	    &((struct info *)sink)->stats, s, samples, count, e);
}

static int
info_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	(void)s;
	return pt_capture_stats_event(&((struct info *)sink)->stats, event, e);
}

static int
info_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct info *in = (struct info *)sink;

	in->s = s;
	pt_metric_choice_begin(&in->choice);
	if ((in->choice.wanted != NULL &&
		pt_metric_choice_end(&in->choice, s, e) == -1) ||
	    pt_capture_stats_end(&in->stats, s, e) == -1)
		return -1;
	if (in->captures++ > 0)
		pt_table_break(in->table);
	pt_table_title(in->table, "", pt_cstr(pt_section_source(s)), "%s", "");
	write_attrs(in);
	write_metrics(in);
	if (write_counts(in, e) == -1 || write_threads(in, e) == -1 ||
	    write_sorted(in, "label", gather_labels, write_label_rows, e) ==
		-1 ||
	    write_sorted(in, "module", gather_modules, write_module_rows, e) ==
		-1)
		return -1;
	start_kind(in, NULL, false);
	pt_capture_stats_free(&in->stats);
	return in->name.failed || in->value.failed ? pt_nomem(e) : 0;
}

static int
info_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct info *in = (struct info *)sink;
	struct pt_table *table = in->table;

	if (pt_metric_choice_finish(&in->choice, e) == -1)
		return -1;
	in->table = NULL;
	return pt_table_end(table, e);
}

static void
info_free(struct pt_sink *sink)
{
	struct info *in = (struct info *)sink;

	pt_table_free(in->table);
	pt_metric_choice_free(&in->choice);
	pt_capture_stats_free(&in->stats);
	pt_buf_free(&in->name);
	pt_buf_free(&in->value);
	free(in);
}

struct pt_sink *
pt_info_new(const struct pt_report *report, uint64_t limit, const char *metric,
    struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.samples = info_samples,
	    .event = info_event,
	    .end = info_end,
	    .finish = info_finish,
	    .free = info_free};
	static const struct pt_column columns[] = {
	    {"source", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"kind", NULL, PT_COLUMN_LEFT},
	    {"name", NULL, PT_COLUMN_LEFT},
	    {"value", NULL, PT_COLUMN_STRETCH},
	    {"unit", NULL, PT_COLUMN_MACHINE_ONLY},
	};
	struct info *in = pt_sink_new(&ops, sizeof(*in), e);

	if (in == NULL)
		return NULL;
	in->report = report;
	in->limit = limit;
	in->choice.wanted = metric;
	in->table = pt_table_new(report, columns, PT_COUNT(columns), e);
	if (in->table == NULL) {
		free(in);
		return NULL;
	}
	return &in->sink;
}
