/* Borrowed bytes. Names from captures may hold anything, even NUL. */
#ifndef PT_BASE_STR_H
#define PT_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct pt_str {
	const char *p;
	size_t len;
};

#define PT_STR(literal) ((struct pt_str){"" literal, sizeof(literal) - 1})

/* The arguments for "%.*s", cut to a length that suits a message. */
#define PT_STR_ARG(s) (int)((s).len < 200 ? (s).len : 200), (s).p

static inline struct pt_str
pt_str(const void *p, size_t len)
{
	return (struct pt_str){p, len};
}

static inline struct pt_str
pt_cstr(const char *s)
{
	return pt_str(s, strlen(s));
}

static inline bool
pt_str_equal(struct pt_str a, struct pt_str b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.p, b.p, a.len) == 0);
}

static inline bool
pt_str_is(struct pt_str s, const char *text)
{
	return pt_str_equal(s, pt_cstr(text));
}

static inline bool
pt_str_starts(struct pt_str s, const char *prefix)
{
	size_t n = strlen(prefix);

	return s.len >= n && pt_str_equal(pt_str(s.p, n), pt_str(prefix, n));
}

static inline bool
pt_str_ends(struct pt_str s, const char *suffix)
{
	size_t n = strlen(suffix);

	return s.len >= n && pt_str_is(pt_str(s.p + s.len - n, n), suffix);
}

/* What follows the first n bytes; n is at most the length. */
static inline struct pt_str
pt_str_from(struct pt_str s, size_t n)
{
	return pt_str(s.p + n, s.len - n);
}

/* Bytewise order, as memcmp gives it. */
int pt_str_compare(struct pt_str, struct pt_str);

/*
 * The order for people: as above, but runs of digits compare as numbers, so 9
 * is before 10. Only equal strings give 0.
 */
int pt_str_compare_natural(struct pt_str, struct pt_str);

/* The first place of needle in haystack, or NULL. */
const char *pt_str_find(struct pt_str haystack, struct pt_str needle);

/*
 * Move the text before the first separator from *rest to *field. After the
 * last field rest->p is NULL; the call after that gives false and "".
 */
bool pt_str_split(struct pt_str *rest, char separator, struct pt_str *field);

/* What follows the last slash or backslash. */
struct pt_str pt_str_basename(struct pt_str path);

#endif
