/* What a run's numbers are divided by, so that runs of any length compare. */
#ifndef PT_ANALYSIS_NORMALIZE_H
#define PT_ANALYSIS_NORMALIZE_H

#include "base/pattern.h"
#include "model/stack_totals.h"

enum pt_per {
	PT_OVER_RUNS,
	PT_OVER_FRAMES,
	PT_OVER_SECONDS,
	PT_OVER_WHOLE
};

struct pt_ratio {
	pt_weight times, over; /* over is above 0 */
};

/* To the nearest millionth. */
static inline pt_weight
pt_scale(pt_weight w, struct pt_ratio r)
{
	return (w * r.times + (w < 0 ? -r.over : r.over) / 2) / r.over;
}

/* Set the first group, as far as it is known. */
struct pt_frame_count {
	const char *pattern; /* --frame, or NULL */
	unsigned pattern_flags;
	struct pt_str likely; /* the main loop of the other runs */
	const struct pt_diag *diag;

	struct pt_str name; /* borrowed from the section */
	int64_t count;      /* 0 if there is no loop */
};

/*
 * Count the frames of a capture that has calls but no times, such as a merge.
 * They are the outermost calls of the span that looks most like a frame.
 */
int pt_count_frames(struct pt_frame_count *, const struct pt_section *,
    const struct pt_cells *, struct pt_error *);

#endif
