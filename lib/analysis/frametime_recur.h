/* Whether hitches come at a regular interval. */
#ifndef PT_ANALYSIS_FRAMETIME_RECUR_H
#define PT_ANALYSIS_FRAMETIME_RECUR_H

#include "analysis/frametime.h"

/* A path's self weight in each hitch that has it. {0} is empty. */
struct pt_hitch_log {
	struct pt_buf
	    entries; /* varints: the frames since the last, a weight */
	size_t last;
};

/* In order of frames. Returns the bytes that this took. */
size_t pt_hitch_log_add(struct pt_hitch_log *, size_t frame, int64_t self);

/*
 * 1 if the hitches in which the path weighs at least so much recur, with the
 * count and the interval filled in; else 0 or -1.
 */
int pt_hitches_recur(const struct pt_hitch_log *, pt_weight least,
    const struct pt_loop *, struct pt_recurrence *, struct pt_error *);

#endif
