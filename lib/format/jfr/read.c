/*
 * Java Flight Recorder: chunks end to end, from one recording or from several
 * that were joined. They make one section, and one is in memory at a time.
 */
#include <stdio.h>
#include <stdlib.h>

#include "format/jfr/events.h"

/* The magic number, and the high byte of the major version. */
#define CHUNK_START PT_STR("FLR\0\0")

struct header {
	uint16_t major, minor;
	uint64_t size, checkpoint, metadata;
	bool unfinished;
};

struct reader {
	struct pt_decoder *d;
	struct pt_jfr_chunk chunk;
	struct pt_jfr_events events;
	uint64_t nchunks, largest;
	int64_t duration;
	uint64_t unfinished, ignored_bytes;
};

static bool
starts_chunk(struct pt_str s)
{
	return pt_str_equal(pt_str(s.p, PT_MIN(s.len, 4)),
	    pt_str(CHUNK_START.p, PT_MIN(s.len, 4)));
}

static int
read_header(struct reader *r, struct header *h, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	struct pt_jfr_chunk *chunk = &r->chunk;
	const struct pt_str bytes = pt_input_peek(in, PT_JFR_HEADER_SIZE);
	struct pt_cursor c =
	    pt_cursor_of_bytes(bytes, in->name, pt_input_offset(in), e);

	if (!starts_chunk(bytes))
		return pt_cursor_fail(
		    &c, 0, "damaged: a chunk does not start with FLR");
	if (bytes.len < PT_JFR_HEADER_SIZE) {
		pt_input_take(in, PT_JFR_HEADER_SIZE, "a chunk's header", e);
		return -1;
	}
	c.big_endian = true;
	pt_cursor_take(&c, 4, "the magic number");
	h->major = pt_cursor_u16(&c, "the version");
	h->minor = pt_cursor_u16(&c, "the version");
	if (h->major != 1 && h->major != 2)
		return pt_cursor_fail(&c, 4,
		    "this is JFR version %d.%d%s, and only versions 1 and 2 are read; record with OpenJDK 8u262 or later",
		    h->major, h->minor,
		    h->major == 0 ? ", from Oracle's JDK 7 or 8" : "");
	h->size = pt_cursor_u64(&c, "the size");
	h->checkpoint = pt_cursor_u64(&c, "an offset");
	h->metadata = pt_cursor_u64(&c, "an offset");
	chunk->start = (int64_t)pt_cursor_u64(&c, "the start");
	chunk->duration = (int64_t)pt_cursor_u64(&c, "the duration");
	chunk->start_ticks = pt_cursor_u64(&c, "the start in ticks");
	chunk->frequency = pt_cursor_u64(&c, "the frequency");
	h->unfinished = pt_cursor_u8(&c, "the state") != 0;
	return pt_cursor_status(&c);
}

/* Check the header's numbers, and take the chunk from the input. */
static int
load_chunk(struct reader *r, const struct header *h, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	struct pt_jfr_chunk *chunk = &r->chunk;
	const uint64_t offset = pt_input_offset(in);
	const uint8_t *bytes;
	int64_t end;

	if (h->metadata < PT_JFR_HEADER_SIZE || h->metadata >= h->size)
		return pt_fail_at_byte(e, in, offset,
		    "damaged: a chunk of %" PRIu64
		    " bytes has its metadata at %" PRIu64,
		    h->size, h->metadata);
	if (chunk->start < 0 || chunk->duration < 0 ||
	    __builtin_add_overflow(chunk->start, chunk->duration, &end) ||
	    (int64_t)chunk->frequency <= 0)
		return pt_fail_at_byte(e, in, offset,
		    "damaged: a chunk's start, duration or frequency is out of range");
	if (in->fd != -1 && offset <= in->size && h->size > in->size - offset)
		return pt_fail_at_byte(e, in, offset,
		    "cut short: a chunk needs %" PRIu64 " bytes, %" PRIu64
		    " left",
		    h->size, in->size - offset);
	if (h->size > r->largest) {
		pt_section_charge(r->d->section, h->size - r->largest);
		r->largest = h->size;
	}
	if (pt_section_check(r->d->section, e) == -1)
		return pt_fail_in(e,
		    "%s: byte %" PRIu64 ": a chunk of %" PRIu64 " bytes",
		    in->name, offset, h->size);
	if ((bytes = pt_input_take(in, h->size, "a chunk", e)) == NULL)
		return -1;
	chunk->all =
	    pt_cursor_of_bytes(pt_str(bytes, h->size), in->name, offset, e);
	return 0;
}

static void
set_attrs(struct reader *r, const struct header *h)
{
	struct pt_section *s = r->d->section;
	char version[16];

	if (r->nchunks++ == 0) {
		snprintf(version, sizeof(version), "%d.%d", h->major, h->minor);
		pt_section_set(s, PT_ATTR_FORMAT_VERSION, pt_cstr(version));
		r->events.origin = r->chunk.start;
		pt_section_set_int(s, PT_ATTR_START, r->chunk.start);
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	}
	r->duration = PT_MAX(
	    r->duration, r->chunk.start + r->chunk.duration - r->events.origin);
}

/* Pass over what a JVM wrote after its last flush, up to any next chunk. */
static int
skip_unflushed(struct reader *r, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	const char *next = NULL;

	while (next == NULL && pt_input_peek(in, 1).len > 0) {
		const struct pt_str ahead = pt_input_peek(in, 65536);
		size_t n = ahead.len;

		if ((next = pt_str_find(ahead, CHUNK_START)) != NULL)
			n = (size_t)(next - ahead.p);
		else if (n > CHUNK_START.len)
			n -= CHUNK_START.len;
		pt_input_take(in, n, "an unfinished chunk", e);
		r->ignored_bytes += n;
	}
	r->unfinished++;
	return pt_input_fill(in, 1, e);
}

static int
read_chunk(struct reader *r, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	struct pt_cursor c, metadata;
	struct header h = {0};
	uint64_t type;

	if (read_header(r, &h, e) == -1)
		return -1;
	if (h.metadata == 0 || (h.checkpoint == 0 && h.size >= 1 << 30)) {
		if (r->nchunks == 0)
			return pt_fail_at_byte(e, in, pt_input_offset(in),
			    "cut short: the recorder had not yet flushed this chunk; stop or dump the recording first");
		pt_input_take(in, PT_JFR_HEADER_SIZE, "a chunk's header", e);
		r->ignored_bytes += PT_JFR_HEADER_SIZE;
		return skip_unflushed(r, e);
	}
	if (load_chunk(r, &h, e) == -1)
		return -1;
	set_attrs(r, &h);
	c = pt_jfr_cursor_at(&r->chunk, r->chunk.all.p + h.metadata);
	metadata = pt_jfr_next_event(&c, &type);
	if (type != PT_JFR_METADATA)
		return pt_cursor_fail(&metadata, 0,
		    "damaged: the metadata is not where the chunk's header says");
	pt_jfr_read_metadata(&r->chunk, &metadata);
	if (r->chunk.all.failed || pt_jfr_read_events(&r->events, e) == -1)
		return -1;
	return h.unfinished ? skip_unflushed(r, e) : 0;
}

static int
read_chunks(struct reader *r, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	struct pt_str rest;

	/* Bytes too few for a header, such as a newline, hide no chunk. */
	do {
		if (read_chunk(r, e) == -1 || pt_input_fill(in, 1, e) == -1)
			return -1;
		rest = pt_input_peek(in, PT_JFR_HEADER_SIZE);
	} while (rest.len == PT_JFR_HEADER_SIZE ||
	    (rest.len > 0 && starts_chunk(rest)));
	if (rest.len > 0)
		pt_decoder_warn(r->d,
		    "byte %" PRIu64 ": ignored what follows the capture",
		    pt_input_offset(in));
	return pt_input_fill(in, PT_JFR_HEADER_SIZE, e);
}

static void
warn_of_losses(const struct reader *r)
{
	if (r->unfinished > 0)
		pt_decoder_warn(r->d,
		    "%" PRIu64
		    " unfinished chunk%s: the JVM was still running or was killed, so events after its last flush are missing (%" PRIu64
		    " byte%s ignored)",
		    r->unfinished, pt_plural(r->unfinished), r->ignored_bytes,
		    pt_plural(r->ignored_bytes));
	pt_jfr_warn_of_events(&r->events);
}

static int
jfr_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {.d = d, .chunk.d = d};
	struct pt_error later;
	int status;

	r.events.constants.chunk = &r.chunk;
	status = read_chunks(&r, e);
	if (r.nchunks > 0)
		pt_section_set_int(d->section, PT_ATTR_DURATION, r.duration);
	if (status == 0) {
		warn_of_losses(&r);
		status = pt_jfr_release_samples(&r.events, e);
	} else if (d->opts->keep_going && !e->fatal &&
	    pt_jfr_release_samples(&r.events, &later) == -1 && later.fatal) {
		*e = later;
	}
	if (status == 0 && d->section->nmetrics == 0)
		status =
		    pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), e);
	pt_jfr_events_free(&r.events);
	pt_jfr_forget_types(&r.chunk);
	pt_buf_free(&r.chunk.words);
	pt_buf_free(&r.chunk.metadata);
	free(r.chunk.word_ends);
	free(r.chunk.types);
	free(r.chunk.fields);
	free(r.chunk.constants);
	return status;
}

static enum pt_bid
jfr_bid(struct pt_str head, bool whole)
{
	(void)whole;
	return head.len >= 4 && starts_chunk(head) ? PT_BID_SURE : PT_BID_NO;
}

const struct pt_format pt_format_jfr = {
    .name = "jfr",
    .summary = "Java Flight Recorder",
    .bid = jfr_bid,
    .decode = jfr_decode,
};
