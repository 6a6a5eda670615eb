/*
 * Private text: what a capture recorded about the machine and the person, such
 * as a command line with a password in it. It is kept apart from the section's
 * attrs, so no writer, merge or manifest can pass it on. Only pt-info shows it.
 */
#ifndef PT_MODEL_PRIVATE_H
#define PT_MODEL_PRIVATE_H

#include "model/section.h"

#define PT_PRIVATE_COMMAND "command"
#define PT_PRIVATE_HOST "host"
#define PT_PRIVATE_USER "user"

/* An empty value is ignored. A later value replaces that of the same key. */
void pt_section_set_private(
    struct pt_section *, const char *key, struct pt_str value);

/* All of it, as a list of attrs: see model/attrs.h. */
static inline struct pt_str
pt_section_private(const struct pt_section *s)
{
	return pt_string(s, s->private_attrs);
}

#endif
