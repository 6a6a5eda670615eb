/* Samples as a flame chart, for formats that know only slices. */
#ifndef PT_CODEC_TIMELINE_CHART_H
#define PT_CODEC_TIMELINE_CHART_H

#include "codec/timeline/timeline.h"

/*
 * Add each thread's samples to its layout, and tell the user the scale. Samples
 * with a time stay in order; the rest are summed and sorted by stack.
 */
int pt_chart_samples(struct pt_timeline_writer *, struct pt_error *);

#endif
