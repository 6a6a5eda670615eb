/*
 * A filter may remove the spans that are a capture's frames. So it records the
 * main loop in an attr of the stream, for a later tool to take figures per
 * frame.
 */
#ifndef PT_MODEL_LOOP_RECORD_H
#define PT_MODEL_LOOP_RECORD_H

#include "model/loop.h"

/* A loop that is too long for an attr is not recorded. */
void pt_loop_record_put(struct pt_section *, const struct pt_loop *);

/*
 * Fill the loop, for pt_loop_settle. Returns 1, 0 if the section has no record
 * that can be used, or -1.
 */
int pt_loop_record_get(
    struct pt_section *, struct pt_loop *, struct pt_error *);

/* Whether filters have done more than select times and labels. */
bool pt_filter_may_remove_loop(const struct pt_section *);

#endif
