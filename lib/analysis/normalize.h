/* What a run's numbers are divided by, so that runs of any length compare. */
#ifndef PT_ANALYSIS_NORMALIZE_H
#define PT_ANALYSIS_NORMALIZE_H

#include "base/pattern.h"
#include "model/stack_totals.h"

/* Set per and frame; the rest starts as zeros. */
struct pt_normalize {
	enum pt_per {
		PT_OVER_RUNS,
		PT_OVER_FRAMES,
		PT_OVER_SECONDS,
		PT_OVER_WHOLE
	} per;
	/*
	 * The functions whose calls are frames; owned by this structure. If
	 * NULL, the heaviest top-level function that repeats in the first run
	 * is used.
	 */
	struct pt_pattern *frame;
	struct pt_buf frame_name;
};

struct pt_ratio {
	pt_weight times, over; /* over is above 0 */
};

/*
 * The factor for one section's sums. The caller adds the input's name to an
 * error.
 */
int pt_normalize_factor(struct pt_normalize *, const struct pt_section *,
    const struct pt_cells *, struct pt_ratio *, struct pt_error *);
void pt_normalize_free(struct pt_normalize *);

/* To the nearest millionth. */
static inline pt_weight
pt_scale(pt_weight w, struct pt_ratio r)
{
	return (w * r.times + (w < 0 ? -r.over : r.over) / 2) / r.over;
}

#endif
