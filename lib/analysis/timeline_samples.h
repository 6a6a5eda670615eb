/* Timed samples on a timeline: consecutive equal stacks join into runs. */
#ifndef PT_ANALYSIS_TIMELINE_SAMPLES_H
#define PT_ANALYSIS_TIMELINE_SAMPLES_H

#include "analysis/timeline_build.h"

/* Which samples are drawn, and how long each lasts. */
struct pt_timeline_sampling {
	int column;     /* those with a weight in it; -1 for all */
	int64_t period; /* the section's, or else the usual gap */
	int64_t end;    /* of the last sample; PT_NO_TIME if there is none */
};

/*
 * Choose by the metric's name. If that is NULL, or no timed sample has a weight
 * in it, take the default metric, or else the first that has such weights.
 */
struct pt_timeline_sampling pt_timeline_sampling(
    const struct pt_capture_section *, const char *metric);

/* Where one cell has very many samples, evenly spaced ones stand for all. The
 * map may be NULL. */
void pt_timeline_add_samples(struct pt_timeline_builder *,
    const struct pt_capture_section *, const struct pt_stack_map *,
    struct pt_timeline_sampling);

#endif
