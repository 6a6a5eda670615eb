/*
 * A call graph, as cProfile and callgrind record one: each function's own
 * cost, and the inclusive cost of each call from one function to another.
 * A reader fills it, and pt_callgraph_push (stacks.h) estimates stacks from it.
 *
 * Ids count from 1. The graph's metrics are the section's first columns, and
 * its memory counts against the section's limit.
 */
#ifndef PT_CODEC_CALLGRAPH_GRAPH_H
#define PT_CODEC_CALLGRAPH_GRAPH_H

#include "codec/decoder.h"

struct pt_graph_function {
	uint32_t frame; /* stands for it where no line is known */
	uint32_t thread;
	int64_t calls;
};

/* A place in a function that has a cost: its own, or that of a call. */
struct pt_graph_site {
	uint32_t function, frame;
	uint32_t callee; /* 0 for the function's own cost */
};

/* Sums by id. Those past the end are 0. */
struct pt_graph_sums {
	int64_t *at;
	size_t cap;
};

/* Set d; the rest starts as zeros. */
struct pt_callgraph {
	struct pt_decoder *d;
	struct pt_graph_function *functions;
	uint32_t nfunctions;
	struct pt_keys sites;
	struct pt_graph_sums counts; /* of the calls at each site */
	struct pt_graph_metric {
		struct pt_graph_sums costs; /* by site */
		/* By function: the total that the file states. */
		struct pt_graph_sums totals;
	} * metrics;
	size_t nmetrics;
	size_t functions_cap, metrics_cap;
};

/* Add a column to the section and to the graph. Returns it, or -1. */
int pt_callgraph_metric(struct pt_callgraph *, struct pt_str name,
    struct pt_str unit, struct pt_error *);

/* Always a new function. Returns 0 on failure. */
uint32_t pt_callgraph_function(
    struct pt_callgraph *, uint32_t frame, uint32_t thread, struct pt_error *);

/* The id of an equal site if there is one. Returns 0 on failure. */
uint32_t pt_callgraph_site(
    struct pt_callgraph *, struct pt_graph_site, struct pt_error *);

/* Add to one of the graph's sums. It is an error to pass 64 bits. */
int pt_callgraph_add(struct pt_callgraph *, struct pt_graph_sums *, uint32_t id,
    int64_t value, struct pt_error *);
int pt_callgraph_add_calls(
    struct pt_callgraph *, uint32_t function, int64_t calls, struct pt_error *);

void pt_callgraph_free(struct pt_callgraph *);

static inline const struct pt_graph_site *
pt_graph_site(const struct pt_callgraph *g, uint32_t id)
{
	return (const struct pt_graph_site *)g->sites.at + id;
}

static inline int64_t
pt_graph_sum(const struct pt_graph_sums *sums, uint32_t id)
{
	return id < sums->cap ? sums->at[id] : 0;
}

#endif
