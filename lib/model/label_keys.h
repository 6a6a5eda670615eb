/* The keys of labels that a user has named, and whether the inputs have them.
 */
#ifndef PT_MODEL_LABEL_KEYS_H
#define PT_MODEL_LABEL_KEYS_H

#include "base/buf.h"
#include "base/nearest.h"

/* {0} has no keys. Failure is remembered in scratch. */
struct pt_label_keys {
	struct pt_label_key {
		const char *name; /* borrowed */
		bool found;
		struct pt_nearest nearest;
	} * at;
	size_t count, cap;
	struct pt_buf scratch;
};

int pt_label_keys_add(
    struct pt_label_keys *, const char *name, struct pt_error *);
void pt_label_keys_free(struct pt_label_keys *);

/* The escaped value of key i in a list of labels; p is NULL if it has none. */
struct pt_str pt_label_keys_value(
    struct pt_label_keys *, size_t i, struct pt_str labels);

/* Note the keys of a list of labels, or those that a copy of the set has met.
 */
void pt_label_keys_note(struct pt_label_keys *, struct pt_str labels);
void pt_label_keys_join(
    struct pt_label_keys *, const struct pt_label_keys *other);

bool pt_label_keys_all_found(const struct pt_label_keys *);

/* Warn "no NOUN has the label ..." for each key not found, with the nearest. */
void pt_label_keys_warn(
    const struct pt_label_keys *, const char *noun, const struct pt_diag *);

#endif
