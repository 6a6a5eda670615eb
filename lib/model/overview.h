/* What a report's heading says about its inputs, beside the metric. */
#ifndef PT_MODEL_OVERVIEW_H
#define PT_MODEL_OVERVIEW_H

#include "model/record.h"

/* {0} is empty. */
struct pt_overview {
	uint64_t runs; /* captures, counting each of those that were merged */
	/* Sums, in nanoseconds. The window is what filters by time have kept.
	 */
	int64_t duration, window;
	int64_t frame;       /* the last capture's frame of --frame-no, or -1 */
	bool lacks_duration; /* some capture does not record one */
	bool incomplete, estimated;
	bool overlapping;    /* some thread has spans that overlap */
	bool selects_stacks; /* a filter's result depended on callers */
	/* The functions that -f matched: some of the names, and the most in one
	 * capture. */
	struct pt_strings matched;
	uint64_t nmatched;
};

/* Call it at the end of each section that the report counts. */
int pt_overview_add(
    struct pt_overview *, const struct pt_section *, struct pt_error *);
/* And this for its samples: the tables may hold tracks that a filter emptied.
 */
void pt_overview_samples(struct pt_overview *, const struct pt_section *,
    const struct pt_sample *, size_t count);
void pt_overview_free(struct pt_overview *);

/* Whether a metric of this name is a level at one moment, such as inuse_space.
 */
bool pt_metric_is_gauge(struct pt_str name);

#endif
