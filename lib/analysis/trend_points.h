/* The points of a trend: their order, their runs, and whether those are sound.
 */
#ifndef PT_ANALYSIS_TREND_POINTS_H
#define PT_ANALYSIS_TREND_POINTS_H

#include "analysis/trend.h"

/* Fill the points and the order of the runs. Fails if there are no runs. */
int pt_trend_order_points(struct pt_trend *, struct pt_error *);

/* A dead or incomplete run fails a gate, and is otherwise a warning. */
int pt_trend_check_runs(const struct pt_trend *, struct pt_error *);

#endif
