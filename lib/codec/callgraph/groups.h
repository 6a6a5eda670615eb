/*
 * The shape of a call graph, which is the same for all its metrics: who calls
 * whom, and the groups of functions that call each other in a cycle (strongly
 * connected components). Most groups are one function.
 */
#ifndef PT_CODEC_CALLGRAPH_GROUPS_H
#define PT_CODEC_CALLGRAPH_GROUPS_H

#include "codec/callgraph/graph.h"

/* A list of ids for each owner, packed into one array. */
struct pt_id_lists {
	uint32_t *starts, *ids;
};

struct pt_id_list {
	const uint32_t *at;
	size_t count;
};

/* A function's calls of itself are in none of these lists. */
struct pt_graph_groups {
	struct pt_id_lists sites;   /* by function: the sites in it */
	struct pt_id_lists callers; /* by function: the sites that call it */
	struct pt_id_lists members; /* by group: its functions */
	uint32_t *group_of;         /* by function */
	uint32_t count; /* groups count from 1, callees before their callers */
	/* From a pair of caller and callee in one group to a site of the call.
	 */
	struct pt_map inner_calls;
};

/* Fill a zeroed structure. Free it after a failure too. */
int pt_graph_groups_find(
    struct pt_graph_groups *, const struct pt_callgraph *, struct pt_error *);
void pt_graph_groups_free(struct pt_graph_groups *);

static inline struct pt_id_list
pt_id_list(const struct pt_id_lists *lists, uint32_t owner)
{
	return (struct pt_id_list){lists->ids + lists->starts[owner],
	    lists->starts[owner + 1] - lists->starts[owner]};
}

/* Whether the site is a call that stays within a group. */
static inline bool
pt_is_inner_call(
    const struct pt_graph_groups *groups, const struct pt_graph_site *site)
{
	return groups->group_of[site->function] ==
	    groups->group_of[site->callee];
}

#endif
