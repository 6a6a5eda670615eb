/* The contents of blocks: rows of events and of metadata, stacks and threads.
 */
#include "base/limits.h"
#include "format/nettrace/nettrace.h"

/* The fields that a compressed row has. The others are as in the row before. */
enum {
	HAS_METADATA = 1,
	HAS_SEQUENCE = 2,
	HAS_THREAD = 4,
	HAS_STACK = 8,
	HAS_ACTIVITY = 16, /* in version 6, a list of labels */
	HAS_RELATED_ACTIVITY = 32,
	HAS_SIZE = 128,
};

/* The items that describe a thread in version 6. */
enum {
	THREAD_NAME = 1,
	THREAD_PID,
	THREAD_TID,
	THREAD_PAIR
};

static void
read_compressed_header(const struct pt_nettrace *t, struct pt_cursor *c,
    struct pt_nettrace_row *row)
{
	const uint8_t flags = pt_cursor_u8(c, "a row's flags");

	if (flags & HAS_METADATA)
		row->metadata = pt_cursor_varint(c, "a row's metadata id");
	if (flags & HAS_SEQUENCE) {
		row->sequence +=
		    (uint32_t)pt_cursor_varint(c, "a row's number");
		row->capturing_thread = pt_cursor_varint(c, "a row's thread");
		pt_cursor_varint(c, "a row's processor");
	}
	row->sequence++;
	if (flags & HAS_THREAD)
		row->thread = pt_cursor_varint(c, "a row's thread");
	if (flags & HAS_STACK)
		row->stack = pt_cursor_varint(c, "a row's stack");
	/* This wraps when time steps back. */
	row->ticks += pt_cursor_varint(c, "a row's time");
	if (flags & HAS_ACTIVITY && t->version >= 6)
		pt_cursor_varint(c, "a row's labels");
	else if (flags & HAS_ACTIVITY)
		pt_cursor_take(c, 16, "a row's activity");
	if (flags & HAS_RELATED_ACTIVITY && t->version < 6)
		pt_cursor_take(c, 16, "a row's activity");
	if (flags & HAS_SIZE)
		row->size = pt_cursor_varint(c, "a row's size");
}

static void
read_plain_header(const struct pt_nettrace *t, struct pt_cursor *c,
    struct pt_nettrace_row *row)
{
	pt_cursor_take(c, 4, "a row's size");
	row->metadata = pt_cursor_u32(c, "a row's metadata id") & INT32_MAX;
	row->sequence = pt_cursor_u32(c, "a row's number");
	row->thread = pt_cursor_u64(c, "a row's thread");
	row->capturing_thread = pt_cursor_u64(c, "a row's thread");
	pt_cursor_take(c, 4, "a row's processor");
	row->stack = pt_cursor_u32(c, "a row's stack");
	row->ticks = pt_cursor_u64(c, "a row's time");
	pt_cursor_take(c, t->version >= 6 ? 4 : 32, "a row's activity");
	row->size = pt_cursor_u32(c, "a row's size");
}

/* Each thread numbers its events, and skips those that found no room. */
static void
count_dropped(struct pt_nettrace *t, struct pt_cursor *c,
    const struct pt_nettrace_row *row)
{
	const uint32_t last = pt_map_get(&t->sequences, row->capturing_thread);

	if (last != 0 && row->sequence > last)
		t->dropped += row->sequence - last - 1;
	if (row->sequence != 0)
		pt_nettrace_put(
		    t, c, &t->sequences, row->capturing_thread, row->sequence);
}

static void
read_old_metadata(struct pt_nettrace *t, struct pt_cursor *c)
{
	const uint32_t metadata = pt_cursor_u32(c, "a metadata id");
	uint32_t id;

	pt_nettrace_take_utf16(c, &t->text, "a provider's name");
	id = pt_cursor_u32(c, "an event's id");
	pt_nettrace_define_event(
	    t, c, metadata, pt_buf_str(&t->text), id, PT_STR(""));
	t->text.len = 0;
}

void
pt_nettrace_read_rows(
    struct pt_nettrace *t, struct pt_cursor *c, bool are_metadata)
{
	const uint16_t header_size = pt_cursor_u16(c, "a block's header");
	const bool compressed = pt_cursor_u16(c, "a block's flags") & 1;
	struct pt_nettrace_row row = {0};

	if (header_size < 4)
		pt_cursor_fail(c, 4,
		    "damaged: a block's header has the size %d", header_size);
	pt_cursor_take(c, header_size - 4u, "a block's header");
	while (pt_cursor_left(c) > 0) {
		struct pt_cursor payload;

		if (compressed)
			read_compressed_header(t, c, &row);
		else
			read_plain_header(t, c, &row);
		payload = pt_cursor_part(c, row.size, "an event");
		if (!compressed && t->version < 6)
			pt_cursor_take(c,
			    PT_MIN(-row.size % 4, pt_cursor_left(c)),
			    "padding");
		if (c->failed)
			return;
		if (are_metadata) {
			read_old_metadata(t, &payload);
		} else {
			count_dropped(t, c, &row);
			pt_nettrace_read_event(t, &row, &payload);
		}
	}
}

void
pt_nettrace_read_stacks(struct pt_nettrace *t, struct pt_cursor *c)
{
	const uint64_t first = pt_cursor_u32(c, "the id of a stack");
	const size_t count = pt_cursor_count(
	    c, pt_cursor_u32(c, "a count of stacks"), 4, "a count of stacks");

	for (size_t i = 0; i < count; i++) {
		const uint32_t size = pt_cursor_u32(c, "a stack's size");
		const uint32_t before = t->addresses.count;
		struct pt_str addresses;
		uint32_t id;

		if (size % t->pointer_size != 0)
			pt_cursor_fail(c, 4,
			    "damaged: a stack of %" PRIu32
			    " bytes is not a whole number of addresses",
			    size);
		else if (size / t->pointer_size > PT_MAX_DEPTH)
			pt_cursor_fail(c, 4,
			    "a stack is deeper than the limit of %d frames",
			    PT_MAX_DEPTH);
		addresses = pt_cursor_bytes(c, size, "a stack");
		if (c->failed)
			return;
		if (pt_strings_add(&t->addresses, addresses, &id) == -1) {
			pt_cursor_check(c, pt_nomem(c->e));
			return;
		}
		if (id > before)
			pt_section_charge(t->d->section, size + 48);
		pt_nettrace_put(t, c, &t->stack_ids, first + i, id + 1);
	}
}

void
pt_nettrace_read_sequence_point(struct pt_nettrace *t, struct pt_cursor *c)
{
	uint32_t flags;

	pt_map_free(&t->stack_ids);
	if (t->version < 6)
		return;
	pt_cursor_take(c, 8, "a sequence point's time");
	flags = pt_cursor_u32(c, "a sequence point's flags");
	if (flags & 1) {
		pt_map_free(&t->thread_ids);
		pt_map_free(&t->sequences);
	}
	if (flags & 2)
		pt_map_free(&t->event_kinds);
}

void
pt_nettrace_read_metadata(struct pt_nettrace *t, struct pt_cursor *c)
{
	pt_cursor_take(
	    c, pt_cursor_u16(c, "a block's header"), "a block's header");
	while (pt_cursor_left(c) > 0) {
		struct pt_cursor row = pt_cursor_part(
		    c, pt_cursor_u16(c, "a row's size"), "a row");
		const uint64_t metadata =
		    pt_cursor_varint(&row, "a metadata id");
		const struct pt_str provider =
		    pt_nettrace_take_string(&row, "a provider's name");
		const uint64_t id = pt_cursor_varint(&row, "an event's id");

		pt_nettrace_define_event(t, &row, metadata, provider, id,
		    pt_nettrace_take_string(&row, "an event's name"));
	}
}

static void
read_thread(struct pt_nettrace *t, struct pt_cursor *c)
{
	const uint64_t index = pt_cursor_varint(c, "a thread's index");
	struct pt_nettrace_thread thread = {.pid = t->pid};

	while (pt_cursor_left(c) > 0) {
		const uint8_t item = pt_cursor_u8(c, "a thread");

		if (item == THREAD_NAME) {
			thread.name = pt_add_string(t->d->section,
			    pt_nettrace_take_string(c, "a thread's name"));
		} else if (item == THREAD_PID) {
			thread.pid =
			    (uint32_t)pt_cursor_varint(c, "a process's id");
		} else if (item == THREAD_TID) {
			thread.tid = pt_cursor_varint(c, "a thread's id");
		} else if (item == THREAD_PAIR) {
			pt_nettrace_take_string(c, "a key");
			pt_nettrace_take_string(c, "a value");
		} else {
			break; /* a later kind, whose length is unknown */
		}
	}
	pt_nettrace_put(
	    t, c, &t->thread_ids, index, pt_nettrace_thread_key(t, c, thread));
}

void
pt_nettrace_read_threads(struct pt_nettrace *t, struct pt_cursor *c)
{
	while (pt_cursor_left(c) > 0) {
		struct pt_cursor row = pt_cursor_part(
		    c, pt_cursor_u16(c, "a thread's size"), "a thread");

		read_thread(t, &row);
	}
}
