/* The state of reading one capture. */
#ifndef PT_FORMAT_EASYPROF_READER_H
#define PT_FORMAT_EASYPROF_READER_H

#include "codec/clock.h"
#include "codec/cursor.h"
#include "format/easyprof/easyprof.h"

#define PT_EASYPROF_MEMO_BITS 10

/* A descriptor. */
struct pt_easyprof_site {
	uint32_t frame;       /* 0 for an empty slot */
	uint32_t block_frame; /* the same, but 0 for a value too */
	enum pt_easyprof_kind kind;
};

struct pt_easyprof_reader {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_cursor c;
	uint32_t version;
	struct pt_clock clock;
	int64_t origin; /* the capture's start, in the clock's nanoseconds */
	uint64_t origin_ticks;
	struct pt_easyprof_site *sites;
	size_t nsites, sites_cap;
	struct pt_map named_frames; /* by descriptor and run-time name */
	struct pt_map threads_by_tid;
	uint32_t ntracks;
	uint64_t records, blocks, dropped, repaired;
	struct pt_buf attrs, text;
	struct pt_buf
	    outlines; /* of the current thread's chunks: see chunk.h */
	/* Recent nodes, by caller and frame. */
	struct pt_easyprof_memo {
		uint64_t key;
		uint32_t node;
	} memo[1 << PT_EASYPROF_MEMO_BITS];
};

/* Read a thread's blocks, events and values, and push them parents first. */
int pt_easyprof_read_blocks(
    struct pt_easyprof_reader *, uint32_t thread, uint32_t count);

/* A string that ends at a NUL or with its record. */
static inline struct pt_str
pt_easyprof_string(const uint8_t *p, size_t room)
{
	return pt_str(p, strnlen((const char *)p, room));
}

#endif
