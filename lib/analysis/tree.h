/*
 * The call tree, with stacks merged by function and threads by name.
 *
 * It keeps only the distinct stacks, and works out a branch's children when
 * they are asked for. A report therefore pays for what it shows, which matters
 * most when inverted: that tree can have a node for each frame of each stack.
 */
#ifndef PT_ANALYSIS_TREE_H
#define PT_ANALYSIS_TREE_H

#include <stdatomic.h>

#include "analysis/key.h"
#include "analysis/sample_rate.h"
#include "analysis/side.h"
#include "base/array.h"
#include "model/stack_totals.h"

/* Set the first group as needed; the rest starts as zeros. */
struct pt_tree {
	bool by_thread; /* or else there is one thread, "[all threads]" */
	bool inverted;
	enum pt_key_kind key; /* what names a node: the function, or its line */
	/* If set, it follows the rates of sampling, for pt_tree_weigh_by_event.
	 */
	struct pt_sample_rates *rates;
	enum pt_side side; /* the one being fed; any base must come first */
	/* If set, another thread can make the feeding fail soon. */
	const atomic_bool *cancelled;

	const struct pt_metric_choice *choice; /* of that side */
	pt_weight *events; /* with rates: the sampled event, by stack */
	size_t events_cap, name_bytes;
	struct pt_strings names;
	struct pt_ids modules; /* for each name, that of its module */

	/*
	 * One root for each side, then threads and functions, each after its
	 * caller.
	 */
	struct pt_tree_node {
		uint32_t caller, name;
		uint32_t stack; /* the one that ends here, or 0 */
	} * nodes;
	struct pt_tree_stack {
		pt_weight weight;
		uint32_t node, thread; /* both are nodes */
		uint32_t child;        /* scratch, for inverting */
	} * stacks;                    /* from 1; the base's come first */
	uint32_t nnodes, nstacks, nbase_stacks;
	size_t nodes_cap, stacks_cap;
	struct pt_map callees;

	/* pt_tree_finish makes links and sums, or child_of_name if inverted. */
	struct pt_tree_link {
		uint32_t first_callee, sibling, sum;
	} * links;
	struct pt_tree_sum {
		pt_weight total, size;
	} * sums;
	uint32_t *child_of_name;
	/* For each node, once deep recursion is inverted: see tree_branch.c. */
	struct pt_tree_skip {
		uint64_t hash; /* of the functions that it passes */
		uint32_t to;
	} * skips;
};

/* A node of the tree as it is shown. */
struct pt_branch {
	/* Inverted, only the innermost function, at depth 1, has a self. */
	pt_weight self, total;
	/*
	 * Like total, but a sum of absolute values, so negative weights do not
	 * cancel.
	 */
	pt_weight size;
	int32_t depth; /* -1 for a root, 0 for a thread, then from 1 */
	uint32_t name;
	uint32_t left_out;  /* if not 0, it stands for so many siblings */
	uint32_t at, count; /* its node or, if inverted, its range of stacks */
	uint32_t same_path; /* how many stacks after the first follow the same
	                       path */
};

/* {0} is empty; the owner frees `at`. */
struct pt_branches {
	struct pt_branch *at;
	size_t count, cap;
};

/* Options for a pt_stack_totals sink that feeds the tree. */
struct pt_stack_totals_opts pt_tree_totals_opts(
    struct pt_tree *, struct pt_metric_choice *);
void pt_tree_free(struct pt_tree *);

/* Before pt_tree_finish: replace the counts of samples by what was sampled. */
void pt_tree_weigh_by_event(struct pt_tree *);

/* Call this once, when all is fed, and before any of the rest. */
int pt_tree_finish(struct pt_tree *, struct pt_error *);

struct pt_branch pt_tree_root(const struct pt_tree *, enum pt_side);

/*
 * Append the branch's children, in no order. In an inverted tree this uses the
 * branch up: it may be expanded only once.
 */
int pt_tree_expand(struct pt_tree *, struct pt_branch, struct pt_branches *,
    struct pt_error *);

/* The branch of a node, in a tree that is not inverted. */
struct pt_branch pt_tree_branch(
    const struct pt_tree *, uint32_t node, int32_t depth);

/* It has a NUL after it. */
static inline struct pt_str
pt_tree_name(const struct pt_tree *t, uint32_t name)
{
	return pt_strings_get(&t->names, name);
}

#endif
