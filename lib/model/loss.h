/*
 * Input that --keep-going skipped whole has no section to mark as incomplete.
 * An empty section that is no run stands for it, so that the loss shows in a
 * report's heading, and reaches a gate at the end of a pipe.
 */
#ifndef PT_MODEL_LOSS_H
#define PT_MODEL_LOSS_H

#include "model/record.h"

/* Whether part of this section's input was lost. */
static inline bool
pt_section_is_incomplete(const struct pt_section *s)
{
	return pt_section_get(s, PT_ATTR_INCOMPLETE).p != NULL;
}

int pt_send_loss(struct pt_sink *, struct pt_error *);
bool pt_section_is_loss(const struct pt_section *);

#endif
