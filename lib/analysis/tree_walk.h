/* The rows of a tree in the order of a report: depth first, heaviest first. */
#ifndef PT_ANALYSIS_TREE_WALK_H
#define PT_ANALYSIS_TREE_WALK_H

#include "analysis/tree.h"

struct pt_tree_limits {
	uint64_t depth;  /* of the deepest function shown; 0 for any */
	pt_weight least; /* the size of the smallest branch shown */
	bool hot_path;   /* follow only the heaviest child in each thread */
	/*
	 * Show this many rows if no thread, or no row of a thread, reaches
	 * least.
	 */
	size_t min_rows;
};

/* Set tree and limits; the rest starts as zeros. */
struct pt_tree_walk {
	struct pt_tree *tree;
	struct pt_tree_limits limits;
	/* The current row, and its place among its siblings. */
	struct pt_branch row;
	bool first, last;

	bool started;
	struct pt_branches pending; /* the next row is the last */
};

/*
 * Move to the next row, which is a thread or a function. Siblings that are past
 * a limit come last, as one row. Returns 1, 0 at the end, or -1.
 */
int pt_tree_next(struct pt_tree_walk *, struct pt_error *);
void pt_tree_walk_free(struct pt_tree_walk *);

/*
 * Make one branch of those from `first` on that are smaller than least, unless
 * they weigh nothing, and sort them all into the reverse of the order of a
 * report.
 */
void pt_tree_rank(const struct pt_tree *, struct pt_branches *, size_t first,
    pt_weight least);

#endif
