/* Finding each record's parent, by walking a chunk backwards. */
#ifndef PT_FORMAT_EASYPROF_NEST_H
#define PT_FORMAT_EASYPROF_NEST_H

#include "format/easyprof/chunk.h"

/* Each array has room for the records of the chunk beside those it starts with.
 */
struct pt_easyprof_walk {
	/* The open blocks, outermost first. The first never closes. */
	struct pt_easyprof_record **stack;
	size_t height; /* the index of the innermost */
	/* As they close: the reverse of the stream's order. */
	struct pt_easyprof_record **closed;
	size_t nclosed;
	uint64_t repaired;
};

/* Take in the records, last first, and fill in their depth and self time. */
void pt_easyprof_walk(
    struct pt_easyprof_walk *, struct pt_easyprof_record *, size_t count);

#endif
