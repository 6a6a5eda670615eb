/* Replaying a capture in memory through the filters of a query. */
#ifndef PT_VIEW_REPLAY_H
#define PT_VIEW_REPLAY_H

#include "analysis/timeline_index.h"
#include "view/query.h"

/* The query may be NULL. The caller finishes the sink, which gets no times. */
int pt_query_replay(const struct pt_query *, const struct pt_capture *,
    struct pt_sink *, struct pt_error *);

/*
 * What the query, apart from its window, makes of each stack of a section.
 * Free the map even if this fails.
 */
int pt_query_map_stacks(const struct pt_query *, const struct pt_capture *,
    size_t section, struct pt_stack_map *, struct pt_error *);
void pt_stack_map_free(struct pt_stack_map *);

#endif
