/*
 * The memory that a report holds beyond one capture. It shares one limit with
 * the capture, and each section carries that, so no option need be passed down.
 */
#ifndef PT_MODEL_BUDGET_H
#define PT_MODEL_BUDGET_H

#include "model/section.h"

/* What a member of a pt_keys, pt_strings or pt_map costs beside its key. */
#define PT_HASH_ENTRY_BYTES 32

/* {0} is empty. */
struct pt_budget {
	size_t used;
};

/*
 * Count more bytes, while reading this section. Past the limit this fails with
 * a message that names --max-memory.
 */
int pt_budget_charge(struct pt_budget *, const struct pt_section *,
    size_t bytes, struct pt_error *);

/*
 * The same check, for a report that can tell how much it holds in all. It may
 * measure the process, so call it once a batch and not once a record.
 */
int pt_budget_check(const struct pt_section *, size_t held, struct pt_error *);

/* Say that the limit was passed, and return -1. */
int pt_budget_fail(const struct pt_section *, struct pt_error *);

/* Whether the count alone is within the limit. This is quick. */
static inline bool
pt_budget_allows(const struct pt_section *s, size_t held)
{
	return held <= s->max_bytes - s->bytes;
}

#endif
