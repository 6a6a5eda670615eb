/* Captures of the Tracy profiler: the header, and the order of the tables. */
#include <stdio.h>
#include <stdlib.h>

#include "codec/thread.h"
#include "format/tracy/blocks.h"
#include "format/tracy/reader.h"
#include "model/private.h"

/* A build between two releases may change the layout with the last number. */
#define OLDEST PT_TRACY_VERSION(0, 9, 0)
#define NEWEST PT_TRACY_VERSION(0, 14, 0)

#define SECOND 1000000000

struct header {
	int64_t last_time, sampling_period;
	uint64_t pid;
	uint64_t unix_time; /* of the program's start, in seconds */
};

static void
read_version(struct pt_tracy *t)
{
	const struct pt_str head = pt_cursor_bytes(&t->c, 8, "the version");
	const uint8_t *p = (const uint8_t *)head.p;
	const char *name = t->d->in->name;
	char text[16];

	if (!pt_str_starts(head, "tracy")) {
		pt_cursor_fail(&t->c, head.len, "not a Tracy capture");
		return;
	}
	t->version = PT_TRACY_VERSION(p[5], p[6], p[7]);
	snprintf(text, sizeof(text), "%d.%d.%d", p[5], p[6], p[7]);
	pt_section_set(t->d->section, PT_ATTR_FORMAT_VERSION, pt_cstr(text));
	if (t->version > NEWEST)
		pt_tracy_ok(t,
		    pt_fail(t->e,
			"%s: Tracy %s saved this, but pt reads versions 0.9 to 0.14.0",
			name, text));
	else if (t->version < OLDEST)
		pt_tracy_ok(t,
		    pt_fail(t->e,
			"%s: Tracy %s saved this, but pt reads versions 0.9 to 0.14.0; "
			"convert it with the update tool of Tracy 0.9",
			name, text));
}

/* Of the description of the machine, only "User: NAME@HOST" is used. */
static void
set_user_and_host(struct pt_section *s, struct pt_str description)
{
	struct pt_str line;

	while (pt_str_split(&description, '\n', &line)) {
		const char *at = memrchr(line.p, '@', line.len);
		const size_t prefix = strlen("User: ");
		size_t end;

		if (!pt_str_starts(line, "User: ") || at == NULL)
			continue;
		end = (size_t)(at - line.p);
		pt_section_set_private(
		    s, PT_PRIVATE_USER, pt_str(line.p + prefix, end - prefix));
		pt_section_set_private(
		    s, PT_PRIVATE_HOST, pt_str_from(line, end + 1));
		return;
	}
}

static void
read_header(struct pt_tracy *t, struct header *h)
{
	struct pt_section *s = t->d->section;
	struct pt_str program;

	read_version(t);
	pt_tracy_skip(t, pt_tracy_since(t, 12, 3) ? 16 : 24, "the timer");
	h->last_time = pt_tracy_time(t, 0, "the capture's end");
	t->on_demand = pt_cursor_u64(&t->c, "the number of missed frames") != 0;
	h->pid = pt_cursor_u64(&t->c, "the process id");
	h->sampling_period =
	    (int64_t)pt_cursor_u64(&t->c, "the sampling period");
	pt_tracy_skip(t, 17, "the processor's model");
	if (pt_tracy_since(t, 9, 2))
		t->on_demand = pt_cursor_u8(&t->c, "the on-demand flag") != 0;
	pt_tracy_text(t, "the capture's title");
	if ((program = pt_tracy_text(t, "the program's name")).len > 0)
		pt_section_set(s, PT_ATTR_PROGRAM, program);
	h->unix_time = pt_cursor_u64(&t->c, "the capture's date");
	pt_tracy_skip(t, 8, "the program's date");
	set_user_and_host(s, pt_tracy_text(t, "the machine's description"));
}

static void
describe_capture(struct pt_tracy *t, const struct header *h)
{
	struct pt_section *s = t->d->section;
	const bool has_date = h->unix_time > 0 && h->unix_time <= UINT32_MAX;

	if (h->pid > 0 && h->pid <= INT64_MAX)
		pt_section_set_int(s, PT_ATTR_PID, (int64_t)h->pid);
	pt_section_set_int(s, PT_ATTR_START,
	    (has_date ? (int64_t)h->unix_time * SECOND : 0) + t->origin);
	if (has_date)
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	if (h->last_time >= t->origin)
		pt_section_set_int(
		    s, PT_ATTR_DURATION, h->last_time - t->origin);
}

/* A fiber is a thread like any other, with an id from 2^32 up. */
static void
read_thread(struct pt_tracy *t)
{
	const uint64_t tid = pt_cursor_u64(&t->c, "a thread's id");
	char digits[PT_NUMBER_MAX];
	const uint32_t thread = pt_decoder_thread(t->d,
	    (struct pt_thread_spec){.name = pt_tracy_thread_name(t, tid),
		.tid = pt_id_text(digits, tid)});

	pt_tracy_skip(t, pt_tracy_since(t, 11, 1) ? 21 : 17, "a thread");
	if (t->c.failed || !pt_tracy_ok(t, pt_decoder_check(t->d, t->e)))
		return;
	pt_tracy_read_zones(t, thread);
	pt_tracy_read_thread_messages(t, tid, thread);
	pt_tracy_read_thread_samples(t, thread);
}

/* A capture that has only samples has no wall, so samples is its default. */
static void
add_metrics(struct pt_tracy *t, int64_t period)
{
	struct pt_section *s = t->d->section;

	if (t->c.failed)
		return;
	if (t->samples.samples.size == 0) {
		if (s->nmetrics == 0)
			pt_tracy_ok(t, pt_decoder_span_metrics(t->d, t->e));
		return;
	}
	t->samples.column =
	    pt_decoder_metric(t->d, PT_STR("samples"), PT_STR("count"), t->e);
	if (pt_tracy_ok(t, t->samples.column) && period > 0) {
		pt_section_set_int(s, PT_ATTR_PERIOD, period);
		pt_section_set(s, PT_ATTR_PERIOD_TYPE, PT_STR("cpu"));
		pt_section_set(s, PT_ATTR_PERIOD_UNIT, PT_STR("nanoseconds"));
	}
}

static void
read_tables(struct pt_tracy *t)
{
	struct header h;
	uint64_t threads;

	read_header(t, &h);
	pt_tracy_skip_processors(t);
	pt_tracy_read_crash(t);
	pt_tracy_read_frame_sets(t);
	describe_capture(t, &h);
	pt_tracy_skip_sections(t);
	pt_tracy_read_strings(t);
	pt_tracy_push_frame_marks(t);
	pt_tracy_read_source_locations(t);
	pt_tracy_skip_locks(t);
	pt_tracy_read_messages(t);
	pt_tracy_read_zone_extras(t);
	pt_tracy_skip(t, 16, "the number of zones");
	threads = pt_cursor_u64(&t->c, "the number of threads");
	while (pt_tracy_next(t, &threads))
		read_thread(t);
	add_metrics(t, h.sampling_period);
	pt_tracy_push_messages(t);
	pt_tracy_skip_gpu(t);
	pt_tracy_read_plots(t);
	pt_tracy_skip_memory(t);
	pt_tracy_read_stacks(t);
	pt_tracy_skip_rest(t);
}

static void
warn(struct pt_tracy *t)
{
	const uint64_t moved = t->zones.spans.moved;

	pt_tracy_warn_left_out(t);
	if (moved > 0)
		pt_decoder_warn(t->d,
		    "moved %" PRIu64
		    " start%s or end%s of zones where time ran backwards",
		    moved, pt_plural(moved), pt_plural(moved));
	if (pt_input_peek(t->c.in, 1).len > 0)
		pt_decoder_warn(t->d, "ignored what follows the last table");
}

static int
read_capture(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_input *unpacked = pt_tracy_unpack(d, e);
	struct pt_tracy *t;
	int status;

	if (unpacked == NULL)
		return -1;
	if ((t = calloc(1, sizeof(*t))) == NULL) {
		pt_input_close(unpacked);
		return pt_nomem(e);
	}
	t->d = d;
	t->e = e;
	t->c = pt_cursor_of_input(unpacked, e);
	read_tables(t);
	if ((status = pt_cursor_status(&t->c)) == 0)
		warn(t);
	pt_tracy_strings_free(&t->strings);
	pt_tracy_zones_free(&t->zones);
	pt_tracy_events_free(&t->events);
	pt_tracy_samples_free(&t->samples);
	free(t);
	pt_input_close(unpacked);
	return status;
}

static int
tracy_decode(struct pt_decoder *d, struct pt_error *e)
{
	const char *magic =
	    pt_tracy_magic(pt_input_peek(d->in, PT_TRACY_MAGIC_BYTES));

	return magic == NULL ?
	    read_capture(d, e) :
	    pt_decoder_read_joined(d, magic, read_capture, e);
}

/* One magic number is all letters, but the first block's size has a NUL. */
static enum pt_bid
tracy_bid(struct pt_str head, bool whole)
{
	const size_t size_end = PT_TRACY_MAGIC_BYTES + 4;

	(void)whole;
	if (pt_tracy_magic(head) == NULL ||
	    (head.p[1] == 'Z' && head.len >= size_end &&
		head.p[size_end - 1] != '\0'))
		return PT_BID_NO;
	return PT_BID_SURE;
}

const struct pt_format pt_format_tracy = {
    .name = "tracy",
    .summary = "Tracy profiler capture",
    .bid = tracy_bid,
    .decode = tracy_decode,
    .names_addresses = true,
};
