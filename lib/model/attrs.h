/*
 * Attrs and label sets. Both are lists of key=value, and are kept as the
 * stream spells them (escaped, with tabs between), so that carrying a list is
 * copying a string and comparing two is comparing their ids.
 */
#ifndef PT_MODEL_ATTRS_H
#define PT_MODEL_ATTRS_H

#include "base/buf.h"
#include "model/keys.h"

/* One item of a list. Its parts are escaped: see pt_unescape. */
struct pt_attr {
	struct pt_str whole, key, value;
	struct pt_str unit;
	bool numeric; /* a label written key#unit=N */
};

/* Append an item, given as raw bytes, to the list in the buffer. */
void pt_attr_add(struct pt_buf *, const char *key, struct pt_str value);
void pt_attr_add_int(struct pt_buf *, const char *key, int64_t);
void pt_attr_add_uint(struct pt_buf *, const char *key, uint64_t);
void pt_attr_add_hex(struct pt_buf *, const char *key, uint64_t);
void pt_label_add(struct pt_buf *, struct pt_str key, struct pt_str value);
void pt_label_add_number(
    struct pt_buf *, struct pt_str key, struct pt_str unit, int64_t);
/* Append items that are spelled already. */
void pt_attrs_append(struct pt_buf *, struct pt_str items);

/* Take the first item off the list; false if there is none. */
bool pt_attr_next(struct pt_str *list, struct pt_attr *);

/* The escaped value of the first item with this key; p is NULL if none. */
struct pt_str pt_attr_get(struct pt_str list, const char *key);
/* The same as a number, or the fallback. pt_attr_uint reads 0x too. */
int64_t pt_attr_int(struct pt_str list, const char *key, int64_t fallback);
uint64_t pt_attr_uint(struct pt_str list, const char *key, uint64_t fallback);

/* Append the items of list whose keys are not in overrides, then those. */
void pt_attrs_override(
    struct pt_buf *, struct pt_str list, struct pt_str overrides);

#endif
