/* The events of a capture in memory, sorted by the row that shows them. */
#ifndef PT_ANALYSIS_TIMELINE_EVENTS_H
#define PT_ANALYSIS_TIMELINE_EVENTS_H

#include "analysis/timeline_build.h"

/* {0} has none. */
struct pt_timeline_events {
	struct pt_timeline_series *counters;
	size_t *others; /* indexes of the waits and bookmarks that have times */
	size_t ncounters, counters_cap, nothers, others_cap;
	/* To an index of the counters plus 1. */
	struct pt_map numbers_by_stack, texts_by_name;
};

/* Returns -1 if memory runs out. */
int pt_timeline_events_fill(
    struct pt_timeline_events *, const struct pt_capture_section *);
void pt_timeline_events_free(struct pt_timeline_events *);

void pt_timeline_add_events(struct pt_timeline_builder *,
    const struct pt_capture_section *, const struct pt_timeline_events *);

#endif
