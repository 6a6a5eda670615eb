/* Rows of a trend that carry on under another name. */
#ifndef PT_ANALYSIS_TREND_RENAMES_H
#define PT_ANALYSIS_TREND_RENAMES_H

#include "analysis/trend.h"

/*
 * Where one tested row ends just as another of its size begins, make the first
 * the second's former name, and test only their joined series. A rename is then
 * no rise, and a rise before it still stands.
 */
int pt_trend_join_renamed(struct pt_trend *, struct pt_error *);

#endif
