/* Exact numbers, to and from text, the same in every locale. */
#ifndef PT_BASE_NUMBER_H
#define PT_BASE_NUMBER_H

#include <stdint.h>

#include "base/bytes.h"
#include "base/str.h"

__extension__ typedef unsigned __int128 pt_uint128;

/*
 * A weight counts millionths, so that 64-bit integers and six-place fractions
 * are both exact. Add, subtract and compare with the usual operators: no sum
 * of weights that fit can wrap. Ask pt_weight_fits before writing a sum out.
 */
__extension__ typedef __int128 pt_weight;

#define PT_WEIGHT_ONE 1000000

/* Room that any pt_put_ function may use. */
#define PT_NUMBER_MAX 48

static inline pt_weight
pt_weight_of(int64_t whole)
{
	return (pt_weight)whole * PT_WEIGHT_ONE;
}

static inline pt_weight
pt_weight_abs(pt_weight w)
{
	return w < 0 ? -w : w;
}

/* Whether the whole part is within 64 bits. */
static inline bool
pt_weight_fits(pt_weight w)
{
	return w >= pt_weight_of(INT64_MIN) && w <= pt_weight_of(INT64_MAX);
}

/* The whole part of a weight that fits, rounded toward zero. */
static inline int64_t
pt_weight_whole(pt_weight w)
{
	/* 128-bit division is a slow call; most weights don't need it. */
	if (w == (int64_t)w)
		return (int64_t)w / PT_WEIGHT_ONE;
	return (int64_t)(w / PT_WEIGHT_ONE);
}

/* The nearest integer to a weight that fits; halves go away from zero. */
static inline int64_t
pt_weight_round(pt_weight w)
{
	return pt_weight_whole(w + (w < 0 ? -1 : 1) * (PT_WEIGHT_ONE / 2));
}

static inline double
pt_weight_real(pt_weight w)
{
	return (double)w / PT_WEIGHT_ONE;
}

/* 100 * part / whole, or 0 if whole is 0. */
static inline double
pt_percent(pt_weight part, pt_weight whole)
{
	return whole == 0 ? 0 : 100 * (double)part / (double)whole;
}

/* Each parser takes the whole text, or returns false. */
bool pt_parse_uint(struct pt_str, uint64_t *);
bool pt_parse_int(struct pt_str, int64_t *);
bool pt_parse_hex(struct pt_str, uint64_t *); /* 0x is optional */

/*
 * A decimal with optional sign, fraction and exponent, times 10^places, to
 * the nearest integer. Fails above 10^30.
 */
bool pt_parse_scaled(struct pt_str, int places, pt_weight *);
/* Such a decimal as a weight that fits. */
bool pt_parse_weight(struct pt_str, pt_weight *);
/* The same of any size up to 10^24, as a sum of weights may have. */
bool pt_parse_sum(struct pt_str, pt_weight *);

/* Each writer returns the end of its text, and adds no NUL. */
char *pt_put_wide(char *, uint64_t);
char *pt_put_hex(char *, uint64_t); /* with 0x */
char *pt_put_fraction(char *, pt_weight);
/* The fewest digits that read back the same; single is for a float. */
char *pt_put_real(char *, double, bool single);

#define PT_TEN8 100000000
#define PT_ZEROS8 0x3030303030303030

/* The eight digits of v < 10^8 as text, the first in the lowest byte. */
static inline uint64_t
pt_eight_digits(uint32_t v)
{
	/* Each step halves every group of digits, and puts the rest above. */
	uint64_t high = v / 10000;
	uint64_t groups = ((uint64_t)v << 32) - high * ((10000ULL << 32) - 1);

	high = groups * 5243 >> 19 & 0x7f0000007f;
	groups = (groups << 16) - high * ((100 << 16) - 1);
	high = groups * 103 >> 10 & 0x000f000f000f000f;
	return (groups << 8) - high * ((10 << 8) - 1) + PT_ZEROS8;
}

static inline char *
pt_put_narrow(char *p, uint32_t v)
{
	const uint64_t digits = pt_eight_digits(v);
	/* The bits of the leading zeros. The last digit never counts as one. */
	const unsigned zeros =
	    (unsigned)__builtin_ctzll(digits ^ PT_ZEROS8 >> 8) & 56;

	pt_store64(p, digits >> zeros);
	return p + 8 - zeros / 8;
}

static inline char *
pt_put_uint(char *p, uint64_t v)
{
	/* Most ids of threads and labels have one digit. */
	if (v < 10) {
		*p = (char)('0' + v);
		return p + 1;
	}
	return v < PT_TEN8 ? pt_put_narrow(p, (uint32_t)v) : pt_put_wide(p, v);
}

static inline char *
pt_put_int(char *p, int64_t v)
{
	if (v >= 0)
		return pt_put_uint(p, (uint64_t)v);
	*p = '-';
	return pt_put_uint(p + 1, -(uint64_t)v);
}

/* As an integer if it is one, else with up to six places. */
static inline char *
pt_put_weight(char *p, pt_weight w)
{
	if (w == (uint64_t)w && (uint64_t)w % PT_WEIGHT_ONE == 0)
		return pt_put_uint(p, (uint64_t)w / PT_WEIGHT_ONE);
	return pt_put_fraction(p, w);
}

#endif
