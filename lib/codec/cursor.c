#include "codec/cursor.h"

#include <stdio.h>

struct pt_cursor
pt_cursor_of_input(struct pt_input *in, struct pt_error *e)
{
	return (struct pt_cursor){.in = in, .name = in->name, .e = e};
}

struct pt_cursor
pt_cursor_of_bytes(
    struct pt_str bytes, const char *name, uint64_t offset, struct pt_error *e)
{
	const uint8_t *p = (const uint8_t *)(bytes.p != NULL ? bytes.p : "");

	return (struct pt_cursor){.p = p,
	    .end = p + bytes.len,
	    .name = name,
	    .end_offset = offset + bytes.len,
	    .e = e};
}

struct pt_cursor
pt_cursor_part(struct pt_cursor *c, size_t n, const char *what)
{
	const uint64_t offset = pt_cursor_offset(c);
	const struct pt_str bytes = pt_cursor_bytes(c, n, what);

	return (struct pt_cursor){.p = (const uint8_t *)bytes.p,
	    .end = (const uint8_t *)bytes.p + bytes.len,
	    .failed = c->failed,
	    .big_endian = c->big_endian,
	    .parent = c,
	    .name = c->name,
	    .end_offset = offset + bytes.len,
	    .e = c->e};
}

bool
pt_cursor_check(struct pt_cursor *c, int status)
{
	for (struct pt_cursor *at = c; status == -1 && at != NULL;
	     at = at->parent) {
		at->failed = true;
		at->p = at->end;
	}
	return !c->failed;
}

/* A sibling part may have failed, which marks only the parents. */
static bool
has_error(const struct pt_cursor *c)
{
	while (c != NULL && !c->failed)
		c = c->parent;
	return c != NULL;
}

void
pt_cursor_set_error(struct pt_cursor *c, size_t back, const char *format, ...)
{
	char cause[sizeof(c->e->text)];
	va_list args;

	if (!has_error(c)) {
		va_start(args, format);
		vsnprintf(cause, sizeof(cause), format, args);
		va_end(args);
		pt_fail(c->e, "%s: byte %" PRIu64 ": %s", c->name,
		    pt_cursor_offset(c) - back, cause);
	}
	pt_cursor_check(c, -1);
}

const uint8_t *
pt_cursor_take_slow(struct pt_cursor *c, size_t n, const char *what)
{
	const uint8_t *p;

	if (c->failed)
		return NULL;
	if (c->in != NULL) {
		p = pt_input_take(c->in, n, what, c->e);
		return pt_cursor_check(c, p == NULL ? -1 : 0) ? p : NULL;
	}
	if (n == 0)
		return c->p;
	pt_cursor_fail(c, 0, "%s: %s needs %zu byte%s, %zu left",
	    c->parent != NULL ? "damaged" : "cut short", what, n, pt_plural(n),
	    pt_cursor_left(c));
	return NULL;
}

uint64_t
pt_cursor_varint_slow(struct pt_cursor *c, const char *what)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		const uint8_t byte = pt_cursor_u8(c, what);

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return c->failed ? 0 : value;
	}
	pt_cursor_fail(
	    c, 10, "damaged: %s is a number of more than ten bytes", what);
	return 0;
}
