/* The pieces of the readers' kit that no single format exercises whole. */
#include "codec/cursor.h"
#include "codec/run_state.h"
#include "codec/wire.h"
#include "support/check.h"
#include "support/pipe.h"

static void
a_cursor_reads_both_byte_orders_and_varints(void)
{
	struct pt_error e;
	struct pt_cursor c =
	    pt_cursor_of_bytes(PT_STR("\1\2\1\2\3\xac\2\7"), "test", 0, &e);

	CHECK(pt_cursor_u16(&c, "a") == 0x0201);
	c.big_endian = true;
	CHECK(pt_cursor_uint(&c, 3, "b") == 0x010203);
	CHECK(pt_cursor_varint(&c, "c") == 300);
	CHECK(pt_cursor_varint(&c, "d") == 7);
	CHECK(pt_cursor_take(&c, 0, "nothing") != NULL);
	CHECK(!c.failed && pt_cursor_offset(&c) == 8);
}

static void
a_cursor_keeps_its_first_failure(void)
{
	struct pt_error e;
	struct pt_cursor c =
	    pt_cursor_of_bytes(PT_STR("\1\2\3"), "test", 100, &e);

	CHECK(pt_cursor_u8(&c, "a kind") == 1);
	CHECK(pt_cursor_u32(&c, "an id") == 0);
	CHECK(pt_cursor_u8(&c, "a flag") == 0);
	CHECK(pt_cursor_fail(&c, 1, "a later fault") == -1);
	CHECK_TEXT(pt_cstr(e.text),
	    "test: byte 101: cut short: an id needs 4 bytes, 2 left");
}

static void
a_part_that_fails_fails_its_input(void)
{
	struct pt_input *in = input_of(PT_STR("\5\1\2\3\4\5"));
	struct pt_error e;
	struct pt_cursor c = pt_cursor_of_input(in, &e);
	struct pt_cursor part = pt_cursor_part(&c, 4, "a list");

	CHECK(pt_cursor_count(
		  &part, pt_cursor_u8(&part, "a count"), 1, "a count") == 0);
	CHECK(c.failed && pt_cursor_u8(&c, "the rest") == 0);
	CHECK_TEXT(pt_cstr(e.text),
	    "test: byte 1: damaged: a count is 5, too many for the 3 bytes left");
	pt_input_close(in);
}

static int released;

static void
start_at_seven(void *state)
{
	*(int *)state = 7;
}

static void
release(void *state)
{
	released += *(int *)state;
}

static void
a_run_has_one_state_of_each_kind(void)
{
	static const struct pt_run_state_kind first = {
	    sizeof(int), start_at_seven, release};
	static const struct pt_run_state_kind second = {
	    sizeof(int), NULL, NULL};
	struct pt_run_state run = PT_RUN_STATE_EMPTY;
	struct pt_error e;

	++*(int *)pt_run_state_get(&run, &first, &e);
	CHECK(*(int *)pt_run_state_get(&run, &second, &e) == 0);
	CHECK(*(int *)pt_run_state_get(&run, &first, &e) == 8);
	pt_run_state_free(&run);
	CHECK(released == 8);
}

static void
both_ways_of_reading_protobuf_numbers_agree(void)
{
	unsigned quick = 0;

	random_seed(1);
	for (int round = 0; round < 200000; round++) {
		uint64_t ordered[4], any[4];
		char bytes[8];
		struct pt_wire w = pt_wire(pt_str(bytes, random_below(9)));

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = random_byte("\x08\x10\x18\x20\x0a\x81");
		if (!pt_wire_ordered_numbers(w, ordered, PT_COUNT(ordered)))
			continue;
		quick += w.end - w.p > 3;
		CHECK(pt_wire_numbers(&w, any, PT_COUNT(any)) &&
		    memcmp(ordered, any, sizeof(any)) == 0);
	}
	CHECK(quick > 100);
}

int
main(void)
{
	RUN(a_cursor_reads_both_byte_orders_and_varints);
	RUN(a_cursor_keeps_its_first_failure);
	RUN(a_part_that_fails_fails_its_input);
	RUN(a_run_has_one_state_of_each_kind);
	RUN(both_ways_of_reading_protobuf_numbers_agree);
	return 0;
}
