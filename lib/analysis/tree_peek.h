/* The callers and callees of some functions, in a tree that is not inverted. */
#ifndef PT_ANALYSIS_TREE_PEEK_H
#define PT_ANALYSIS_TREE_PEEK_H

#include "analysis/tree.h"
#include "base/pattern.h"

/* The depth of a branch in a peek. */
enum {
	PT_PEEK_CALLER = -1,
	PT_PEEK_FUNCTION,
	PT_PEEK_CALLEE
};

/*
 * Set tree; the rest starts as zeros. The total of a caller or callee is that
 * of the stacks that hold the call, each counted once, and its self is that of
 * the stacks that end in the call.
 */
struct pt_peek {
	const struct pt_tree *tree;
	/*
	 * For the current thread. A function's `at` starts a linked list,
	 * through `at`, of its callers and callees. Those are indexes of calls,
	 * from 1.
	 */
	struct pt_branches functions, calls;

	struct pt_ids matched; /* 1 for each name */
	struct pt_keys index;
	struct pt_peek_entry {
		uint32_t place; /* in functions or calls, from 1 */
		uint32_t open;  /* how often the current stack holds it */
	} * entries;
	size_t entries_cap;
	/* The walk: its thread's node, and the node that it visits next. */
	uint32_t thread, node;
	bool entering;
};

/* Add the functions that match to those of interest. */
int pt_peek_match(struct pt_peek *, struct pt_pattern *, struct pt_error *);
/* Add one function, by its name in the tree. */
int pt_peek_add(struct pt_peek *, uint32_t name, struct pt_error *);

/* How many functions there are, and the size of the stacks that have any. */
int pt_peek_share(const struct pt_peek *, uint32_t *functions, pt_weight *size,
    struct pt_error *);

/* Fill functions and calls, in no order, for a branch that is a thread. */
int pt_peek_thread(struct pt_peek *, struct pt_branch, struct pt_error *);
/*
 * The same in parts: start, and then continue until that returns 0 in place of
 * 1, or -1. A whole walk takes two steps for each node.
 */
void pt_peek_start(struct pt_peek *, struct pt_branch thread);
int pt_peek_continue(struct pt_peek *, size_t steps, struct pt_error *);

/* Replace the list with a function's callers or callees, by their depth. */
int pt_peek_list(const struct pt_peek *, struct pt_branch function,
    int32_t depth, struct pt_branches *, struct pt_error *);

void pt_peek_free(struct pt_peek *);

#endif
