#include "model/capture.h"

#include <stdlib.h>

#include "io/os.h"
#include "model/budget.h"

/* What a timeline's index adds for each record. The limit leaves room for it.
 */
#define INDEX_BYTES 6

static void
free_records(struct pt_capture_records *records)
{
	for (size_t i = 0; i < records->nvalues; i++)
		free(records->values[i].at);
	free(records->values);
	free(records->attrs.at);
	free(records->at);
}

/* Free all that a capture of only sums does without. */
static void
free_times(struct pt_capture_section *cs)
{
	for (size_t i = 0; i < cs->nthreads; i++) {
		free_records(&cs->threads[i].spans);
		free_records(&cs->threads[i].samples);
	}
	free(cs->threads);
	free(cs->events);
	cs->threads = NULL;
	cs->events = NULL;
	cs->nthreads = cs->threads_cap = cs->nevents = cs->events_cap = 0;
	pt_strings_free(&cs->texts);
	pt_buf_free(&cs->event_text);
}

static void
keep_within_limit(struct pt_capture *c, const struct pt_section *s)
{
	if (c->bytes == 0 ||
	    c->bytes + c->earlier_section_bytes <= s->max_bytes - s->bytes)
		return;
	for (size_t i = 0; i < c->count; i++)
		free_times(&c->at[i]);
	c->sums_only = true;
	c->bytes = 0;
}

static int
capture_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_capture *c = (struct pt_capture *)sink;

	if (PT_GROW(c->at, c->cap, c->count + 1) == -1)
		return pt_nomem(e);
	c->at[c->count++] =
	    (struct pt_capture_section){.section = pt_section_hold(s),
		.start = PT_NO_TIME,
		.end = PT_NO_TIME};
	return 0;
}

static inline void
extend(struct pt_capture_section *cs, int64_t start, int64_t end)
{
	if (cs->start == PT_NO_TIME || start < cs->start)
		cs->start = start;
	cs->end = PT_MAX(cs->end, end);
}

static size_t
bytes_held(const struct pt_capture_records *records)
{
	size_t each = sizeof(*records->at) + INDEX_BYTES + records->attrs.width;

	for (size_t i = 0; i < records->nvalues; i++)
		each += records->values[i].width;
	return records->count * each +
	    records->nvalues * sizeof(*records->values);
}

static int
add_text(struct pt_capture *c, struct pt_str text, uint32_t *id)
{
	struct pt_strings *texts = &c->at[c->count - 1].texts;
	const uint32_t before = texts->count;

	if (pt_strings_add(texts, text, id) == -1)
		return -1;
	if (*id > before)
		c->bytes += text.len + sizeof(text) + PT_HASH_ENTRY_BYTES;
	return 0;
}

/* Make room for more records, and for metrics that are new. */
static int
reserve(struct pt_capture_records *records, size_t more, size_t nvalues)
{
	if (nvalues > records->nvalues) {
		struct pt_capture_column *values =
		    realloc(records->values, nvalues * sizeof(*values));

		if (values == NULL)
			return -1;
		records->values = values;
		while (records->nvalues < nvalues)
			values[records->nvalues++] =
			    (struct pt_capture_column){0};
	}
	if (records->count + more <= records->cap)
		return 0;
	if (PT_GROW(records->at, records->cap, records->count + more) == -1)
		return -1;
	pt_os_widen_block(records->at);
	return 0;
}

static void
keep_times(struct pt_capture_records *to, const struct pt_sample *samples,
    size_t count)
{
	struct pt_timed *const at = to->at + to->count;
	int64_t before = to->count > 0 ? at[-1].time : INT64_MIN;
	bool unsorted = to->unsorted;

	for (size_t i = 0; i < count; i++) {
		const struct pt_sample *r = &samples[i];

		unsorted |= r->time < before;
		before = r->time;
		at[i] =
		    (struct pt_timed){r->time, r->duration, r->node, r->labels};
	}
	to->unsorted = unsorted;
}

static int
keep_attrs(struct pt_capture *c, struct pt_capture_records *to,
    const struct pt_sample *samples, size_t count)
{
	size_t i = 0;

	if (pt_capture_column_is_zero(&to->attrs))
		while (i < count && samples[i].attrs == NULL)
			i++;
	for (; i < count; i++) {
		uint32_t id = 0;

		if ((samples[i].attrs != NULL &&
			add_text(c, pt_cstr(samples[i].attrs), &id) == -1) ||
		    pt_capture_column_add(
			&to->attrs, to->count + i, pt_weight_of(id)) == -1)
			return -1;
	}
	return 0;
}

/* Keep timed samples of one thread, which are all spans or all not. */
static int
keep_run(struct pt_capture *c, const struct pt_section *s,
    const struct pt_sample *samples, size_t count)
{
	struct pt_capture_section *cs = &c->at[c->count - 1];
	struct pt_capture_records *to;

	if (samples->thread >= cs->nthreads) {
		if (PT_GROW_ZERO(cs->threads, cs->threads_cap,
			(size_t)samples->thread + 1) == -1)
			return -1;
		c->bytes +=
		    (samples->thread + 1 - cs->nthreads) * sizeof(*cs->threads);
		cs->nthreads = (size_t)samples->thread + 1;
	}
	to = pt_is_span(samples) ? &cs->threads[samples->thread].spans :
				   &cs->threads[samples->thread].samples;
	c->bytes -= bytes_held(to);
	if (reserve(to, count, s->nmetrics) == -1)
		return -1;
	keep_times(to, samples, count);
	if (keep_attrs(c, to, samples, count) == -1)
		return -1;
	for (size_t k = 0; k < to->nvalues; k++)
		if (pt_capture_column_add_metric(
			&to->values[k], to->count, samples, count, k) == -1)
			return -1;
	to->count += count;
	c->bytes += bytes_held(to);
	return 0;
}

/* Reports count magnitudes, so weights of opposite signs must not cancel. */
static inline bool
has_negative(const struct pt_sample *r, size_t nvalues)
{
	pt_weight bits = 0;

	for (size_t i = 0; i < nvalues; i++)
		bits |= r->values[i];
	return bits < 0;
}

/* Add the samples at the start that are of one kind, and count them. */
static int
add_run(struct pt_capture *c, struct pt_section *s,
    const struct pt_sample *samples, size_t *count, struct pt_error *e)
{
	struct pt_capture_section *cs = &c->at[c->count - 1];
	const bool timed = samples->time != PT_NO_TIME,
		   is_span = pt_is_span(samples),
		   apart = has_negative(samples, s->nmetrics);
	const struct pt_sample *r = samples;
	int64_t start = INT64_MAX, end = INT64_MIN;

	for (; r < samples + *count && r->thread == samples->thread &&
	     (r->time != PT_NO_TIME) == timed && pt_is_span(r) == is_span &&
	     has_negative(r, s->nmetrics) == apart;
	     r++) {
		start = PT_MIN(start, r->time);
		end = PT_MAX(end, pt_time_after(r->time, r->duration));
	}
	if (timed)
		extend(cs, start, end);
	*count = (size_t)(r - samples);
	if (!timed)
		cs->nuntimed_samples += *count;
	else if (is_span)
		cs->nspans += *count;
	else
		cs->ntimed_samples += *count;
	if (timed && !c->sums_only && keep_run(c, s, samples, *count) == -1)
		return pt_nomem(e);
	if (pt_aggregate_add(timed ? &cs->timed_sums : &cs->untimed_sums, s,
		samples, *count, apart, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	return 0;
}

static int
capture_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_capture *c = (struct pt_capture *)sink;

	for (size_t run; count > 0; samples += run, count -= run) {
		run = count;
		if (add_run(c, s, samples, &run, e) == -1)
			return -1;
	}
	keep_within_limit(c, s);
	return 0;
}

static int
capture_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_capture *c = (struct pt_capture *)sink;
	struct pt_capture_section *cs = &c->at[c->count - 1];
	struct pt_capture_event kept = {.time = event->time,
	    .duration = event->duration,
	    .node = event->node,
	    .thread = event->thread,
	    .kind = event->kind};

	if (pt_event_is_timed(event))
		extend(cs, event->time,
		    pt_time_after(event->time,
			event->kind == PT_WAIT ? event->duration : 0));
	if (c->sums_only)
		return 0;
	pt_buf_add(&cs->event_text, event->text);
	kept.text = cs->event_text.len;
	if (cs->event_text.failed ||
	    add_text(c, event->type, &kept.type) == -1 ||
	    add_text(c, event->attrs, &kept.attrs) == -1 ||
	    PT_GROW(cs->events, cs->events_cap, cs->nevents + 1) == -1)
		return pt_nomem(e);
	cs->events[cs->nevents++] = kept;
	c->bytes += sizeof(kept) + event->text.len;
	keep_within_limit(c, s);
	return 0;
}

struct pt_event
pt_capture_event(const struct pt_capture_section *cs, size_t i)
{
	const struct pt_capture_event *kept = &cs->events[i];
	const size_t start = i == 0 ? 0 : kept[-1].text;

	return (struct pt_event){.kind = kept->kind,
	    .node = kept->node,
	    .thread = kept->thread,
	    .time = kept->time,
	    .duration = kept->duration,
	    .type = pt_strings_get(&cs->texts, kept->type),
	    .text = pt_str(
		pt_buf_str(&cs->event_text).p + start, kept->text - start),
	    .attrs = pt_strings_get(&cs->texts, kept->attrs)};
}

/* By time, then the longer first, then in the order in which they came. */
static int
compare_indexes(const void *left, const void *right, void *records)
{
	const size_t i = *(const size_t *)left, j = *(const size_t *)right;
	const struct pt_timed *a = (const struct pt_timed *)records + i,
			      *b = (const struct pt_timed *)records + j;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	if (a->duration != b->duration)
		return a->duration > b->duration ? -1 : 1;
	return PT_ORDER(i, j);
}

/* Rearrange an array of items of any size, using the scratch array. */
static void
reorder(
    void *items, size_t size, const size_t *order, size_t count, void *scratch)
{
	if (size == 0)
		return;
	for (size_t i = 0; i < count; i++)
		memcpy((char *)scratch + i * size,
		    (char *)items + order[i] * size, size);
	memcpy(items, scratch, count * size);
}

static int
sort_records(struct pt_capture_records *r)
{
	size_t *order;
	struct pt_timed *scratch;

	if (!r->unsorted)
		return 0;
	order = calloc(r->count, sizeof(*order));
	scratch = calloc(r->count, sizeof(*scratch));
	if (order != NULL && scratch != NULL) {
		for (size_t i = 0; i < r->count; i++)
			order[i] = i;
		qsort_r(
		    order, r->count, sizeof(*order), compare_indexes, r->at);
		reorder(r->at, sizeof(*r->at), order, r->count, scratch);
		reorder(r->attrs.at, r->attrs.width, order, r->count, scratch);
		for (size_t i = 0; i < r->nvalues; i++)
			reorder(r->values[i].at, r->values[i].width, order,
			    r->count, scratch);
		r->unsorted = false;
	}
	free(order);
	free(scratch);
	return r->unsorted ? -1 : 0;
}

static int
capture_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_capture *c = (struct pt_capture *)sink;
	struct pt_capture_section *cs = &c->at[c->count - 1];

	if (pt_aggregate_close(&cs->timed_sums, s, e) == -1 ||
	    pt_aggregate_close(&cs->untimed_sums, s, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	keep_within_limit(c, s);
	for (size_t i = 0; i < cs->nthreads; i++)
		if (sort_records(&cs->threads[i].spans) == -1 ||
		    sort_records(&cs->threads[i].samples) == -1)
			return pt_nomem(e);
	c->earlier_section_bytes += s->bytes;
	if (!pt_budget_allows(s, c->earlier_section_bytes))
		return pt_budget_fail(s, e);
	return 0;
}

static void
capture_free(struct pt_sink *sink)
{
	struct pt_capture *c = (struct pt_capture *)sink;

	for (size_t i = 0; i < c->count; i++) {
		free_times(&c->at[i]);
		pt_aggregate_free(&c->at[i].timed_sums);
		pt_aggregate_free(&c->at[i].untimed_sums);
		pt_section_free(c->at[i].section);
	}
	free(c->at);
	free(c);
}

struct pt_capture *
pt_capture_new(struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = capture_begin,
	    .samples = capture_samples,
	    .event = capture_event,
	    .end = capture_end,
	    .free = capture_free};

	return pt_sink_new(&ops, sizeof(struct pt_capture), e);
}

size_t
pt_capture_search(
    const struct pt_capture_records *records, size_t from, int64_t time)
{
	size_t step = 1, end;

	/* The answer is usually near, so find a bound by doubling first. */
	while (from + step <= records->count &&
	    records->at[from + step - 1].time < time) {
		from += step;
		step *= 2;
	}
	for (end = PT_MIN(from + step - 1, records->count); from < end;) {
		const size_t middle = from + (end - from) / 2;

		if (records->at[middle].time < time)
			from = middle + 1;
		else
			end = middle;
	}
	return from;
}
