#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"

char *
pt_buf_reserve(struct pt_buf *b, size_t n)
{
	/* One byte more, for the NUL of pt_buf_cstr. */
	if (n >= SIZE_MAX - b->len ||
	    PT_GROW(b->p, b->cap, b->len + n + 1) == -1) {
		b->failed = true;
		return NULL;
	}
	return b->p + b->len;
}

void
pt_buf_add(struct pt_buf *b, struct pt_str s)
{
	char *room = pt_buf_reserve(b, s.len);

	if (room != NULL && s.len > 0) {
		memcpy(room, s.p, s.len);
		b->len += s.len;
	}
}

void
pt_buf_char(struct pt_buf *b, char c)
{
	pt_buf_add(b, pt_str(&c, 1));
}

void
pt_buf_repeat(struct pt_buf *b, char c, size_t n)
{
	char *room = pt_buf_reserve(b, n);

	if (room != NULL) {
		memset(room, c, n);
		b->len += n;
	}
}

void
pt_buf_vprintf(struct pt_buf *b, const char *format, va_list args)
{
	size_t need = 128;
	char *room;

	while ((room = pt_buf_reserve(b, need)) != NULL) {
		va_list copy;
		int n;

		va_copy(copy, args);
		n = vsnprintf(room, need + 1, format, copy);
		va_end(copy);
		if (n < 0) {
			b->failed = true;
			return;
		}
		if ((size_t)n <= need) {
			b->len += (size_t)n;
			return;
		}
		need = (size_t)n;
	}
}

void
pt_buf_printf(struct pt_buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	pt_buf_vprintf(b, format, args);
	va_end(args);
}

const char *
pt_buf_cstr(struct pt_buf *b)
{
	char *end = pt_buf_reserve(b, 0);

	if (end == NULL)
		return "";
	*end = '\0';
	return b->p;
}

void
pt_buf_free(struct pt_buf *b)
{
	free(b->p);
	*b = (struct pt_buf){0};
}
