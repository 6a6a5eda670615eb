/*
 * Putting records in the order of their times. perf writes one processor's
 * buffer after another, so a sample may come before the mapping that it is in.
 * The queue holds where records are, not their bytes, and reads them again.
 */
#ifndef PT_FORMAT_PERFDATA_QUEUE_H
#define PT_FORMAT_PERFDATA_QUEUE_H

#include "io/input.h"
#include "io/spool.h"

#define PT_PERFDATA_WINDOWS 512

/* Set the first three; the rest starts as zeros. */
struct pt_perfdata_queue {
	const struct pt_input *in; /* a file */
	/* Takes a whole record, and the offset to give in messages. */
	int (*use)(
	    void *context, struct pt_str, uint64_t offset, struct pt_error *);
	void *context;

	struct pt_perfdata_entry *entries, *spare;
	size_t count, cap, spare_cap;
	size_t in_round; /* how many were added since the last round ended */
	uint64_t latest, newest, newest_before;
	uint32_t round;
	/* Numbers the runs of rising times; it is even in even rounds. */
	uint16_t run;
	/* Unpacked records of even and odd rounds, which the file does not
	 * have. */
	struct pt_spool unpacked[2];
	/* Each run is read forwards, through a window of its own. */
	struct pt_perfdata_window {
		char *bytes;
		uint64_t offset;
		size_t len;
		uint32_t source;
	} windows[PT_PERFDATA_WINDOWS];
	char *large; /* for a record that is too long for a window */
};

/* The record is at this offset of the file, or else it was unpacked. */
int pt_perfdata_queue_add(struct pt_perfdata_queue *, uint64_t time,
    struct pt_str record, uint64_t offset, bool unpacked, struct pt_error *);

/* Every buffer has been emptied once: use what no later record can precede. */
int pt_perfdata_queue_round(struct pt_perfdata_queue *, struct pt_error *);
int pt_perfdata_queue_drain(struct pt_perfdata_queue *, struct pt_error *);
void pt_perfdata_queue_free(struct pt_perfdata_queue *);

#endif
