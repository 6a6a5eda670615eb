/* Questions about a section that the writers of samples and of slices share. */
#ifndef PT_CODEC_SAMPLING_H
#define PT_CODEC_SAMPLING_H

#include "model/section.h"

/* The nanoseconds between samples, or 0 if the period is no time. */
int64_t pt_time_period(const struct pt_section *);

/*
 * Whether this metric measures the length of spans, so that they can be drawn
 * as boxes. In other metrics, such as calls, spans are treated as samples.
 */
bool pt_measures_spans(const struct pt_section *, int column);

/* The stack; for the empty one, a frame with the name that reports give it. */
uint32_t pt_nonempty_stack(struct pt_section *, uint32_t node);

#endif
