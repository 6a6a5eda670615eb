#include "base/str.h"

int
pt_str_compare(struct pt_str a, struct pt_str b)
{
	size_t n = a.len < b.len ? a.len : b.len;
	int order = n == 0 ? 0 : memcmp(a.p, b.p, n);

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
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
