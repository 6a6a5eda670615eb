/* What a section's records hold and use: for pt-info, and for pt-encode. */
#ifndef PT_MODEL_CAPTURE_STATS_H
#define PT_MODEL_CAPTURE_STATS_H

#include "base/array.h"
#include "model/record.h"

/* {0} is empty. */
struct pt_capture_stats {
	uint64_t samples, spans, timed; /* spans are not among the samples */
	uint64_t counters, waits, bookmarks, extras;
	uint64_t frame_marks; /* these are among the bookmarks */
	int64_t first, last;  /* of all known times, if has_times */
	bool has_times;
	/* Sums for each metric, and whether any value is not 0, or not whole.
	 */
	struct pt_capture_stats_metric {
		pt_weight sum;
		bool used, negative, fractional;
	} * metrics;
	size_t metrics_cap;
	/* Records for each thread. */
	uint64_t *threads;
	size_t threads_cap;
	uint8_t *nodes;
	size_t nodes_cap;
	/* 1 for each row that a record uses. */
	struct pt_ids labels;
	/* The same, and filled by pt_capture_stats_end. */
	struct pt_ids frames;
	uint32_t stacks, max_depth;
};

int pt_capture_stats_samples(struct pt_capture_stats *,
    const struct pt_section *, const struct pt_sample *, size_t count,
    struct pt_error *);
int pt_capture_stats_event(
    struct pt_capture_stats *, const struct pt_event *, struct pt_error *);
/* After this, metrics and threads cover all of the section's. */
int pt_capture_stats_end(
    struct pt_capture_stats *, const struct pt_section *, struct pt_error *);
void pt_capture_stats_free(struct pt_capture_stats *);

#endif
