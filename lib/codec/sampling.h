/* What the writers of samples and of slices both ask of a section. */
#ifndef PT_CODEC_SAMPLING_H
#define PT_CODEC_SAMPLING_H

#include "model/section.h"

/* The nanoseconds between samples, or 0 if the period is no time. */
int64_t pt_time_period(const struct pt_section *);

/*
 * Whether spans are as long as this metric says, and so can be boxes. In any
 * other, such as calls, they weigh as samples do.
 */
bool pt_measures_spans(const struct pt_section *, int column);

/* The stack; for the empty one, a frame with the name that reports give it. */
uint32_t pt_nonempty_stack(struct pt_section *, uint32_t node);

#endif
