#include <stdio.h>
#include <stdlib.h>

#include "codec/thread.h"
#include "format/easyprof/push.h"
#include "model/attrs.h"

/*
 * A start after 2001 is a date: no clock that counts from boot is that large.
 */
#define EARLIEST_DATE ((int64_t)1000000000 * 1000000000)

struct header {
	uint64_t pid, frequency, begin, end;
	uint32_t records, descriptors, threads, bookmarks;
};

/* Take a 16-bit size and that many bytes, which must be at least `least`. */
static const uint8_t *
take_record(
    struct pt_easyprof_reader *r, const char *what, size_t least, size_t *size)
{
	if ((*size = pt_cursor_u16(&r->c, what)) < least)
		pt_cursor_fail(&r->c, 2,
		    "%s has %zu bytes, and needs at least %zu", what, *size,
		    least);
	return pt_cursor_take(&r->c, *size, what);
}

static void
take_magic(struct pt_easyprof_reader *r, const char *what)
{
	if (!pt_str_is(pt_cursor_bytes(&r->c, 4, what), PT_EASYPROF_MAGIC))
		pt_cursor_fail(&r->c, 4,
		    "%s is not easy_profiler's '" PT_EASYPROF_MAGIC "'", what);
}

/* A process or thread id, which grew to 64 bits in version 1.3. */
static uint64_t
take_id(struct pt_easyprof_reader *r, const char *what)
{
	return pt_cursor_uint(
	    &r->c, r->version < PT_EASYPROF_VERSION(1, 3, 0) ? 4 : 8, what);
}

static int
read_header(struct pt_easyprof_reader *r, struct header *h)
{
	const uint8_t *p;
	uint32_t version;
	size_t size;

	take_magic(r, "the magic number");
	r->version = version = pt_cursor_u32(&r->c, "the version");
	if (version < PT_EASYPROF_VERSION(0, 1, 0))
		return pt_cursor_fail(
		    &r->c, 4, "the version is below 0.1.0, the first");
	if (version > PT_EASYPROF_VERSION(1, 0, 0))
		h->pid = take_id(r, "the process id");
	size = version < PT_EASYPROF_VERSION(2, 1, 0) ? 48 : 56;
	if ((p = pt_cursor_take(&r->c, size, "the header")) == NULL)
		return -1;
	h->frequency = pt_load64(p);
	h->begin = pt_load64(p + 8);
	h->end = pt_load64(p + 16);
	h->records =
	    pt_load32(p + (version < PT_EASYPROF_VERSION(2, 0, 0) ? 24 : 40));
	h->descriptors =
	    pt_load32(p + (version < PT_EASYPROF_VERSION(2, 0, 0) ? 36 : 44));
	if (version >= PT_EASYPROF_VERSION(2, 1, 0)) {
		h->threads = pt_load32(p + 48);
		h->bookmarks = pt_load16(p + 52);
	}
	if (h->frequency > INT64_MAX)
		return pt_cursor_fail(
		    &r->c, size, "the clock's frequency is negative");
	r->clock = pt_clock(h->frequency);
	if (h->begin > r->clock.max_ticks)
		return pt_cursor_fail(&r->c, size - 8,
		    "the start overflows 64 bits of nanoseconds");
	r->origin_ticks = h->begin;
	r->origin = pt_clock_nanoseconds(&r->clock, h->begin);
	return 0;
}

static void
describe_capture(const struct pt_easyprof_reader *r, const struct header *h)
{
	struct pt_section *s = r->d->section;
	char version[32];

	snprintf(version, sizeof(version), "%u.%u.%u", r->version >> 24,
	    r->version >> 16 & 0xff, r->version & 0xffff);
	pt_section_set(s, PT_ATTR_FORMAT_VERSION, pt_cstr(version));
	if (h->pid != 0)
		pt_section_set_int(s, PT_ATTR_PID, (int64_t)h->pid);
	pt_section_set_int(s, PT_ATTR_START, r->origin);
	if (r->origin >= EARLIEST_DATE)
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	if (h->frequency != 0 && h->frequency != 1000000000)
		pt_section_set_int(
		    s, PT_ATTR_CLOCK_RATE, (int64_t)h->frequency);
	if (h->end >= h->begin && h->end <= r->clock.max_ticks)
		pt_section_set_int(s, PT_ATTR_DURATION,
		    pt_clock_nanoseconds(&r->clock, h->end) - r->origin);
}

static int
read_descriptor(struct pt_easyprof_reader *r)
{
	static const char *const kinds[] = {"event", NULL, "value"};
	struct pt_section *s = r->d->section;
	struct pt_easyprof_site *site;
	struct pt_frame frame = {0};
	size_t size, name_size;
	const uint8_t *p = take_record(r, "a descriptor", 0, &size);

	if (p == NULL ||
	    PT_DECODER_GROW(
		r->d, r->sites, r->sites_cap, r->nsites + 1, r->e) == -1)
		return -1;
	site = &r->sites[r->nsites++];
	*site = (struct pt_easyprof_site){0};
	if (size == 0)
		return 0;
	if (size < 16 || (name_size = pt_load16(p + 14)) > size - 16)
		return pt_cursor_fail(
		    &r->c, size + 2, "a descriptor is too short for its name");
	if (p[12] > PT_EASYPROF_VALUE)
		return pt_cursor_fail(
		    &r->c, size - 12, "a descriptor has an unknown type");
	site->kind = p[12];
	frame.line = (int32_t)pt_load32(p + 4);
	frame.name = pt_add_string(s, pt_easyprof_string(p + 16, name_size));
	frame.file = pt_add_string(
	    s, pt_easyprof_string(p + 16 + name_size, size - 16 - name_size));
	pt_attr_add_hex(&r->attrs, PT_ATTR_COLOR, pt_load32(p + 8));
	if (kinds[site->kind] != NULL)
		pt_attr_add(
		    &r->attrs, PT_ATTR_KIND, pt_cstr(kinds[site->kind]));
	frame.attrs = pt_add_buf(s, &r->attrs);
	site->frame = pt_add_frame(s, frame);
	site->block_frame = site->kind == PT_EASYPROF_VALUE ? 0 : site->frame;
	return pt_decoder_check(r->d, r->e);
}

/* Push the event with the attrs gathered for it. */
static int
push_event(struct pt_easyprof_reader *r, struct pt_event event)
{
	event.attrs = pt_buf_str(&r->attrs);
	r->attrs.len = 0;
	return r->attrs.failed ? pt_nomem(r->e) :
				 pt_decoder_event(r->d, &event, r->e);
}

static int
read_switch(struct pt_easyprof_reader *r, uint32_t thread)
{
	const size_t name_at =
	    r->version < PT_EASYPROF_VERSION(1, 3, 0) ? 20 : 24;
	size_t size;
	const uint8_t *p = take_record(r, "a context switch", name_at, &size);
	int64_t begin, end;

	if (p == NULL)
		return -1;
	if (PT_MAX(pt_load64(p), pt_load64(p + 8)) > r->clock.max_ticks)
		return pt_cursor_fail(
		    &r->c, size, "a time overflows 64 bits of nanoseconds");
	begin = pt_clock_nanoseconds(&r->clock, pt_load64(p)) - r->origin;
	end = pt_clock_nanoseconds(&r->clock, pt_load64(p + 8)) - r->origin;
	r->records++;
	if (end <= 0) {
		r->dropped++;
		return 0;
	}
	r->repaired += begin > end;
	begin = PT_MIN(PT_MAX(begin, 0), end);
	pt_attr_add_uint(&r->attrs, PT_ATTR_TO,
	    name_at == 20 ? pt_load32(p + 16) : pt_load64(p + 16));
	pt_attr_add(&r->attrs, PT_ATTR_PROCESS,
	    pt_easyprof_string(p + name_at, size - name_at));
	return push_event(r,
	    (struct pt_event){.kind = PT_WAIT,
		.thread = thread,
		.time = begin,
		.duration = end - begin});
}

/* A thread that comes again, as our writer repeats it, is a track of it. */
static uint32_t
add_thread(struct pt_easyprof_reader *r, uint64_t tid, struct pt_str name)
{
	struct pt_section *s = r->d->section;
	uint32_t thread = pt_map_get(&r->threads_by_tid, tid);
	char text[PT_NUMBER_MAX];

	if (thread != 0 &&
	    pt_str_equal(pt_string(s, s->threads[thread].name), name))
		return pt_easyprof_track(r, thread);
	thread = pt_decoder_thread(r->d,
	    (struct pt_thread_spec){
		.name = name, .tid = pt_id_text(text, tid)});
	if (thread != 0 && pt_map_put(&r->threads_by_tid, tid, thread) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
	return thread;
}

static int
read_thread(struct pt_easyprof_reader *r)
{
	const uint64_t tid = take_id(r, "a thread's id");
	const uint8_t *name;
	uint32_t thread, count;
	size_t size;

	if ((name = take_record(r, "a thread's name", 0, &size)) == NULL)
		return -1;
	thread = add_thread(r, tid, pt_easyprof_string(name, size));
	if (pt_decoder_check(r->d, r->e) == -1)
		return -1;
	count = pt_cursor_u32(&r->c, "a count of context switches");
	while (count-- > 0)
		if (read_switch(r, thread) == -1)
			return -1;
	count = pt_cursor_u32(&r->c, "a count of blocks");
	return r->c.failed ? -1 : pt_easyprof_read_blocks(r, thread, count);
}

static int
read_bookmark(struct pt_easyprof_reader *r)
{
	size_t size;
	const uint8_t *p = take_record(r, "a bookmark", 12, &size);

	if (p == NULL)
		return -1;
	if (pt_load64(p) > INT64_MAX)
		return pt_cursor_fail(
		    &r->c, size, "a time overflows 64 bits of nanoseconds");
	pt_attr_add_hex(&r->attrs, PT_ATTR_COLOR, pt_load32(p + 8));
	/* Its time is in nanoseconds, whatever the clock. */
	return push_event(r,
	    (struct pt_event){.kind = PT_BOOKMARK,
		.time = (int64_t)pt_load64(p) - r->origin,
		.duration = PT_NO_TIME,
		.text = pt_easyprof_string(p + 12, size - 12)});
}

/*
 * Before 2.1, threads run to the end of the file, so only the count reveals a
 * cut.
 */
static int
read_old_threads(struct pt_easyprof_reader *r, const struct header *h)
{
	struct pt_input *in = r->d->in;

	for (;;) {
		if (pt_input_fill(in, 1, r->e) == -1)
			return -1;
		if (pt_input_left(in) == 0)
			break;
		if (read_thread(r) == -1)
			return -1;
	}
	if (r->records < h->records)
		return pt_fail_at_byte(r->e, in, pt_input_offset(in),
		    "cut short: the header counts %" PRIu32
		    " records, and there are %" PRIu64,
		    h->records, r->records);
	return 0;
}

static int
read_threads(struct pt_easyprof_reader *r, const struct header *h)
{
	if (r->version < PT_EASYPROF_VERSION(2, 1, 0))
		return read_old_threads(r, h);
	for (uint32_t i = 0; i < h->threads; i++)
		if (read_thread(r) == -1)
			return -1;
	take_magic(r, "the marker after the threads");
	for (uint32_t i = 0; i < h->bookmarks; i++)
		if (read_bookmark(r) == -1)
			return -1;
	if (h->bookmarks > 0)
		take_magic(r, "the marker after the bookmarks");
	return pt_cursor_status(&r->c);
}

static void
warn_of_oddities(const struct pt_easyprof_reader *r)
{
	if (r->dropped > 0)
		pt_decoder_warn(r->d,
		    "dropped %" PRIu64
		    " record%s that ended before recording was last switched on",
		    r->dropped, pt_plural(r->dropped));
	if (r->repaired > 0)
		pt_decoder_warn(r->d,
		    "%" PRIu64
		    " record%s had times out of order, and were sorted or moved (see pt-formats(7))",
		    r->repaired, pt_plural(r->repaired));
	if (r->blocks == 0)
		pt_decoder_warn(r->d,
		    "the capture has no blocks; the usual cause is a block still open at the dump, such as one around all of main(), which is lost with all inside it");
}

static int
read_capture(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_easyprof_reader r = {
	    .d = d, .e = e, .c = pt_cursor_of_input(d->in, e)};
	struct header h = {0};
	int status = -1;

	if (read_header(&r, &h) == 0 && pt_decoder_span_metrics(d, e) == 0) {
		describe_capture(&r, &h);
		status = 0;
	}
	for (uint32_t i = 0; i < h.descriptors && status == 0; i++)
		status = read_descriptor(&r);
	if (status == 0 && (status = read_threads(&r, &h)) == 0)
		warn_of_oddities(&r);
	free(r.sites);
	pt_map_free(&r.named_frames);
	pt_map_free(&r.threads_by_tid);
	pt_buf_free(&r.attrs);
	pt_buf_free(&r.text);
	pt_buf_free(&r.outlines);
	return status;
}

int
pt_easyprof_decode(struct pt_decoder *d, struct pt_error *e)
{
	return pt_decoder_read_joined(d, PT_EASYPROF_MAGIC, read_capture, e);
}
