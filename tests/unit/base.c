#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/text.h"
#include "base/unit.h"
#include "support/check.h"

/* Of any length in digits, equally often. */
static int64_t
random_int(void)
{
	return (int64_t)random_bits() >> random_below(64);
}

static bool
parses_to(const char *text, const char *want)
{
	char back[PT_NUMBER_MAX];
	pt_weight w;

	return pt_parse_weight(pt_cstr(text), &w) &&
	    pt_str_is(
		pt_str(back, (size_t)(pt_put_weight(back, w) - back)), want);
}

static void
integers_print_as_printf_does_and_read_back(void)
{
	for (int i = 0; i < 200000; i++) {
		int64_t n = i == 0 ? INT64_MIN :
		    i == 1         ? INT64_MAX :
				     random_int(),
			back;
		char ours[PT_NUMBER_MAX], theirs[PT_NUMBER_MAX];
		struct pt_str text =
		    pt_str(ours, (size_t)(pt_put_int(ours, n) - ours));

		snprintf(theirs, sizeof(theirs), "%" PRId64, n);
		CHECK(pt_str_is(text, theirs));
		CHECK(pt_parse_int(text, &back) && back == n);
	}
}

static void
weights_keep_six_places_and_refuse_overflow(void)
{
	pt_weight w;

	CHECK(parses_to("1.50", "1.5"));
	CHECK(parses_to("-0.0000015", "-0.000002"));
	CHECK(parses_to("1e3", "1000"));
	CHECK(parses_to("2.5E-3", "0.0025"));
	CHECK(parses_to("-9223372036854775808", "-9223372036854775808"));
	CHECK(!pt_parse_weight(PT_STR("9223372036854775808"), &w));
	CHECK(!pt_parse_weight(PT_STR("1e999999999999"), &w));
	CHECK(!pt_parse_weight(PT_STR("1x"), &w));
	CHECK(!pt_parse_weight(PT_STR("."), &w));
}

static void
times_need_a_unit_and_are_exact(void)
{
	int64_t t;

	CHECK(pt_parse_amount(PT_STR("1.5s"), PT_UNIT_TIME, &t) &&
	    t == 1500000000);
	CHECK(pt_parse_amount(PT_STR("0"), PT_UNIT_TIME, &t) && t == 0);
	CHECK(pt_parse_amount(PT_STR("512M"), PT_UNIT_BYTES, &t) &&
	    t == 512 << 20);
	CHECK(!pt_parse_amount(PT_STR("15"), PT_UNIT_TIME, &t));
	CHECK(!pt_parse_amount(PT_STR("1kb"), PT_UNIT_TIME, &t));
	for (int i = 0; i < 10000; i++) {
		int64_t n = random_int();
		struct pt_short text = pt_exact_time(n);

		CHECK(pt_parse_amount(pt_cstr(text.text), PT_UNIT_TIME, &t) &&
		    t == n);
	}
}

static void
amounts_have_three_digits_for_people(void)
{
	CHECK(strcmp(pt_human_time(999).text, "999 ns") == 0);
	CHECK(strcmp(pt_human_time(999600).text, "1.00 ms") == 0);
	CHECK(strcmp(pt_human_time(-12345678).text, "-12.3 ms") == 0);
	CHECK(strcmp(pt_human(pt_weight_of(1536), PT_UNIT_BYTES).text,
		  "1.50 KiB") == 0);
	CHECK(strcmp(pt_human_count(1234567).text, "1,234,567") == 0);
}

static void
any_bytes_escape_to_printable_text_and_back(void)
{
	struct pt_buf escaped = {0}, scratch = {0};

	for (int i = 0; i < 50000; i++) {
		char bytes[12];
		struct pt_str raw = pt_str(bytes, random_below(sizeof(bytes)));
		uint32_t c;

		for (size_t k = 0; k < raw.len; k++)
			bytes[k] = random_byte("\\xt41\xc3\xa9");
		escaped.len = 0;
		pt_escape(&escaped, raw);
		CHECK(pt_str_equal(
		    pt_unescape(&scratch, pt_buf_str(&escaped)), raw));
		for (size_t k = 0, n; k < escaped.len; k += n) {
			n = pt_utf8_next(
			    pt_str_from(pt_buf_str(&escaped), k), &c);
			if (!CHECK(n > 0 && c >= ' ' && (c < 0x7f || c > 0x9f)))
				break;
		}
	}
	pt_buf_free(&escaped);
	pt_buf_free(&scratch);
}

static void
wide_characters_are_fitted_by_their_width(void)
{
	const struct pt_str name = PT_STR("騎士騎士騎士騎士::think");

	CHECK(pt_text_width(name) == 23);
	for (size_t width = 1; width < 30; width++) {
		struct pt_buf fitted = {0};

		pt_text_fit(&fitted, name, width);
		CHECK(pt_text_width(pt_buf_str(&fitted)) <= width);
		CHECK(pt_str_equal(pt_buf_str(&fitted), name) == (width >= 23));
		pt_buf_free(&fitted);
	}
}

static void
tables_keep_their_members_as_they_grow(void)
{
	struct pt_strings strings = {0};
	struct pt_map map = {0};

	for (int pass = 0; pass < 2; pass++) {
		for (uint32_t n = 1, id; n <= 50000; n++) {
			CHECK(pt_map_get(&map, pt_pair(n, 0)) ==
			    (pass == 0 ? 0 : n));
			CHECK(pt_map_put(&map, pt_pair(n, 0), n) == 0);
			CHECK(pt_strings_add(
				  &strings, pt_str(&n, sizeof(n)), &id) == 0 &&
			    id == n);
		}
	}
	CHECK(pt_strings_find(&strings, PT_STR("absent")) == 0);
	pt_strings_free(&strings);
	pt_map_free(&map);
}

/* One set has the multiples of two, and the other those of three. */
static void
many_lookups_at_once_find_what_single_ones_do(void)
{
	for (uint32_t count = 0; count < 3000; count = 2 * count + 1) {
		struct pt_strings twos = {0}, threes = {0};
		struct pt_keys set = {0};
		uint64_t keys[3000][4] = {0};
		uint32_t ids[3001], id;

		pt_strings_expect(&twos, count / 2);
		for (uint32_t n = 0; n < count; n++) {
			const uint64_t two[4] = {2 * n};

			keys[n][0] = 3 * n;
			pt_strings_add(&twos, pt_str(two, 8), &id);
			pt_strings_add(&threes, pt_str(keys[n], 8), &id);
			pt_keys_add(&set, two, sizeof(two), &id);
		}
		pt_strings_find_all(&twos, &threes, ids);
		CHECK(ids[0] == 0);
		for (uint32_t n = 0; n < count; n++)
			CHECK(ids[n + 1] ==
			    pt_strings_find(&twos, threes.at[n + 1]));
		pt_keys_find_all(&set, keys, sizeof(*keys), count, ids);
		for (uint32_t n = 0; n < count; n++)
			CHECK(ids[n] ==
			    (n % 2 == 0 && 3 * n < 2 * count ? 3 * n / 2 + 1 :
							       0));
		pt_strings_free(&twos);
		pt_strings_free(&threes);
		pt_keys_free(&set);
	}
}

int
main(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	RUN(integers_print_as_printf_does_and_read_back);
	RUN(weights_keep_six_places_and_refuse_overflow);
	RUN(times_need_a_unit_and_are_exact);
	RUN(amounts_have_three_digits_for_people);
	RUN(any_bytes_escape_to_printable_text_and_back);
	RUN(wide_characters_are_fitted_by_their_width);
	RUN(tables_keep_their_members_as_they_grow);
	RUN(many_lookups_at_once_find_what_single_ones_do);
	return 0;
}
