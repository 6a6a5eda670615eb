/* Finding the worst frames, and the call paths that made them slow. */
#ifndef PT_ANALYSIS_FRAMETIME_WORST_H
#define PT_ANALYSIS_FRAMETIME_WORST_H

#include "analysis/frametime.h"

/*
 * For the sink: summarize the series, paths and kept frames from these indexes
 * on.
 */
int pt_worst_judge_section(struct pt_frametimes *, uint32_t kind, uint32_t path,
    size_t kept, struct pt_error *);
/* For the sink: put the kept frames of all sections in order. */
void pt_worst_rank(struct pt_frametimes *);

/* How much longer the frame is than the median of its series. */
static inline int64_t
pt_frametime_excess(
    const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	return frame->duration - f->kinds[frame->kind].times.median;
}

static inline pt_weight
pt_part_excess(
    const struct pt_frametimes *f, const struct pt_frametime_part *part)
{
	return pt_weight_of(part->self) -
	    pt_weight_of(f->paths[part->path].median);
}

/* Sort the frame's parts by excess, and return how many have some. */
size_t pt_worst_causes(struct pt_frametimes *, const struct pt_frametime *);

/* Append the path's names, outermost first, that are below `above` (or 0). */
void pt_call_path_spell(const struct pt_frametimes *, uint32_t path,
    uint32_t above, struct pt_str separator, struct pt_buf *);

#endif
