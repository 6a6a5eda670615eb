/* The stage that keeps what lies in windows of time. */
#ifndef PT_TRANSFORM_CLIP_H
#define PT_TRANSFORM_CLIP_H

#include "model/record.h"
#include "transform/windows.h"

/*
 * A span or wait gives one piece for each window that it overlaps. The windows
 * are borrowed, and must be settled by a section's first record.
 */
struct pt_sink *pt_clip_stage(
    struct pt_windows *, struct pt_sink *next, struct pt_error *);

/* The error for a sample that has no time. */
int pt_fail_untimed(const struct pt_section *, struct pt_error *);

#endif
