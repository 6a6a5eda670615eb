/*
 * The perf.data of Linux's perf record and Android's simpleperf. This file
 * reads the records, unpacks compressed ones, and passes each on when its time
 * comes.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "format/perfdata/folder.h"
#include "format/perfdata/layout.h"
#include "format/perfdata/queue.h"
#include "format/perfdata/samples.h"
#include "io/rewind.h"

/* A round is ended after this many records, if the file does not end it. */
#define ROUND_MAX 400000
/* simpleperf marks no rounds, but sorts the records as it drains its buffers.
 */
#define SIMPLEPERF_ROUND 50000

/* What the queue needs for a record, with room to grow and to sort. */
#define QUEUED_COST 96

#define UNPACK_BYTES ((size_t)128 << 10)

struct reader {
	struct pt_decoder *d;
	struct pt_perfdata_header h;
	struct pt_perfdata_tasks tasks;
	struct pt_perfdata_queue queue;

	ZSTD_DStream *zstd;
	struct pt_buf
	    unpacked; /* the start of a record whose rest is to come */
	uint64_t lost, lost_samples;
	bool has_hardware_trace, has_parts;
	/* While a part of a folder is read: the size of the files before it. */
	uint64_t before_part;

	struct pt_perfdata_samples samples;
};

struct record_header {
	uint32_t type, size;
	uint16_t misc;
};

static struct record_header
header_of(const struct reader *r, const char *p)
{
	struct record_header h = {
	    pt_load32(p), pt_load16(p + 6), pt_load16(p + 4)};

	if (r->h.big_endian)
		h = (struct record_header){__builtin_bswap32(h.type),
		    __builtin_bswap16((uint16_t)h.size),
		    __builtin_bswap16(h.misc)};
	/* simpleperf's own records have the top half of their size in misc. */
	if (h.type > RECORD_SIMPLEPERF && h.type <= UINT16_MAX)
		h.size |= (uint32_t)h.misc << 16;
	return h;
}

/* The parent makes a field that does not fit "damaged", not "cut short". */
static struct pt_perfdata_record
open_record(const struct reader *r, struct pt_str bytes, uint64_t offset,
    struct pt_cursor *parent, struct pt_error *e)
{
	const struct record_header h = header_of(r, bytes.p);
	const uint8_t *start = (const uint8_t *)bytes.p;

	*parent = (struct pt_cursor){0};
	return (struct pt_perfdata_record){h.type, h.misc,
	    {.p = start + PT_PERFDATA_RECORD_HEADER,
		.end = start + bytes.len,
		.big_endian = r->h.big_endian,
		.parent = parent,
		.name = r->d->in->name,
		.end_offset = offset + bytes.len,
		.e = e}};
}

static int
use_record(
    void *context, struct pt_str bytes, uint64_t offset, struct pt_error *e)
{
	struct reader *r = context;
	struct pt_cursor parent;
	struct pt_perfdata_record record =
	    open_record(r, bytes, offset, &parent, e);

	switch (record.type) {
	case RECORD_SAMPLE:
	case RECORD_DEFERRED_CHAIN:
		return pt_perfdata_samples_record(&r->samples, &record);
	case RECORD_LOST:
		pt_cursor_u64(&record.body, "an id");
		r->lost +=
		    pt_cursor_u64(&record.body, "a count of lost samples");
		return pt_cursor_status(&record.body);
	case RECORD_LOST_SAMPLES:
		r->lost_samples +=
		    pt_cursor_u64(&record.body, "a count of lost samples");
		return pt_cursor_status(&record.body);
	default:
		if (pt_perfdata_samples_flush(&r->samples, e) == -1)
			return -1;
		if (record.type < RECORD_ATTR)
			return pt_perfdata_tasks_record(&r->tasks, &record);
		if (pt_perfdata_header_record(&r->h, &record) == -1)
			return -1;
		return pt_decoder_check(r->d, e);
	}
}

static bool
needs_order(uint32_t type)
{
	return type == RECORD_SAMPLE || type == RECORD_MMAP ||
	    type == RECORD_MMAP2 || type == RECORD_COMM ||
	    type == RECORD_FORK || type == RECORD_KSYMBOL ||
	    type == RECORD_DEFERRED_CHAIN;
}

/* Parts cover the same time and mark no rounds, so all their records wait. */
static int
queue_from_part(struct reader *r, uint64_t time, struct pt_str bytes,
    uint64_t offset, struct pt_error *e)
{
	if (!pt_section_charge(r->d->section, QUEUED_COST))
		return pt_decoder_check(r->d, e);
	return pt_perfdata_queue_add(
	    &r->queue, time, bytes, r->before_part + offset, true, e);
}

/* What perf made up for a process that was running has time 0, and comes first.
 */
static int
schedule(struct reader *r, uint32_t type, struct pt_str bytes, uint64_t offset,
    bool unpacked, struct pt_error *e)
{
	const size_t round_max =
	    r->h.simpleperf.is_producer ? SIMPLEPERF_ROUND : ROUND_MAX;
	uint64_t time = 0;

	if (type == RECORD_FINISHED_ROUND)
		return pt_perfdata_queue_round(&r->queue, e);
	if (needs_order(type))
		time = pt_perfdata_time_of(
		    &r->h, type, pt_str_from(bytes, PT_PERFDATA_RECORD_HEADER));
	if (time == 0)
		return use_record(r, bytes, offset, e);
	if (r->before_part > 0)
		return queue_from_part(r, time, bytes, offset, e);
	if (pt_perfdata_queue_add(
		&r->queue, time, bytes, offset, unpacked, e) == -1)
		return -1;
	return r->queue.in_round < round_max ?
	    0 :
	    pt_perfdata_queue_round(&r->queue, e);
}

static int
fail_size(const struct reader *r, uint64_t offset, struct record_header h,
    struct pt_error *e)
{
	return pt_fail_at_byte(e, r->d->in, offset,
	    "damaged: a record of type %" PRIu32 " has the size %" PRIu32,
	    h.type, h.size);
}

/* Schedule the whole records that have been unpacked, and keep the rest. */
static int
schedule_unpacked(struct reader *r, uint64_t offset, struct pt_error *e)
{
	struct pt_str rest = pt_buf_str(&r->unpacked);

	while (rest.len >= PT_PERFDATA_RECORD_HEADER) {
		const struct record_header h = header_of(r, rest.p);

		if (h.size < PT_PERFDATA_RECORD_HEADER ||
		    h.size > r->d->opts->max_memory / 4)
			return fail_size(r, offset, h, e);
		if (h.size > rest.len)
			break;
		if (schedule(r, h.type, pt_str(rest.p, h.size), offset, true,
			e) == -1)
			return -1;
		rest = pt_str_from(rest, h.size);
	}
	if (rest.len < r->unpacked.len)
		memmove(r->unpacked.p, rest.p, rest.len);
	r->unpacked.len = rest.len;
	return 0;
}

/* All compressed records are one zstd stream, which is never closed. */
static int
unpack(
    struct reader *r, struct pt_str bytes, uint64_t offset, struct pt_error *e)
{
	struct pt_cursor parent;
	struct pt_perfdata_record record =
	    open_record(r, bytes, offset, &parent, e);
	const struct pt_str packed = pt_cursor_bytes(&record.body,
	    record.type == RECORD_COMPRESSED2 ?
		pt_cursor_u64(&record.body, "the size of compressed data") :
		pt_cursor_left(&record.body),
	    "compressed data");
	ZSTD_inBuffer in = {packed.p, packed.len, 0};
	ZSTD_outBuffer out = {.size = UNPACK_BYTES};

	if (record.body.failed)
		return -1;
	if (r->zstd == NULL && (r->zstd = ZSTD_createDStream()) == NULL)
		return pt_nomem(e);
	do {
		size_t status;

		if ((out.dst = pt_buf_reserve(&r->unpacked, out.size)) == NULL)
			return pt_nomem(e);
		out.pos = 0;
		status = ZSTD_decompressStream(r->zstd, &out, &in);
		if (ZSTD_isError(status))
			return pt_fail_at_byte(e, r->d->in, offset,
			    "damaged: a compressed record does not unpack: %s",
			    ZSTD_getErrorName(status));
		r->unpacked.len += out.pos;
		if (schedule_unpacked(r, offset, e) == -1)
			return -1;
	} while (in.pos < in.size || out.pos == out.size);
	return 0;
}

static int
skip(struct reader *r, uint64_t count, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	const uint64_t offset = pt_input_offset(in);

	if (offset > in->size || count > in->size - offset)
		return pt_fail_at_byte(e, in, offset,
		    "cut short: a record needs %" PRIu64 " more bytes", count);
	return pt_input_skip_to(in, offset + count, e);
}

/* These two are followed by bytes that their size leaves out. */
static int
skip_trace(
    struct reader *r, struct pt_str bytes, uint64_t offset, struct pt_error *e)
{
	struct pt_cursor parent;
	struct pt_perfdata_record record =
	    open_record(r, bytes, offset, &parent, e);
	const bool is_hardware = record.type == RECORD_HARDWARE_TRACE;
	const uint64_t count =
	    pt_cursor_uint(&record.body, is_hardware ? 8 : 4, "a trace's size");

	r->has_hardware_trace |= is_hardware;
	if (record.body.failed)
		return -1;
	/* Old versions of simpleperf count the data in the record's size. */
	if (!is_hardware && pt_cursor_left(&record.body) >= count)
		return 0;
	return skip(r, is_hardware ? count : (count + 7) / 8 * 8, e);
}

static int
read_record(struct reader *r, struct pt_error *e)
{
	struct pt_input *in = r->d->in;
	const uint64_t offset = pt_input_offset(in);
	struct record_header h;
	struct pt_str bytes;

	if (pt_input_left(in) < PT_PERFDATA_RECORD_HEADER)
		return pt_input_take(
			   in, PT_PERFDATA_RECORD_HEADER, "a record", e),
		       -1;
	h = header_of(r, in->p);
	if (h.size < PT_PERFDATA_RECORD_HEADER ||
	    h.size > r->h.data_end - offset)
		return fail_size(r, offset, h, e);
	if (h.type > RECORD_SIMPLEPERF)
		return skip(r, h.size, e);
	bytes = pt_str(pt_input_take(in, h.size, "a record", e), h.size);
	if (bytes.p == NULL)
		return -1;
	if (h.type == RECORD_COMPRESSED || h.type == RECORD_COMPRESSED2)
		return unpack(r, bytes, offset, e);
	if (h.type == RECORD_TRACING_DATA || h.type == RECORD_HARDWARE_TRACE)
		return skip_trace(r, bytes, offset, e);
	return schedule(r, h.type, bytes, offset, false, e);
}

/* A pipe has no end mark: it ends with the input, or where another starts. */
static int
read_records(struct reader *r, struct pt_error *e)
{
	struct pt_input *in = r->d->in;

	while (pt_input_offset(in) < r->h.data_end) {
		if (pt_input_left(in) < PT_PERFDATA_RECORD_HEADER &&
		    pt_input_fill(in, PT_PERFDATA_RECORD_HEADER, e) == -1)
			return -1;
		if (r->h.data_end == UINT64_MAX &&
		    (pt_input_left(in) == 0 ||
			pt_str_starts(pt_str(in->p, pt_input_left(in)),
			    PT_PERFDATA_MAGIC)))
			break;
		if (read_record(r, e) == -1)
			return -1;
	}
	if (r->unpacked.len > 0)
		return pt_fail_at_byte(e, in, pt_input_offset(in),
		    "cut short: the compressed data ends inside a record");
	if (r->h.nevents == 0)
		return pt_fail_at_byte(e, in, pt_input_offset(in),
		    "cut short: no event has been described");
	return 0;
}

/* Each part has a zstd stream of its own. */
static int
read_part(void *context, struct pt_input *part, struct pt_error *e)
{
	struct reader *r = context;
	struct pt_input *head = r->d->in;
	int status;

	ZSTD_freeDStream(r->zstd);
	r->zstd = NULL;
	r->h.data_end = UINT64_MAX;
	r->d->in = part;
	status = read_records(r, e);
	r->d->in = head;
	r->before_part += part->size;
	return status;
}

/* A bundle would store this file alone, so then the parts are not read. */
static int
read_parts(struct reader *r, struct pt_error *e)
{
	const struct pt_decode_opts *opts = r->d->opts;
	int count = 0;

	r->before_part = r->d->in->size;
	if (opts->names.keep == NULL)
		count = pt_perfdata_each_part(
		    r->d->in, read_part, r, opts->diag, e);
	r->has_parts = count > 0;
	return count == -1 ? -1 : 0;
}

static void
warn_of_losses(struct reader *r)
{
	/* perf repeats the total of the one kind of record in the other. */
	const uint64_t lost = PT_MAX(r->lost, r->lost_samples);
	const uint64_t unknown = r->samples.of_unknown_events;
	const uint64_t not_unwound = r->samples.stacks.not_unwound;

	if (lost > 0)
		pt_decoder_warn(r->d,
		    "perf lost %" PRIu64
		    " sample%s while recording, and kept %" PRIu64
		    "; record with a larger buffer (-m) or a lower frequency (-F)",
		    lost, pt_plural(lost), r->samples.count);
	if (unknown > 0)
		pt_decoder_warn(r->d,
		    "skipped %" PRIu64
		    " sample%s of events that the header does not describe",
		    unknown, pt_plural(unknown));
	if (not_unwound > 0)
		pt_decoder_warn(r->d,
		    "left out the callers of %" PRIu64
		    " sample%s: pt unwinds stacks only for x86-64 and arm64 programs",
		    not_unwound, pt_plural(not_unwound));
	if (r->has_hardware_trace)
		pt_decoder_warn(r->d,
		    "skipped the hardware trace; turn it into samples with: perf inject --itrace");
	pt_symbolizer_warn(r->samples.stacks.locations.symbolizer);
}

/* With --keep-going, what was queued before the damage is sound. */
static int
read_samples(struct reader *r, struct pt_error *e)
{
	struct pt_error later;
	int status = read_records(r, e);
	struct pt_error *next;

	if (status == 0 && r->h.is_folder)
		status = read_parts(r, e);
	next = status == 0 ? e : &later;
	if (status == -1 && (e->fatal || !r->d->opts->keep_going))
		return -1;
	if (pt_perfdata_queue_drain(&r->queue, next) == -1 ||
	    pt_perfdata_samples_finish(&r->samples, next) == -1) {
		if (next->fatal)
			*e = *next;
		return -1;
	}
	warn_of_losses(r);
	if (r->h.incomplete &&
	    (status == 0 || pt_input_left(r->d->in) < UINT16_MAX))
		*e = r->h.why_incomplete;
	return r->h.incomplete ? -1 : status;
}

static int
read_all(struct reader *r, struct pt_error *e)
{
	struct pt_decoder *d = r->d;
	int status;

	if (pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), e) == -1 ||
	    pt_perfdata_read_layout(&r->h, e) == -1 ||
	    (r->samples.stacks.locations.symbolizer =
		    pt_symbolizer_new(d, e)) == NULL)
		return -1;
	status = read_samples(r, e);
	if (r->samples.start != PT_NO_TIME)
		pt_section_set_int(
		    d->section, PT_ATTR_DURATION, r->samples.duration);
	if (status == 0 && r->h.is_folder && !r->has_parts &&
	    r->samples.count == 0)
		return pt_fail(e,
		    "%s: the samples of perf record --threads are in other files, and can be read only in their folder; join them with: perf inject -i FOLDER -o JOINED",
		    d->in->name);
	if (status == -1 || r->h.is_pipe)
		return status;
	/* simpleperf may leave old bytes after the features when it rewrites
	 * them. */
	if (pt_input_skip_to(d->in, r->h.end, e) == -1)
		return -1;
	if (r->h.simpleperf.is_producer &&
	    !pt_str_starts(pt_input_peek(d->in, 8), PT_PERFDATA_MAGIC))
		return pt_input_skip_to(d->in, d->in->size, e);
	return 0;
}

/* When the file that holds the input was last written, if it is in a file. */
static int64_t
time_written(const struct pt_input *in)
{
	struct stat st;

	while (in->outer != NULL)
		in = in->outer;
	return in->fd != -1 && fstat(in->fd, &st) == 0 ? st.st_mtime :
							 INT64_MAX;
}

static int
read_capture(struct pt_decoder *d, struct pt_error *e)
{
	struct reader *r = calloc(1, sizeof(*r));
	int status;

	if (r == NULL)
		return pt_nomem(e);
	r->d = r->h.d = d;
	r->tasks.h = r->samples.h = &r->h;
	r->tasks.spaces.section = d->section;
	r->queue.in = d->in;
	r->queue.use = use_record;
	r->queue.context = r;
	r->samples.start = PT_NO_TIME;
	r->samples.stacks.locations.tasks = &r->tasks;
	r->samples.stacks.locations.recorded_at = time_written(d->in);
	status = read_all(r, e);
	pt_perfdata_samples_free(&r->samples);
	pt_perfdata_queue_free(&r->queue);
	pt_perfdata_tasks_free(&r->tasks);
	pt_perfdata_header_free(&r->h);
	ZSTD_freeDStream(r->zstd);
	pt_buf_free(&r->unpacked);
	free(r);
	return status;
}

/*
 * Anything but a file waits in TMPDIR. Build ids come after the records, and a
 * JIT compiler's map is complete only when the program has ended.
 */
static int
decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_input *original = d->in, *copy = NULL;
	struct pt_error fault = {0};
	int status;

	if (original->fd == -1) {
		copy = d->opts->keep_going ?
		    pt_input_copy_sound(original, &fault, e) :
		    pt_input_copy(original, e);
		if (copy == NULL)
			return -1;
		d->in = copy;
	}
	status = pt_decoder_read_joined(d, PT_PERFDATA_MAGIC, read_capture, e);
	d->in = original;
	pt_input_close(copy);
	if (*fault.text == '\0' || (status == -1 && e->fatal))
		return status;
	*e = fault;
	return -1;
}

static enum pt_bid
bid(struct pt_str head, bool whole)
{
	(void)whole;
	return pt_str_starts(head, PT_PERFDATA_MAGIC) ||
		pt_str_starts(head, PT_PERFDATA_MAGIC_SWAPPED) ?
	    PT_BID_SURE :
	    PT_BID_NO;
}

const struct pt_format pt_format_perfdata = {
    .name = "perfdata",
    .summary = "the perf.data of Linux's perf record and Android's simpleperf",
    .bid = bid,
    .decode = decode,
    .names_addresses = true,
};
