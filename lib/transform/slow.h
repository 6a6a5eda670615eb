/* The stage that keeps long top-level spans, with the spans that they hold. */
#ifndef PT_TRANSFORM_SLOW_H
#define PT_TRANSFORM_SLOW_H

#include "model/record.h"

/* The limit is 0 or more. A section that has only samples is an error. */
struct pt_sink *pt_slow_stage(
    int64_t limit, struct pt_sink *next, struct pt_error *);

#endif
