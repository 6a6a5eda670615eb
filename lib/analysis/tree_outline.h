/*
 * A tree to explore. Each branch is expanded when it is first asked for and
 * then kept, so it can be visited any number of times, even if it is inverted.
 * With a base, a node holds the same call path on both sides.
 */
#ifndef PT_ANALYSIS_TREE_OUTLINE_H
#define PT_ANALYSIS_TREE_OUTLINE_H

#include "analysis/tree_flame.h"

/* The root is node 0, and is its own parent. */
struct pt_outline_node {
	struct pt_branch side[PT_SIDES]; /* all zeros where a side lacks it */
	uint32_t name, parent, depth;
	/* Once it is expanded. Children are consecutive, the widest first. */
	uint32_t first_child, nchildren;
	bool expanded;
};

struct pt_outline {
	struct pt_tree *tree;
	struct pt_outline_node *nodes; /* expanding a node may move them */
	size_t count, cap;

	struct pt_branches branches;
	struct pt_ids by_name;
};

/* A node's place in a flame graph of whole columns. Its row is its depth. */
struct pt_outline_box {
	uint32_t node;
	/* If not 0, the box stands for so many siblings, from the node on. */
	uint32_t merged;
	int x, width;
};

/* By depth, and then from the left. {0} is empty; the owner frees `at`. */
struct pt_outline_boxes {
	struct pt_outline_box *at;
	size_t count, cap;
};

/* The tree is finished, and borrowed. Free the outline even if this fails. */
int pt_outline_init(struct pt_outline *, struct pt_tree *, struct pt_error *);
void pt_outline_free(struct pt_outline *);

int pt_outline_expand(struct pt_outline *, uint32_t node, struct pt_error *);

/* Move *node to its child with this name. Returns 1, 0 if none, or -1. */
int pt_outline_descend(
    struct pt_outline *, uint32_t *node, uint32_t name, struct pt_error *);

/* Find the widest call of a function. Returns 1, 0 if there is none, or -1. */
int pt_outline_find(
    struct pt_outline *, uint32_t name, uint32_t *node, struct pt_error *);

/* The node itself, or its ancestor, at a depth that is at most its own. */
uint32_t pt_outline_ancestor(
    const struct pt_outline *, uint32_t node, uint32_t depth);

/*
 * Replace the boxes with those of the root, which fills the columns, and of its
 * descendants down to a depth. Siblings under a column wide share a box.
 */
int pt_outline_flame(struct pt_outline *, uint32_t root, int columns,
    uint32_t last_depth, struct pt_outline_boxes *, struct pt_error *);

static inline pt_weight
pt_outline_width(const struct pt_outline *o, uint32_t node)
{
	return o->nodes[node].side[PT_NEW].size +
	    o->nodes[node].side[PT_BASE].size;
}

/* Whether the node gets a box of its own when the root fills the columns. */
static inline bool
pt_outline_fits(
    const struct pt_outline *o, uint32_t node, uint32_t root, int columns)
{
	return pt_outline_width(o, node) * columns >= pt_outline_width(o, root);
}

static inline bool
pt_outline_is_thread(const struct pt_outline *o, uint32_t node)
{
	return o->tree->by_thread && o->nodes[node].depth == 1;
}

#endif
