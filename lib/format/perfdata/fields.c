#include "format/perfdata/fields.h"

enum {
	READ_TIME_ENABLED = 1 << 0,
	READ_TIME_RUNNING = 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
};

enum {
	BRANCH_CALL_STACK = 1 << 11,
	BRANCH_HAS_INDEX = 1 << 17,
	BRANCH_HAS_COUNTERS = 1 << 19,
};

#define ABI_32_BIT 1

/* The bytes that these of the fields take. */
static size_t
bytes_of(uint64_t present, uint64_t fields)
{
	size_t bytes = 0;

	for (present &= fields; present != 0; present &= present - 1)
		bytes += 8;
	return bytes;
}

/* The word that starts this far into the body, or 0 if that is outside. */
static uint64_t
word_at(const struct pt_perfdata_header *h, struct pt_str body, size_t offset)
{
	return body.len >= 8 && offset <= body.len - 8 ?
	    pt_perfdata_word(h, body.p + offset) :
	    0;
}

/* All events have the id at one place. Records that perf made up have id 0. */
struct pt_perfdata_event *
pt_perfdata_event_of(
    const struct pt_perfdata_header *h, uint32_t type, struct pt_str body)
{
	uint64_t fields, id;
	uint32_t index;

	if (h->nevents <= 1)
		return h->events;
	fields = h->events[0].sample_type;
	if (fields & SAMPLE_IDENTIFIER)
		id = word_at(h, body, type == RECORD_SAMPLE ? 0 : body.len - 8);
	else if (!(fields & SAMPLE_ID))
		id = 0;
	else if (type == RECORD_SAMPLE)
		id = word_at(h, body,
		    bytes_of(fields,
			SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR));
	else
		id = word_at(h, body,
		    body.len -
			bytes_of(
			    fields, SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
	if ((index = pt_map_get(&h->event_of_id, id)) != 0)
		return &h->events[index - 1];
	return id == 0 || type != RECORD_SAMPLE ? h->events : NULL;
}

uint64_t
pt_perfdata_time_of(
    const struct pt_perfdata_header *h, uint32_t type, struct pt_str body)
{
	const struct pt_perfdata_event *event =
	    pt_perfdata_event_of(h, type, body);

	if (event == NULL || !(event->sample_type & SAMPLE_TIME))
		return 0;
	if (type == RECORD_SAMPLE)
		return word_at(h, body,
		    bytes_of(event->sample_type,
			SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID));
	if (!event->has_trailer)
		return 0;
	return word_at(h, body,
	    body.len -
		bytes_of(event->sample_type,
		    SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU |
			SAMPLE_IDENTIFIER));
}

static struct pt_str
take_list(struct pt_cursor *c, uint64_t count, size_t size, const char *what)
{
	/* A record has under 64 KiB, so a count that could wrap is too large.
	 */
	return pt_cursor_bytes(c, PT_MIN(count, UINT32_MAX) * size, what);
}

static void
take_counters(
    struct pt_cursor *c, uint64_t format, struct pt_perfdata_sample *s)
{
	const size_t times =
	    bytes_of(format, READ_TIME_ENABLED | READ_TIME_RUNNING);
	uint64_t count = 1;

	s->counter_size = 8 + bytes_of(format, READ_ID | READ_LOST);
	s->id_at = 8;
	if (format & READ_GROUP) {
		count = pt_cursor_u64(c, "the number of counters");
		pt_cursor_take(c, times, "the times of counters");
	} else {
		s->counter_size += times;
		s->id_at += times;
	}
	s->counters = take_list(c, count, s->counter_size, "the counters");
	if (!(format & READ_ID))
		s->counters.len = 0;
}

static void
take_branches(struct pt_cursor *c, uint64_t type, struct pt_perfdata_sample *s)
{
	const uint64_t count = pt_cursor_u64(c, "the number of branches");
	struct pt_str branches;

	if (type & BRANCH_HAS_INDEX)
		pt_cursor_u64(c, "the index of a branch");
	branches =
	    take_list(c, count, PT_PERFDATA_BRANCH_BYTES, "the branch stack");
	if (type & BRANCH_HAS_COUNTERS)
		take_list(c, count, 8, "the counters of branches");
	if (type & BRANCH_CALL_STACK)
		s->calls = branches;
}

static void
take_user_state(struct pt_cursor *c, const struct pt_perfdata_event *event,
    struct pt_perfdata_sample *s)
{
	uint64_t abi, size;

	if ((event->sample_type & SAMPLE_REGS_USER) &&
	    (abi = pt_cursor_u64(c, "the kind of registers")) != 0) {
		s->is_32_bit = abi == ABI_32_BIT;
		s->registers = pt_cursor_bytes(
		    c, bytes_of(event->register_mask, UINT64_MAX), "registers");
	}
	if ((event->sample_type & SAMPLE_STACK_USER) &&
	    (size = pt_cursor_u64(c, "the size of a stack")) != 0) {
		s->stack = take_list(c, size, 1, "the copy of a stack");
		size = pt_cursor_u64(c, "the size of a stack");
		s->stack.len = PT_MIN(s->stack.len, size);
	}
}

int
pt_perfdata_parse_sample(struct pt_perfdata_event *event,
    struct pt_perfdata_record *r, struct pt_perfdata_sample *s)
{
	const uint64_t fields = event->sample_type;
	struct pt_cursor *c = &r->body;

	/* Field by field: clearing it whole takes a slow instruction. */
	s->event = event;
	s->mode = r->misc & MISC_MODE;
	s->period = event->by_frequency ? 1 : event->period;
	s->pid = s->tid = s->cpu = 0;
	s->ip = s->time = s->counter_size = s->id_at = 0;
	s->counters = s->chain = s->calls = s->registers = s->stack =
	    (struct pt_str){0};
	s->is_32_bit = false;
	if (fields & SAMPLE_IDENTIFIER)
		pt_cursor_u64(c, "a sample's id");
	if (fields & SAMPLE_IP)
		s->ip = pt_cursor_u64(c, "a sample's address");
	if (fields & SAMPLE_TID) {
		s->pid = pt_cursor_u32(c, "a sample's process");
		s->tid = pt_cursor_u32(c, "a sample's thread");
	}
	if (fields & SAMPLE_TIME)
		s->time = pt_cursor_u64(c, "a sample's time");
	pt_cursor_take(c,
	    bytes_of(fields, SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID),
	    "a sample's id");
	if (fields & SAMPLE_CPU) {
		s->cpu = pt_cursor_u32(c, "a sample's processor");
		pt_cursor_u32(c, "a sample's processor");
	}
	if (fields & SAMPLE_PERIOD)
		s->period = pt_cursor_u64(c, "a sample's period");
	if (fields & SAMPLE_READ)
		take_counters(c, event->read_format, s);
	if (fields & SAMPLE_CALLCHAIN)
		s->chain =
		    take_list(c, pt_cursor_u64(c, "the length of a call chain"),
			8, "a call chain");
	if (fields & SAMPLE_RAW)
		pt_cursor_take(c, pt_cursor_u32(c, "the size of raw data"),
		    "a sample's raw data");
	if (fields & SAMPLE_BRANCH_STACK)
		take_branches(c, event->branch_type, s);
	take_user_state(c, event, s);
	return pt_cursor_status(c);
}
