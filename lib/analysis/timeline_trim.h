/* Keeping a timeline short, however many threads the capture has. */
#ifndef PT_ANALYSIS_TIMELINE_TRIM_H
#define PT_ANALYSIS_TIMELINE_TRIM_H

#include "analysis/timeline.h"

/*
 * Keep at most so many tracks, where a thread's own counts as one, and so many
 * counters; 0 keeps all. The main loop's thread comes first, then the other
 * threads and then extra tracks, each by how busy they are. Counters that
 * change come first.
 */
int pt_timeline_trim(struct pt_timeline *, size_t most_tracks,
    size_t most_counters, struct pt_error *);

#endif
