/* JFR's integers are read and skipped a word at a time. */
#include "format/jfr/chunk.h"
#include "support/check.h"

#define MOST 40
#define UTF16_STRING 4

/* Write a random integer in so many bytes, from 1 to 9, and return it. */
static uint64_t
put_integer(uint8_t *p, unsigned length)
{
	const uint64_t value =
	    length == 9 ? random_bits() : random_bits() >> (64 - 7 * length);

	for (unsigned i = 0; i < length; i++)
		p[i] = (uint8_t)(value >> 7 * i | (i + 1 < length ? 0x80 : 0));
	return value;
}

static void
integers_of_every_length_are_read_and_skipped(void)
{
	for (uint64_t seed = 0; seed < 20000; seed++) {
		uint8_t bytes[2 + 9 * MOST] = {UTF16_STRING};
		uint64_t values[MOST], key;
		size_t ends[MOST + 1] = {2};
		struct pt_cursor c;
		struct pt_error e;
		uint32_t count, longest;

		random_seed(seed);
		count = 1 + random_below(MOST);
		longest = 1 + random_below(9);
		for (uint32_t i = 0; i < count; i++) {
			const unsigned length = 1 + random_below(longest);

			values[i] = put_integer(bytes + ends[i], length);
			ends[i + 1] = ends[i] + length;
		}
		c = pt_cursor_of_bytes(
		    pt_str(bytes + 2, ends[count] - 2), "test", 0, &e);
		for (uint32_t i = 0; i < count; i++)
			if (!CHECK(pt_jfr_integer(&c, "it") == values[i]))
				return;

		/* Such a string is a list of integers. Others follow it. */
		bytes[1] = (uint8_t)random_below(count + 1);
		c = pt_cursor_of_bytes(
		    pt_str(bytes, ends[count]), "test", 0, &e);
		pt_jfr_read_string(&c, NULL, &key);
		if (!CHECK(!c.failed && c.p == bytes + ends[bytes[1]]))
			return;
	}
}

int
main(void)
{
	RUN(integers_of_every_length_are_read_and_skipped);
	return 0;
}
