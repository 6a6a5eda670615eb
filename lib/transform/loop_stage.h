/* A stage that passes everything on, and finds each section's main loop. */
#ifndef PT_TRANSFORM_LOOP_STAGE_H
#define PT_TRANSFORM_LOOP_STAGE_H

#include "model/loop_finder.h"

/*
 * It fills the loop just before the next sink's end. The frames belong to the
 * stage, and last until the next section begins. Before a filter, it numbers
 * frames as --frame-no does. At finish it warns if the pattern matched nothing.
 */
struct pt_sink *pt_loop_stage(const struct pt_loop_opts *, struct pt_loop *,
    const struct pt_diag *, struct pt_sink *next, struct pt_error *);

/* After finish: whether there was a pattern that matched nothing. */
bool pt_loop_stage_unmatched(const struct pt_sink *);

#endif
