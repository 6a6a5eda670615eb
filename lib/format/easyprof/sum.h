/*
 * Adding up a chunk's blocks by stack, for a sink that ignores times. Any
 * thread may do this, and it leaves a few samples to push in place of
 * thousands.
 */
#ifndef PT_FORMAT_EASYPROF_SUM_H
#define PT_FORMAT_EASYPROF_SUM_H

#include "format/easyprof/nest.h"

/* {0} is ready, and keeps its memory from one chunk to the next. */
struct pt_easyprof_sums {
	/*
	 * First one for each depth from `base` that was open before the chunk,
	 * and then callers before their callees. A stack may have several.
	 */
	struct pt_easyprof_sum {
		uint64_t self;
		uint32_t calls;
		uint32_t caller;    /* an index here */
		uint32_t frame, at; /* as in a record */
	} * at;
	size_t ninherited, count, cap;

	/* From `base` on, the stack of the chunk's last block. */
	struct pt_easyprof_open_sum {
		uint32_t index, hash;
	} * path;
	size_t base, height, path_cap;
};

/*
 * Sum the records that a walk closed. Returns false if they must be pushed one
 * by one instead, as when some overlap.
 */
bool pt_easyprof_sum(struct pt_easyprof_sums *,
    const struct pt_easyprof_reader *, const uint8_t *bytes,
    const struct pt_easyprof_walk *);

void pt_easyprof_sums_free(struct pt_easyprof_sums *);

#endif
