#include "codec/json/section_attrs.h"

#define PREFIX "pt_"

static const char *const keys[] = {
    PT_ATTR_INCOMPLETE, PT_ATTR_RUNS, PT_ATTR_ESTIMATED};

void
pt_json_write_section_attrs(struct pt_buf *text, const struct pt_section *s)
{
	for (size_t i = 0; i < PT_COUNT(keys); i++) {
		const int64_t value = pt_section_get_int(s, keys[i], 0);

		if (value > 0)
			pt_buf_printf(
			    text, ",\"" PREFIX "%s\":%" PRId64, keys[i], value);
	}
}

void
pt_json_read_section_attr(struct pt_json *j)
{
	const struct pt_str key = j->item->key;
	int64_t value;

	if (!pt_str_starts(key, PREFIX) ||
	    !pt_parse_int(j->item->text, &value) || value <= 0)
		return;
	for (size_t i = 0; i < PT_COUNT(keys); i++)
		if (pt_str_is(pt_str_from(key, strlen(PREFIX)), keys[i]))
			pt_section_set_int(j->d->section, keys[i], value);
}
