/* The stage that finds when matching spans were open. */
#ifndef PT_TRANSFORM_DURING_H
#define PT_TRANSFORM_DURING_H

#include "model/record.h"
#include "transform/match.h"
#include "transform/windows.h"

/*
 * It holds each section's records until its end, and then passes them all on
 * with the windows settled, for a clip stage. Both arguments are borrowed.
 */
struct pt_sink *pt_during_stage(struct pt_match *, struct pt_windows *,
    struct pt_sink *next, struct pt_error *);

#endif
