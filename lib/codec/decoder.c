#include "codec/decoder.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "model/loss.h"

/* The queue of stacks is emptied once it holds this many frames. */
#define QUEUED_FRAMES_MAX 65536

int
pt_decoder_check(const struct pt_decoder *d, struct pt_error *e)
{
	if (pt_section_check(d->section, e) == 0)
		return 0;
	if (d->in->line > 0)
		return pt_fail_in(
		    e, "%s: line %" PRIu64, d->in->name, d->in->line);
	return pt_fail_in(e, "%s", d->in->name);
}

int
pt_decoder_grow(struct pt_decoder *d, void *items, size_t *cap, size_t need,
    size_t size, struct pt_error *e)
{
	size_t before = *cap;

	if (pt_array_grow(items, cap, need, size, 0) == -1)
		return pt_nomem(e);
	pt_section_charge(d->section, (*cap - before) * size);
	return pt_decoder_check(d, e);
}

void
pt_decoder_warn(const struct pt_decoder *d, const char *format, ...)
{
	struct pt_buf text = {0};
	va_list args;

	va_start(args, format);
	pt_buf_vprintf(&text, format, args);
	va_end(args);
	pt_warn(d->opts->diag, "%s: %s", d->in->name, pt_buf_cstr(&text));
	pt_buf_free(&text);
}

/*
 * A sink's failure is not the input's fault, so --keep-going must not skip it.
 */
static int
from_sink(int status, struct pt_error *e)
{
	if (status == -1)
		e->fatal = true;
	return status;
}

static int
begin(struct pt_decoder *d, struct pt_error *e)
{
	if (pt_decoder_check(d, e) == -1)
		return -1;
	if (d->begun)
		return 0;
	d->begun = true;
	return from_sink(pt_sink_begin(d->sink, d->section, e), e);
}

static int
relabel(struct pt_decoder *d, size_t count, struct pt_error *e)
{
	struct pt_buf text = {0};
	int status = 0;

	for (struct pt_sample *r = d->batch; r < d->batch + count; r++) {
		uint32_t id = pt_ids_get(&d->relabelled, r->labels);

		if (id == 0) {
			pt_attrs_override(
			    &text, pt_labels(d->section, r->labels), d->labels);
			id = pt_add_labels(d->section, &text);
			if (pt_ids_set(&d->relabelled, r->labels, id) == -1)
				status = pt_nomem(e);
		}
		r->labels = id;
	}
	pt_buf_free(&text);
	return status;
}

/* The sum of the magnitudes of the values that are a stride apart. */
static inline pt_weight
sum_magnitudes(const pt_weight *values, size_t stride, size_t count)
{
	pt_weight total = 0;
	int64_t signs = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		total += values[i * stride];
		signs |= (int64_t)(values[i * stride] >> 64);
	}
	for (size_t i = 0; signs < 0 && i < count; i++)
		total -= 2 * PT_MIN(values[i * stride], 0);
	return total;
}

/* Convert one column of the batch to base units, and add it to its total. */
static int
settle_column(
    struct pt_decoder *d, size_t column, size_t count, struct pt_error *e)
{
	const size_t stride = d->section->nmetrics;
	struct pt_column_state *state = &d->columns[column];
	pt_weight *values = d->values + column;

	for (size_t i = 0; state->factor != 1 && i < count; i++) {
		pt_weight *w = &values[i * stride];

		if (__builtin_mul_overflow(*w, state->factor, w) ||
		    !pt_weight_fits(*w))
			return pt_fail(e, "%s: a value of %s overflows 64 bits",
			    d->in->name,
			    pt_string(
				d->section, d->section->metrics[column].name)
				.p);
	}
	/* Spans have two metrics, and a constant stride makes a faster loop. */
	state->total += stride == 2 ? sum_magnitudes(values, 2, count) :
				      sum_magnitudes(values, stride, count);
	return 0;
}

static void
add_queued_stacks(struct pt_decoder *d)
{
	pt_add_stacks(d->section, d->stacks, d->nqueued, d->frames);
	for (size_t i = 0; i < d->nqueued; i++)
		d->queued[i]->node = d->stacks[i].node;
	d->nqueued = d->nframes = 0;
}

int
pt_decoder_push_queued(struct pt_decoder *d, size_t depth, struct pt_error *e)
{
	d->queued[d->nqueued] = &d->batch[d->count];
	d->stacks[d->nqueued++] = (struct pt_stack){
	    0, (uint32_t)d->nframes, (uint32_t)(d->nframes + depth)};
	d->nframes += depth;
	if (d->nqueued == PT_STACKS_IN_STEP ||
	    d->nframes >= QUEUED_FRAMES_MAX) {
		add_queued_stacks(d);
		if (pt_decoder_check(d, e) == -1)
			return -1;
	}
	return pt_decoder_push(d, e);
}

int
pt_decoder_push_leaf_first(struct pt_decoder *d, const uint32_t *frames,
    size_t depth, struct pt_error *e)
{
	uint32_t *room = pt_decoder_stack_room(d, depth, e);

	if (room == NULL)
		return -1;
	for (size_t i = 0; i < depth; i++)
		room[i] = frames[depth - 1 - i];
	return pt_decoder_push_queued(d, depth, e);
}

int
pt_decoder_flush(struct pt_decoder *d, struct pt_error *e)
{
	size_t count = d->count;

	if (count == 0)
		return 0;
	d->count = 0;
	add_queued_stacks(d);
	for (size_t column = 0; column < d->section->nmetrics; column++)
		if (settle_column(d, column, count, e) == -1)
			return -1;
	if ((d->labels.len > 0 && relabel(d, count, e) == -1) ||
	    begin(d, e) == -1)
		return -1;
	return from_sink(
	    pt_sink_samples(d->sink, d->section, d->batch, count, e), e);
}

int
pt_decoder_event(
    struct pt_decoder *d, const struct pt_event *event, struct pt_error *e)
{
	if (!pt_decoder_wants_events(d))
		return 0;
	if (pt_decoder_flush(d, e) == -1 || begin(d, e) == -1)
		return -1;
	return from_sink(pt_sink_event(d->sink, d->section, event, e), e);
}

/* Room for a batch, and for the two values that are always cleared. */
static int
size_values(struct pt_decoder *d, size_t nmetrics, struct pt_error *e)
{
	if (PT_GROW(d->values, d->values_cap, PT_BATCH * nmetrics + 2) == -1 ||
	    PT_GROW(d->columns, d->columns_cap, nmetrics) == -1)
		return pt_nomem(e);
	return 0;
}

unsigned
pt_decoder_option(
    const struct pt_decoder *d, const struct pt_format_option *option)
{
	const struct pt_str value =
	    pt_attr_get(d->opts->format_options, option->key);
	struct pt_str rest = pt_cstr(option->choices), choice;

	for (unsigned i = 1; pt_str_split(&rest, '|', &choice); i++)
		if (pt_str_equal(choice, value))
			return i;
	return 0;
}

int
pt_decoder_metric(struct pt_decoder *d, struct pt_str name, struct pt_str unit,
    struct pt_error *e)
{
	int64_t factor;
	enum pt_unit kind = pt_unit_parse(unit, &factor);
	int column;

	if (pt_decoder_flush(d, e) == -1 ||
	    size_values(d, d->section->nmetrics + 1, e) == -1)
		return -1;
	if (kind != PT_UNIT_COUNT)
		unit = pt_cstr(pt_unit_name(kind));
	if ((column = pt_add_metric(d->section, name, unit)) == -1)
		return pt_decoder_check(d, e), -1;
	d->columns[column] = (struct pt_column_state){.factor = factor};
	return column;
}

int
pt_decoder_span_metrics(struct pt_decoder *d, struct pt_error *e)
{
	if (pt_decoder_metric(d, PT_STR("wall"), PT_STR("nanoseconds"), e) ==
		-1 ||
	    pt_decoder_metric(d, PT_STR("calls"), PT_STR("count"), e) == -1)
		return -1;
	return 0;
}

static void
discard(struct pt_decoder *d)
{
	pt_section_free(d->section);
	pt_ids_free(&d->relabelled);
	pt_ids_free(&d->demangled);
	d->section = NULL;
	d->count = d->nqueued = d->nframes = 0;
	d->begun = false;
}

int
pt_decoder_start(struct pt_decoder *d, struct pt_error *e)
{
	discard(d);
	if ((d->section = pt_section_new(d->opts->max_memory, e)) == NULL)
		return -1;
	d->section->input = pt_add_string(d->section, pt_cstr(d->in->name));
	pt_section_set(d->section, PT_ATTR_SOURCE, pt_cstr(d->in->name));
	pt_section_set(d->section, PT_ATTR_FORMAT, pt_cstr(d->format->name));
	return size_values(d, 0, e);
}

/* With no sample to carry the user's labels, the section carries them. */
static void
keep_labels(struct pt_decoder *d)
{
	struct pt_section *s = d->section;
	struct pt_buf text = {0};

	if (d->labels.len == 0 || d->relabelled.cap > 0)
		return;
	pt_attrs_override(&text, pt_section_get(s, PT_ATTR_LABELS), d->labels);
	pt_section_set(s, PT_ATTR_LABELS, pt_string(s, pt_add_buf(s, &text)));
	pt_buf_free(&text);
}

int
pt_decoder_end(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_section *s = d->section;
	int status;

	if (pt_decoder_flush(d, e) == -1 || begin(d, e) == -1)
		return -1;
	for (size_t i = 0; i < s->nmetrics; i++)
		if (!d->columns[i].total_given)
			s->metrics[i].total = d->columns[i].total;
	keep_labels(d);
	status = from_sink(pt_sink_end(d->sink, s, e), e);
	discard(d);
	return status;
}

int
pt_decoder_read_joined(struct pt_decoder *d, const char *magic,
    int (*read)(struct pt_decoder *, struct pt_error *), struct pt_error *e)
{
	struct pt_str rest;

	if (read(d, e) == -1)
		return -1;
	while (pt_str_starts(rest = pt_input_peek(d->in, strlen(magic)), magic))
		if (pt_decoder_end(d, e) == -1 ||
		    pt_decoder_start(d, e) == -1 || read(d, e) == -1)
			return -1;
	if (rest.len > 0 && memcmp(rest.p, magic, rest.len) == 0)
		return pt_fail_at_byte(e, d->in, pt_input_offset(d->in),
		    "cut short at the start of another capture");
	if (rest.len > 0)
		pt_decoder_warn(d,
		    "byte %" PRIu64 ": ignored what follows the capture",
		    pt_input_offset(d->in));
	return 0;
}

int
pt_decoder_salvage(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_section *s = d->section;
	bool partial;

	if (e->fatal || !d->opts->keep_going)
		return -1;
	/* Samples made after a limit was met have lost their stacks. */
	if (s != NULL && s->fault != PT_SECTION_OK) {
		d->count = d->nqueued = d->nframes = 0;
		s->fault = PT_SECTION_OK;
		s->max_bytes = SIZE_MAX;
	}
	partial = s != NULL && (d->begun || d->count > 0);
	pt_warn(d->opts->diag, "%s; %s", e->text,
	    partial ? "kept the records before that, and lost the rest" :
		      "skipped");
	d->lost = true;
	if (!partial) {
		discard(d);
		return from_sink(pt_send_loss(d->sink, e), e);
	}
	pt_section_set_int(s, PT_ATTR_INCOMPLETE, 1);
	if (pt_decoder_end(d, e) == -1)
		return from_sink(-1, e);
	return 0;
}

int
pt_decode(const struct pt_format *format, struct pt_input *in,
    const struct pt_decode_opts *opts, struct pt_str labels,
    struct pt_sink *sink, struct pt_error *e)
{
	struct pt_sample batch[PT_BATCH];
	struct pt_decoder d = {.in = in,
	    .opts = opts,
	    .format = format,
	    .sink = sink,
	    .labels = labels,
	    .batch = batch};
	int status = 0;

	if (pt_decoder_start(&d, e) == -1 || format->decode(&d, e) == -1 ||
	    (d.section != NULL && pt_decoder_end(&d, e) == -1))
		status = pt_decoder_salvage(&d, e);
	discard(&d);
	free(d.values);
	free(d.columns);
	free(d.frames);
	pt_buf_free(&d.scratch);
	return status == -1 ? -1 : d.lost;
}
