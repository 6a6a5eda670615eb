/* From each thread's events to spans: sort, pair B with E, nest, push. */
#include <stdlib.h>

#include "format/chrome/trace.h"
#include "model/attrs.h"

/* pt_attrs_override is quadratic, so longer labels of an E are only added. */
#define MAX_OVERRIDE 1024

struct open_slice {
	size_t at; /* an index of events */
	uint32_t node;
	bool follows_end; /* an E of its name and time came first */
};

struct pusher {
	struct pt_chrome_reader *t;
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_chrome_event *spare;
	int64_t *self; /* by event */
	struct open_slice *stack;
	size_t spare_cap, self_cap, stack_cap;
	struct pt_ids open_count; /* by name */
	struct pt_ids
	    lone_ends;   /* by name: the last moment of an E with no B */
	uint32_t moment; /* counts the distinct times */
	struct pt_ids frames[PT_CHROME_COUNTER + 1]; /* by kind, then name */
	uint64_t cut;
};

/* An E's args add to its B's, and replace those with the same key. */
static uint32_t
unite_labels(struct pt_chrome_reader *t, uint32_t begin, uint32_t end)
{
	const struct pt_str first = pt_labels(t->s, begin);
	const struct pt_str second = pt_labels(t->s, end);

	if (begin == 0 || end == 0 || begin == end)
		return end != 0 ? end : begin;
	t->scratch.len = 0;
	if (second.len <= MAX_OVERRIDE) {
		pt_attrs_override(&t->scratch, first, second);
	} else {
		pt_attrs_append(&t->scratch, first);
		pt_attrs_append(&t->scratch, second);
	}
	return pt_add_labels(t->s, &t->scratch);
}

static int
open_slice(
    struct pusher *u, struct pt_chrome_event *events, size_t at, size_t *height)
{
	struct pt_chrome_event *begin = &events[at];
	const bool follows_end =
	    pt_ids_get(&u->lone_ends, begin->name) == u->moment;

	if (PT_DECODER_GROW(u->d, u->stack, u->stack_cap, *height + 1, u->e) ==
	    -1)
		return -1;
	if (pt_ids_set(&u->open_count, begin->name,
		pt_ids_get(&u->open_count, begin->name) + 1) == -1)
		return pt_nomem(u->e);
	u->stack[(*height)++] =
	    (struct open_slice){.at = at, .follows_end = follows_end};
	begin->kind = PT_CHROME_SLICE;
	/* Unless its own E comes, that one was it, and a sort swapped them. */
	if (follows_end)
		begin->end = begin->time;
	return 0;
}

/*
 * An E closes the innermost B of its name, and all inside that; without a name
 * it closes the innermost. The counts spare a search that would find none.
 */
static int
close_slices(struct pusher *u, struct pt_chrome_event *events,
    const struct pt_chrome_event *end, size_t *height)
{
	if (end->name != 0 && pt_ids_get(&u->open_count, end->name) == 0)
		return pt_ids_set(&u->lone_ends, end->name, u->moment) == -1 ?
		    pt_nomem(u->e) :
		    0;
	while (*height > 0) {
		const struct open_slice *top = &u->stack[--*height];
		struct pt_chrome_event *begin = &events[top->at];

		u->open_count.at[begin->name]--;
		if (end->name == 0 || begin->name == end->name) {
			begin->end = end->time;
			begin->labels =
			    unite_labels(u->t, begin->labels, end->labels);
			break;
		}
		if (!top->follows_end)
			begin->end = end->time;
	}
	return 0;
}

/* Give each slice its end, and drop the E events. */
static int
pair(struct pusher *u, struct pt_chrome_thread *thread)
{
	struct pt_chrome_event *events = thread->events;
	size_t height = 0, kept = 0;
	int64_t now = PT_NO_TIME;

	for (size_t i = 0; i < thread->count; i++) {
		struct pt_chrome_event x = events[i];

		u->moment += x.time != now;
		now = x.time;
		if (x.kind == PT_CHROME_END) {
			if (close_slices(u, events, &x, &height) == -1)
				return -1;
			continue;
		}
		if (x.end == PT_CHROME_RUNNING)
			x.end = thread->latest;
		events[kept++] = x;
		if (x.kind == PT_CHROME_BEGIN &&
		    open_slice(u, events, kept - 1, &height) == -1)
			return -1;
	}
	while (height > 0)
		u->open_count.at[events[u->stack[--height].at].name]--;
	thread->count = kept;
	return 0;
}

/* The height of the stack once the slices that end by this time are off it. */
static inline size_t
unwind(const struct pusher *u, const struct pt_chrome_event *events,
    size_t height, int64_t time)
{
	while (height > 0 && events[u->stack[height - 1].at].end <= time)
		height--;
	return height;
}

/* Cut each slice to fit its parent, and find its self time. */
static int
nest(struct pusher *u, struct pt_chrome_thread *thread)
{
	struct pt_chrome_event *events = thread->events;
	size_t height = 0;

	if (PT_DECODER_GROW(u->d, u->self, u->self_cap, thread->count, u->e) ==
	    -1)
		return -1;
	for (size_t i = 0; i < thread->count; i++) {
		struct pt_chrome_event *x = &events[i];

		if (x->kind != PT_CHROME_SLICE)
			continue;
		if ((height = unwind(u, events, height, x->time)) > 0) {
			const size_t parent = u->stack[height - 1].at;

			u->cut += x->end > events[parent].end;
			x->end = PT_MIN(x->end, events[parent].end);
			u->self[parent] -= x->end - x->time;
		}
		u->self[i] = x->end - x->time;
		if (PT_DECODER_GROW(
			u->d, u->stack, u->stack_cap, height + 1, u->e) == -1)
			return -1;
		u->stack[height++].at = i;
	}
	return 0;
}

static uint32_t
new_frame(struct pusher *u, const struct pt_chrome_event *x)
{
	struct pt_section *s = u->t->s;
	struct pt_frame row = {.name = x->name};
	uint32_t frame;

	if (row.name == 0)
		row.name = pt_add_string(s, PT_STR("(unnamed)"));
	if (x->kind != PT_CHROME_SLICE)
		row.attrs = pt_add_string(s,
		    x->kind == PT_CHROME_INSTANT ?
			PT_STR(PT_ATTR_KIND "=event") :
			PT_STR(PT_ATTR_KIND "=value"));
	frame = pt_add_frame(s, row);
	/* Without the memo this is only slower. */
	pt_ids_set(&u->frames[x->kind], x->name, frame);
	return frame;
}

static inline uint32_t
node_of(struct pusher *u, uint32_t caller, const struct pt_chrome_event *x)
{
	const uint32_t frame = pt_ids_get(&u->frames[x->kind], x->name);

	return pt_add_node(
	    u->t->s, caller, frame != 0 ? frame : new_frame(u, x));
}

static int
push_event(struct pusher *u, uint32_t thread, const struct pt_chrome_event *x)
{
	struct pt_chrome_reader *t = u->t;
	struct pt_event event = {.kind = PT_BOOKMARK,
	    .time = x->time - t->first,
	    .duration = PT_NO_TIME,
	    .text = pt_string(t->s, x->name)};
	struct pt_chrome_value value;

	if (x->kind == PT_CHROME_COUNTER) {
		memcpy(&value, t->values + x->labels, sizeof(value));
		event.kind = PT_COUNTER;
		event.node = node_of(u, 0, x);
		event.thread = pt_chrome_thread_id(t, thread);
		event.type = pt_string(t->s, value.type);
		event.text =
		    pt_str(t->values + x->labels + sizeof(value), value.len);
	} else {
		event.attrs = pt_labels(t->s, x->labels);
	}
	return pt_decoder_event(u->d, &event, u->e);
}

static int
push_thread(struct pusher *u, uint32_t index)
{
	const struct pt_chrome_thread *thread = &u->t->threads[index];
	size_t height = 0;

	for (size_t i = 0; i < thread->count; i++) {
		const struct pt_chrome_event *x = &thread->events[i];
		struct pt_sample *span;

		if (x->kind > PT_CHROME_INSTANT) {
			if (push_event(u, index, x) == -1)
				return -1;
			continue;
		}
		height = unwind(u, thread->events, height, x->time);
		span = pt_decoder_sample(u->d);
		span->node =
		    node_of(u, height > 0 ? u->stack[height - 1].node : 0, x);
		span->thread = thread->id != 0 ?
		    thread->id :
		    pt_chrome_thread_id(u->t, index);
		span->labels = x->labels;
		span->time = x->time - u->t->first;
		span->duration = x->end - x->time;
		if (x->kind == PT_CHROME_SLICE) {
			span->values[PT_WALL] = pt_weight_of(u->self[i]);
			span->values[PT_CALLS] = PT_WEIGHT_ONE;
			u->stack[height++] =
			    (struct open_slice){.at = i, .node = span->node};
		}
		if (pt_decoder_push(u->d, u->e) == -1)
			return -1;
	}
	return 0;
}

static int
order(struct pusher *u, struct pt_chrome_thread *thread)
{
	if (PT_DECODER_GROW(
		u->d, u->spare, u->spare_cap, thread->count / 2, u->e) == -1)
		return -1;
	if (thread->needs_pairing) {
		pt_chrome_sort_by_time(thread->events, thread->count, u->spare);
		if (pair(u, thread) == -1)
			return -1;
	}
	pt_chrome_sort_parents_first(thread->events, thread->count, u->spare);
	return 0;
}

int
pt_chrome_push_events(struct pt_chrome_reader *t)
{
	struct pusher u = {.t = t, .d = t->j.d, .e = t->j.e};
	int status = 0;

	for (uint32_t i = 0; i < t->nthreads && status == 0; i++) {
		struct pt_chrome_thread *thread = &t->threads[i];

		if (order(&u, thread) == -1 || nest(&u, thread) == -1 ||
		    push_thread(&u, i) == -1)
			status = -1;
		free(thread->events);
		thread->events = NULL;
	}
	if (u.cut > 0)
		pt_decoder_warn(u.d,
		    "cut %" PRIu64
		    " slice%s short, at the end of the enclosing one",
		    u.cut, pt_plural(u.cut));
	free(u.spare);
	free(u.self);
	free(u.stack);
	pt_ids_free(&u.open_count);
	pt_ids_free(&u.lone_ends);
	for (size_t i = 0; i < PT_COUNT(u.frames); i++)
		pt_ids_free(&u.frames[i]);
	return status;
}
