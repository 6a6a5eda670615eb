#include "base/str.h"

int
pt_str_compare(struct pt_str a, struct pt_str b)
{
	size_t n = a.len < b.len ? a.len : b.len;
	int order = n == 0 ? 0 : memcmp(a.p, b.p, n);

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

static bool
starts_with_digit(struct pt_str s)
{
	return s.len > 0 && *s.p >= '0' && *s.p <= '9';
}

/* Take a run of digits off the text, and return it without leading zeros. */
static struct pt_str
take_number(struct pt_str *s)
{
	const char *start;

	while (s->len > 0 && *s->p == '0')
		*s = pt_str_from(*s, 1);
	for (start = s->p; starts_with_digit(*s);)
		*s = pt_str_from(*s, 1);
	return pt_str(start, (size_t)(s->p - start));
}

int
pt_str_compare_natural(struct pt_str a, struct pt_str b)
{
	struct pt_str x = a, y = b;

	while (x.len > 0 && y.len > 0) {
		if (starts_with_digit(x) && starts_with_digit(y)) {
			const struct pt_str m = take_number(&x),
					    n = take_number(&y);
			const int order = m.len == n.len ?
			    pt_str_compare(m, n) :
			    (m.len < n.len ? -1 : 1);

			if (order != 0)
				return order;
		} else if (*x.p != *y.p) {
			return (unsigned char)*x.p < (unsigned char)*y.p ? -1 :
									   1;
		} else {
			x = pt_str_from(x, 1);
			y = pt_str_from(y, 1);
		}
	}
	if (x.len != y.len)
		return x.len < y.len ? -1 : 1;
	return pt_str_compare(a, b);
}

const char *
pt_str_find(struct pt_str haystack, struct pt_str needle)
{
	if (needle.len == 0)
		return haystack.p != NULL ? haystack.p : "";
	if (haystack.len < needle.len)
		return NULL;
	return memmem(haystack.p, haystack.len, needle.p, needle.len);
}

bool
pt_str_split(struct pt_str *rest, char separator, struct pt_str *field)
{
	const char *end;

	if (rest->p == NULL) {
		*field = PT_STR("");
		return false;
	}
	end = memchr(rest->p, separator, rest->len);
	if (end == NULL) {
		*field = *rest;
		*rest = pt_str(NULL, 0);
	} else {
		*field = pt_str(rest->p, (size_t)(end - rest->p));
		*rest = pt_str_from(*rest, field->len + 1);
	}
	return true;
}

struct pt_str
pt_str_basename(struct pt_str path)
{
	for (size_t i = path.len; i > 0; i--)
		if (path.p[i - 1] == '/' || path.p[i - 1] == '\\')
			return pt_str_from(path, i);
	return path;
}
