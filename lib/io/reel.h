/*
 * Records that a writer must keep until the end. A reel is a string of bytes
 * with only its last chunk in memory. Any number of them grow side by side in
 * a rack: one file in $TMPDIR, made when first needed. Both are empty as {0}.
 * Like a FILE, a rack remembers failure.
 */
#ifndef PT_IO_REEL_H
#define PT_IO_REEL_H

#include "base/buf.h"

#define PT_REEL_CHUNK ((size_t)32 << 10)

struct pt_rack {
	int fd;
	bool open, failed;
	uint32_t chunks;
	struct pt_error failure;
};

struct pt_reel {
	uint32_t *chunks; /* their places in the rack */
	size_t nchunks, chunks_cap;
	struct pt_buf tail;
};

/* Set rack and reel; the rest starts as zeros. */
struct pt_reel_reader {
	struct pt_rack *rack;
	const struct pt_reel *reel;
	size_t next_chunk;
	struct pt_str left;
	struct pt_buf chunk;
};

int pt_rack_check(const struct pt_rack *, struct pt_error *);
void pt_rack_close(struct pt_rack *);

void pt_reel_add(struct pt_rack *, struct pt_reel *, const void *, size_t);
/* Replace bytes that were added before. */
void pt_reel_patch(
    struct pt_rack *, struct pt_reel *, uint64_t offset, const void *, size_t);
void pt_reel_free(struct pt_reel *);

/* Copy out the next bytes; false at the end, or if the rack has failed. */
bool pt_reel_read(struct pt_reel_reader *, void *, size_t);
void pt_reel_reader_free(struct pt_reel_reader *);

static inline uint64_t
pt_reel_size(const struct pt_reel *reel)
{
	return (uint64_t)reel->nchunks * PT_REEL_CHUNK + reel->tail.len;
}

#endif
