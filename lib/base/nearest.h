/* The few names that best match a text, for "did you mean". */
#ifndef PT_BASE_NEAREST_H
#define PT_BASE_NEAREST_H

#include "base/str.h"

#define PT_NEAREST_COUNT 3

/* {0} is empty. */
struct pt_nearest {
	struct pt_nearest_name {
		size_t edits, len;
		char name[160];   /* cut to fit */
	} best[PT_NEAREST_COUNT]; /* nearest first */
	size_t count;
};

void pt_nearest_offer(
    struct pt_nearest *, struct pt_str wanted, struct pt_str name);

/* Offer the names of another list that was made for the same text. */
void pt_nearest_join(
    struct pt_nearest *, struct pt_str wanted, const struct pt_nearest *other);

#endif
