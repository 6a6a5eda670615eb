/*
 * The streaming span builder, for formats that store spans already nested:
 * enter a span, give those inside it, and leave it. Sinks want a parent before
 * its children, but its end is known only after them. So the spans wait until
 * the outermost one is left, in a fixed buffer and beyond that in $TMPDIR.
 *
 * Time never runs backwards here. A time before the previous one is moved up
 * to it, which keeps the spans nested, and is counted.
 */
#ifndef PT_CODEC_SPANS_NESTED_H
#define PT_CODEC_SPANS_NESTED_H

#include "codec/decoder.h"
#include "io/spool.h"

/* Times must lie within this of 0, so that their differences fit. */
#define PT_NESTED_MAX_TIME ((int64_t)1 << 61)

struct pt_nested_span {
	int64_t start, duration, self; /* the duration is -1 while it is open */
	uint32_t node, labels;
};

struct pt_nested_level {
	int64_t start, in_children;
	uint32_t node, labels;
	/* Its index among the waiting spans; once spilled, its spool offset. */
	uint64_t position;
};

/* Set d; the rest starts as zeros. */
struct pt_nested {
	struct pt_decoder *d;
	int64_t now;    /* the latest time of the thread */
	size_t depth;   /* how many spans are open */
	uint64_t moved; /* how many times were moved up */

	uint32_t thread;
	bool keeps_order;
	struct pt_nested_level *levels; /* by depth; level 0 is no span */
	struct pt_nested_span *waiting;
	size_t levels_cap, waiting_cap, nwaiting;
	size_t spilled_depth; /* the open spans up to this are in the spool */
	struct pt_spool spool;
	struct pt_buf chunk;
};

/* Start on a thread of the section. No span may be open. */
int pt_nested_thread(struct pt_nested *, uint32_t thread, struct pt_error *);

/* Leave every open span at the latest time. */
int pt_nested_leave_all(struct pt_nested *, struct pt_error *);

void pt_nested_free(struct pt_nested *);

/* The slow paths of the inline functions below. */
int pt_nested_make_room(struct pt_nested *, struct pt_error *);
int pt_nested_settle(
    struct pt_nested *, int64_t duration, int64_t self, struct pt_error *);

static inline int64_t
pt_nested_advance(struct pt_nested *n, int64_t time)
{
	if (__builtin_expect(time >= n->now, 1))
		return n->now = time;
	n->moved++;
	return n->now;
}

static inline int
pt_nested_enter(struct pt_nested *n, uint32_t frame, uint32_t labels,
    int64_t time, struct pt_error *e)
{
	struct pt_nested_level *level;
	uint32_t node;

	if ((n->depth + 1 == n->levels_cap || n->nwaiting == n->waiting_cap) &&
	    pt_nested_make_room(n, e) == -1)
		return -1;
	level = &n->levels[++n->depth];
	node = pt_add_node(n->d->section, level[-1].node, frame);
	time = pt_nested_advance(n, time);
	*level = (struct pt_nested_level){time, 0, node, labels, n->nwaiting};
	if (n->keeps_order)
		n->waiting[n->nwaiting++] =
		    (struct pt_nested_span){time, -1, 0, node, labels};
	return 0;
}

/* Leave the innermost open span. */
static inline int
pt_nested_leave(struct pt_nested *n, int64_t time, struct pt_error *e)
{
	struct pt_nested_level *level = &n->levels[n->depth--];
	const int64_t duration = pt_nested_advance(n, time) - level->start;
	const int64_t self = duration - level->in_children;

	level[-1].in_children += duration;
	if (!n->keeps_order)
		return pt_decoder_span(n->d,
		    (struct pt_sample){.node = level->node,
			.thread = n->thread,
			.labels = level->labels,
			.time = level->start,
			.duration = duration},
		    self, e);
	if (n->depth == 0 || n->depth < n->spilled_depth)
		return pt_nested_settle(n, duration, self, e);
	n->waiting[level->position].duration = duration;
	n->waiting[level->position].self = self;
	return 0;
}

#endif
