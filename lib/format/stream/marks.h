/* Finding the fields of a line of numbers, 64 bytes at a time. */
#ifndef PT_FORMAT_STREAM_MARKS_H
#define PT_FORMAT_STREAM_MARKS_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/number.h"

/*
 * A bit for each byte, the first lowest. "Others" are bytes that are neither
 * tabs nor digits.
 */
struct pt_marks {
	uint64_t tabs, others;
};

/* A bit for each byte of the word whose value, less base, is at least n. */
static inline uint64_t
pt_bytes_beyond(uint64_t word, uint8_t base, uint8_t n)
{
	const uint64_t ones = 0x0101010101010101;

	word ^= ones * base;
	word |= (word & ones * 0x7f) + ones * (0x80U - n);
	return (word >> 7 & ones) * 0x0102040810204080 >> 56;
}

static inline struct pt_marks
pt_marks_portable(const char *p)
{
	struct pt_marks m = {0};

	for (int i = 0; i < 64; i += 8) {
		const uint64_t word = pt_load64(p + i);
		const uint64_t not_tabs = pt_bytes_beyond(word, '\t', 1);

		m.tabs |= (not_tabs ^ 0xff) << i;
		m.others |= (not_tabs & pt_bytes_beyond(word, '0', 10)) << i;
	}
	return m;
}

/* The mask that keeps the values of the n <= 8 digits that end a word. */
static inline const void *
pt_digit_mask(size_t n)
{
	static const uint8_t bytes[16] = {[8] = 15, 15, 15, 15, 15, 15, 15, 15};

	return bytes + n;
}

/* The value of the n <= 8 digits before end. */
static inline uint64_t
pt_digits_value(const char *end, size_t n)
{
	uint64_t digits = pt_load64(end - 8) & pt_load64(pt_digit_mask(n));

	/* Combine adjacent digits in three steps, with one multiply each. */
	digits = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ff;
	digits = digits * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffff;
	return digits * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* The same for 8 <= n <= 16. */
static inline uint64_t
pt_many_digits_value(const char *end, size_t n)
{
	return pt_digits_value(end - 8, n - 8) * PT_TEN8 +
	    pt_digits_value(end, 8);
}

/* Every x86-64 processor has SSE2. */
#ifdef __SSE2__
static inline uint64_t
pt_byte_bits(__m128i bytes, char c)
{
	return (unsigned)_mm_movemask_epi8(
	    _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)));
}

static inline uint64_t
pt_digit_bits(__m128i bytes)
{
	/* This moves the digits to the top of the signed range. */
	bytes = _mm_add_epi8(bytes, _mm_set1_epi8(127 - '9'));
	return (unsigned)_mm_movemask_epi8(
	    _mm_cmpgt_epi8(bytes, _mm_set1_epi8(117)));
}
#endif

static inline struct pt_marks
pt_marks(const char *p)
{
#ifdef __SSE2__
	uint64_t tabs = 0, digits = 0;

#pragma GCC unroll 4
	for (int i = 0; i < 64; i += 16) {
		const __m128i bytes = _mm_loadu_si128((const void *)(p + i));

		tabs |= pt_byte_bits(bytes, '\t') << i;
		digits |= pt_digit_bits(bytes) << i;
	}
	return (struct pt_marks){tabs, ~(tabs | digits)};
#else
	return pt_marks_portable(p);
#endif
}

#endif
