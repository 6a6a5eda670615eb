/* What the stages of a filter share: each is a sink with a next one. */
#ifndef PT_TRANSFORM_STAGE_H
#define PT_TRANSFORM_STAGE_H

#include "model/record.h"

/* The first member of each stage's own structure. */
struct pt_stage {
	struct pt_sink sink, *next;
};

/* A zeroed stage of the given size, or NULL. */
void *pt_stage_new(const struct pt_sink_ops *, size_t size,
    struct pt_sink *next, struct pt_error *);

/* Ops that only pass the call on. */
int pt_stage_begin(struct pt_sink *, struct pt_section *, struct pt_error *);
int pt_stage_samples(struct pt_sink *, struct pt_section *, struct pt_sample *,
    size_t count, struct pt_error *);
int pt_stage_event(struct pt_sink *, struct pt_section *,
    const struct pt_event *, struct pt_error *);
int pt_stage_end(struct pt_sink *, struct pt_section *, struct pt_error *);
int pt_stage_finish(struct pt_sink *, struct pt_error *);
/* For a stage that owns nothing. */
void pt_stage_free(struct pt_sink *);

/* pt_section_check, with the capture's name before the cause. */
int pt_stage_check(const struct pt_section *, struct pt_error *);

#endif
