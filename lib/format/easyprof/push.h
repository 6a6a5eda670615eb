/* Nested records as spans and counters. */
#ifndef PT_FORMAT_EASYPROF_PUSH_H
#define PT_FORMAT_EASYPROF_PUSH_H

#include "codec/spans/tracks.h"
#include "format/easyprof/sum.h"

/* Where a thread's records go. */
struct pt_easyprof_thread {
	/* The last record pushed at each depth. Depth 0 is the thread itself.
	 */
	struct pt_easyprof_level {
		uint32_t node, thread;
		uint64_t hash; /* of the frames down to it */
	} * path;
	size_t path_cap;
	struct pt_easyprof_level *levels; /* by the index of a sum */
	size_t levels_cap;
	struct pt_track_heap tracks;
	/* By track: the earliest end of its root and of the roots around that.
	 */
	int64_t *first_ends;
	size_t first_ends_cap;
};

/* The frame of the block that has these bytes. */
uint32_t pt_easyprof_frame(struct pt_easyprof_reader *, const uint8_t *record);

/* A new track of the thread. */
uint32_t pt_easyprof_track(struct pt_easyprof_reader *, uint32_t thread);

/* Push the records, last first. The path must have room for their depths. */
int pt_easyprof_push(struct pt_easyprof_reader *, struct pt_easyprof_thread *,
    const uint8_t *bytes, struct pt_easyprof_record *const *, size_t count);

/* The same for their sums, as samples without times. */
int pt_easyprof_push_sums(struct pt_easyprof_reader *,
    struct pt_easyprof_thread *, const uint8_t *bytes,
    const struct pt_easyprof_sums *);

#endif
