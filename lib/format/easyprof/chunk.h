/* A thread's records in pieces that fit a core's cache. */
#ifndef PT_FORMAT_EASYPROF_CHUNK_H
#define PT_FORMAT_EASYPROF_CHUNK_H

#include "format/easyprof/reader.h"

/* Each record of a chunk starts within so many bytes. */
#define PT_EASYPROF_CHUNK_BYTES ((size_t)64 << 10)
#define PT_EASYPROF_CHUNK_ROOM (PT_EASYPROF_CHUNK_BYTES + 2 + UINT16_MAX)
#define PT_EASYPROF_CHUNK_RECORDS \
	(PT_EASYPROF_CHUNK_BYTES / (2 + PT_EASYPROF_BLOCK_SIZE) + 1)

struct pt_easyprof_chunk {
	uint64_t offset;
	uint32_t size;
	bool orderly; /* no record is clipped, reversed or out of order */
	/*
	 * A copy of the records that bear on other chunks, in the reader's
	 * outlines, so that skimming need not read the chunk again. The size is
	 * 0 if there is none.
	 */
	uint32_t outline_at, outline_size;
};

struct pt_easyprof_record {
	int64_t begin, end;
	/* 0 for a value or a run-time name, which need the record's bytes. */
	uint32_t frame;
	uint32_t at; /* where they are in the chunk */

	/* The rest is for nesting to fill. */
	int64_t self;
	int64_t
	    limit; /* where its earliest child so far begins, else its end */
	uint32_t depth; /* the thread itself is 0 */
	bool has_child;
	bool overlaps; /* so it is outermost on a track, despite its depth */
};

static inline bool
pt_easyprof_is_value(const struct pt_easyprof_reader *r, const uint8_t *bytes,
    const struct pt_easyprof_record *x)
{
	return x->frame == 0 &&
	    r->sites[pt_load32(bytes + x->at + PT_EASYPROF_ID)].kind ==
	    PT_EASYPROF_VALUE;
}

/* A chunk in memory: its records are clipped, and in order of their ends. */
struct pt_easyprof_loaded {
	size_t count;
	uint64_t dropped, misplaced;
	struct pt_easyprof_record records[PT_EASYPROF_CHUNK_RECORDS];
	uint8_t bytes[PT_EASYPROF_CHUNK_ROOM + PT_INPUT_PAD];
};

/*
 * A record that begins after one stored later is inside that one. Other chunks
 * need only the outermost records, plus everything inside the first of them,
 * whose children may be in the previous chunk. List those, and count them.
 */
size_t pt_easyprof_choose_outline(const struct pt_clock *,
    const uint64_t *begins, size_t count, uint32_t *chosen);

/* Read the chunk again. Threads may do so at once. */
int pt_easyprof_load(const struct pt_easyprof_reader *,
    const struct pt_easyprof_chunk *, struct pt_easyprof_loaded *,
    struct pt_error *);

/* The same, but it may leave out records that bear on no other chunk. */
int pt_easyprof_skim(const struct pt_easyprof_reader *,
    const struct pt_easyprof_chunk *, struct pt_easyprof_loaded *,
    struct pt_error *);

#endif
