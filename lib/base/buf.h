/*
 * A byte string that grows; {0} is empty. Like a FILE it remembers failure:
 * add freely, then look at `failed` once.
 */
#ifndef PT_BASE_BUF_H
#define PT_BASE_BUF_H

#include "base/error.h"
#include "base/str.h"

struct pt_buf {
	char *p;
	size_t len, cap;
	bool failed; /* memory ran out, so bytes are missing */
};

/* Room for n more bytes, or NULL. The caller adds what it used to len. */
char *pt_buf_reserve(struct pt_buf *, size_t n);

void pt_buf_add(struct pt_buf *, struct pt_str);
void pt_buf_char(struct pt_buf *, char);
void pt_buf_repeat(struct pt_buf *, char, size_t n);
void pt_buf_printf(struct pt_buf *, const char *format, ...) PT_PRINTF(2, 3);
void pt_buf_vprintf(struct pt_buf *, const char *format, va_list)
    PT_PRINTF(2, 0);

/* The contents with a NUL after them, until the next change. */
const char *pt_buf_cstr(struct pt_buf *);

void pt_buf_free(struct pt_buf *);

static inline struct pt_str
pt_buf_str(const struct pt_buf *b)
{
	return b->p == NULL ? PT_STR("") : pt_str(b->p, b->len);
}

#endif
