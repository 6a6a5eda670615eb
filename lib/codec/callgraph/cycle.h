/*
 * Paths through a group of functions that call each other. They lead from
 * where weight enters the group to where it leaves, and each member lies on
 * paths that weigh as much as its stated total. They follow recorded calls
 * where they can, but the file does not hold enough to make that certain.
 */
#ifndef PT_CODEC_CALLGRAPH_CYCLE_H
#define PT_CODEC_CALLGRAPH_CYCLE_H

#include "codec/callgraph/flow.h"
#include "codec/callgraph/split.h"

/* A path is stored as its last function and the path before that. */
struct pt_cycle_path {
	int64_t weight;    /* 0 if it is only the start of longer paths */
	uint32_t before;   /* 0 if it is one function long */
	uint32_t function; /* the last one */
	uint32_t site;  /* the call of that function, or 0 if none is known */
	uint32_t entry; /* the first function */
	uint32_t exit;  /* where its weight leaves; 0 while that is open */
	uint32_t first_longer, next_sibling;
	uint32_t next_same_end, next_same_entry;
};

/* Set flow; the rest starts as zeros. */
struct pt_cycle {
	const struct pt_flow *flow;

	struct pt_cycle_path *paths; /* from 1 */
	uint32_t npaths;
	/* By function: the head of each of the paths' two lists. */
	struct pt_cycle_lists {
		uint32_t same_end, same_entry;
	} * lists;

	size_t paths_cap;
	struct pt_weighted_ids members, calls;
	struct pt_cycle_queue {
		uint32_t *at;
		size_t first, count, cap;
	} open, closed;
};

/*
 * Replace the paths with those of this group. Each path that has a weight then
 * ends at its exit, and is in the list of its entry.
 */
int pt_cycle_lay_paths(
    struct pt_cycle *, struct pt_id_list members, struct pt_error *);
void pt_cycle_free(struct pt_cycle *);

#endif
