/*
 * The labels of a whole capture, such as its night or its host: those keys that
 * have the same value, or none, on all its samples. If these alone fail -l or
 * --exclude-label, the user has not asked about the capture at all. That
 * differs from a capture in which the selected work did not happen to occur.
 */
#ifndef PT_TRANSFORM_WHOLE_LABELS_H
#define PT_TRANSFORM_WHOLE_LABELS_H

#include "transform/context.h"

/* It passes everything on, and gives such a capture the attr runs=0. */
struct pt_sink *pt_whole_labels_stage(
    struct pt_choice labels, struct pt_sink *next, struct pt_error *);

/* The labels that all samples of the current section have had, as a list. */
struct pt_str pt_whole_labels(const struct pt_sink *stage);

#endif
