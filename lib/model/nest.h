/*
 * The nesting of spans. A thread's spans come in order of start, parent first,
 * so a consumer keeps a stack of open spans for each thread, pops while the
 * top does not hold the new span, and pushes that.
 */
#ifndef PT_MODEL_NEST_H
#define PT_MODEL_NEST_H

#include "model/record.h"

/* The most callers to examine, which bounds the time to nest one span. */
#define PT_NEST_CLIMB_MAX 1024

/*
 * Whether the stack `outer` is a caller of `inner`. Beyond the limit, it is
 * assumed to be.
 */
static inline bool
pt_node_is_under(const struct pt_section *s, uint32_t inner, uint32_t outer)
{
	if (s->nodes[inner].depth <= s->nodes[outer].depth)
		return false;
	if (s->nodes[inner].depth - s->nodes[outer].depth > PT_NEST_CLIMB_MAX)
		return true;
	while (s->nodes[inner].depth > s->nodes[outer].depth)
		inner = s->nodes[inner].caller;
	return inner == outer;
}

/*
 * Whether an open span, which has this stack and ends at this time, holds a
 * later span of its thread. Time alone says so, except for an instant at the
 * very end, which is inside only if its stack is.
 */
static inline bool
pt_span_holds(const struct pt_section *s, uint32_t open_node, int64_t open_end,
    const struct pt_sample *span)
{
	if (span->time != open_end)
		return span->time < open_end;
	return span->duration == 0 &&
	    pt_node_is_under(s, span->node, open_node);
}

#endif
