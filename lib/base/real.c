/*
 * The C library defines the results. Numbers of everyday size, which need no
 * exponent, get the same results much sooner from 128-bit integers.
 */
#include "base/real.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

/* The most decimal digits that always fit in 64 bits. */
#define WORD_DIGITS 19

/* For a power of at most 22. */
static pt_uint128
power_of_ten(int power)
{
	static const uint64_t powers[] = {1, 10, 100, 1000, 10000, 100000,
	    1000000, 10000000, 100000000, 1000000000, 10000000000,
	    100000000000};

	return (pt_uint128)powers[power / 2] * powers[power - power / 2];
}

/* Read a short decimal that has a fraction, and no exponent or plus sign. */
static bool
parse_plain(struct pt_str text, bool single, double *value)
{
	const bool minus = text.p[0] == '-';
	const char *const end = text.p + text.len, *point = NULL;
	uint64_t digits = 0, scale;
	pt_uint128 dividend, quotient;
	int shift;

	if (text.len - minus > WORD_DIGITS + 1)
		return false;
	for (const char *p = text.p + minus; p < end; p++) {
		if (*p >= '0' && *p <= '9')
			digits = digits * 10 + (uint64_t)(*p - '0');
		else if (*p == '.' && point == NULL)
			point = p;
		else
			return false;
	}
	if (point == NULL || point == end - 1 || digits == 0)
		return false;
	scale = (uint64_t)power_of_ten((int)(end - point - 1));
	/* This leaves a quotient of 62 or 63 bits. */
	shift = 62 + __builtin_clzll(digits) - __builtin_clzll(scale);
	dividend = (pt_uint128)digits << shift;
	quotient = dividend / scale;
	/* The lowest bit stands for the remainder, so that a tie is a true one.
	 */
	digits = (uint64_t)quotient | (quotient * scale != dividend);
	*value = single ? ldexpf((float)(int64_t)digits, -shift) :
			  ldexp((double)(int64_t)digits, -shift);
	if (minus)
		*value = -*value;
	return true;
}

bool
pt_parse_real(struct pt_str text, bool single, double *value)
{
	char copy[400], *end; /* room for the largest double, spelled out */

	if (text.len == 0 || text.len >= sizeof(copy))
		return false;
	if (parse_plain(text, single, value))
		return true;
	memcpy(copy, text.p, text.len);
	copy[text.len] = '\0';
	*value = single ? (double)strtof(copy, &end) : strtod(copy, &end);
	return end == copy + text.len;
}

/* Write digits / 10^places, without trailing zeros after the point. */
static char *
put_decimal(char *p, uint64_t digits, int places)
{
	char text[PT_NUMBER_MAX];
	int len = (int)(pt_put_uint(text, digits) - text), whole = len - places;

	while (len > whole && text[len - 1] == '0')
		len--;
	if (whole <= 0) {
		/* The number is at least 0.0001. */
		p = mempcpy(p, "0.000", (size_t)(2 - whole));
		return mempcpy(p, text, (size_t)len);
	}
	p = mempcpy(p, text, (size_t)whole);
	if (len == whole)
		return p;
	*p++ = '.';
	return mempcpy(p, text + whole, (size_t)(len - whole));
}

/*
 * Round mantissa / 2^shift to so many decimal places, and say whether the
 * result is nearer to it than to the next floating-point number on either side.
 */
static bool
round_to_places(uint64_t mantissa, int shift, int places, uint64_t *digits)
{
	const pt_uint128 step = power_of_ten(places), exact = mantissa * step;
	const pt_uint128 one = (pt_uint128)1 << shift, rest = exact & (one - 1);
	pt_uint128 error;

	*digits = (uint64_t)(exact >> shift);
	if (2 * rest + (*digits & 1) > one) {
		++*digits;
		error = one - rest;
	} else {
		/* Below a power of two, the steps are half as large. */
		error = (mantissa & (mantissa - 1)) == 0 ? 2 * rest : rest;
	}
	/* A tie reads back as the even mantissa. */
	return 2 * error + (mantissa & 1) <= step;
}

/* For a positive number that "%g" writes without an exponent. */
static char *
put_plain(char *p, double v, bool single)
{
	const int bits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
	const int least = single ? FLT_DIG : DBL_DIG;
	uint64_t mantissa, digits;
	int exponent, shift, places;

	mantissa = (uint64_t)(frexp(v, &exponent) * (double)(1ULL << bits));
	shift = bits - exponent;
	/* 1233 / 4096 is log10(2), so this is right or one too many. */
	places = least - 1 - ((exponent - 1) * 1233 + 8 * 4096) / 4096 + 8;
	if (mantissa * power_of_ten(places) >> shift >= power_of_ten(least))
		places--;
	while (!round_to_places(mantissa, shift, places, &digits))
		places++;
	return put_decimal(p, digits, places);
}

char *
pt_put_real(char *p, double v, bool single)
{
	const int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;

	if (v == 0 || (fabs(v) >= 1e-4 && fabs(v) < (single ? 1e6 : 1e15))) {
		if (signbit(v))
			*p++ = '-';
		return v == 0 ? pt_put_uint(p, 0) :
				put_plain(p, fabs(v), single);
	}
	for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
		const int n = snprintf(p, PT_NUMBER_MAX, "%.*g", digits, v);

		if (digits == most || !isfinite(v) ||
		    (single ? strtof(p, NULL) == (float)v :
			      strtod(p, NULL) == v))
			return p + n;
	}
}
