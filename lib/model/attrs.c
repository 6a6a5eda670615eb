#include "model/attrs.h"

#include "base/number.h"
#include "base/text.h"

static void
start_item(struct pt_buf *b)
{
	if (b->len > 0)
		pt_buf_char(b, '\t');
}

void
pt_label_add(struct pt_buf *b, struct pt_str key, struct pt_str value)
{
	start_item(b);
	pt_escape_key(b, key);
	pt_buf_char(b, '=');
	pt_escape(b, value);
}

void
pt_label_add_number(
    struct pt_buf *b, struct pt_str key, struct pt_str unit, int64_t n)
{
	char digits[PT_NUMBER_MAX];

	start_item(b);
	pt_escape_key(b, key);
	pt_buf_char(b, '#');
	pt_escape_key(b, unit);
	pt_buf_char(b, '=');
	pt_buf_add(b, pt_str(digits, (size_t)(pt_put_int(digits, n) - digits)));
}

void
pt_attr_add(struct pt_buf *b, const char *key, struct pt_str value)
{
	pt_label_add(b, pt_cstr(key), value);
}

void
pt_attr_add_int(struct pt_buf *b, const char *key, int64_t n)
{
	char text[PT_NUMBER_MAX];

	pt_attr_add(b, key, pt_str(text, (size_t)(pt_put_int(text, n) - text)));
}

void
pt_attr_add_uint(struct pt_buf *b, const char *key, uint64_t n)
{
	char text[PT_NUMBER_MAX];

	pt_attr_add(
	    b, key, pt_str(text, (size_t)(pt_put_uint(text, n) - text)));
}

void
pt_attr_add_hex(struct pt_buf *b, const char *key, uint64_t n)
{
	char text[PT_NUMBER_MAX];

	pt_attr_add(b, key, pt_str(text, (size_t)(pt_put_hex(text, n) - text)));
}

void
pt_attrs_append(struct pt_buf *b, struct pt_str items)
{
	if (items.len == 0)
		return;
	start_item(b);
	pt_buf_add(b, items);
}

bool
pt_attr_next(struct pt_str *list, struct pt_attr *attr)
{
	struct pt_str name;

	if (list->len == 0)
		return false;
	pt_str_split(list, '\t', &attr->whole);
	attr->value = attr->whole;
	pt_str_split(&attr->value, '=', &name);
	pt_str_split(&name, '#', &attr->key);
	attr->numeric = name.p != NULL;
	attr->unit = attr->numeric ? name : PT_STR("");
	return true;
}

static struct pt_str
find(struct pt_str list, struct pt_str key)
{
	struct pt_attr attr;

	while (pt_attr_next(&list, &attr))
		if (pt_str_equal(attr.key, key))
			return attr.value;
	return pt_str(NULL, 0);
}

struct pt_str
pt_attr_get(struct pt_str list, const char *key)
{
	return find(list, pt_cstr(key));
}

int64_t
pt_attr_int(struct pt_str list, const char *key, int64_t fallback)
{
	int64_t n;

	return pt_parse_int(pt_attr_get(list, key), &n) ? n : fallback;
}

uint64_t
pt_attr_uint(struct pt_str list, const char *key, uint64_t fallback)
{
	struct pt_str value = pt_attr_get(list, key);
	uint64_t n;

	if (pt_str_starts(value, "0x"))
		return pt_parse_hex(value, &n) ? n : fallback;
	return pt_parse_uint(value, &n) ? n : fallback;
}

void
pt_attrs_override(struct pt_buf *b, struct pt_str list, struct pt_str overrides)
{
	struct pt_attr attr;

	while (pt_attr_next(&list, &attr))
		if (find(overrides, attr.key).p == NULL)
			pt_attrs_append(b, attr.whole);
	pt_attrs_append(b, overrides);
}
