/* A trend as plain sentences, for any report. Each appends whole lines. */
#ifndef PT_RENDER_TREND_TEXT_H
#define PT_RENDER_TREND_TEXT_H

#include "analysis/trend.h"

/* "self wall over night: 15 points of 2 runs, from 1 to 15". */
void pt_trend_title(struct pt_buf *, const struct pt_trend *);
/* "step at 11: 205 ms to 245 ms (+19.3%)". */
void pt_trend_change_text(
    struct pt_buf *, const struct pt_trend *, const struct pt_trend_change *);
/* The verdict of a gate; otherwise that nothing changed, if that is so. */
void pt_trend_headline(struct pt_buf *, const struct pt_trend *);
/* What the points are too few to show, if anything. */
void pt_trend_caveat(struct pt_buf *, const struct pt_trend *);

/* What a point is: the label's key, "file" or "frame". */
const char *pt_trend_axis(const struct pt_trend *);

#endif
