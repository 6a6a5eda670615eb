#include "codec/timeline/layout.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/nest.h"

struct pt_layout_span {
	uint32_t node;
	bool call;
	int64_t end;   /* the true one */
	int64_t left;  /* self time that is not laid out yet */
	int64_t shift; /* how much earlier than its true time it starts */
};

struct pt_layout_slice {
	uint32_t node;
	bool call;
	uint64_t index;
};

static bool
failed(const struct pt_layout *l)
{
	return l->no_memory || l->too_long;
}

static bool
is_open(const struct pt_layout *l, uint32_t node)
{
	const uint32_t depth = l->section->nodes[node].depth;

	return depth <= l->depth && l->path[depth - 1].node == node;
}

static void
close_to(struct pt_layout *l, size_t depth)
{
	while (l->depth > depth) {
		const struct pt_layout_slice *top = &l->path[--l->depth];

		l->calls -= top->call;
		pt_spill_buf_patch(l->spool, &l->slices,
		    top->index * sizeof(struct pt_slice) +
			offsetof(struct pt_slice, end),
		    &l->now, sizeof(l->now));
	}
}

/*
 * Close and open slices until this stack is the innermost. If it has a role,
 * its own slice is always a new one.
 */
static void
move_to(struct pt_layout *l, uint32_t node, enum pt_role role, uint32_t labels)
{
	const struct pt_node *nodes = l->section->nodes;
	const size_t depth = nodes[node].depth;
	uint32_t shared = role != PT_ROLE_NONE ? nodes[node].caller : node;

	if (PT_GROW(l->path, l->path_cap, depth) == -1) {
		l->no_memory = true;
		return;
	}
	while (shared != 0 && !is_open(l, shared))
		shared = nodes[shared].caller;
	close_to(l, nodes[shared].depth);
	for (uint32_t n = node; n != shared; n = nodes[n].caller)
		l->path[nodes[n].depth - 1].node = n;
	if (l->count == 0)
		l->first = l->now;
	for (; l->depth < depth; l->depth++) {
		struct pt_layout_slice *top = &l->path[l->depth];
		struct pt_slice slice = {
		    .start = l->now, .end = l->now, .node = top->node};

		top->call = role != PT_ROLE_NONE && top->node == node;
		top->index = l->count++;
		if (top->call) {
			slice.labels = labels & INT32_MAX;
			slice.mark = role == PT_ROLE_MARK;
		}
		l->calls += top->call;
		l->uncalled += !top->call;
		pt_spill_buf_add(l->spool, &l->slices, &slice, sizeof(slice));
	}
	l->max_depth = PT_MAX(l->max_depth, depth);
}

static void
spend(struct pt_layout *l, uint32_t node, int64_t length)
{
	if (length == 0 || failed(l))
		return;
	move_to(l, node, PT_ROLE_NONE, 0);
	l->now += length;
	l->too_long = l->now > PT_LAYOUT_MAX;
}

/* Advance through time that belongs to no stack. */
static void
idle_until(struct pt_layout *l, int64_t time)
{
	close_to(l, 0);
	l->now = time;
	l->started = true;
	l->too_long |= time > PT_LAYOUT_MAX;
}

static void
finish_span(struct pt_layout *l)
{
	const struct pt_layout_span *span = &l->spans[--l->nspans];

	spend(l, span->node, span->left);
	if (!span->call)
		return;
	l->altered += span->shift != 0 || l->now != span->end;
	if (is_open(l, span->node))
		close_to(l, l->section->nodes[span->node].depth - 1);
}

/* Advance as near to a span's start as its parent's self time allows. */
static void
approach(struct pt_layout *l, int64_t time)
{
	if (l->nspans > 0) {
		struct pt_layout_span *parent = &l->spans[l->nspans - 1];
		int64_t gap;

		time -= parent->shift;
		gap = PT_MIN(PT_MAX(time, l->now) - l->now, parent->left);
		parent->left -= gap;
		spend(l, parent->node, gap);
	}
	if (!l->started || (time > l->now && l->calls == 0))
		idle_until(l, time);
}

void
pt_layout_span(struct pt_layout *l, const struct pt_sample *span, int64_t self,
    enum pt_role role)
{
	const bool call = role != PT_ROLE_NONE;

	while (l->nspans > 0 &&
	    !pt_span_holds(l->section, l->spans[l->nspans - 1].node,
		l->spans[l->nspans - 1].end, span))
		finish_span(l);
	if (PT_GROW(l->spans, l->spans_cap, l->nspans + 1) == -1)
		l->no_memory = true;
	if (failed(l))
		return;
	approach(l, span->time);
	if (call)
		move_to(l, span->node, role, span->labels);
	l->spans[l->nspans++] = (struct pt_layout_span){span->node, call,
	    span->time + span->duration, self, span->time - l->now};
}

void
pt_layout_sample(
    struct pt_layout *l, uint32_t node, int64_t time, int64_t length)
{
	if (failed(l))
		return;
	/* A gap shorter than one sample is jitter, and would split boxes. */
	if (time != PT_NO_TIME && (!l->started || time - l->now >= length))
		idle_until(l, time);
	l->started = true;
	spend(l, node, length);
}

void
pt_layout_close(struct pt_layout *l)
{
	while (l->nspans > 0)
		finish_span(l);
	close_to(l, 0);
}

int
pt_layout_check(const struct pt_layout *l, struct pt_error *e)
{
	if (l->no_memory)
		return pt_nomem(e);
	if (l->too_long)
		return pt_fatal(e,
		    "%s: a timeline cannot be over 73 years long",
		    pt_section_source(l->section));
	return 0;
}

void
pt_layout_free(struct pt_layout *l)
{
	pt_spill_buf_free(&l->slices);
	free(l->spans);
	free(l->path);
}
