/* From a pt_speedscope_file to records. Each profile is checked, then pushed.
 */
#include <stdlib.h>

#include "codec/track.h"
#include "format/speedscope/read.h"

/* One opening of a frame. They are listed in order, so parents come first. */
struct call {
	pt_weight self;
	int64_t end;     /* in base units */
	uint32_t caller; /* an index of calls; 0 is the thread */
	uint32_t node;
};

struct pusher {
	struct pt_speedscope_file *f;
	struct pt_decoder *d;
	struct pt_error *e;
	int columns[PT_UNIT_BYTES + 1], calls_column;
	int64_t origin;
	struct call *calls;
	size_t calls_cap;
	struct pt_ids thread_by_name;
	uint32_t ntracks;
};

static bool
is_timed(const struct pt_speedscope_profile *p)
{
	return p->type == PT_SPEEDSCOPE_EVENTED && p->unit == PT_UNIT_TIME;
}

static inline pt_weight
divide_rounding(pt_weight n, int64_t by)
{
	n += n < 0 ? -by / 2 : by / 2;
	/* 128-bit division is a slow call; most values don't need it. */
	return n == (int64_t)n ? (int64_t)n / by : n / by;
}

/* A value of the file as a weight in base units. Times are whole. */
static inline bool
convert(const struct pt_speedscope_profile *p, pt_weight value, pt_weight *out)
{
	if (__builtin_mul_overflow(value, p->factor, &value) ||
	    pt_weight_abs(value) > (pt_weight)INT64_MAX * PT_SPEEDSCOPE_ONE)
		return false;
	if (p->unit == PT_UNIT_TIME)
		*out =
		    divide_rounding(value, PT_SPEEDSCOPE_ONE) * PT_WEIGHT_ONE;
	else
		*out =
		    divide_rounding(value, PT_SPEEDSCOPE_ONE / PT_WEIGHT_ONE);
	return true;
}

/* The same for a position on the axis, where differences must fit too. */
static inline bool
convert_place(
    const struct pt_speedscope_profile *p, pt_weight value, pt_weight *out)
{
	return convert(p, value, out) &&
	    pt_weight_abs(*out) <= pt_weight_of(PT_JSON_MAX_TIME);
}

void
pt_speedscope_blame(const struct pt_speedscope_file *f,
    const struct pt_speedscope_profile *p, size_t i)
{
	const struct pt_str name = pt_string(f->j.d->section, p->name);
	const struct pt_error cause = *f->j.e;

	if (cause.fatal)
		return;
	if (name.len == 0)
		pt_fail(f->j.e, "%s, in profile %zu", cause.text, i);
	else
		pt_fail(f->j.e, "%s, in profile %zu (%.*s)", cause.text, i,
		    PT_STR_ARG(name));
}

#define fail_at(u, array, i, ...) \
	(pt_fail((u)->e, __VA_ARGS__), \
	    pt_fail_in((u)->e, "%s: %s[%zu]", (u)->d->in->name, array, i))

static int
fail_index(struct pusher *u, const char *array, size_t i, uint32_t index)
{
	return fail_at(u, array, i,
	    "frame index %" PRIu32 " is out of range: there are %zu frames",
	    index, u->f->nframes);
}

static void
resolve_stacks(struct pt_speedscope_file *f)
{
	for (size_t i = 1; i <= f->nstacks; i++) {
		struct pt_speedscope_stack *s = &f->stacks[i];
		const uint32_t caller =
		    s->caller != 0 ? f->stacks[s->caller].node : 0;

		if (s->index < f->nframes && (caller != 0 || s->caller == 0))
			s->node = pt_add_node(
			    f->j.d->section, caller, f->frames[s->index]);
	}
}

/* This converts the weights. */
static int
check_samples(struct pusher *u, struct pt_speedscope_profile *p)
{
	const struct pt_speedscope_file *f = u->f;

	if (p->nsamples != p->nweights)
		return pt_fail(u->e,
		    "%s: samples and weights differ in length (%zu and %zu)",
		    u->d->in->name, p->nsamples, p->nweights);
	for (size_t i = 0; i < p->nsamples; i++) {
		uint32_t stack = p->samples[i];

		if (stack != 0 && f->stacks[stack].node == 0) {
			while (f->stacks[stack].index < f->nframes)
				stack = f->stacks[stack].caller;
			return fail_index(
			    u, "samples", i, f->stacks[stack].index);
		}
		if (p->weights[i] < 0)
			return fail_at(u, "weights", i, "a weight is negative");
		if (!convert(p, p->weights[i], &p->weights[i]))
			return fail_at(
			    u, "weights", i, "a weight overflows 64 bits");
	}
	return 0;
}

static int
push_samples(
    struct pusher *u, const struct pt_speedscope_profile *p, uint32_t thread)
{
	for (size_t i = 0; i < p->nsamples; i++) {
		struct pt_sample *r;

		if (p->weights[i] == 0)
			continue;
		r = pt_decoder_sample(u->d);
		if (p->samples[i] != 0)
			r->node = u->f->stacks[p->samples[i]].node;
		r->thread = thread;
		r->values[u->columns[p->unit]] = p->weights[i];
		if (pt_decoder_push(u->d, u->e) == -1)
			return -1;
	}
	return 0;
}

static int
fail_close(struct pusher *u, size_t i, uint32_t frame, uint32_t open_node)
{
	const struct pt_section *s = u->d->section;
	const struct pt_str name = pt_string(s, pt_frame(s, frame)->name);
	const struct pt_str open = pt_node_name(s, open_node);

	if (pt_decoder_check(u->d, u->e) == -1)
		return -1;
	if (open_node == 0)
		return fail_at(u, "events", i,
		    "'%.*s' is closed, but nothing is open", PT_STR_ARG(name));
	return fail_at(u, "events", i,
	    "'%.*s' is closed, but the innermost open frame is '%.*s'",
	    PT_STR_ARG(name), PT_STR_ARG(open));
}

/* Pair the events as calls. This converts each `at`. */
static int
check_events(struct pusher *u, struct pt_speedscope_profile *p)
{
	struct pt_section *s = u->d->section;
	uint32_t top = 0, count = 0;
	pt_weight last = 0, at;

	if (PT_DECODER_GROW(u->d, u->calls, u->calls_cap, 1, u->e) == -1)
		return -1;
	u->calls[0] = (struct call){0};
	for (size_t i = 0; i < p->nevents; last = at, i++) {
		struct pt_speedscope_event *event = &p->events[i];
		uint32_t frame, node = u->calls[top].node;

		if (event->index >= u->f->nframes)
			return fail_index(u, "events", i, event->index);
		if (!convert_place(p, event->at, &at))
			return fail_at(u, "events", i, "at is too large");
		if (i > 0 && at < last)
			return fail_at(u, "events", i,
			    "out of order: at is less than in the event before");
		event->at = at;
		frame = u->f->frames[event->index];
		u->calls[top].self += at - last;
		if (event->opens) {
			if (count == INT32_MAX)
				return fail_at(u, "events", i, "too many");
			if (PT_DECODER_GROW(u->d, u->calls, u->calls_cap,
				(size_t)count + 2, u->e) == -1)
				return -1;
			u->calls[++count] = (struct call){
			    .caller = top, .node = pt_add_node(s, node, frame)};
			top = count;
		} else if (top != 0 && s->nodes[node].frame == frame) {
			u->calls[top].end = pt_weight_whole(at);
			top = u->calls[top].caller;
		} else {
			return fail_close(u, i, frame, node);
		}
	}
	if (pt_decoder_check(u->d, u->e) == -1)
		return -1;
	if (top != 0)
		return fail_at(u, "events", p->nevents - 1,
		    "'%.*s' is still open after the last event",
		    PT_STR_ARG(pt_node_name(s, u->calls[top].node)));
	return 0;
}

static int
push_calls(
    struct pusher *u, const struct pt_speedscope_profile *p, uint32_t thread)
{
	const struct call *call = u->calls;
	/* An axis of bytes or counts stands in for time, to keep the order. */
	const int64_t origin = is_timed(p) ? u->origin : 0;

	for (size_t i = 0; i < p->nevents; i++) {
		struct pt_sample *r;

		if (!p->events[i].opens)
			continue;
		r = pt_decoder_sample(u->d);
		r->node = (++call)->node;
		r->thread = thread;
		r->time = pt_weight_whole(p->events[i].at) - origin;
		r->duration = call->end - origin - r->time;
		r->values[u->columns[p->unit]] = call->self;
		r->values[u->calls_column] = PT_WEIGHT_ONE;
		if (pt_decoder_push(u->d, u->e) == -1)
			return -1;
	}
	return 0;
}

static uint32_t
add_thread(struct pusher *u, const struct pt_speedscope_profile *p)
{
	struct pt_section *s = u->d->section;
	uint32_t thread = pt_ids_get(&u->thread_by_name, p->name);

	if (thread == 0 || !p->is_track) {
		thread = pt_add_thread(s, (struct pt_thread){.name = p->name});
		if (pt_ids_set(&u->thread_by_name, p->name, thread) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
	}
	return p->is_track ?
	    pt_decoder_track(u->d, thread, ++u->ntracks, false) :
	    thread;
}

static int
push_profile(struct pusher *u, size_t i)
{
	struct pt_speedscope_profile *p = &u->f->profiles[i];
	const bool sampled = p->type == PT_SPEEDSCOPE_SAMPLED;
	uint32_t thread;

	if ((sampled ? check_samples(u, p) : check_events(u, p)) == -1) {
		pt_speedscope_blame(u->f, p, i);
		return -1;
	}
	thread = add_thread(u, p);
	return sampled ? push_samples(u, p, thread) : push_calls(u, p, thread);
}

static int
need_metric(struct pusher *u, int *column, const char *name, enum pt_unit unit)
{
	if (*column == -1)
		*column = pt_decoder_metric(
		    u->d, pt_cstr(name), pt_cstr(pt_unit_name(unit)), u->e);
	return *column == -1 ? -1 : 0;
}

/* In the order of the profiles, so that the first one's is the default. */
static int
add_metrics(struct pusher *u)
{
	static const char *const names[] = {[PT_UNIT_COUNT] = "samples",
	    [PT_UNIT_TIME] = "wall",
	    [PT_UNIT_BYTES] = "bytes"};

	for (size_t i = 0; i < u->f->nprofiles; i++) {
		const struct pt_speedscope_profile *p = &u->f->profiles[i];

		if (need_metric(
			u, &u->columns[p->unit], names[p->unit], p->unit) == -1)
			return -1;
		if (p->type == PT_SPEEDSCOPE_EVENTED &&
		    need_metric(u, &u->calls_column, "calls", PT_UNIT_COUNT) ==
			-1)
			return -1;
	}
	if (u->f->nprofiles > 0)
		return 0;
	return need_metric(
	    u, &u->columns[PT_UNIT_COUNT], names[PT_UNIT_COUNT], PT_UNIT_COUNT);
}

static void
widen(const struct pt_speedscope_profile *p, pt_weight value, int64_t range[2])
{
	if (!convert_place(p, value, &value))
		return;
	range[0] = PT_MIN(range[0], pt_weight_whole(value));
	range[1] = PT_MAX(range[1], pt_weight_whole(value));
}

/* The timed profiles share one axis. */
static void
set_range(struct pusher *u)
{
	int64_t range[2] = {INT64_MAX, INT64_MIN};

	for (size_t i = 0; i < u->f->nprofiles; i++) {
		const struct pt_speedscope_profile *p = &u->f->profiles[i];

		if (!is_timed(p) || p->nevents == 0)
			continue;
		widen(p, p->events[0].at, range);
		widen(p, p->events[p->nevents - 1].at, range);
		if (p->has_start)
			widen(p, p->start, range);
		if (p->end > p->events[0].at)
			widen(p, p->end, range);
	}
	if (range[0] > range[1])
		return;
	u->origin = range[0];
	pt_section_set_int(u->d->section, PT_ATTR_START, range[0]);
	pt_section_set_int(
	    u->d->section, PT_ATTR_DURATION, range[1] - range[0]);
}

int
pt_speedscope_push(struct pt_speedscope_file *f)
{
	struct pusher u = {.f = f,
	    .d = f->j.d,
	    .e = f->j.e,
	    .columns = {-1, -1, -1},
	    .calls_column = -1};
	int status;

	set_range(&u);
	resolve_stacks(f);
	if ((status = pt_decoder_check(u.d, u.e)) == 0)
		status = add_metrics(&u);
	for (size_t i = 0; i < f->nprofiles && status == 0; i++)
		status = push_profile(&u, i);
	free(u.calls);
	pt_ids_free(&u.thread_by_name);
	return status;
}
