/* Finding the worst frames, and the call paths that made them slow. */
#ifndef PT_ANALYSIS_FRAMETIME_WORST_H
#define PT_ANALYSIS_FRAMETIME_WORST_H

#include "analysis/frametime.h"
#include "analysis/frametime_background.h"

/*
 * For the sink: keep the worst frames of the loop that was added last, and
 * explain them unless the background is NULL.
 */
int pt_worst_add_loop(struct pt_frametimes *, struct pt_section *,
    const struct pt_loop *, struct pt_background *, struct pt_error *);

/* Sort the kept frames from this index on, and keep so many; 0 for all. */
void pt_worst_rank(struct pt_frametimes *, size_t first, uint64_t limit);

#endif
