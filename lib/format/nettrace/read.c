/* The two layouts of a trace: objects in versions 4 and 5, and blocks in 6. */
#include <time.h>

#include "format/nettrace/nettrace.h"

#define MAGIC "Nettrace"
#define SERIALIZER "!FastSerialization.1"

enum block {
	END,
	TRACE,
	EVENTS,
	METADATA,
	SEQUENCE_POINT,
	STACKS,
	THREADS,
	OTHER
};

/*
 * The runtime's own sampler is often several times slower than it was asked to
 * be. Its period has no unit of time, so that no writer turns counts into time.
 */
static void
set_period(struct pt_nettrace *t, int64_t nanoseconds)
{
	struct pt_section *s = t->d->section;
	const bool is_real = t->version >= 6;

	if (nanoseconds <= 0)
		return;
	pt_section_set_int(s, PT_ATTR_PERIOD, nanoseconds);
	pt_section_set(s, PT_ATTR_PERIOD_TYPE,
	    is_real ? PT_STR("cpu") : PT_STR("requested_nanoseconds"));
	pt_section_set(s, PT_ATTR_PERIOD_UNIT,
	    is_real ? PT_STR("nanoseconds") : PT_STR("count"));
}

static void
read_start_time(struct pt_nettrace *t, struct pt_cursor *c)
{
	uint16_t parts[8]; /* year, month, weekday, day, h, min, s, ms */
	struct tm date;

	for (size_t i = 0; i < PT_COUNT(parts); i++)
		parts[i] = pt_cursor_u16(c, "the start time");
	/* Later dates, here or by overflow of a part, do not fit in 63 bits. */
	if (parts[0] < 1970 || parts[0] > 2200 || parts[1] > 12 ||
	    parts[3] > 31)
		return;
	date = (struct tm){.tm_year = parts[0] - 1900,
	    .tm_mon = parts[1] - 1,
	    .tm_mday = parts[3],
	    .tm_hour = parts[4],
	    .tm_min = parts[5],
	    .tm_sec = parts[6]};
	pt_section_set_int(t->d->section, PT_ATTR_START,
	    ((int64_t)timegm(&date) * 1000 + parts[7]) * 1000000);
	pt_section_set(t->d->section, PT_ATTR_CLOCK, PT_STR("unix"));
}

static void
read_properties(struct pt_nettrace *t, struct pt_cursor *c)
{
	for (size_t n =
		 pt_cursor_count(c, pt_cursor_u32(c, "a count of properties"),
		     2, "a count of properties");
	     n > 0 && !c->failed; n--) {
		const struct pt_str key = pt_nettrace_take_string(c, "a key");
		int64_t value;

		if (!pt_parse_int(
			pt_nettrace_take_string(c, "a value"), &value))
			continue;
		if (pt_str_is(key, "ProcessId"))
			t->pid = (uint32_t)value;
		else if (pt_str_is(key, "ExpectedCPUSamplingRate"))
			set_period(t, value);
	}
}

static void
read_trace(struct pt_nettrace *t, struct pt_cursor *c)
{
	uint64_t frequency;
	uint32_t pointer_size;

	if (t->pointer_size != 0) {
		pt_cursor_fail(c, 0, "damaged: the trace has a second header");
		return;
	}
	read_start_time(t, c);
	t->start_ticks = pt_cursor_u64(c, "the start in ticks");
	if ((int64_t)(frequency = pt_cursor_u64(c, "the frequency")) <= 0)
		pt_cursor_fail(c, 8, "damaged: the frequency is not positive");
	if ((pointer_size = pt_cursor_u32(c, "the pointer size")) != 4 &&
	    pointer_size != 8)
		pt_cursor_fail(c, 4, "damaged: the pointer size is %" PRIu32,
		    pointer_size);
	if (c->failed)
		return;
	t->clock = pt_clock(frequency);
	t->pointer_size = pointer_size;
	pt_section_set_int(t->d->section, PT_ATTR_FORMAT_VERSION, t->version);
	if (t->version >= 6) {
		read_properties(t, c);
	} else {
		t->pid = pt_cursor_u32(c, "the process's id");
		pt_cursor_take(c, 4, "the count of processors");
		set_period(t, (int32_t)pt_cursor_u32(c, "the sampling period"));
	}
	if (t->pid != 0)
		pt_section_set_int(t->d->section, PT_ATTR_PID, (int64_t)t->pid);
}

static void
read_block(
    struct pt_nettrace *t, struct pt_cursor *file, enum block kind, size_t size)
{
	struct pt_cursor c;

	if (size > t->d->opts->max_memory)
		pt_cursor_fail(file, 0,
		    "a block of %zu bytes is larger than the memory limit; raise it with --max-memory",
		    size);
	if (kind != TRACE && t->pointer_size == 0)
		pt_cursor_fail(file, 0, "damaged: the trace has no header");
	if ((c = pt_cursor_part(file, size, "a block")).failed)
		return;
	if (kind == TRACE)
		read_trace(t, &c);
	else if (kind == EVENTS || (kind == METADATA && t->version < 6))
		pt_nettrace_read_rows(t, &c, kind == METADATA);
	else if (kind == METADATA)
		pt_nettrace_read_metadata(t, &c);
	else if (kind == SEQUENCE_POINT)
		pt_nettrace_read_sequence_point(t, &c);
	else if (kind == STACKS)
		pt_nettrace_read_stacks(t, &c);
	else if (kind == THREADS)
		pt_nettrace_read_threads(t, &c);
	if (!file->failed)
		pt_cursor_check(file, pt_decoder_check(t->d, file->e));
}

static void
expect(struct pt_cursor *c, struct pt_str bytes, const char *what)
{
	if (!pt_str_equal(pt_cursor_bytes(c, bytes.len, what), bytes))
		pt_cursor_fail(c, bytes.len, "damaged: expected %s", what);
}

static enum block
take_object_type(struct pt_nettrace *t, struct pt_cursor *c)
{
	static const char *const names[] = {[TRACE] = "Trace",
	    [EVENTS] = "EventBlock",
	    [METADATA] = "MetadataBlock",
	    [SEQUENCE_POINT] = "SPBlock",
	    [STACKS] = "StackBlock"};
	enum block kind = OTHER;
	uint32_t version, least, length;
	struct pt_str name;

	expect(c, PT_STR("\5\1"), "the start of an object");
	version = pt_cursor_u32(c, "an object's version");
	if ((least = pt_cursor_u32(c, "an object's version")) > 5)
		pt_cursor_fail(c, 4,
		    "an object needs a reader of version %" PRIu32
		    ", and this layout is known up to 5",
		    least);
	if ((length = pt_cursor_u32(c, "an object's name")) > 255)
		pt_cursor_fail(c, 4,
		    "damaged: an object's name has the length %" PRIu32,
		    length);
	name = pt_cursor_bytes(c, length, "an object's name");
	for (enum block i = TRACE; i <= STACKS; i++)
		if (pt_str_is(name, names[i]))
			kind = i;
	if (kind == OTHER)
		pt_cursor_fail(c, length,
		    "damaged: an object has the unknown type '%.*s'",
		    PT_STR_ARG(name));
	if (kind == TRACE)
		t->version = version < 5 ? 4 : 5;
	expect(c, PT_STR("\6"), "the end of an object's type");
	return kind;
}

/* Blocks are aligned from the start of the trace, which is at `origin`. */
static void
read_objects(struct pt_nettrace *t, struct pt_cursor *c, uint64_t origin)
{
	uint8_t tag;

	expect(c, PT_STR(SERIALIZER), SERIALIZER);
	while ((tag = pt_cursor_u8(c, "an object or the end mark")) == 5) {
		const enum block kind = take_object_type(t, c);
		uint32_t size = 48;

		if (kind != TRACE) {
			size = pt_cursor_u32(c, "a block's size");
			pt_cursor_take(
			    c, (origin - pt_cursor_offset(c)) % 4, "padding");
		}
		read_block(t, c, kind, size);
		expect(c, PT_STR("\6"), "the end of an object");
	}
	if (tag != 1)
		pt_cursor_fail(
		    c, 1, "damaged: expected an object or the end mark");
}

static void
read_blocks(struct pt_nettrace *t, struct pt_cursor *c)
{
	uint32_t header;

	if ((t->version = pt_cursor_u32(c, "the version")) != 6)
		pt_cursor_fail(c, 4,
		    "this is nettrace version %u, and only 4 to 6 are read",
		    t->version);
	pt_cursor_take(c, 4, "the minor version");
	while ((header = pt_cursor_u32(c, "a block or the end mark")) != 0)
		read_block(
		    t, c, PT_MIN(header >> 24, OTHER), header & 0xffffff);
}

static void
warn_of_losses(const struct pt_nettrace *t)
{
	if (t->code.named == 0 && t->code.unnamed > 0)
		pt_decoder_warn(t->d,
		    "no stack frame has a name, because the trace lacks the rundown that is written when tracing stops");
	if (t->dropped > 0)
		pt_decoder_warn(t->d,
		    "the runtime dropped %" PRIu64
		    " event%s; record with a larger --buffersize",
		    t->dropped, pt_plural(t->dropped));
	if (t->skipped > 0)
		pt_decoder_warn(t->d,
		    "left out %" PRIu64 " event%s that no metric counts",
		    t->skipped, pt_plural(t->skipped));
}

static int
read_capture(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_nettrace t = {.d = d};
	struct pt_cursor c = pt_cursor_of_input(d->in, e);
	const uint64_t origin = pt_cursor_offset(&c);
	struct pt_error later;
	uint32_t layout;
	int status;

	expect(&c, PT_STR(MAGIC), MAGIC);
	if ((layout = pt_cursor_u32(&c, "the header")) == 0)
		read_blocks(&t, &c);
	else if (layout == strlen(SERIALIZER))
		read_objects(&t, &c, origin);
	else
		pt_cursor_fail(
		    &c, 4, "damaged: the header is of no known version");
	if ((status = pt_cursor_status(&c)) == 0) {
		if ((status = pt_nettrace_push_samples(&t, e)) == 0)
			warn_of_losses(&t);
	} else if (d->opts->keep_going && !e->fatal &&
	    pt_nettrace_push_samples(&t, &later) == -1 && later.fatal) {
		*e = later;
	}
	pt_buf_free(&t.text);
	pt_map_free(&t.event_kinds);
	pt_map_free(&t.stack_ids);
	pt_map_free(&t.thread_ids);
	pt_map_free(&t.sequences);
	pt_map_free(&t.process_names);
	pt_strings_free(&t.addresses);
	pt_keys_free(&t.threads);
	pt_ids_free(&t.thread_rows);
	pt_nettrace_code_free(&t.code);
	pt_spool_free(&t.held);
	return status;
}

static int
nettrace_decode(struct pt_decoder *d, struct pt_error *e)
{
	return pt_decoder_read_joined(d, MAGIC, read_capture, e);
}

/* Text may start with the same word, but has no control character next. */
static enum pt_bid
nettrace_bid(struct pt_str head, bool whole)
{
	const size_t n = strlen(MAGIC);

	(void)whole;
	return pt_str_starts(head, MAGIC) &&
		(head.len == n || head.p[n] == 0 ||
		    head.p[n] == (char)strlen(SERIALIZER)) ?
	    PT_BID_SURE :
	    PT_BID_NO;
}

const struct pt_format pt_format_nettrace = {
    .name = "nettrace",
    .summary = ".NET EventPipe trace",
    .bid = nettrace_bid,
    .decode = nettrace_decode,
};
