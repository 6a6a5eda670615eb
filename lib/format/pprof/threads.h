/* pprof has no threads, only labels that profilers use for them. */
#ifndef PT_FORMAT_PPROF_THREADS_H
#define PT_FORMAT_PPROF_THREADS_H

#include "model/section.h"

/* Whether a label with this key gives a thread's name or id. */
bool pt_is_thread_label(struct pt_str key);

/* The thread that a label set speaks of, not yet added; all zeros if none. */
struct pt_thread pt_thread_of_labels(struct pt_section *, struct pt_str labels);

/* Append a label set, and labels for the thread unless the set has some. */
void pt_labels_with_thread(struct pt_buf *, const struct pt_section *,
    uint32_t labels, uint32_t thread);

#endif
