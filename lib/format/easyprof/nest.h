/* Finding each record's parent, by walking a chunk backwards. */
#ifndef PT_FORMAT_EASYPROF_NEST_H
#define PT_FORMAT_EASYPROF_NEST_H

#include "format/easyprof/chunk.h"

/* Each array has room for the records of the chunk beside those it starts with.
 */
struct pt_easy_walk {
	/* The open blocks, outermost first. The first never closes. */
	struct pt_easy_record **stack;
	size_t height; /* the index of the innermost */
	/* As they close: the reverse of the stream's order. */
	struct pt_easy_record **closed;
	size_t nclosed;
	uint64_t repaired;
};

/* Take in the records, last first, and fill in their depth and self time. */
void pt_easy_walk(struct pt_easy_walk *, struct pt_easy_record *, size_t count);

#endif
