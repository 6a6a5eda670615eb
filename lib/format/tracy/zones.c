/* Zones become spans, their source locations frames, and their text labels. */
#include <stdlib.h>

#include "format/tracy/reader.h"
#include "model/attrs.h"

/* A zone is these fields, then its children, then the time to its end. */
enum {
	ZONE_LOCATION = 0,
	ZONE_START = 2,
	ZONE_EXTRA = 10,
	ZONE_CHILDREN = 14,
	ZONE_HEAD_BYTES = 18,
	ZONE_END_BYTES = 8,
};

/* The end of a zone that was open when the capture stopped. */
#define STILL_OPEN (-1)
/* The location of all zones past Tracy's limit on locations. */
#define NO_LOCATION INT16_MAX

struct extra {
	uint32_t text, name;
};

static uint32_t
unknown_frame(struct pt_tracy *t)
{
	return pt_add_function(t->d->section, PT_STR("[unknown]"));
}

static uint32_t
read_location(struct pt_tracy *t)
{
	struct pt_section *s = t->d->section;
	const uint32_t name = pt_tracy_string_ref(t, "a zone's name");
	const uint32_t function = pt_tracy_string_ref(t, "a zone's function");
	const uint32_t file = pt_tracy_string_ref(t, "a zone's file");
	struct pt_frame frame = {.line = pt_cursor_u32(&t->c, "a zone's line")};
	/* Tracy stores 0xBBGGRR, with 0 for none. The attr is 0xAARRGGBB. */
	const uint32_t color =
	    __builtin_bswap32(pt_cursor_u32(&t->c, "a zone's color")) >> 8;

	if ((frame.name = pt_add_string(s, pt_tracy_string(t, name))) == 0 &&
	    (frame.name = pt_add_string(s, pt_tracy_string(t, function))) == 0)
		return unknown_frame(t);
	frame.file = pt_add_string(s, pt_tracy_string(t, file));
	if (color != 0)
		pt_attr_add_hex(
		    &t->d->scratch, PT_ATTR_COLOR, 0xff000000 | color);
	frame.attrs = pt_add_buf(s, &t->d->scratch);
	return pt_add_frame(s, frame);
}

/* Static locations are listed by key, and then their keys in order. */
static void
read_static_locations(struct pt_tracy *t)
{
	struct pt_tracy_zones *z = &t->zones;
	struct pt_map by_key = {0};
	uint64_t left = pt_cursor_u64(&t->c, "the number of source locations");

	while (pt_tracy_next(t, &left)) {
		const uint64_t key = pt_cursor_u64(&t->c, "a source location");
		const uint32_t frame = read_location(t);

		if (frame != 0)
			pt_tracy_map_put(t, &by_key, key, frame);
		else if (!t->c.failed)
			pt_tracy_ok(t, pt_decoder_check(t->d, t->e));
	}
	left = pt_cursor_u64(&t->c, "the order of source locations");
	while (pt_tracy_next(t, &left) &&
	    PT_TRACY_GROW(t, z->static_frames, z->static_cap, z->nstatic + 1))
		z->static_frames[z->nstatic++] = pt_map_get(&by_key,
		    pt_cursor_u64(&t->c, "the order of source locations"));
	pt_map_free(&by_key);
}

void
pt_tracy_read_source_locations(struct pt_tracy *t)
{
	struct pt_tracy_zones *z = &t->zones;
	uint64_t left;

	read_static_locations(t);
	left = pt_cursor_u64(&t->c, "the number of run-time source locations");
	while (pt_tracy_next(t, &left) &&
	    PT_TRACY_GROW(
		t, z->dynamic_frames, z->dynamic_cap, z->ndynamic + 1))
		z->dynamic_frames[z->ndynamic++] = read_location(t);
	pt_tracy_skip_list(t, 10, "the counts of zones");
	pt_tracy_skip_list(t, 10, "the counts of GPU zones");
}

void
pt_tracy_read_zone_extras(struct pt_tracy *t)
{
	struct pt_tracy_zones *z = &t->zones;
	uint64_t left;

	if (t->d->sink->ignores_labels) {
		z->nextras = pt_tracy_skip_list(t, 12, "the text of zones");
		return;
	}
	left = z->nextras = pt_cursor_u64(&t->c, "the text of zones");
	while (pt_tracy_next(t, &left)) {
		struct extra extra;

		pt_tracy_skip(t, 3, "a zone's call stack");
		extra.text = pt_tracy_string_index(t, "a zone's text");
		extra.name = pt_tracy_string_index(t, "a zone's run-time name");
		pt_tracy_skip(t, 3, "a zone's color");
		pt_tracy_spool_append(t, &z->extras, &extra, sizeof(extra));
	}
}

static void
add_label(struct pt_tracy *t, struct pt_str key, uint32_t number)
{
	const struct pt_str value = pt_tracy_string(t, number);

	if (value.len > 0)
		pt_label_add(&t->d->scratch, key, value);
}

/* The caches spare the spool of strings from being read at random. */
static uint32_t
labels_of(struct pt_tracy *t, uint32_t index)
{
	struct pt_tracy_zones *z = &t->zones;
	struct extra extra;
	uint32_t labels;

	if (index >= z->nextras) {
		pt_cursor_fail(&t->c, ZONE_HEAD_BYTES - ZONE_EXTRA,
		    "damaged: a zone has text %" PRIu32
		    ", but there are %" PRIu64,
		    index, z->nextras);
		return 0;
	}
	if (t->d->sink->ignores_labels ||
	    !pt_tracy_spool_read(
		t, &z->extras, index * sizeof(extra), &extra, sizeof(extra)))
		return 0;
	labels = extra.name == 0 ?
	    pt_ids_get(&z->labels_by_text, extra.text) :
	    pt_map_get(&z->labels_by_pair, pt_pair(extra.name, extra.text));
	if (labels != 0)
		return labels;
	add_label(t, PT_STR("name"), extra.name);
	add_label(t, PT_STR("text"), extra.text);
	if ((labels = pt_add_labels(t->d->section, &t->d->scratch)) == 0)
		return 0;
	if (extra.name == 0)
		pt_tracy_ids_set(t, &z->labels_by_text, extra.text, labels);
	else
		pt_tracy_map_put(t, &z->labels_by_pair,
		    pt_pair(extra.name, extra.text), labels);
	return labels;
}

static inline uint32_t
frame_of(struct pt_tracy *t, int location)
{
	const struct pt_tracy_zones *z = &t->zones;
	uint32_t frame = 0;

	if (location >= 0 && (size_t)location < z->nstatic)
		frame = z->static_frames[location];
	else if (location < 0 && (size_t)-location <= z->ndynamic)
		frame = z->dynamic_frames[-location - 1];
	else if (location != NO_LOCATION)
		pt_cursor_fail(&t->c, ZONE_HEAD_BYTES,
		    "damaged: a zone has the unknown source location %d",
		    location);
	return frame != 0 ? frame : unknown_frame(t);
}

/* pt_cursor_take, with the usual case inline. */
static inline const uint8_t *
take(struct pt_tracy *t, struct pt_input *in, size_t n, const char *what)
{
	if (pt_input_left(in) < n)
		return pt_cursor_take(&t->c, n, what);
	in->p += n;
	return (const uint8_t *)in->p - n;
}

/* Add a difference to the thread's running time. */
static inline bool
advance(struct pt_tracy *t, int64_t *time, const uint8_t *difference)
{
	*time = (int64_t)((uint64_t)*time + pt_load64(difference));
	if (*time >= -PT_TRACY_MAX_TIME && *time <= PT_TRACY_MAX_TIME)
		return true;
	pt_cursor_fail(&t->c,
	    (size_t)((const uint8_t *)t->c.in->p - difference),
	    "damaged: a zone's time is out of range");
	return false;
}

/* Zones nest to any depth, so this keeps its own stack. */
static int
walk_zones(struct pt_tracy *t, uint32_t left)
{
	struct pt_tracy_zones *z = &t->zones;
	struct pt_nested *spans = &z->spans;
	struct pt_input *in = t->c.in;
	const int64_t origin = t->origin;
	int64_t time = 0;

	for (;;) {
		const uint8_t *p;

		while (left > 0) {
			uint32_t frame, extra, labels = 0;

			if ((p = take(t, in, ZONE_HEAD_BYTES, "a zone")) ==
				NULL ||
			    !advance(t, &time, p + ZONE_START))
				return -1;
			frame =
			    frame_of(t, (int16_t)pt_load16(p + ZONE_LOCATION));
			if ((extra = pt_load32(p + ZONE_EXTRA)) != 0)
				labels = labels_of(t, extra);
			if (t->c.failed ||
			    PT_DECODER_GROW(t->d, z->siblings, z->siblings_cap,
				spans->depth + 1, t->e) == -1)
				return -1;
			z->siblings[spans->depth] = left - 1;
			left = pt_load32(p + ZONE_CHILDREN);
			if (pt_nested_enter(spans, frame, labels, time - origin,
				t->e) == -1)
				return -1;
		}
		if (spans->depth == 0)
			return 0;
		if ((p = take(t, in, ZONE_END_BYTES, "a zone's end")) == NULL ||
		    !advance(t, &time, p) ||
		    pt_nested_leave(spans,
			time == STILL_OPEN ? spans->now : time - origin,
			t->e) == -1)
			return -1;
		left = z->siblings[spans->depth];
	}
}

void
pt_tracy_read_zones(struct pt_tracy *t, uint32_t thread)
{
	struct pt_decoder *d = t->d;
	struct pt_nested *spans = &t->zones.spans;
	const uint32_t count = pt_cursor_u32(&t->c, "the number of zones");
	struct pt_error later;

	spans->d = d;
	if (count == 0 ||
	    (d->section->nmetrics == 0 &&
		!pt_tracy_ok(t, pt_decoder_span_metrics(d, t->e))) ||
	    !pt_tracy_ok(t, pt_nested_thread(spans, thread, t->e)) ||
	    pt_tracy_ok(t, walk_zones(t, count)))
		return;
	/* Keep the zones that were waiting for their callers to end. */
	if (d->opts->keep_going && !t->e->fatal &&
	    d->section->fault == PT_SECTION_OK &&
	    pt_nested_leave_all(spans, &later) == -1)
		*t->e = later;
}

void
pt_tracy_zones_free(struct pt_tracy_zones *z)
{
	free(z->static_frames);
	free(z->dynamic_frames);
	pt_spool_free(&z->extras);
	pt_ids_free(&z->labels_by_text);
	pt_map_free(&z->labels_by_pair);
	pt_nested_free(&z->spans);
	free(z->siblings);
}
