/* Sampled call stacks. Tracy has named their addresses already. */
#include <stdlib.h>

#include "codec/native_frame.h"
#include "format/tracy/reader.h"

/* The top two bits of a frame's id say that it is not an address. */
#define ID_KIND_SHIFT 62

struct sample {
	int64_t time;
	uint32_t thread, stack;
};

/* In the spool, the location of each of its frames follows, innermost first. */
struct stack {
	uint32_t number, depth;
};

/* The stacks taken at context switches are listed first, and then again. */
static size_t
read_wait_times(struct pt_tracy *t)
{
	struct pt_tracy_samples *s = &t->samples;
	uint64_t left = pt_cursor_u64(&t->c, "the number of wait stacks");
	int64_t time = 0;
	size_t count = 0;

	while (pt_tracy_next(t, &left) &&
	    PT_TRACY_GROW(t, s->wait_times, s->wait_times_cap, count + 1)) {
		time = pt_tracy_time(t, time, "a wait stack's time");
		s->wait_times[count++] = time;
		pt_tracy_skip(t, 3, "a wait stack");
	}
	if (count > 0)
		qsort(s->wait_times, count, sizeof(time), pt_compare_int64);
	t->left_out[PT_TRACY_WAIT_STACKS] += count;
	return count;
}

void
pt_tracy_read_thread_samples(struct pt_tracy *t, uint32_t thread)
{
	struct pt_tracy_samples *s = &t->samples;
	const size_t waits = read_wait_times(t);
	uint64_t left = pt_cursor_u64(&t->c, "the number of samples");
	struct sample sample = {.thread = thread};

	while (pt_tracy_next(t, &left)) {
		sample.time = pt_tracy_time(t, sample.time, "a sample's time");
		sample.stack =
		    (uint32_t)pt_cursor_uint(&t->c, 3, "a sample's stack");
		if (waits > 0 &&
		    bsearch(&sample.time, s->wait_times, waits,
			sizeof(sample.time), pt_compare_int64) != NULL)
			continue;
		if (sample.stack != 0)
			pt_tracy_ids_set(t, &s->nodes, sample.stack, 1);
		s->last_stack = PT_MAX(s->last_stack, sample.stack);
		pt_tracy_spool_append(t, &s->samples, &sample, sizeof(sample));
	}
}

static uint32_t
find_location(struct pt_tracy *t, uint64_t id)
{
	struct pt_tracy_samples *s = &t->samples;
	uint32_t location = pt_map_get(&s->location_by_id, id);

	if (location != 0)
		return location;
	location = (uint32_t)s->location_by_id.count + 1;
	if (PT_TRACY_GROW(
		t, s->locations, s->locations_cap, (size_t)location + 1) &&
	    pt_tracy_map_put(t, &s->location_by_id, id, location))
		s->locations[location] = (struct pt_tracy_location){.id = id};
	return location;
}

/* Allocations and zones have stacks too. Keep only those of samples. */
static void
read_stack_table(struct pt_tracy *t)
{
	struct pt_tracy_samples *s = &t->samples;
	uint64_t left = pt_cursor_u64(&t->c, "the number of stacks");
	struct stack stack = {0};

	if (s->last_stack > left)
		pt_cursor_fail(&t->c, 8,
		    "damaged: a sample has stack %" PRIu32
		    ", but there are %" PRIu64,
		    s->last_stack, left);
	while (pt_tracy_next(t, &left)) {
		stack.number++;
		stack.depth = pt_cursor_u16(&t->c, "a stack's depth");
		if (pt_ids_get(&s->nodes, stack.number) == 0) {
			pt_tracy_skip(t, 8 * (uint64_t)stack.depth, "a stack");
			continue;
		}
		pt_tracy_spool_append(t, &s->stacks, &stack, sizeof(stack));
		for (uint32_t i = 0; i < stack.depth && !t->c.failed; i++) {
			const uint32_t location =
			    find_location(t, pt_cursor_u64(&t->c, "a stack"));

			pt_tracy_spool_append(
			    t, &s->stacks, &location, sizeof(location));
		}
	}
}

/* An address keeps its low 62 bits, whose top two are to be repeated. */
static uint64_t
address_of(uint64_t id)
{
	return id >> ID_KIND_SHIFT != 0 ? 0 : id | id >> 60 << ID_KIND_SHIFT;
}

/* Add a string to the section, unless it is such as "[unknown] + 1234". */
static uint32_t
read_name(struct pt_tracy *t, const char *what)
{
	const struct pt_str text =
	    pt_tracy_string(t, pt_tracy_string_index(t, what));

	if (pt_str_starts(text, "[unknown]") || pt_str_is(text, "???") ||
	    pt_str_is(text, "[unresolved]"))
		return 0;
	return pt_add_string(t->d->section, text);
}

static void
add_frame(struct pt_tracy *t, struct pt_tracy_location *location,
    const struct pt_native_frame *frame)
{
	struct pt_tracy_samples *s = &t->samples;

	if (!PT_TRACY_GROW(t, s->frames, s->frames_cap, s->nframes + 1))
		return;
	if (location->count++ == 0)
		location->first = s->nframes;
	s->frames[s->nframes++] = pt_add_native_frame(t->d, frame);
}

static void
read_frames(
    struct pt_tracy *t, struct pt_tracy_location *location, size_t count)
{
	struct pt_section *s = t->d->section;
	const uint32_t path = read_name(t, "a stack frame's module");
	struct pt_native_frame frame = {.address = address_of(location->id)};

	if (path != 0)
		frame.module =
		    pt_add_module(s, (struct pt_module){.path = path});
	location->count = 0;
	while (count-- > 0) {
		frame.symbol =
		    pt_string(s, read_name(t, "a stack frame's name"));
		frame.file = pt_string(s, read_name(t, "a stack frame's file"));
		frame.line = pt_cursor_u32(&t->c, "a stack frame's line");
		frame.inlined = count > 0;
		pt_tracy_skip(t, 8, "a stack frame's symbol");
		if (!frame.inlined || !t->d->opts->no_inline)
			add_frame(t, location, &frame);
	}
}

static void
read_frame_table(struct pt_tracy *t)
{
	struct pt_tracy_samples *s = &t->samples;
	uint64_t left = pt_cursor_u64(&t->c, "the number of stack frames");

	while (pt_tracy_next(t, &left)) {
		const uint32_t location = pt_map_get(
		    &s->location_by_id, pt_cursor_u64(&t->c, "a stack frame"));
		const size_t count = pt_cursor_u8(&t->c, "a stack frame");

		if (location == 0)
			pt_tracy_skip(t, 3 + 18 * count, "a stack frame");
		else
			read_frames(t, &s->locations[location], count);
	}
	/* The program may have quit before it named every address. */
	for (size_t i = 1; i <= s->location_by_id.count && !t->c.failed; i++) {
		const struct pt_native_frame frame = {
		    .address = address_of(s->locations[i].id)};

		if (s->locations[i].count == 0)
			add_frame(t, &s->locations[i], &frame);
	}
}

static void
add_nodes(struct pt_tracy *t)
{
	struct pt_tracy_samples *s = &t->samples;
	uint32_t *locations = NULL;
	size_t cap = 0;
	struct stack stack;

	for (uint64_t offset = 0; offset < s->stacks.size &&
	     pt_tracy_spool_read(
		 t, &s->stacks, offset, &stack, sizeof(stack));) {
		const size_t bytes = stack.depth * sizeof(*locations);
		uint32_t node = 0;

		if (!PT_TRACY_GROW(
			t, locations, cap, (size_t)stack.depth + 1) ||
		    !pt_tracy_spool_read(t, &s->stacks, offset + sizeof(stack),
			locations, bytes))
			break;
		offset += sizeof(stack) + bytes;
		while (stack.depth-- > 0) {
			const struct pt_tracy_location *at =
			    &s->locations[locations[stack.depth]];

			for (size_t i = at->count; i-- > 0;)
				node = pt_add_node(t->d->section, node,
				    s->frames[at->first + i]);
		}
		pt_tracy_ids_set(t, &s->nodes, stack.number, node);
	}
	free(locations);
}

void
pt_tracy_read_stacks(struct pt_tracy *t)
{
	struct pt_tracy_samples *s = &t->samples;
	struct sample sample;

	read_stack_table(t);
	read_frame_table(t);
	add_nodes(t);
	for (uint64_t offset = 0; offset < s->samples.size &&
	     pt_tracy_spool_read(
		 t, &s->samples, offset, &sample, sizeof(sample));
	     offset += sizeof(sample)) {
		struct pt_sample *r = pt_decoder_sample(t->d);

		r->node = pt_ids_get(&s->nodes, sample.stack);
		r->thread = sample.thread;
		/* Where the system's clock is not Tracy's, all times are 0. */
		if (sample.time != 0)
			r->time = sample.time - t->origin;
		r->values[s->column] = PT_WEIGHT_ONE;
		pt_tracy_ok(t, pt_decoder_push(t->d, t->e));
	}
}

void
pt_tracy_samples_free(struct pt_tracy_samples *s)
{
	pt_spool_free(&s->samples);
	pt_spool_free(&s->stacks);
	pt_ids_free(&s->nodes);
	free(s->wait_times);
	pt_map_free(&s->location_by_id);
	free(s->locations);
	free(s->frames);
}
