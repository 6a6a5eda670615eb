/* Making the two sides of a tree comparable. */
#ifndef PT_ANALYSIS_TREE_SIDES_H
#define PT_ANALYSIS_TREE_SIDES_H

#include "analysis/tree.h"

/*
 * Call this before pt_tree_finish, on a tree that has rates. If the sides were
 * sampled at different rates, the weights and both choices become those of the
 * sampled event. With per_run, each side is divided by its number of runs.
 */
int pt_tree_match_sides(struct pt_tree *, struct pt_metric_choice *base,
    struct pt_metric_choice *now, bool per_run, struct pt_error *);

#endif
