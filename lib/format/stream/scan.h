/* The fast path for reading a stream: runs of plain S and C lines. */
#ifndef PT_FORMAT_STREAM_SCAN_H
#define PT_FORMAT_STREAM_SCAN_H

#include "codec/decoder.h"

/* The section's rows for the ids of one kind of line. at[0] is 0. */
struct pt_stream_ids {
	uint32_t *at;
	size_t count, cap; /* count is one more than the highest id */
};

struct pt_stream_tables {
	struct pt_stream_ids modules, frames, nodes, threads, labels;
};

static inline bool
pt_stream_look_up(const struct pt_stream_ids *ids, uint64_t id, uint32_t *row)
{
	if (id >= ids->count)
		return false;
	*row = ids->at[id];
	return true;
}

/*
 * Consume and push lines up to end, which follows an LF. Stops before the first
 * line that is not a plain, valid S or C line, and leaves it to the full
 * parser.
 */
int pt_stream_scan(struct pt_decoder *, const struct pt_stream_tables *,
    const char *end, struct pt_error *);

#endif
