/* The stage that names spans after a label: --name-from. */
#ifndef PT_TRANSFORM_NAME_FROM_H
#define PT_TRANSFORM_NAME_FROM_H

#include "model/label_keys.h"
#include "model/record.h"

/*
 * A span that has one of the keys gets that label's value as its function, in
 * its own stack and in those of the spans inside it. The keys are borrowed, and
 * the stage notes in them which have occurred on spans.
 */
struct pt_sink *pt_name_from_stage(
    struct pt_label_keys *, struct pt_sink *next, struct pt_error *);

#endif
