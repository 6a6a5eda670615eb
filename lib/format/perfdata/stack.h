/* A sample's stack: from its call chain, or by unwinding its copy of the stack.
 */
#ifndef PT_FORMAT_PERFDATA_STACK_H
#define PT_FORMAT_PERFDATA_STACK_H

#include "format/perfdata/fields.h"
#include "format/perfdata/locations.h"

#define PT_PERFDATA_CHAINS (1 << 17)
#define PT_PERFDATA_BATCH 128

/* A record has under 64 KiB, and each frame takes at least 8 bytes of it. */
#define PT_PERFDATA_DEPTH_MAX (2 * 8192)

/* Prepare the locations; the rest starts as zeros. */
struct pt_perfdata_stacks {
	struct pt_perfdata_locations locations;
	uint64_t not_unwound; /* samples of machines that pt cannot unwind */

	uint32_t path[PT_PERFDATA_DEPTH_MAX]; /* locations, the leaf first */
	size_t depth;
	/*
	 * Recent stacks and their callers, by a 64-bit hash of their addresses.
	 */
	struct pt_perfdata_chain {
		uint64_t hash;
		uint32_t node;
	} chains[PT_PERFDATA_CHAINS];
};

/*
 * The stack's node. `user_chain` is the rest of a chain that the kernel wrote
 * later, or empty. The section keeps any failure.
 */
uint32_t pt_perfdata_stack(struct pt_perfdata_stacks *,
    const struct pt_perfdata_sample *, struct pt_str user_chain);

/* Whether its chain is all of its stack. */
static inline bool
pt_perfdata_is_plain(const struct pt_perfdata_sample *s)
{
	return s->calls.len == 0 &&
	    (s->registers.len == 0 ||
		!(s->event->sample_type & SAMPLE_STACK_USER));
}

/* The nodes of up to PT_PERFDATA_BATCH plain samples, which is faster. */
void pt_perfdata_plain_stacks(struct pt_perfdata_stacks *,
    const struct pt_perfdata_sample *, size_t count, uint32_t *nodes);

/* Whether the chain's user part is still to come, in a record with this cookie.
 */
bool pt_perfdata_is_deferred(const struct pt_perfdata_header *,
    const struct pt_perfdata_sample *, uint64_t *cookie);

#endif
