/* From a profile that was read to records. */
#include <stdlib.h>

#include "codec/thread.h"
#include "format/firefox/markers.h"
#include "format/firefox/stacks.h"

/* A time in 2001. Other clocks count from when a machine or program started. */
#define FIRST_UNIX_TIME ((int64_t)1e18)

struct pusher {
	struct pt_firefox_profile *profile;
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_span_list *markers; /* by thread */
	struct pt_ids open_markers;
	struct pt_firefox_stacks shared;
	struct pt_span_builder spans;

	struct pt_firefox_period period;
	bool has_weight[FF_WEIGHTS], has_cpu, has_markers;
	int weight_columns[FF_WEIGHTS], cpu_column;
};

static int
check_lengths(const struct pusher *p, const struct pt_firefox_column *columns)
{
	const size_t count = columns[FF_SAMPLE_STACK].count;

	for (unsigned id = FF_SAMPLE_TIME; id <= FF_SAMPLE_WEIGHT; id++)
		if (columns[id].count != 0 && columns[id].count != count)
			return pt_fail_at_byte(p->e, p->d->in,
			    columns[id].offset,
			    "samples.%s has %zu row%s, but samples.stack has %zu",
			    pt_firefox_column_name(id).key, columns[id].count,
			    pt_plural(columns[id].count), count);
	return 0;
}

/* Leave the times in FF_SAMPLE_TIME, on the capture's clock. */
static int
settle_times(struct pusher *p, struct pt_firefox_thread *t,
    struct pt_firefox_period *sampled)
{
	struct pt_firefox_column *times = &t->tables.columns[FF_SAMPLE_TIME];
	struct pt_firefox_column *deltas =
	    &t->tables.columns[FF_SAMPLE_TIME_DELTA];
	const bool are_deltas = times->count == 0;
	int64_t shift = t->shift;

	if (are_deltas) {
		free(times->at);
		*times = *deltas;
		*deltas = (struct pt_firefox_column){0};
	}
	if (p->profile->times_are_bytes)
		times->count = 0;
	for (size_t i = 0; i < times->count; i++) {
		if (times->at[i] == PT_FIREFOX_NULL)
			continue;
		if (pt_firefox_shift(p->profile, shift, &times->at[i], p->e) ==
		    -1)
			return -1;
		if (are_deltas)
			shift = times->at[i];
		pt_firefox_widen(sampled, times->at[i]);
	}
	return 0;
}

/* Find the thread's times and metrics, and pair its markers. */
static int
survey_thread(
    struct pusher *p, struct pt_firefox_thread *t, struct pt_span_list *markers)
{
	const struct pt_firefox_column *columns = t->tables.columns;
	const int64_t origin = p->profile->processes[0].start_time;
	const int64_t start = p->profile->processes[t->process].start_time;
	struct pt_firefox_period sampled = PT_FIREFOX_NO_PERIOD;

	if (origin != PT_FIREFOX_NULL && start != PT_FIREFOX_NULL)
		t->shift = start - origin;
	if (check_lengths(p, columns) == -1 ||
	    settle_times(p, t, &sampled) == -1)
		return -1;
	if (sampled.first <= sampled.last) {
		pt_firefox_widen(&p->period, sampled.first);
		pt_firefox_widen(&p->period, sampled.last);
		/* The last sample stands for one more interval. */
		sampled.last = PT_MIN(PT_JSON_MAX_TIME,
		    sampled.last + PT_MAX(p->profile->interval, 0));
	}
	if (pt_firefox_pair_markers(
		p->profile, t, sampled, &p->open_markers, markers, p->e) == -1)
		return -1;
	for (size_t i = 0; i < markers->count; i++) {
		pt_firefox_widen(&p->period, markers->items[i].time);
		pt_firefox_widen(&p->period, markers->items[i].end);
	}
	p->has_markers |= markers->count > 0;
	p->has_weight[t->tables.weight] |= columns[FF_SAMPLE_STACK].count > 0;
	p->has_cpu |=
	    p->profile->cpu_unit > 0 && columns[FF_SAMPLE_CPU].count > 0;
	return 0;
}

static void
describe_capture(const struct pusher *p)
{
	const struct pt_firefox_profile *profile = p->profile;
	const int64_t version = profile->processed_version > 0 ?
	    profile->processed_version :
	    profile->gecko_version;
	struct pt_section *s = p->d->section;
	int64_t start = p->period.first;

	if (version > 0)
		pt_section_set_int(s, PT_ATTR_FORMAT_VERSION, version);
	/* The scripts of perf and simpleperf always claim 1 ms. */
	if (profile->interval > 0 && p->has_weight[FF_WEIGHT_SAMPLES] &&
	    !profile->times_are_bytes &&
	    !(profile->presymbolicated && profile->interval == 1000000)) {
		pt_section_set_int(s, PT_ATTR_PERIOD, profile->interval);
		pt_section_set(s, PT_ATTR_PERIOD_TYPE, PT_STR("wall"));
		pt_section_set(s, PT_ATTR_PERIOD_UNIT, PT_STR("nanoseconds"));
	}
	if (p->period.first > p->period.last)
		return;
	if (start < FIRST_UNIX_TIME &&
	    profile->processes[0].start_time >= FIRST_UNIX_TIME)
		start += profile->processes[0].start_time;
	pt_section_set_int(s, PT_ATTR_START, start);
	if (start >= FIRST_UNIX_TIME)
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	pt_section_set_int(
	    s, PT_ATTR_DURATION, p->period.last - p->period.first);
}

static int
add_metrics(struct pusher *p)
{
	/* Markers cover the same time as samples, so the two never add up. */
	const char *const names[FF_WEIGHTS] = {
	    "samples", p->has_markers ? "sampled_wall" : "wall", "bytes"};
	static const char *const units[FF_WEIGHTS] = {"count", "ms", "bytes"};
	bool has_default = false;

	if (p->has_markers && pt_decoder_span_metrics(p->d, p->e) == -1)
		return -1;
	if (!p->has_markers && !p->has_weight[FF_WEIGHT_TIME] &&
	    !p->has_weight[FF_WEIGHT_BYTES])
		p->has_weight[FF_WEIGHT_SAMPLES] = true;
	for (int i = 0; i < FF_WEIGHTS; i++) {
		if (!p->has_weight[i])
			continue;
		if ((p->weight_columns[i] = pt_decoder_metric(p->d,
			 pt_cstr(names[i]), pt_cstr(units[i]), p->e)) == -1)
			return -1;
		if (p->has_markers && !has_default)
			pt_section_set(
			    p->d->section, PT_ATTR_DEFAULT, pt_cstr(names[i]));
		has_default = true;
	}
	if (p->has_cpu &&
	    (p->cpu_column = pt_decoder_metric(
		 p->d, PT_STR("cpu"), PT_STR("nanoseconds"), p->e)) == -1)
		return -1;
	return 0;
}

static int
push_samples(struct pusher *p, const struct pt_firefox_tables *tables,
    struct pt_firefox_stacks *stacks, uint32_t thread)
{
	const struct pt_firefox_column *columns = tables->columns;

	for (size_t i = 0; i < columns[FF_SAMPLE_STACK].count; i++) {
		const int64_t time =
		    pt_firefox_value(&columns[FF_SAMPLE_TIME], i);
		const int64_t weight =
		    pt_firefox_value(&columns[FF_SAMPLE_WEIGHT], i);
		const int64_t cpu =
		    pt_firefox_value(&columns[FF_SAMPLE_CPU], i);
		struct pt_sample *r = pt_decoder_sample(p->d);

		if (pt_firefox_sample_stack(
			stacks, &columns[FF_SAMPLE_STACK], i, r) == -1)
			return -1;
		r->thread = thread;
		if (time != PT_FIREFOX_NULL)
			r->time = time - p->period.first;
		r->values[p->weight_columns[tables->weight]] =
		    weight == PT_FIREFOX_NULL ? PT_WEIGHT_ONE : weight;
		if (p->has_cpu && cpu > 0)
			r->values[p->cpu_column] =
			    (pt_weight)cpu * p->profile->cpu_unit;
		if (pt_decoder_push(p->d, p->e) == -1)
			return -1;
	}
	return 0;
}

static struct pt_str
string_if_any(const struct pt_section *s, uint32_t id)
{
	return id != 0 ? pt_string(s, id) : pt_str(NULL, 0);
}

static int
push_thread(
    struct pusher *p, struct pt_firefox_thread *t, struct pt_span_list *markers)
{
	const struct pt_section *s = p->d->section;
	const bool has_own_stacks = t->tables.columns[FF_STACK_FRAME].count > 0;
	struct pt_firefox_stacks own;
	uint32_t thread;
	int status;

	if (t->tables.columns[FF_SAMPLE_STACK].count + markers->count == 0)
		return 0;
	thread = pt_decoder_thread(p->d,
	    (struct pt_thread_spec){.name = pt_string(s, t->name),
		.tid = string_if_any(s, t->tid),
		.pid = string_if_any(s, t->pid),
		.process = string_if_any(s, t->process_name)});
	pt_firefox_stacks_open(&own, p->profile, t, p->e);
	status = push_samples(
	    p, &t->tables, has_own_stacks ? &own : &p->shared, thread);
	pt_firefox_stacks_close(&own);
	if (status == -1 || markers->count == 0)
		return status;
	return pt_span_builder_push(&p->spans, markers, thread);
}

static void
report_omissions(const struct pusher *p)
{
	static const struct {
		const char *noun, *rest;
	} words[FF_OMISSIONS] = {
	    [FF_OTHER_MARKERS] = {"network, IPC or screenshot marker", ""},
	    [FF_BAD_MARKERS] = {"marker", " without valid times"},
	    [FF_DEVTOOLS_MARKERS] = {"marker", " on another clock"},
	    [FF_COUNTERS] = {"counter", ""},
	    [FF_ALLOCATIONS] = {"allocation", ""},
	};
	const uint64_t *counts = p->profile->left_out;
	struct pt_buf text = {0};

	for (size_t i = 0; i < FF_OMISSIONS; i++)
		if (counts[i] > 0)
			pt_buf_printf(&text, "%s%" PRIu64 " %s%s%s",
			    text.len > 0 ? ", " : "", counts[i], words[i].noun,
			    pt_plural(counts[i]), words[i].rest);
	if (text.len > 0)
		pt_decoder_warn(p->d, "left out %s", pt_buf_cstr(&text));
	pt_buf_free(&text);
}

static int
push_all(struct pusher *p)
{
	struct pt_firefox_profile *profile = p->profile;

	for (size_t i = 0; i < profile->nthreads; i++)
		if (survey_thread(p, &profile->threads[i], &p->markers[i]) ==
		    -1)
			return -1;
	describe_capture(p);
	if (add_metrics(p) == -1)
		return -1;
	p->spans.origin = p->period.first;
	for (size_t i = 0; i < profile->nthreads; i++)
		if (push_thread(p, &profile->threads[i], &p->markers[i]) == -1)
			return -1;
	report_omissions(p);
	return 0;
}

int
pt_firefox_push(struct pt_firefox_profile *profile, struct pt_error *e)
{
	struct pusher p = {.profile = profile,
	    .d = profile->j.d,
	    .e = e,
	    .markers = calloc(profile->nthreads + 1, sizeof(*p.markers)),
	    .spans = {.d = profile->j.d, .e = e},
	    .period = PT_FIREFOX_NO_PERIOD};
	int status;

	if (p.markers == NULL)
		return pt_nomem(e);
	pt_firefox_stacks_open(&p.shared, profile, NULL, e);
	status = push_all(&p);
	pt_firefox_stacks_close(&p.shared);
	pt_span_builder_close(&p.spans);
	pt_ids_free(&p.open_markers);
	for (size_t i = 0; i < profile->nthreads; i++)
		pt_span_list_free(&p.markers[i]);
	free(p.markers);
	return status;
}
