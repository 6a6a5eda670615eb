/* The stage that selects records by their thread and labels. */
#ifndef PT_TRANSFORM_CONTEXT_H
#define PT_TRANSFORM_CONTEXT_H

#include "model/record.h"
#include "transform/match.h"

/* Keep what `keep` matches, or all if it has no patterns, less `drop`'s. */
struct pt_choice {
	struct pt_match *keep, *drop;
};

/* The matches are borrowed. */
struct pt_sink *pt_context_stage(struct pt_choice threads,
    struct pt_choice labels, struct pt_sink *next, struct pt_error *);

#endif
