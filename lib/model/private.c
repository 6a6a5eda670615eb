#include "model/private.h"

#include "model/attrs.h"

void
pt_section_set_private(
    struct pt_section *s, const char *key, struct pt_str value)
{
	struct pt_buf item = {0}, list = {0};

	if (value.len == 0)
		return;
	pt_attr_add(&item, key, value);
	pt_attrs_override(&list, pt_section_private(s), pt_buf_str(&item));
	list.failed |= item.failed;
	s->private_attrs = pt_add_buf(s, &list);
	pt_buf_free(&item);
	pt_buf_free(&list);
}
