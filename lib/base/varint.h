/*
 * Numbers in seven bits a byte, for pt's own temporary storage. Nothing here
 * checks bounds, so input is read with codec/cursor.h instead.
 */
#ifndef PT_BASE_VARINT_H
#define PT_BASE_VARINT_H

#include <stdint.h>

#define PT_VARINT_MAX 10

/* Returns the end of what it wrote. */
static inline char *
pt_varint_put(char *p, uint64_t n)
{
	for (; n >= 0x80; n >>= 7)
		*p++ = (char)(n | 0x80);
	*p++ = (char)n;
	return p;
}

static inline uint64_t
pt_varint_take(const char **p)
{
	const uint8_t *at = (const uint8_t *)*p;
	uint64_t n = *at & 0x7f;

	for (unsigned shift = 7; *at++ >= 0x80; shift += 7)
		n |= (uint64_t)(*at & 0x7f) << shift;
	*p = (const char *)at;
	return n;
}

#endif
