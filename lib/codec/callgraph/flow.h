/*
 * One metric of a call graph, balanced so that what enters each group of
 * functions is exactly what leaves it. Self costs are never changed.
 */
#ifndef PT_CODEC_CALLGRAPH_FLOW_H
#define PT_CODEC_CALLGRAPH_FLOW_H

#include "codec/callgraph/groups.h"

/* Set graph and groups; the rest starts as zeros. */
struct pt_flow {
	const struct pt_callgraph *graph;
	const struct pt_graph_groups *groups;

	const struct pt_graph_metric *metric;
	int64_t *weights; /* by site; a negative cost counts as 0 here */
	struct pt_function_flow {
		/* Its self cost, and its calls that leave its group. */
		int64_t outflow;
		/* The calls of it from other groups, and root. */
		int64_t inflow;
		/* What no caller accounts for: stacks that start here. */
		int64_t root;
	} * functions;
	int64_t sum; /* of the self costs */
};

/* Replace the contents with those of this metric. */
int pt_flow_balance(struct pt_flow *, size_t metric, struct pt_error *);
void pt_flow_free(struct pt_flow *);

/* How far the function's stated total exceeds what enters it. */
pt_weight pt_flow_unexplained(const struct pt_flow *, uint32_t function);

#endif
