/* The rules for stacks: each is the step of a pt_rule. */
#ifndef PT_TRANSFORM_RULES_H
#define PT_TRANSFORM_RULES_H

#include "transform/rewrite.h"

/* Drop the stacks that have a match, or those that have none. */
int pt_rule_exclude(
    const struct pt_rule *, struct pt_step *, struct pt_error *);
int pt_rule_require(
    const struct pt_rule *, struct pt_step *, struct pt_error *);

/* As pt_rule_require, and remove the callers of the outermost match. */
int pt_rule_subtree(
    const struct pt_rule *, struct pt_step *, struct pt_error *);

/* Remove the frames that match, or those that do not. */
int pt_rule_hide(const struct pt_rule *, struct pt_step *, struct pt_error *);
int pt_rule_only(const struct pt_rule *, struct pt_step *, struct pt_error *);

/* Remove the callees of the outermost match. */
int pt_rule_prune(const struct pt_rule *, struct pt_step *, struct pt_error *);

/* Remove each frame whose function is its caller's. */
int pt_rule_collapse(
    const struct pt_rule *, struct pt_step *, struct pt_error *);

/* Remove the frames past the rule's depth. */
int pt_rule_truncate(
    const struct pt_rule *, struct pt_step *, struct pt_error *);

#endif
