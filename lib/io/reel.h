/*
 * Records that a writer must keep until the end. A reel is a string of bytes
 * with only its last chunk in memory; {0} is empty. Any number of them grow
 * side by side in one spool, which remembers their failures too.
 */
#ifndef PT_IO_REEL_H
#define PT_IO_REEL_H

#include "base/buf.h"
#include "io/spool.h"

struct pt_reel {
	uint64_t *chunks; /* their offsets in the spool */
	size_t nchunks, chunks_cap;
	struct pt_buf tail;
};

/* Set spool and reel; the rest starts as zeros. */
struct pt_reel_reader {
	struct pt_spool *spool;
	const struct pt_reel *reel;
	uint64_t offset;
};

void pt_reel_add(struct pt_spool *, struct pt_reel *, const void *, size_t);
/* Replace bytes that were added before. */
void pt_reel_patch(
    struct pt_spool *, struct pt_reel *, uint64_t offset, const void *, size_t);
void pt_reel_free(struct pt_reel *);

/* Copy out the next bytes; false at the end, or if the spool has failed. */
bool pt_reel_read(struct pt_reel_reader *, void *, size_t);

static inline uint64_t
pt_reel_size(const struct pt_reel *reel)
{
	return (uint64_t)reel->nchunks * PT_SPOOL_PAGE + reel->tail.len;
}

#endif
