#include <libdeflate.h>
#include <stdlib.h>

#include "base/text.h"
#include "codec/wire.h"
#include "format/pprof/pprof.h"
#include "format/pprof/threads.h"
#include "format/pprof/write_tables.h"
#include "model/aggregate.h"
#include "model/attrs.h"
#include "model/stacks.h"

/* The fastest, which is also what Go's runtime uses for profiles. */
#define GZIP_LEVEL 1

struct writer {
	struct pt_sink sink;
	const struct pt_encode_opts *opts;
	struct pt_aggregate aggregate;
};

/* The state of building the Profile message from the aggregate. */
struct profile {
	struct pt_section *s;
	struct pt_pprof_tables tables;
	struct pt_buf bytes, sample, list, text;
	size_t last_column; /* the metric that is written last */
	/* The label fields of each context of the sums, one after another. */
	struct pt_buf labels;
	size_t *label_ends;
	pt_weight
	    *remainders; /* by column: what rounding has left over so far */
};

static bool
is_from_pprof(const struct pt_section *s)
{
	return pt_str_is(pt_section_get(s, PT_ATTR_FORMAT), "pprof");
}

static int
write_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	/*
	 * When one pprof profile is converted to pprof, repeated stacks are
	 * kept apart.
	 */
	bool apart = s->summed ||
	    (is_from_pprof(s) && pt_section_get(s, PT_ATTR_RUNS).p == NULL);

	for (struct pt_sample *r = samples; r < samples + count; r++)
		r->thread = pt_thread_owner(s, r->thread);
	if (pt_aggregate_add(&((struct writer *)sink)->aggregate, s, samples,
		count, apart, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	return 0;
}

/* The metric at a position in the file. */
static size_t
column_at(const struct profile *p, size_t position)
{
	if (position + 1 == p->s->nmetrics)
		return p->last_column;
	return position + (position >= p->last_column);
}

static uint32_t
index_of(struct profile *p, struct pt_str text)
{
	return pt_pprof_tables_text(&p->tables, text);
}

static void
add_type(
    struct profile *p, unsigned field, struct pt_str name, struct pt_str unit)
{
	uint64_t type[TYPE_FIELDS] = {0};

	type[TYPE_NAME] = index_of(p, name);
	type[TYPE_UNIT] = index_of(p, unit);
	pt_wire_add_numbers(&p->bytes, field, type, TYPE_FIELDS);
}

static void
add_metrics(struct profile *p)
{
	const struct pt_section *s = p->s;
	struct pt_str name = pt_default_metric(s);
	int column = pt_find_metric(s, name);

	/* Some viewers show the last column, whatever the file names. */
	p->last_column =
	    column == -1 || is_from_pprof(s) ? s->nmetrics - 1 : (size_t)column;
	for (size_t i = 0; i < s->nmetrics; i++) {
		const struct pt_metric *m = &s->metrics[column_at(p, i)];

		add_type(p, PROFILE_SAMPLE_TYPE, pt_string(s, m->name),
		    pt_string(s, m->unit));
	}
	pt_wire_add_number(&p->bytes, PROFILE_DEFAULT_TYPE, index_of(p, name));
}

static void
add_int_attr(struct profile *p, unsigned field, const char *key)
{
	pt_wire_add_number(
	    &p->bytes, field, (uint64_t)pt_section_get_int(p->s, key, 0));
}

/* An attr that pprof has no field for, unless it has its usual value. */
static void
add_attr_comment(struct profile *p, const char *key, int64_t usual)
{
	const int64_t value = pt_section_get_int(p->s, key, usual);

	if (value == usual)
		return;
	p->text.len = 0;
	pt_buf_printf(
	    &p->text, PT_PPROF_ATTR_COMMENT "%s=%" PRId64, key, value);
	pt_wire_add_number(
	    &p->bytes, PROFILE_COMMENT, index_of(p, pt_buf_str(&p->text)));
}

static void
add_header(struct profile *p)
{
	const struct pt_section *s = p->s;
	struct pt_str type = pt_section_get(s, PT_ATTR_PERIOD_TYPE);
	struct pt_str unit = pt_section_get(s, PT_ATTR_PERIOD_UNIT);
	struct pt_str comments = pt_section_get(s, PT_ATTR_COMMENT), line;

	add_metrics(p);
	if (pt_str_is(pt_section_get(s, PT_ATTR_CLOCK), "unix"))
		add_int_attr(p, PROFILE_TIME, PT_ATTR_START);
	pt_wire_add_number(
	    &p->bytes, PROFILE_DURATION, (uint64_t)pt_section_time(s));
	if (type.len > 0 || unit.len > 0)
		add_type(p, PROFILE_PERIOD_TYPE, type, unit);
	add_int_attr(p, PROFILE_PERIOD, PT_ATTR_PERIOD);
	while (pt_str_split(&comments, '\n', &line))
		pt_wire_add_number(&p->bytes, PROFILE_COMMENT,
		    pt_pprof_tables_value(&p->tables, line));
	add_attr_comment(p, PT_ATTR_RUNS, 1);
	add_attr_comment(p, PT_ATTR_INCOMPLETE, 0);
	add_attr_comment(p, PT_ATTR_ESTIMATED, 0);
	pt_wire_add_number(&p->bytes, PROFILE_DOC_URL,
	    index_of(p, pt_section_get(s, PT_ATTR_DOC_URL)));
}

static void
add_label(struct profile *p, const struct pt_attr *label)
{
	uint64_t m[LABEL_FIELDS] = {0};
	int64_t number;

	m[LABEL_KEY] = index_of(p, pt_unescape(&p->text, label->key));
	if (label->numeric && pt_parse_int(label->value, &number)) {
		struct pt_str unit = pt_unescape(&p->text, label->unit);

		m[LABEL_NUMBER] = (uint64_t)number;
		m[LABEL_UNIT] = number != 0 ?
		    index_of(p, unit) :
		    pt_pprof_tables_value(&p->tables, unit);
	} else {
		m[LABEL_TEXT] = pt_pprof_tables_value(
		    &p->tables, pt_unescape(&p->text, label->value));
	}
	pt_wire_add_numbers(&p->labels, SAMPLE_LABEL, m, LABEL_FIELDS);
}

static void
spell_labels(struct profile *p, const struct pt_keys *contexts)
{
	const struct pt_context *at = contexts->at;
	struct pt_attr label;

	for (uint32_t id = 1; id <= contexts->count; id++) {
		struct pt_str list;

		pt_labels_with_thread(
		    &p->list, p->s, at[id].labels, at[id].thread);
		for (list = pt_buf_str(&p->list); pt_attr_next(&list, &label);)
			add_label(p, &label);
		p->label_ends[id] = p->labels.len;
		p->list.len = 0;
	}
}

/* Carry what rounding leaves into the next fraction, so that the total stays.
 */
static int64_t
round_value(pt_weight value, pt_weight *remainder)
{
	int64_t whole = pt_weight_whole(value);

	if (pt_weight_of(whole) == value)
		return whole;
	whole = pt_weight_round(value + *remainder);
	*remainder += value - pt_weight_of(whole);
	return whole;
}

static void
add_values(struct profile *p, const pt_weight *values)
{
	char *room =
	    pt_buf_reserve(&p->list, p->s->nmetrics * PT_VARINT_MAX + 1);
	char *end = room;

	for (size_t i = 0; room != NULL && i < p->s->nmetrics; i++)
		end = pt_wire_put_varint(end,
		    (uint64_t)round_value(
			values[column_at(p, i)], &p->remainders[i]));
	p->list.len = room != NULL ? (size_t)(end - room) : 0;
	pt_wire_add_message(&p->sample, SAMPLE_VALUE, &p->list);
}

static void
add_sample(
    struct profile *p, const struct pt_aggregate *aggregate, uint32_t row)
{
	const struct pt_sample sample = pt_aggregate_sample(aggregate, row);
	const size_t *end = &p->label_ends[aggregate->rows[row].context];

	pt_pprof_tables_stack(&p->tables, sample.node, &p->list);
	if (sample.node != 0)
		pt_wire_add_message(&p->sample, SAMPLE_LOCATION, &p->list);
	add_values(p, sample.values);
	if (end[0] > end[-1])
		pt_buf_add(&p->sample,
		    pt_str(p->labels.p + end[-1], end[0] - end[-1]));
	pt_wire_add_message(&p->bytes, PROFILE_SAMPLE, &p->sample);
}

static void
prefetch_stacks(const struct pt_section *s,
    const struct pt_aggregate *aggregate, uint32_t row)
{
	uint32_t nodes[PT_STACKS_IN_STEP];
	size_t count = 0;

	while (count < PT_STACKS_IN_STEP && row <= aggregate->count)
		nodes[count++] = aggregate->rows[row++].node;
	pt_prefetch_callers(s, nodes, count);
}

static int
make_profile(
    struct profile *p, const struct pt_aggregate *aggregate, struct pt_error *e)
{
	size_t charged = 0;

	p->label_ends = calloc(
	    (size_t)aggregate->contexts.count + 1, sizeof(*p->label_ends));
	p->remainders = calloc(p->s->nmetrics + 1, sizeof(*p->remainders));
	if (pt_pprof_tables_open(&p->tables) == -1 || p->label_ends == NULL ||
	    p->remainders == NULL)
		return pt_nomem(e);
	add_header(p);
	spell_labels(p, &aggregate->contexts);
	/* Each stack is spelled in full, so this can outgrow the section. */
	for (uint32_t row = 1; row <= aggregate->count && !p->bytes.failed &&
	     pt_section_charge(p->s, p->bytes.len - charged);
	     row++) {
		charged = p->bytes.len;
		if (row % PT_STACKS_IN_STEP == 0)
			prefetch_stacks(p->s, aggregate, row);
		add_sample(p, aggregate, row);
	}
	if (pt_pprof_tables_write(&p->tables, &p->bytes) == -1 ||
	    p->labels.failed || p->list.failed || p->text.failed)
		return pt_nomem(e);
	if (pt_section_check(p->s, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(p->s));
	return 0;
}

/* As one member, since not every reader goes on to a second. */
static int
write_gzip(struct pt_output *out, struct pt_str bytes, struct pt_error *e)
{
	struct libdeflate_compressor *z =
	    libdeflate_alloc_compressor(GZIP_LEVEL);
	size_t room = libdeflate_gzip_compress_bound(NULL, bytes.len);
	char *packed = malloc(room);
	int status = z == NULL || packed == NULL ? pt_nomem(e) : 0;

	if (status == 0)
		pt_output_write(out,
		    pt_str(packed,
			libdeflate_gzip_compress(
			    z, bytes.p, bytes.len, packed, room)));
	libdeflate_free_compressor(z);
	free(packed);
	return status == -1 ? -1 : pt_output_check(out, e);
}

static int
write_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;
	struct profile p = {.s = s, .tables = {.section = s}};
	int status = 0;

	/* pprof refuses a profile without a column. */
	if (s->nmetrics == 0)
		pt_add_metric(s, PT_STR("samples"), PT_STR("count"));
	if (pt_aggregate_close(&w->aggregate, s, e) == -1 ||
	    pt_aggregate_check(&w->aggregate, s, e) == -1 ||
	    make_profile(&p, &w->aggregate, e) == -1)
		status = -1;
	if (status == 0 && p.tables.repaired > 0)
		pt_warn(w->opts->diag,
		    "pprof needs UTF-8, so other bytes are spelled \\xHH in %zu name%s",
		    p.tables.repaired, pt_plural(p.tables.repaired));
	pt_aggregate_free(&w->aggregate);
	pt_pprof_tables_close(&p.tables);
	if (status == 0)
		status = write_gzip(w->opts->out, pt_buf_str(&p.bytes), e);
	pt_buf_free(&p.bytes);
	pt_buf_free(&p.sample);
	pt_buf_free(&p.list);
	pt_buf_free(&p.text);
	pt_buf_free(&p.labels);
	free(p.label_ends);
	free(p.remainders);
	return status;
}

static void
write_free(struct pt_sink *sink)
{
	pt_aggregate_free(&((struct writer *)sink)->aggregate);
	free(sink);
}

struct pt_sink *
pt_pprof_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {
	    .samples = write_samples, .end = write_end, .free = write_free};
	struct writer *w = pt_sink_new(&ops, sizeof(*w), e);

	if (w == NULL)
		return NULL;
	w->opts = opts;
	opts->out->gzip = false;
	return &w->sink;
}
