#include <stdio.h>
#include <stdlib.h>

#include "format/easyprof/reader.h"
#include "model/attrs.h"

/* No clock that counts from boot has reached 2001. */
#define EARLIEST_DATE ((int64_t)1000000000 * 1000000000)

struct header {
	uint64_t pid, frequency, begin, end;
	uint32_t records, descriptors, threads, bookmarks;
};

static int
take_uint(
    struct pt_easyprof_reader *r, size_t size, const char *what, uint64_t *n)
{
	const uint8_t *p = pt_input_take(r->d->in, size, what, r->e);
	uint8_t bytes[8] = {0};

	if (p == NULL)
		return -1;
	memcpy(bytes, p, size);
	*n = pt_load64(bytes);
	return 0;
}

/* Take a size and that many bytes. Fewer than least are damage. */
static const uint8_t *
take_record(
    struct pt_easyprof_reader *r, const char *what, size_t least, size_t *size)
{
	struct pt_input *in = r->d->in;
	uint64_t n;

	if (take_uint(r, 2, what, &n) == -1)
		return NULL;
	if ((*size = n) >= least)
		return pt_input_take(in, n, what, r->e);
	pt_fail_at_byte(r->e, in, pt_input_offset(in) - 2,
	    "%s has %zu bytes, and needs at least %zu", what, *size, least);
	return NULL;
}

/* Fail for a field that starts so many bytes back. */
static int
damaged(const struct pt_easyprof_reader *r, size_t back, const char *cause)
{
	return pt_fail_at_byte(
	    r->e, r->d->in, pt_input_offset(r->d->in) - back, "%s", cause);
}

static int
take_magic(struct pt_easyprof_reader *r, const char *what)
{
	struct pt_input *in = r->d->in;
	const uint8_t *p = pt_input_take(in, 4, what, r->e);

	if (p != NULL && memcmp(p, PT_EASYPROF_MAGIC, 4) != 0)
		return pt_fail_at_byte(r->e, in, pt_input_offset(in) - 4,
		    "%s is not easy_profiler's '" PT_EASYPROF_MAGIC "'", what);
	return p == NULL ? -1 : 0;
}

static int
read_header(struct pt_easyprof_reader *r, struct header *h)
{
	uint64_t version;
	const uint8_t *p;
	size_t size;

	if (take_magic(r, "the magic number") == -1 ||
	    take_uint(r, 4, "the version", &version) == -1)
		return -1;
	if ((r->version = (uint32_t)version) < PT_EASYPROF_VERSION(0, 1, 0))
		return damaged(r, 4, "the version is below 0.1.0, the first");
	if (version > PT_EASYPROF_VERSION(1, 0, 0) &&
	    take_uint(r, version < PT_EASYPROF_VERSION(1, 3, 0) ? 4 : 8,
		"the process id", &h->pid) == -1)
		return -1;
	size = version < PT_EASYPROF_VERSION(2, 1, 0) ? 48 : 56;
	if ((p = pt_input_take(r->d->in, size, "the header", r->e)) == NULL)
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
		return damaged(r, size, "the clock's frequency is negative");
	r->clock = pt_clock(h->frequency);
	if (h->begin > r->clock.max_ticks)
		return damaged(
		    r, size - 8, "the start overflows 64 bits of nanoseconds");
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
		return damaged(
		    r, size + 2, "a descriptor is too short for its name");
	if (p[12] > PT_EASYPROF_VALUE)
		return damaged(
		    r, size - 12, "a descriptor has an unknown type");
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
	return pt_decoder_check(r->d, r->e);
}

/* Push the note with the attrs gathered for it. */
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
		return damaged(
		    r, size, "a time overflows 64 bits of nanoseconds");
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

static int
read_thread(struct pt_easyprof_reader *r)
{
	struct pt_section *s = r->d->section;
	struct pt_thread row;
	uint64_t tid, count;
	const uint8_t *name;
	uint32_t thread;
	size_t size;

	if (take_uint(r, r->version < PT_EASYPROF_VERSION(1, 3, 0) ? 4 : 8,
		"a thread's id", &tid) == -1 ||
	    (name = take_record(r, "a thread's name", 0, &size)) == NULL)
		return -1;
	row.name = pt_add_string(s, pt_easyprof_string(name, size));
	pt_attr_add_uint(&r->attrs, PT_ATTR_TID, tid);
	row.attrs = pt_add_buf(s, &r->attrs);
	thread = pt_add_thread(s, row);
	if (pt_decoder_check(r->d, r->e) == -1 ||
	    take_uint(r, 4, "a count of context switches", &count) == -1)
		return -1;
	while (count-- > 0)
		if (read_switch(r, thread) == -1)
			return -1;
	if (take_uint(r, 4, "a count of blocks", &count) == -1)
		return -1;
	return pt_easyprof_read_blocks(r, thread, (uint32_t)count);
}

static int
read_bookmark(struct pt_easyprof_reader *r)
{
	size_t size;
	const uint8_t *p = take_record(r, "a bookmark", 12, &size);

	if (p == NULL)
		return -1;
	if (pt_load64(p) > INT64_MAX)
		return damaged(
		    r, size, "a time overflows 64 bits of nanoseconds");
	pt_attr_add_hex(&r->attrs, PT_ATTR_COLOR, pt_load32(p + 8));
	/* Its time is in nanoseconds, whatever the clock. */
	return push_event(r,
	    (struct pt_event){.kind = PT_BOOKMARK,
		.time = (int64_t)pt_load64(p) - r->origin,
		.duration = PT_NO_TIME,
		.text = pt_easyprof_string(p + 12, size - 12)});
}

/* Before 2.1 threads run to the end, and only the count can show a cut. */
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
	if (take_magic(r, "the marker after the threads") == -1)
		return -1;
	for (uint32_t i = 0; i < h->bookmarks; i++)
		if (read_bookmark(r) == -1)
			return -1;
	return h->bookmarks == 0 ?
	    0 :
	    take_magic(r, "the marker after the bookmarks");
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
		    " record%s overlapped or stood out of order: sorted by end, and cut where the next begins (see pt-formats(7))",
		    r->repaired, pt_plural(r->repaired));
	if (r->blocks == 0)
		pt_decoder_warn(r->d,
		    "the capture has no blocks; the usual cause is a block still open at the dump, such as one round all of main(), which is lost with all inside it");
}

static int
read_capture(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_easyprof_reader r = {.d = d, .e = e};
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
	pt_buf_free(&r.attrs);
	pt_buf_free(&r.type);
	pt_buf_free(&r.text);
	return status;
}

int
pt_easyprof_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_input *in = d->in;
	struct pt_str rest;

	if (read_capture(d, e) == -1)
		return -1;
	/* Captures joined with cat. */
	while (pt_str_starts(rest = pt_input_peek(in, 8), PT_EASYPROF_MAGIC) &&
	    rest.len == 8)
		if (pt_decoder_end(d, e) == -1 ||
		    pt_decoder_start(d, e) == -1 || read_capture(d, e) == -1)
			return -1;
	if (rest.len > 0)
		pt_decoder_warn(d,
		    "byte %" PRIu64 ": ignored what follows the capture",
		    pt_input_offset(in));
	return 0;
}
