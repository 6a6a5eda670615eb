/*
 * V8's profiles: of the CPU, in a file of their own or in chunks within a
 * trace, and of the heap. Nodes may follow the samples that name them, so all
 * is read first and pushed after.
 */
#ifndef PT_CODEC_V8_V8_H
#define PT_CODEC_V8_V8_H

#include "codec/json/json.h"
#include "codec/parents.h"

/* An id that the file does not give. */
#define PT_V8_NO_ID INT64_MIN

struct pt_v8_node {
	int64_t id, parent_id;
	int64_t line;              /* from 1; 0 if unknown */
	int64_t hits;              /* or, in a heap profile, bytes */
	uint32_t column;           /* from 1; 0 if unknown */
	uint32_t ticks, nticks;    /* its range of pt_v8.ticks */
	uint64_t nsamples, pushed; /* if it has ticks */
	bool ambiguous; /* only the column tells it from another function */
	uint32_t name, url;
	uint32_t parent; /* an index of nodes, plus 1; 0 for none */
	uint32_t stack;  /* once it is resolved */
};

/* An entry of a node's `children`. */
struct pt_v8_edge {
	int64_t child_id;
	uint32_t parent;
};

/* An entry of a node's `positionTicks`. */
struct pt_v8_tick {
	int64_t line;
	uint64_t sum; /* of the node's ticks, up to and including these */
};

/* A place in each array of a pt_v8. */
struct pt_v8_mark {
	size_t nodes, edges, samples, deltas, ticks, lines;
};

/* What one profile, or one chunk of a profile, added to the arrays. */
struct pt_v8_part {
	struct pt_v8_mark from, to;
	int64_t start, end; /* or PT_NO_TIME */
};

/* The parts of any number of profiles. Set j; the rest starts as zeros. */
struct pt_v8 {
	struct pt_json *j;
	struct pt_v8_node *nodes;
	struct pt_v8_edge *edges;
	struct pt_v8_tick *ticks;
	int64_t *samples, *deltas;
	uint32_t *lines; /* of the samples, where a chunk lists them */
	struct pt_v8_mark count, cap;

	struct pt_map by_id; /* of the profile that was linked last */
	struct pt_map
	    by_line; /* a stack and a line to the stack with that line */
	struct pt_parents parents;
	struct pt_buf name;
	bool is_heap; /* set this to read selfSize, and no samples */
	bool compared_columns;
	bool warned; /* of missing times */
};

/* The parts of one profile, in order. The first has its start. */
struct pt_v8_profile {
	const struct pt_v8_part *parts;
	size_t nparts;
};

/* Where its samples go. */
struct pt_v8_target {
	uint32_t thread;
	int samples_column, wall_column; /* wall_column may be -1 */
	int64_t origin;                  /* of the section's times */
};

/* A part with nothing in it yet. */
struct pt_v8_part pt_v8_part(const struct pt_v8 *);
/* Add the current item to the part: a profile, timeDeltas or lines. */
void pt_v8_read(struct pt_v8 *, struct pt_v8_part *);
void pt_v8_read_deltas(struct pt_v8 *, struct pt_v8_part *);
void pt_v8_read_lines(struct pt_v8 *, struct pt_v8_part *);
/* A node with no ids, until the next is added; or NULL, with j failed. */
struct pt_v8_node *pt_v8_add_node(struct pt_v8 *);
void pt_v8_free(struct pt_v8 *);

/* stacks.c. Give each node of the profile its stack. Fails on a cycle. */
int pt_v8_link(struct pt_v8 *, struct pt_v8_profile);
/* After that, the stack of a node, or "[unknown]" if there is no such node. */
uint32_t pt_v8_stack(struct pt_v8 *, int64_t id);
/* The stack of a linked node, with this line in its innermost frame. */
uint32_t pt_v8_stack_at_line(
    struct pt_v8 *, const struct pt_v8_node *, int64_t line);

/* The node with this id in the profile that was linked last, or NULL. */
static inline struct pt_v8_node *
pt_v8_find(const struct pt_v8 *v8, int64_t id)
{
	const uint32_t at = pt_map_get(&v8->by_id, (uint64_t)id);

	return at != 0 ? &v8->nodes[at - 1] : NULL;
}

/* push.c. The latest time of a profile that has a start. Fails if it overflows.
 */
int pt_v8_last_time(const struct pt_v8 *, struct pt_v8_profile, int64_t *);
/* After that, link it and push its samples. */
int pt_v8_push(
    struct pt_v8 *, struct pt_v8_profile, const struct pt_v8_target *);

#endif
