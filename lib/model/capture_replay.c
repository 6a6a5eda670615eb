#include <stdlib.h>

#include "model/capture.h"
#include "model/section_copy.h"

struct player {
	const struct pt_capture_section *from;
	struct pt_section *section;
	struct pt_sink *sink;
	struct pt_error *e;
	struct pt_sample batch[PT_BATCH];
	size_t count;
	pt_weight *values;
	size_t width, values_cap;

	/*
	 * For after_filter: the current thread's sums and numbers of spans by
	 * stack, and its stacks. The sums are those of sum_column.
	 */
	pt_weight *sums;
	size_t *counts;
	struct pt_ids summed;
	uint32_t nsummed;
};

/* Push the batch, and make room for the next. A sink may have added metrics. */
static int
flush(struct player *p)
{
	if (pt_sink_samples(p->sink, p->section, p->batch, p->count, p->e) ==
	    -1)
		return -1;
	p->count = 0;
	p->width = p->section->nmetrics;
	if (PT_GROW(p->values, p->values_cap, PT_BATCH * p->width + 1) == -1)
		return pt_nomem(p->e);
	return 0;
}

static int
play_sums(struct player *p, const struct pt_aggregate *sums)
{
	for (uint32_t row = 1; row <= sums->count; row++) {
		const struct pt_sample sum = pt_aggregate_sample(sums, row);
		pt_weight *values = p->values + p->count * p->width;

		for (size_t i = 0; i < p->width; i++)
			values[i] = i < sums->width ? sum.values[i] : 0;
		p->batch[p->count] = sum;
		p->batch[p->count].values = values;
		if (++p->count == PT_BATCH && flush(p) == -1)
			return -1;
	}
	return 0;
}

static int
play_range(struct player *p, const struct pt_capture_records *records,
    uint32_t thread, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++) {
		const struct pt_timed *r = &records->at[i];
		const pt_weight attrs =
		    pt_capture_column_get(&records->attrs, i);
		pt_weight *values = p->values + p->count * p->width;

		for (size_t k = 0; k < p->width; k++)
			values[k] = pt_capture_value(records, i, k);
		p->batch[p->count] = (struct pt_sample){r->node, thread,
		    r->labels, r->time, r->duration, values,
		    attrs == 0 ? NULL :
				 p->from->texts.at[pt_weight_whole(attrs)].p};
		if (++p->count == PT_BATCH && flush(p) == -1)
			return -1;
	}
	return 0;
}

/* Sum a column as it is stored, and leave the rest to weigh_sum. */
static void
sum_column(const struct pt_capture_column *column, const struct pt_timed *spans,
    size_t from, size_t to, pt_weight *sums, size_t stride)
{
	const void *at = column->at;

	switch (column->width) {
	case 0:
		break;
	case 1:
		for (size_t i = from; i < to; i++)
			sums[spans[i].node * stride] +=
			    ((const uint8_t *)at)[i];
		break;
	case 4:
		for (size_t i = from; i < to; i++)
			sums[spans[i].node * stride] +=
			    ((const uint32_t *)at)[i];
		break;
	case 8:
		for (size_t i = from; i < to; i++)
			sums[spans[i].node * stride] +=
			    ((const int64_t *)at)[i];
		break;
	default:
		for (size_t i = from; i < to; i++)
			sums[spans[i].node * stride] +=
			    ((const pt_weight *)at)[i];
	}
}

/* The weight of so many values of a column, from what sum_column gave. */
static pt_weight
weigh_sum(const struct pt_capture_column *column, pt_weight sum, size_t count)
{
	if (column->width == 0)
		return column->same * (pt_weight)count;
	return column->width == sizeof(pt_weight) ? sum : sum * PT_WEIGHT_ONE;
}

/* Sum the spans from this index on that end by the time. Returns the next. */
static size_t
sum_spans(struct player *p, const struct pt_capture_records *spans, size_t from,
    int64_t end)
{
	const struct pt_timed *at = spans->at;
	const size_t count = spans->count;
	size_t *counts = p->counts, to = from;

	for (; to < count && at[to].time < end &&
	     at[to].time + at[to].duration <= end;
	     to++) {
		__builtin_prefetch(
		    &at[PT_MIN(to + PT_CAPTURE_READ_AHEAD, count)]);
		if (counts[at[to].node]++ == 0)
			p->summed.at[p->nsummed++] = at[to].node;
	}
	for (size_t k = 0; k < spans->nvalues; k++)
		sum_column(&spans->values[k], at, from, to, p->sums + k,
		    p->from->section->nmetrics);
	return to;
}

static int
play_span_sums(struct player *p, uint32_t thread, struct pt_sink *sink)
{
	const struct pt_capture_records *spans =
	    &p->from->threads[thread].spans;
	const size_t width = p->from->section->nmetrics;

	while (p->nsummed > 0) {
		const uint32_t node = p->summed.at[--p->nsummed];
		pt_weight *values = &p->sums[node * width];
		struct pt_sample sum = {.node = node,
		    .thread = thread,
		    .time = PT_NO_TIME,
		    .duration = PT_NO_TIME,
		    .values = values};

		for (size_t k = 0; k < spans->nvalues; k++)
			values[k] = weigh_sum(
			    &spans->values[k], values[k], p->counts[node]);
		if (pt_sink_samples(sink, p->section, &sum, 1, p->e) == -1)
			return -1;
		memset(values, 0, width * sizeof(*values));
		p->counts[node] = 0;
	}
	return 0;
}

static int
make_room_for_sums(struct player *p)
{
	const struct pt_section *s = p->from->section;

	p->sums =
	    calloc((size_t)s->nnodes + 1, (s->nmetrics + 1) * sizeof(*p->sums));
	p->counts = calloc((size_t)s->nnodes + 1, sizeof(*p->counts));
	if (p->sums == NULL || p->counts == NULL ||
	    pt_ids_set(&p->summed, s->nnodes, 0) == -1)
		return pt_nomem(p->e);
	return 0;
}

/*
 * To divide a span at the edge of the window, a filter needs its self time, and
 * so all of its children. It does not need what is inside those of them that
 * lie outside the window.
 */
static int
play_spans(struct player *p, const struct pt_capture_records *spans,
    uint32_t thread, struct pt_replay how)
{
	for (size_t i = 0, next; i < spans->count; i = next) {
		const struct pt_timed *r = &spans->at[i];
		const int64_t end = r->time + r->duration;

		if (end < how.since || r->time > how.until)
			next = pt_capture_search(spans, i + 1, end);
		else if (how.after_filter != NULL && r->time >= how.since &&
		    end < how.until)
			next = sum_spans(p, spans, i + 1, end);
		else
			next = i + 1;
		if (play_range(p, spans, thread, i, i + 1) == -1)
			return -1;
	}
	return play_span_sums(p, thread, how.after_filter);
}

/* The last sample tells a filter where a capture without a duration ends. */
static int
play_samples(struct player *p, const struct pt_capture_records *samples,
    uint32_t thread, struct pt_replay how)
{
	const size_t from = pt_capture_search(samples, 0, how.since),
		     to = pt_capture_search(samples, from, how.until);

	if (play_range(p, samples, thread, from, to) == -1)
		return -1;
	if (to == samples->count)
		return 0;
	return play_range(
	    p, samples, thread, samples->count - 1, samples->count);
}

static int
play_thread(struct player *p, uint32_t thread, struct pt_replay how)
{
	const struct pt_capture_thread *t = &p->from->threads[thread];

	if (how.kind == PT_REPLAY_WINDOW)
		return play_spans(p, &t->spans, thread, how) == -1 ?
		    -1 :
		    play_samples(p, &t->samples, thread, how);
	if (play_range(p, &t->spans, thread, 0, t->spans.count) == -1)
		return -1;
	return play_range(p, &t->samples, thread, 0, t->samples.count);
}

static int
play(struct player *p, struct pt_replay how)
{
	const struct pt_capture_section *cs = p->from;

	if (pt_sink_begin(p->sink, p->section, p->e) == -1 || flush(p) == -1 ||
	    play_sums(p, &cs->untimed_sums) == -1)
		return -1;
	if (how.kind == PT_REPLAY_SUMS && play_sums(p, &cs->timed_sums) == -1)
		return -1;
	for (uint32_t i = 0; how.kind != PT_REPLAY_SUMS && i < cs->nthreads;
	     i++)
		if (play_thread(p, i, how) == -1)
			return -1;
	if (flush(p) == -1)
		return -1;
	for (size_t i = 0; p->sink->ops->event != NULL && i < cs->nevents;
	     i++) {
		const struct pt_event event = pt_capture_event(cs, i);

		if (pt_sink_event(p->sink, p->section, &event, p->e) == -1)
			return -1;
	}
	return pt_sink_end(p->sink, p->section, p->e);
}

int
pt_capture_check_times(const struct pt_capture *c, struct pt_error *e)
{
	if (!c->sums_only)
		return 0;
	return pt_fail(e,
	    "the times of the records need more than the memory limit of %s, so only their sums were kept; "
	    "choose a narrower window with --since and --until, or raise --max-memory",
	    pt_human((pt_weight)c->at->section->max_bytes * PT_WEIGHT_ONE,
		PT_UNIT_BYTES)
		.text);
}

int
pt_capture_replay_section(const struct pt_capture *c, size_t index,
    struct pt_replay how, struct pt_sink *sink, struct pt_error *e)
{
	struct player p = {.from = &c->at[index], .sink = sink, .e = e};
	int status;

	if (how.kind != PT_REPLAY_SUMS && pt_capture_check_times(c, e) == -1)
		return -1;
	if ((p.section = pt_section_copy(p.from->section, e)) == NULL)
		return -1;
	status = how.after_filter != NULL && p.from->nspans > 0 ?
	    make_room_for_sums(&p) :
	    0;
	if (status == 0)
		status = play(&p, how);
	free(p.sums);
	free(p.counts);
	pt_ids_free(&p.summed);
	pt_section_free(p.section);
	free(p.values);
	return status;
}

int
pt_capture_replay(const struct pt_capture *c, struct pt_replay how,
    struct pt_sink *sink, struct pt_error *e)
{
	for (size_t i = 0; i < c->count; i++)
		if (pt_capture_replay_section(c, i, how, sink, e) == -1)
			return -1;
	return 0;
}
