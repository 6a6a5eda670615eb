/*
 * A cursor over binary data, in an input or in memory. It remembers failure:
 * the first bad read fills the error with the byte offset, and that read and
 * all later ones return 0 or "". So a reader takes all fields of a record and
 * then tests `failed` once, before it acts on them.
 *
 * Each `what` names the field in messages, as in "a thread's id".
 */
#ifndef PT_CODEC_CURSOR_H
#define PT_CODEC_CURSOR_H

#include "base/bytes.h"
#include "io/input.h"

struct pt_cursor {
	const uint8_t *p, *end; /* the unread bytes, if they are in memory */
	bool failed;
	bool big_endian; /* set it after opening; a part inherits it */

	struct pt_input *in;      /* NULL if the bytes are in memory */
	struct pt_cursor *parent; /* fails when this cursor does */
	const char *name;
	uint64_t end_offset;
	struct pt_error *e;
};

/*
 * A cursor that consumes the input. It holds no position of its own, so calls
 * of pt_input may be mixed in. Bytes that it returns last until the next read.
 */
struct pt_cursor pt_cursor_of_input(struct pt_input *, struct pt_error *);

/* A cursor over bytes that start at this offset of the named input. */
struct pt_cursor pt_cursor_of_bytes(
    struct pt_str, const char *name, uint64_t offset, struct pt_error *);

/* Take the next n bytes as a cursor of their own, in memory. */
struct pt_cursor pt_cursor_part(struct pt_cursor *, size_t n, const char *what);

/* Fail at a field that starts `back` bytes ago. Only the first failure counts.
 */
void pt_cursor_set_error(
    struct pt_cursor *, size_t back, const char *format, ...) PT_PRINTF(3, 4);
#define pt_cursor_fail(...) (pt_cursor_set_error(__VA_ARGS__), pt_failed())

/* Fail if a call that fills the same error did. Returns whether all is well. */
bool pt_cursor_check(struct pt_cursor *, int status);

/* The slow paths of the inline functions below. */
const uint8_t *pt_cursor_take_slow(
    struct pt_cursor *, size_t n, const char *what);
uint64_t pt_cursor_varint_slow(struct pt_cursor *, const char *what);

/* Take n bytes and return them, or NULL. */
static inline const uint8_t *
pt_cursor_take(struct pt_cursor *c, size_t n, const char *what)
{
	if (c->p == c->end || n > (size_t)(c->end - c->p))
		return pt_cursor_take_slow(c, n, what);
	c->p += n;
	return c->p - n;
}

static inline struct pt_str
pt_cursor_bytes(struct pt_cursor *c, size_t n, const char *what)
{
	const uint8_t *p = pt_cursor_take(c, n, what);

	return p != NULL ? pt_str(p, n) : PT_STR("");
}

/* An unsigned integer of 1 to 8 bytes. */
static inline uint64_t
pt_cursor_uint(struct pt_cursor *c, size_t size, const char *what)
{
	const uint8_t *p = pt_cursor_take(c, size, what);
	uint64_t value = 0;

	if (p != NULL)
		memcpy(&value, p, size);
	return c->big_endian ? be64toh(value) >> (64 - 8 * size) :
			       le64toh(value);
}

static inline uint8_t
pt_cursor_u8(struct pt_cursor *c, const char *what)
{
	return (uint8_t)pt_cursor_uint(c, 1, what);
}

static inline uint16_t
pt_cursor_u16(struct pt_cursor *c, const char *what)
{
	return (uint16_t)pt_cursor_uint(c, 2, what);
}

static inline uint32_t
pt_cursor_u32(struct pt_cursor *c, const char *what)
{
	return (uint32_t)pt_cursor_uint(c, 4, what);
}

static inline uint64_t
pt_cursor_u64(struct pt_cursor *c, const char *what)
{
	return pt_cursor_uint(c, 8, what);
}

/* An unsigned LEB128 number: seven bits a byte, lowest first. */
static inline uint64_t
pt_cursor_varint(struct pt_cursor *c, const char *what)
{
	if (c->p != c->end && *c->p < 0x80)
		return *c->p++;
	return pt_cursor_varint_slow(c, what);
}

/* How many bytes are unread, for a cursor in memory. */
static inline size_t
pt_cursor_left(const struct pt_cursor *c)
{
	return (size_t)(c->end - c->p);
}

/*
 * Return the length of a list whose items take at least item_size bytes each,
 * or fail if the bytes in memory cannot hold that many. An input's size is not
 * known, so there a loop must also stop at `failed`.
 */
static inline size_t
pt_cursor_count(
    struct pt_cursor *c, uint64_t count, size_t item_size, const char *what)
{
	if (c->in == NULL && count > pt_cursor_left(c) / item_size)
		pt_cursor_fail(c, 0,
		    "damaged: %s is %" PRIu64
		    ", too many for the %zu byte%s left",
		    what, count, pt_cursor_left(c),
		    pt_plural(pt_cursor_left(c)));
	return c->failed ? 0 : count;
}

static inline uint64_t
pt_cursor_offset(const struct pt_cursor *c)
{
	return c->in != NULL ? pt_input_offset(c->in) :
			       c->end_offset - pt_cursor_left(c);
}

/* -1 if it has failed, else 0. */
static inline int
pt_cursor_status(const struct pt_cursor *c)
{
	return c->failed ? -1 : 0;
}

#endif
