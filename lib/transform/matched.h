/* The stage that records which functions -f matched, for reports' headings. */
#ifndef PT_TRANSFORM_MATCHED_H
#define PT_TRANSFORM_MATCHED_H

#include "model/record.h"
#include "transform/match.h"

/*
 * It passes everything on. Unless the only match in the samples' stacks is what
 * the user typed, it sets the attrs "matched" and "matched_count".
 */
struct pt_sink *pt_matched_stage(
    struct pt_match *, struct pt_sink *next, struct pt_error *);

#endif
