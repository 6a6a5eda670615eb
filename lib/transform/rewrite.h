/*
 * The stage that drops or changes stacks by a rule. The rule is asked once for
 * each node, callers first; after that a record costs one look-up.
 */
#ifndef PT_TRANSFORM_REWRITE_H
#define PT_TRANSFORM_REWRITE_H

#include "model/record.h"
#include "transform/match.h"

/* What becomes of a stack. */
struct pt_rewrite {
	uint32_t node;   /* the frames that are left of it, or 0 */
	bool dropped;    /* its records go */
	bool lost_frame; /* its innermost frame was removed, so it counts no
	                    call */
	bool found;      /* for the rule: a match is on the stack */
	bool known;
};

/* One frame of a stack, as a rule sees it. */
struct pt_step {
	struct pt_section *section;
	uint32_t node, frame;     /* both 0 for the empty stack */
	struct pt_rewrite result; /* the caller's result, which the rule changes
	                             into this node's */
};

struct pt_rule {
	int (*step)(
	    const struct pt_rule *, struct pt_step *, struct pt_error *);
	/* For step's own use, and borrowed. */
	struct pt_match *match;
	struct pt_namer *namer;
	uint64_t depth;
};

/* Put the frame, or one in its place, on what is left of the stack. */
void pt_step_keep(struct pt_step *, uint32_t frame);

/*
 * A record with no frame left is given the stack "[hidden]". Counters are
 * never dropped, and keep their last frame, which is their name.
 */
struct pt_sink *pt_rewrite_stage(
    struct pt_rule, struct pt_sink *next, struct pt_error *);

#endif
