/*
 * The fast path for writing a stream: runs of S lines that need no definitions.
 */
#ifndef PT_FORMAT_STREAM_PRINT_H
#define PT_FORMAT_STREAM_PRINT_H

#include "base/array.h"
#include "format/stream/spans.h"
#include "io/output.h"
#include "model/record.h"

/* Ids as the stream has them. */
struct pt_stream_run {
	struct pt_ids nodes;     /* 0 for one that has no N line yet */
	uint32_t thread, labels; /* of the first sample */
	size_t nmetrics;
	struct pt_stream_middle *middle; /* {0} at the start of a section */
};

/*
 * Write the first sample, but for its attrs, and as many after it as share its
 * thread and labels; return how many. The last LF is still in the buffer.
 */
size_t pt_stream_print(struct pt_output *, const struct pt_stream_run *,
    const struct pt_sample *, size_t count);

#endif
