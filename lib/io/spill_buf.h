/*
 * A spill buffer holds records that a writer must keep until the end. Only its
 * last chunk is in memory; {0} is empty. Any number of them grow side by side
 * in one spool, which also remembers their failures.
 */
#ifndef PT_IO_SPILL_BUF_H
#define PT_IO_SPILL_BUF_H

#include "base/buf.h"
#include "io/spool.h"

struct pt_spill_buf {
	uint64_t *chunks; /* their offsets in the spool */
	size_t nchunks, chunks_cap;
	struct pt_buf tail;
};

/* Set spool and buf; the rest starts as zeros. */
struct pt_spill_buf_reader {
	struct pt_spool *spool;
	const struct pt_spill_buf *buf;
	uint64_t offset;
};

void pt_spill_buf_add(
    struct pt_spool *, struct pt_spill_buf *, const void *, size_t);
/* Replace bytes that were added before. */
void pt_spill_buf_patch(struct pt_spool *, struct pt_spill_buf *,
    uint64_t offset, const void *, size_t);
void pt_spill_buf_free(struct pt_spill_buf *);

/* Copy out the next bytes; false at the end, or if the spool has failed. */
bool pt_spill_buf_read(struct pt_spill_buf_reader *, void *, size_t);

static inline uint64_t
pt_spill_buf_size(const struct pt_spill_buf *buf)
{
	return (uint64_t)buf->nchunks * PT_SPOOL_PAGE + buf->tail.len;
}

#endif
