/* The boxes of a flame graph: as many branches of a tree as a file can show. */
#ifndef PT_ANALYSIS_TREE_FLAME_H
#define PT_ANALYSIS_TREE_FLAME_H

#include "analysis/tree.h"

/* The most boxes with a name, and the most rows of them above the root. */
#define PT_FLAME_BOXES 20000
#define PT_FLAME_ROWS 1000

struct pt_box {
	/*
	 * A box's width is the sum of both sides' sizes, so a removed function
	 * shows.
	 */
	pt_weight self[PT_SIDES], total[PT_SIDES], size[PT_SIDES];
	pt_weight x;
	uint32_t row;
	uint32_t name;   /* 0 for the root and for merged boxes */
	uint32_t merged; /* how many siblings it stands for, or 0 */
	bool thread;
};

/* Depth first from the root, with siblings by name. The owner frees `at`. */
struct pt_boxes {
	struct pt_box *at;
	size_t count, cap;
	size_t most; /* of those with a name; 0 for PT_FLAME_BOXES */
};

/*
 * Siblings that are too narrow, or past the last row, are merged into one box
 * after the others. The threads have a row only if the tree is by thread.
 */
int pt_flame_layout(struct pt_tree *, struct pt_boxes *, struct pt_error *);

static inline pt_weight
pt_box_width(const struct pt_box *box)
{
	return box->size[PT_NEW] + box->size[PT_BASE];
}

#endif
