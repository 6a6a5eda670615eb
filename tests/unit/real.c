/* Floating-point numbers are written and read exactly as the C library does. */
#include "base/real.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "support/check.h"

static double
library_parse(const char *text, bool single)
{
	return single ? strtof(text, NULL) : strtod(text, NULL);
}

static bool
reads_alike(const char *text, bool single)
{
	const double want = library_parse(text, single);
	double got;

	return CHECK(pt_parse_real(pt_cstr(text), single, &got)) &&
	    CHECK(got == want && !signbit(got) == !signbit(want));
}

static bool
writes_alike(double v, bool single)
{
	char ours[PT_NUMBER_MAX], theirs[PT_NUMBER_MAX];
	int digits = single ? 6 : 15;

	if (single)
		v = (float)v;
	do
		snprintf(theirs, sizeof(theirs), "%.*g", digits++, v);
	while (library_parse(theirs, single) != v);
	return CHECK_TEXT(
		   pt_str(ours, (size_t)(pt_put_real(ours, v, single) - ours)),
		   theirs) &&
	    reads_alike(theirs, single);
}

static void
check_neighbours(double v)
{
	for (int single = 0; single < 2; single++) {
		writes_alike(v, single);
		writes_alike(-v, single);
	}
	writes_alike(nextafter(v, 0), false);
	writes_alike(nextafter(v, INFINITY), false);
	writes_alike(nextafterf((float)v, 0), true);
	writes_alike(nextafterf((float)v, INFINITY), true);
}

static void
powers_and_their_neighbours_are_written_alike(void)
{
	check_neighbours(0);
	for (int power = -30; power <= 70; power++)
		check_neighbours(ldexp(1, power));
	for (int power = -8; power <= 20; power++)
		check_neighbours(pow(10, power));
}

static void
random_numbers_are_written_alike(void)
{
	for (uint64_t i = rounds(30000); i > 0; i--) {
		/* Those with few bits are often halfway between two decimals.
		 */
		const double whole =
		    (double)(random_bits() >> random_below(64));
		const double v = i % 4 < 2 ?
		    ldexp(whole, -(int)random_below(70)) :
		    whole / pow(10, random_below(20));

		if (!writes_alike(v, i % 2))
			return;
	}
}

static void
random_decimals_are_read_alike(void)
{
	static const char *const ties[] = {"9007199254740993.0",
	    "9007199254740993.001", "9007199254740995.", "16777217.0",
	    "16777217.00000000001", "-0.0", ".9999999999999999999"};
	double v;

	for (size_t i = 0; i < 2 * sizeof(ties) / sizeof(*ties); i++)
		reads_alike(ties[i / 2], i % 2);
	for (uint64_t i = rounds(30000); i > 0; i--) {
		const uint32_t len = 2 + random_below(22);
		char text[32] = {0};

		for (uint32_t k = 0; k < len; k++)
			text[k] =
			    (char)('0' + random_below(2) * random_below(10));
		text[random_below(len)] = '.';
		if (!reads_alike(text, i % 2))
			return;
	}
	CHECK(!pt_parse_real(PT_STR("1.2.3"), false, &v));
	CHECK(!pt_parse_real(PT_STR("-."), false, &v));
}

int
main(void)
{
	RUN(powers_and_their_neighbours_are_written_alike);
	RUN(random_numbers_are_written_alike);
	RUN(random_decimals_are_read_alike);
	return 0;
}
