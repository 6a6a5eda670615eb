/*
 * Two stages around a filter's others. The first finds the main loop, and the
 * last records it once the window is known: see model/loop_record.h.
 */
#ifndef PT_TRANSFORM_KEEP_LOOP_H
#define PT_TRANSFORM_KEEP_LOOP_H

#include "model/loop_finder.h"

/* What the stages share. The caller sets it up, and frees the finder. */
struct pt_kept_loop {
	struct pt_loop_finder *finder;
	/* The attr "filter" of a section that no earlier filter has changed. */
	const struct pt_buf *description;
	size_t bytes; /* that the finder has taken for this section */
};

struct pt_sink *pt_find_loop_stage(
    struct pt_kept_loop *, struct pt_sink *next, struct pt_error *);
struct pt_sink *pt_record_loop_stage(
    struct pt_kept_loop *, struct pt_sink *next, struct pt_error *);

#endif
