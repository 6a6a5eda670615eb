/*
 * Each sample of a .ptrace weighs 1. A record becomes as many as its weight
 * has units, and what is left over goes to the next record, as it would under
 * a real sampler, so that the total is kept.
 */
#include <stdlib.h>

#include "base/text.h"
#include "codec/sampling.h"
#include "format/ptrace/tables.h"
#include "io/spill_buf.h"
#include "model/attrs.h"

/* Time with no period of its own is divided into at most so many samples. */
#define RESAMPLED 200000

/* No sampler is faster than this, so a shorter period means "unknown". */
#define SHORTEST_PERIOD 1000

#define MAX_SAMPLES (INT32_MAX / PT_PTRACE_SAMPLE_SIZE)

struct record {
	pt_weight weight;
	int64_t time, duration;
	uint64_t address; /* as sampled, if has_address */
	uint32_t node, thread;
	uint32_t function; /* the name of the one sampled, or 0 */
	uint32_t has_address;
};

struct writer {
	struct pt_sink sink;
	const struct pt_encode_opts *opts;
	struct pt_spool spool;
	struct pt_spill_buf records;
	struct pt_ptrace_tables tables;
	struct pt_ids sampled_names; /* 1 for each such string */
	struct pt_buf scratch;
	enum pt_unit kind;
	pt_weight total, unit; /* the weight of all, and of one sample */
	int64_t period;
};

static void
read_attrs(struct writer *w, struct pt_section *s, struct pt_str attrs,
    struct record *r)
{
	const struct pt_str name = pt_attr_get(attrs, PT_ATTR_SAMPLED_FUNCTION);

	r->has_address = pt_parse_hex(
	    pt_attr_get(attrs, PT_ATTR_SAMPLED_ADDRESS), &r->address);
	if (name.p == NULL)
		return;
	r->function = pt_add_string(s, pt_unescape(&w->scratch, name));
	w->scratch.failed |=
	    pt_ids_set(&w->sampled_names, r->function, 1) == -1;
}

static int
ptrace_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;
	const struct pt_str metric = pt_default_metric(s);
	const int column = pt_find_metric(s, metric);

	if (column == -1)
		return 0;
	if ((w->kind = s->metrics[column].kind) == PT_UNIT_BYTES)
		return pt_fatal(e,
		    "%s: %.*s is in bytes, and ptrace holds only samples; choose a count or a time with -m",
		    pt_section_source(s), PT_STR_ARG(metric));
	for (const struct pt_sample *x = samples; x < samples + count; x++) {
		struct record r = {.weight = x->values[column],
		    .time = x->time,
		    .duration = x->duration,
		    .node = pt_nonempty_stack(s, x->node),
		    .thread = pt_thread_owner(s, x->thread)};

		if (r.weight < 0)
			return pt_fatal(e,
			    "%s: %.*s has a negative weight, and ptrace holds only samples; pprof and folded can hold it",
			    pt_section_source(s),
			    PT_STR_ARG(pt_node_name(s, r.node)));
		if (x->attrs != NULL)
			read_attrs(w, s, pt_cstr(x->attrs), &r);
		w->total += r.weight;
		pt_spill_buf_add(&w->spool, &w->records, &r, sizeof(r));
	}
	if (pt_section_check(s, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	return w->scratch.failed ? pt_nomem(e) : pt_spool_check(&w->spool, e);
}

static int
ptrace_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	(void)s;
	(void)e;
	if (event->kind == PT_EXTRA)
		pt_ptrace_keep_code(
		    &((struct writer *)sink)->tables, event->text);
	return 0;
}

static void
choose_unit(struct writer *w, const struct pt_section *s)
{
	w->period = pt_time_period(s);
	w->unit = PT_WEIGHT_ONE;
	if (w->kind != PT_UNIT_TIME)
		return;
	if (w->period < SHORTEST_PERIOD ||
	    w->total / pt_weight_of(w->period) > MAX_SAMPLES)
		for (w->period = 1; w->period < INT64_MAX / 10 &&
		     w->total / pt_weight_of(w->period) > RESAMPLED;)
			w->period *= 10;
	w->unit = pt_weight_of(w->period);
	pt_warn(w->opts->diag, "wrote a sample for each %s of %.*s",
	    pt_human_time(w->period).text, PT_STR_ARG(pt_default_metric(s)));
}

/* Call back for each record that yields at least one sample. */
static void
play(struct writer *w,
    void (*take)(struct writer *, const struct record *, int64_t count))
{
	struct pt_spill_buf_reader reader = {
	    .spool = &w->spool, .buf = &w->records};
	pt_weight carry = w->unit / 2;
	struct record r;

	while (pt_spill_buf_read(&reader, &r, sizeof(r))) {
		if (r.weight == w->unit) {
			take(w, &r, 1);
		} else if ((carry += r.weight) >= w->unit) {
			take(w, &r, (int64_t)(carry / w->unit));
			carry %= w->unit;
		}
	}
}

static void
count_samples(struct writer *w, const struct record *r, int64_t count)
{
	w->tables.counts[PT_PTRACE_SAMPLES] += (uint64_t)count;
	pt_ptrace_use_stack(&w->tables, r->node);
	pt_ptrace_use_thread(&w->tables, r->thread);
}

static void
put_milliseconds(char *field, double ns)
{
	const double ms = ns / 1e6;
	uint64_t bits;

	memcpy(&bits, &ms, sizeof(bits));
	pt_store64(field, bits);
}

/* A span's self time may be anywhere in it, so its samples are spread out. */
static double
step_of(const struct writer *w, const struct record *r, int64_t count)
{
	if (r->duration != PT_NO_TIME)
		return (double)r->duration / (double)count;
	return w->kind == PT_UNIT_TIME ? (double)w->period : 0;
}

static void
write_samples(struct writer *w, const struct record *r, int64_t count)
{
	const double step = step_of(w, r, count);
	char p[PT_PTRACE_SAMPLE_SIZE] = {0};

	pt_ptrace_place_sample(&w->tables, r->node, r->thread, p);
	if (r->function != 0)
		pt_store32(p + PT_PTRACE_SAMPLE_FUNCTION,
		    pt_ptrace_use_name(&w->tables, r->function));
	if (r->has_address)
		pt_store64(p + PT_PTRACE_SAMPLE_ADDRESS, r->address);
	for (int64_t i = 0; i < count && w->opts->out->failure == 0; i++) {
		if (r->time != PT_NO_TIME)
			put_milliseconds(p + PT_PTRACE_SAMPLE_TIME,
			    (double)r->time + (double)i * step);
		pt_output_write(w->opts->out, pt_str(p, sizeof(p)));
	}
}

static int
too_large(const struct pt_section *s, struct pt_error *e)
{
	return pt_fatal(e,
	    "%s: one record a unit of %.*s would pass ptrace's limit of 2 GiB; choose another metric with -m, or filter first",
	    pt_section_source(s), PT_STR_ARG(pt_default_metric(s)));
}

static int
write_header(struct writer *w, const struct pt_section *s, struct pt_error *e)
{
	char header[PT_PTRACE_HEADER_SIZE] = {2},
	     *p = header + PT_PTRACE_EXTENTS;
	uint64_t length = sizeof(header);
	int64_t start = 0;

	for (unsigned table = 0; table < PT_PTRACE_TABLES; table++) {
		pt_store32(p, (uint32_t)w->tables.counts[table]);
		pt_store64(p + PT_PTRACE_EXTENT_OFFSET, length);
		length +=
		    w->tables.counts[table] * pt_ptrace_record_size(table);
		p += PT_PTRACE_EXTENT_SIZE;
	}
	if (length > INT32_MAX)
		return too_large(s, e);
	pt_store32(header + PT_PTRACE_LENGTH, (uint32_t)length);
	if (pt_str_is(pt_section_get(s, PT_ATTR_CLOCK), "unix"))
		start = PT_PTRACE_1970 +
		    pt_section_get_int(s, PT_ATTR_START, 0) / PT_PTRACE_TICK;
	put_milliseconds(p, (double)w->period);
	pt_store64(p + PT_PTRACE_SESSION_START, (uint64_t)start);
	pt_store64(p + PT_PTRACE_SESSION_END,
	    (uint64_t)(start +
		pt_section_get_int(s, PT_ATTR_DURATION, 0) / PT_PTRACE_TICK));
	pt_output_write(w->opts->out, pt_str(header, sizeof(header)));
	return 0;
}

static int
ptrace_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	w->tables.section = s;
	choose_unit(w, s);
	if (w->total / w->unit > MAX_SAMPLES)
		return too_large(s, e);
	play(w, count_samples);
	for (uint32_t id = 1; id <= s->strings.count; id++)
		if (pt_ids_get(&w->sampled_names, id) != 0)
			pt_ptrace_use_name(&w->tables, id);
	if (pt_ptrace_settle(&w->tables, e) == -1 ||
	    write_header(w, s, e) == -1)
		return -1;
	play(w, write_samples);
	pt_ptrace_write_tables(&w->tables, w->opts->out);
	if (w->tables.cut > 0)
		pt_warn(w->opts->diag,
		    "cut %" PRIu64
		    " name%s, as ptrace holds %d bytes of a function's and %d of a thread's",
		    w->tables.cut, pt_plural(w->tables.cut),
		    PT_PTRACE_LONG_STRING - 3, PT_PTRACE_SHORT_STRING - 3);
	if (pt_spool_check(&w->spool, e) == -1)
		return -1;
	return pt_output_check(w->opts->out, e);
}

static void
ptrace_free(struct pt_sink *sink)
{
	struct writer *w = (struct writer *)sink;

	pt_spill_buf_free(&w->records);
	pt_spool_free(&w->spool);
	pt_ptrace_tables_free(&w->tables);
	pt_ids_free(&w->sampled_names);
	pt_buf_free(&w->scratch);
	free(w);
}

struct pt_sink *
pt_ptrace_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.samples = ptrace_samples,
	    .event = ptrace_event,
	    .end = ptrace_end,
	    .free = ptrace_free};
	struct writer *w = pt_sink_new(&ops, sizeof(*w), e);

	if (w == NULL)
		return NULL;
	w->opts = opts;
	return &w->sink;
}
