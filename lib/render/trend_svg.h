/* A trend as a picture: a chart for each row, with its spread and its changes.
 */
#ifndef PT_RENDER_TREND_SVG_H
#define PT_RENDER_TREND_SVG_H

#include "analysis/trend.h"

/*
 * Append one svg element with at most limit charts, or 0 for all: the rows that
 * changed, or if none did the heaviest. Its size follows the number of charts,
 * and not that of the points.
 */
void pt_trend_svg(struct pt_buf *, const struct pt_trend *, uint64_t limit);

#endif
