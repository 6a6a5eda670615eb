#include "format/jfr/events.h"

#include <stdlib.h>

#include "codec/clock.h"
#include "codec/held.h"

/* What async-profiler uses when its setting of the interval is 0. */
#define DEFAULT_CPU_INTERVAL 10000000
#define DEFAULT_WALL_INTERVAL 50000000

static const struct {
	const char *name, *unit;
} metrics[PT_JFR_METRICS] = {
    [PT_JFR_SAMPLES] = {"samples", "count"},
    [PT_JFR_CPU] = {"cpu", "nanoseconds"},
    [PT_JFR_DATADOG_SAMPLES] = {"datadog_samples", "count"},
    [PT_JFR_WALL_SAMPLES] = {"wall_samples", "count"},
    [PT_JFR_NATIVE_SAMPLES] = {"native_samples", "count"},
    [PT_JFR_ALLOC_SPACE] = {"alloc_space", "bytes"},
    [PT_JFR_TLAB_SPACE] = {"tlab_space", "bytes"},
    [PT_JFR_LIVE_SPACE] = {"live_space", "bytes"},
    [PT_JFR_MALLOC_SPACE] = {"malloc_space", "bytes"},
    [PT_JFR_MONITOR_ENTER] = {"monitor_enter", "nanoseconds"},
    [PT_JFR_MONITOR_WAIT] = {"monitor_wait", "nanoseconds"},
    [PT_JFR_PARK] = {"park", "nanoseconds"},
    [PT_JFR_SLEEP] = {"sleep", "nanoseconds"},
    [PT_JFR_NATIVE_LOCK] = {"native_lock", "nanoseconds"},
};

/* The events that are read. Those of the JDK are named without "jdk.". */
static const struct pt_jfr_event {
	const char *name;
	enum pt_jfr_metric metric;
	enum weighing {
		BY_COUNT, /* 1, unless the event stands for several samples */
		BY_WEIGHT,
		BY_SIZE, /* of the TLAB if there is one, else of the object */
		BY_DURATION,
		SETTING, /* not a sample */
	} weighing;
} known_events[] = {
    {"ExecutionSample", PT_JFR_SAMPLES, BY_COUNT},
    {"CPUTimeSample", PT_JFR_CPU, BY_DURATION},
    {"NativeMethodSample", PT_JFR_NATIVE_SAMPLES, BY_COUNT},
    {"ObjectAllocationSample", PT_JFR_ALLOC_SPACE, BY_WEIGHT},
    {"ObjectAllocationInNewTLAB", PT_JFR_TLAB_SPACE, BY_SIZE},
    {"ObjectAllocationOutsideTLAB", PT_JFR_TLAB_SPACE, BY_SIZE},
    {"JavaMonitorEnter", PT_JFR_MONITOR_ENTER, BY_DURATION},
    {"JavaMonitorWait", PT_JFR_MONITOR_WAIT, BY_DURATION},
    {"ThreadPark", PT_JFR_PARK, BY_DURATION},
    {"ThreadSleep", PT_JFR_SLEEP, BY_DURATION},
    {"profiler.WallClockSample", PT_JFR_WALL_SAMPLES, BY_COUNT},
    {"profiler.LiveObject", PT_JFR_LIVE_SPACE, BY_SIZE},
    {"profiler.Malloc", PT_JFR_MALLOC_SPACE, BY_SIZE},
    {"profiler.NativeLock", PT_JFR_NATIVE_LOCK, BY_DURATION},
    {"datadog.ExecutionSample", PT_JFR_DATADOG_SAMPLES, BY_COUNT},
    {"datadog.MethodSample", PT_JFR_WALL_SAMPLES, BY_COUNT},
    {"ActiveSetting", PT_JFR_METRICS, SETTING},
};

/* What one chunk's events need beside the chunk. */
struct pass {
	struct pt_jfr_events *events;
	struct pt_jfr_chunk *chunk;
	struct pt_clock clock;
	bool has[PT_JFR_METRICS];
	int64_t periods[PT_JFR_METRICS];
	uint32_t sampled_event; /* async-profiler's setting, as a string */
};

static const struct pt_jfr_event *
find_event(struct pt_str name)
{
	static const char *const prefixes[] = {"jdk.", "com.oracle.jdk."};

	for (size_t i = 0; i < PT_COUNT(prefixes); i++)
		if (pt_str_starts(name, prefixes[i]))
			name = pt_str_from(name, strlen(prefixes[i]));
	for (size_t i = 0; i < PT_COUNT(known_events); i++)
		if (pt_str_is(name, known_events[i].name))
			return &known_events[i];
	return NULL;
}

static struct pt_cursor
first_event(struct pt_jfr_chunk *chunk)
{
	struct pt_cursor c = pt_jfr_cursor_at(chunk, chunk->all.p);

	pt_cursor_take(&c, PT_JFR_HEADER_SIZE, "a chunk's header");
	return c;
}

/* Constants come after the events that use them, so find them all first. */
static void
survey(struct pass *p)
{
	struct pt_cursor c = first_event(p->chunk);

	while (pt_cursor_left(&c) > 0 && !p->chunk->all.failed) {
		uint64_t id;
		struct pt_cursor event = pt_jfr_next_event(&c, &id);
		struct pt_jfr_type *type;

		if (id == PT_JFR_CHECKPOINT) {
			pt_jfr_read_checkpoint(p->chunk, &event);
		} else if (id == PT_JFR_METADATA) {
			continue;
		} else if ((type = pt_jfr_find_type(p->chunk, id)) == NULL) {
			p->events->undescribed++;
		} else if (type->nevents++ == 0) {
			type->event = find_event(type->name);
		}
	}
}

static int
count_skipped(
    struct pt_jfr_events *v, const struct pt_jfr_type *type, struct pt_error *e)
{
	struct pt_decoder *d = v->constants.chunk->d;
	const uint32_t before = v->skipped.count;
	uint32_t id;

	if (pt_strings_add(&v->skipped,
		pt_str(type->name.p, PT_MIN(type->name.len, 200)), &id) == -1 ||
	    PT_GROW_ZERO(
		v->skipped_counts, v->skipped_counts_cap, (size_t)id + 1) == -1)
		return pt_nomem(e);
	if (id > before)
		pt_section_charge(d->section, type->name.len + 64);
	v->skipped_counts[id] += type->nevents;
	return 0;
}

/* The JDK writes "10 ms". 0 for anything else, such as "everyChunk". */
static int64_t
parse_period(struct pt_str text)
{
	struct pt_str number;
	int64_t value, factor;

	if (!pt_str_split(&text, ' ', &number) || text.p == NULL ||
	    !pt_parse_int(number, &value) ||
	    pt_unit_parse(text, &factor) != PT_UNIT_TIME ||
	    __builtin_mul_overflow(value, factor, &value))
		return 0;
	return value;
}

/*
 * The JDK gives each type of sample a period. async-profiler puts both of its
 * intervals on jdk.ExecutionSample, and names what the first counts as "event".
 */
static void
read_setting(struct pass *p, const struct pt_jfr_value *values)
{
	struct pt_jfr_constants *k = &p->events->constants;
	const struct pt_section *s = p->chunk->d->section;
	const struct pt_str name =
	    pt_string(s, pt_jfr_text(k, values[PT_JFR_NAME]));
	const struct pt_jfr_type *of = pt_jfr_find_type(
	    p->chunk, (uint64_t)pt_jfr_number(values[PT_JFR_ID]));
	const struct pt_jfr_event *event;
	enum pt_jfr_metric metric;
	struct pt_str text;
	int64_t period = 0;

	if (pt_str_is(name, "event"))
		p->sampled_event = pt_jfr_text(k, values[PT_JFR_VALUE]);
	if (!pt_str_is(name, "period") && !pt_str_is(name, "interval") &&
	    !pt_str_is(name, "wall"))
		return;
	if (of == NULL || (event = find_event(of->name)) == NULL ||
	    event->weighing != BY_COUNT)
		return;
	text = pt_string(s, pt_jfr_text(k, values[PT_JFR_VALUE]));
	if (text.len > PT_NUMBER_MAX)
		return;
	metric = pt_str_is(name, "wall") ? PT_JFR_WALL_SAMPLES : event->metric;
	if (pt_str_is(name, "period"))
		period = parse_period(text);
	else if (pt_parse_int(text, &period) && period == 0)
		period = -1;
	if (p->periods[metric] == 0)
		p->periods[metric] = period;
}

/* The chunk's period for a metric, with async-profiler's defaults filled in. */
static struct pt_jfr_period
chunk_period(const struct pass *p, enum pt_jfr_metric metric)
{
	struct pt_section *s = p->chunk->d->section;
	const struct pt_str event = pt_string(s, p->sampled_event);
	struct pt_jfr_period period = {.value = p->periods[metric]};
	int64_t usual = 0;

	if (metric == PT_JFR_WALL_SAMPLES || metric == PT_JFR_NATIVE_SAMPLES ||
	    pt_str_is(event, "wall")) {
		if (period.value == 0 && pt_str_is(event, "wall"))
			period.value = p->periods[PT_JFR_SAMPLES];
		period.type = pt_add_string(s, PT_STR("wall"));
		usual = DEFAULT_WALL_INTERVAL;
	} else if (event.len == 0 || pt_str_is(event, "cpu") ||
	    pt_str_is(event, "cpu-clock") || pt_str_ends(event, "timer")) {
		period.type = pt_add_string(s, PT_STR("cpu"));
		usual = DEFAULT_CPU_INTERVAL;
	} else {
		period.type = p->sampled_event;
	}
	if (period.value < 0)
		period.value = usual;
	return period;
}

/* The attrs describe the default metric, and a period of 0 is unknown. */
static void
set_period_attrs(const struct pt_jfr_events *v)
{
	struct pt_section *s = v->constants.chunk->d->section;
	const struct pt_jfr_period *period = v->periods;
	struct pt_str type;

	for (size_t m = 0; m + 1 < PT_JFR_METRICS && !v->seen[m]; m++)
		period++;
	if (period->value == 0)
		return;
	type = pt_string(s, period->type);
	pt_section_set_int(
	    s, PT_ATTR_PERIOD, period->varies ? 0 : period->value);
	pt_section_set(s, PT_ATTR_PERIOD_TYPE, type);
	pt_section_set(s, PT_ATTR_PERIOD_UNIT,
	    pt_str_is(type, "cpu") || pt_str_is(type, "wall") ?
		PT_STR("nanoseconds") :
		PT_STR("count"));
}

static void
note_periods(struct pass *p)
{
	for (enum pt_jfr_metric m = 0; m < PT_JFR_METRICS; m++) {
		struct pt_jfr_period *known = &p->events->periods[m], now;

		if (!p->has[m] || strcmp(metrics[m].unit, "count") != 0)
			continue;
		now = chunk_period(p, m);
		if (known->value == 0)
			*known = now;
		else if (now.value != 0 &&
		    (now.value != known->value || now.type != known->type))
			known->varies = true;
	}
}

static int64_t
nanoseconds(struct pass *p, struct pt_cursor *event, int64_t ticks)
{
	const uint64_t size = ticks < 0 ? -(uint64_t)ticks : (uint64_t)ticks;

	if (size > p->clock.max_ticks) {
		pt_cursor_fail(
		    event, 0, "damaged: an event's time overflows 64 bits");
		return 0;
	}
	return (ticks < 0 ? -1 : 1) * pt_clock_nanoseconds(&p->clock, size);
}

static int64_t
weigh(struct pass *p, struct pt_cursor *event, enum weighing weighing,
    const struct pt_jfr_value *values)
{
	const int64_t weight = pt_jfr_number(values[PT_JFR_WEIGHT]);
	const int64_t tlab = pt_jfr_number(values[PT_JFR_TLAB_SIZE]);

	if (weighing == BY_COUNT)
		return PT_MAX(weight, 1);
	if (weighing == BY_WEIGHT)
		return weight;
	if (weighing == BY_SIZE)
		return tlab != 0 ? tlab : pt_jfr_number(values[PT_JFR_SIZE]);
	/* The counters of two processors can disagree by a little. */
	return nanoseconds(
	    p, event, PT_MAX(pt_jfr_number(values[PT_JFR_DURATION]), 0));
}

static void
read_sample(struct pass *p, struct pt_cursor *event,
    const struct pt_jfr_event *kind, const struct pt_jfr_value *values)
{
	struct pt_jfr_events *v = p->events;
	struct pt_decoder *d = p->chunk->d;
	const uint64_t ticks =
	    (uint64_t)pt_jfr_number(values[PT_JFR_START_TIME]);
	struct pt_held_sample sample = {.metric = kind->metric};

	sample.stack = pt_jfr_cached_stack(
	    &v->stacks, &v->constants, values[PT_JFR_STACK_TRACE]);
	sample.thread = pt_jfr_thread(&v->constants, values[PT_JFR_THREAD]);
	sample.labels = pt_jfr_labels(
	    &v->constants, values[PT_JFR_STATE], values[PT_JFR_CLASS]);
	sample.value = weigh(p, event, kind->weighing, values);
	if (values[PT_JFR_START_TIME].field == NULL)
		sample.time = PT_NO_TIME;
	else if (__builtin_add_overflow(p->chunk->start - v->origin,
		     nanoseconds(
			 p, event, (int64_t)(ticks - p->chunk->start_ticks)),
		     &sample.time))
		pt_cursor_fail(
		    event, 0, "damaged: an event's time overflows 64 bits");
	if (p->chunk->all.failed ||
	    !pt_cursor_check(event, pt_decoder_check(d, event->e)))
		return;
	if (!v->seen[PT_JFR_SAMPLES])
		pt_hold_sample(&v->held, sample);
	else
		pt_cursor_check(event,
		    pt_push_held_sample(d, &sample, sample.stack,
			v->columns[kind->metric], event->e));
}

/* Read either the settings or the samples. */
static void
read_known(struct pass *p, bool settings, uint64_t count)
{
	struct pt_cursor c = first_event(p->chunk);
	struct pt_jfr_value values[PT_JFR_ROLES];

	while (count > 0 && !p->chunk->all.failed) {
		uint64_t id;
		struct pt_cursor event = pt_jfr_next_event(&c, &id);
		const struct pt_jfr_type *type = pt_jfr_find_type(p->chunk, id);

		if (type == NULL || type->event == NULL ||
		    (type->event->weighing == SETTING) != settings)
			continue;
		count--;
		pt_jfr_read_record(p->chunk, &event, type, values);
		if (event.failed)
			return;
		if (settings)
			read_setting(p, values);
		else
			read_sample(p, &event, type->event, values);
	}
}

int
pt_jfr_release_samples(struct pt_jfr_events *v, struct pt_error *e)
{
	struct pt_decoder *d = v->constants.chunk->d;
	struct pt_held_sample sample;
	uint64_t offset = 0;
	int status;

	set_period_attrs(v);
	for (size_t m = 0; m < PT_JFR_METRICS; m++) {
		if (!v->seen[m] || v->declared[m])
			continue;
		if ((v->columns[m] =
			    pt_decoder_metric(d, pt_cstr(metrics[m].name),
				pt_cstr(metrics[m].unit), e)) == -1)
			return -1;
		v->declared[m] = true;
	}
	while ((status = pt_next_held_sample(&v->held, &offset, &sample, e)) ==
		1 &&
	    (status = pt_push_held_sample(
		 d, &sample, sample.stack, v->columns[sample.metric], e)) == 0)
		;
	pt_spool_free(&v->held);
	return status;
}

int
pt_jfr_read_events(struct pt_jfr_events *v, struct pt_error *e)
{
	struct pt_jfr_chunk *chunk = v->constants.chunk;
	struct pass p = {
	    .events = v, .chunk = chunk, .clock = pt_clock(chunk->frequency)};
	uint64_t nsettings = 0, nsamples = 0;

	survey(&p);
	if (chunk->all.failed)
		return -1;
	for (size_t i = 0; i < chunk->ntypes; i++) {
		const struct pt_jfr_type *type = &chunk->types[i];

		if (type->event == NULL) {
			if (type->nevents > 0 &&
			    count_skipped(v, type, e) == -1)
				return -1;
		} else if (type->event->weighing == SETTING) {
			nsettings += type->nevents;
		} else {
			nsamples += type->nevents;
			v->seen[type->event->metric] = true;
			p.has[type->event->metric] = true;
		}
	}
	pt_jfr_begin_constants(&v->constants);
	pt_jfr_check_stack_cache(&v->stacks, &v->constants);
	read_known(&p, true, nsettings);
	note_periods(&p);
	if (chunk->all.failed ||
	    (v->seen[PT_JFR_SAMPLES] && pt_jfr_release_samples(v, e) == -1))
		return -1;
	read_known(&p, false, nsamples);
	return pt_cursor_status(&chunk->all);
}

void
pt_jfr_warn_of_events(const struct pt_jfr_events *v)
{
	const struct pt_decoder *d = v->constants.chunk->d;
	uint64_t total = 0;
	uint32_t most = 0;

	for (uint32_t id = 0;
	     id <= v->skipped.count && v->skipped_counts != NULL; id++) {
		total += v->skipped_counts[id];
		if (v->skipped_counts[id] > v->skipped_counts[most])
			most = id;
	}
	if (total > 0)
		pt_decoder_warn(d,
		    "left out %" PRIu64
		    " event%s that no metric counts, such as %s",
		    total, pt_plural(total),
		    pt_strings_get(&v->skipped, most).p);
	if (v->undescribed > 0)
		pt_decoder_warn(d,
		    "left out %" PRIu64
		    " event%s whose type the metadata does not describe",
		    v->undescribed, pt_plural(v->undescribed));
	for (size_t m = 0; m < PT_JFR_METRICS; m++)
		if (v->periods[m].varies)
			pt_decoder_warn(d,
			    "the metric %s adds up chunks with different sampling periods",
			    metrics[m].name);
}

void
pt_jfr_events_free(struct pt_jfr_events *v)
{
	pt_jfr_constants_free(&v->constants);
	pt_jfr_empty_stack_cache(&v->stacks);
	pt_spool_free(&v->held);
	pt_strings_free(&v->skipped);
	free(v->skipped_counts);
}
