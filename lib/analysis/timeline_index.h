/*
 * Timelines of a capture in memory. The index sorts each track's spans into
 * lanes and sums them in blocks, so a layout steps over what is smaller than a
 * cell. It takes about 6 bytes a span.
 */
#ifndef PT_ANALYSIS_TIMELINE_INDEX_H
#define PT_ANALYSIS_TIMELINE_INDEX_H

#include "analysis/timeline.h"
#include "model/capture.h"

struct pt_timeline_index;

/*
 * The capture is borrowed. The metric says which timed samples to draw, and may
 * be NULL. This fails, with a message for the user, if the section has no times
 * or the capture kept only its sums.
 */
struct pt_timeline_index *pt_timeline_index_new(const struct pt_capture *,
    size_t section, const char *metric, struct pt_error *);
/* The same, as if the stacks had been filtered. The map is borrowed, or NULL.
 */
struct pt_timeline_index *pt_timeline_index_mapped(const struct pt_capture *,
    size_t section, const char *metric, const struct pt_stack_map *,
    struct pt_error *);
/*
 * Change the metric and the map, which is faster than making a new index. After
 * a failure the index can only be freed.
 */
int pt_timeline_index_filter(struct pt_timeline_index *, const char *metric,
    const struct pt_stack_map *, struct pt_error *);
void pt_timeline_index_free(struct pt_timeline_index *);

/* The caller frees the result with pt_timeline_free. */
struct pt_timeline *pt_timeline_layout(const struct pt_timeline_index *,
    const struct pt_timeline_opts *, struct pt_error *);

#endif
