/*
 * Walking many stacks together. In a tree larger than the processor's caches
 * each step is a cache miss, and the misses of different walks can overlap.
 */
#ifndef PT_MODEL_STACKS_H
#define PT_MODEL_STACKS_H

#include "model/section.h"

/* How many walks are worth taking at once. */
#define PT_STACKS_IN_STEP 64

/* A stack being added: its node so far, and the frames still to go under it. */
struct pt_stack {
	uint32_t node;
	uint32_t next, end; /* indexes of frames, the outermost first */
};

/* A smaller tree is in the cache anyway. */
static inline bool
pt_tree_is_large(const struct pt_section *s)
{
	return s->nnodes >= 500000 && s->later_callees.count > 0;
}

/* Take up to PT_STACKS_IN_STEP stacks down a large tree, as far as it goes. */
void pt_follow_stacks(const struct pt_section *, struct pt_stack *,
    size_t count, const uint32_t *frames);

/* pt_add_node for all frames of as many stacks. */
void pt_add_stacks(struct pt_section *, struct pt_stack *, size_t count,
    const uint32_t *frames);

/* Bring all callers of as many nodes into the cache. This changes the array. */
void pt_prefetch_callers(
    const struct pt_section *, uint32_t *nodes, size_t count);

#endif
