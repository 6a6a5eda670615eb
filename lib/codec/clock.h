/*
 * Ticks to nanoseconds: exactly floor(ticks * 10^9 / frequency), without a
 * division.
 */
#ifndef PT_CODEC_CLOCK_H
#define PT_CODEC_CLOCK_H

#include "base/number.h"

struct pt_clock {
	uint64_t frequency;
	/* A tick is whole + part / frequency nanoseconds. */
	uint64_t whole, part;
	uint64_t fraction;  /* part / frequency, in 2^-64ths, rounded down */
	uint64_t max_ticks; /* the most whose nanoseconds fit in 63 bits */
};

/* The frequency is below 2^63, and 0 means that ticks are nanoseconds. */
static inline struct pt_clock
pt_clock(uint64_t frequency)
{
	const uint64_t second = 1000000000,
		       f = frequency == 0 ? second : frequency;
	pt_uint128 max = (pt_uint128)INT64_MAX * f / second;

	return (struct pt_clock){f, second / f, second % f,
	    (uint64_t)(((pt_uint128)(second % f) << 64) / f),
	    max > UINT64_MAX ? UINT64_MAX : (uint64_t)max};
}

static inline int64_t
pt_clock_nanoseconds(const struct pt_clock *c, uint64_t ticks)
{
	const pt_uint128 product = (pt_uint128)ticks * c->fraction;
	uint64_t guess = (uint64_t)(product >> 64);

	/*
	 * The product is too small by less than ticks. If that could carry into
	 * the guess, the remainder tells whether it does.
	 */
	if (__builtin_expect((uint64_t)product + ticks < ticks, 0))
		guess += ticks * c->part - guess * c->frequency >= c->frequency;
	return (int64_t)(ticks * c->whole + guess);
}

#endif
