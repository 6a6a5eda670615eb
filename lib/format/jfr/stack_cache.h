/*
 * A JVM keeps the keys of its methods for life, and writes a recurring stack
 * again in every chunk. So the bytes of a stack mean the same in the next chunk
 * if its metadata is the same and it gives no key another meaning. This cache
 * checks that for each chunk, and empties itself otherwise.
 */
#ifndef PT_FORMAT_JFR_STACK_CACHE_H
#define PT_FORMAT_JFR_STACK_CACHE_H

#include "format/jfr/constants.h"

/* {0} is empty. */
struct pt_jfr_stack_cache {
	const struct pt_jfr_type *type; /* of stacks; NULL if not understood */
	struct pt_map nodes; /* by a 64-bit hash of a stack's bytes */
	struct pt_map methods, frame_types; /* from keys to ids, plus 1 */
	bool has_c_frames;
	size_t bytes, charged;
};

/* Call this after pt_jfr_begin_constants. */
void pt_jfr_check_stack_cache(
    struct pt_jfr_stack_cache *, struct pt_jfr_constants *);
/* As pt_jfr_stack, and remember the answer for later chunks. */
uint32_t pt_jfr_cached_stack(struct pt_jfr_stack_cache *,
    struct pt_jfr_constants *, struct pt_jfr_value);
void pt_jfr_empty_stack_cache(struct pt_jfr_stack_cache *);

#endif
