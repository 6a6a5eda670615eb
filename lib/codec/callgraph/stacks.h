/*
 * Stacks, estimated from a call graph. Self costs and calls are exact, for
 * each line too. Totals are exact if the file adds up, and so are calls that
 * are in no cycle. What lies above a function's direct caller assumes that the
 * function costs the same whoever calls it.
 */
#ifndef PT_CODEC_CALLGRAPH_STACKS_H
#define PT_CODEC_CALLGRAPH_STACKS_H

#include "codec/callgraph/graph.h"

/*
 * Push the graph as samples, with the metric "calls" if it counts any. If it
 * has a call, the section is marked as estimated.
 *
 * Pass the status of the reading, and return the result from the decoder.
 * After a failure the graph is pushed only for --keep-going, and the error
 * is kept.
 */
int pt_callgraph_push(
    const struct pt_callgraph *, int read_status, struct pt_error *);

#endif
