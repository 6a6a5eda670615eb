/*
 * A thread's records are stored children first, and the stream wants parents
 * first. One block may wrap a whole thread, so turning them round in bounded
 * memory takes three passes over chunks of records:
 *
 *  1. scan: forwards, checking each record and noting where the chunks are.
 *     It keeps the few records of each chunk that bear on the others, while
 *     they fit a limit, so that the next pass seldom has to read the file.
 *  2. plan: backwards, where parents do come first. For each chunk it saves the
 *     blocks that are open on entering it and that it affects.
 *  3. emit: for each chunk in turn, walk it backwards again from the saved
 *     blocks, and push the records in the reverse of the order they closed.
 */
#include <stdlib.h>

#include "base/limits.h"
#include "format/easyprof/nest.h"
#include "format/easyprof/push.h"
#include "format/easyprof/scan.h"
#include "io/workers.h"

/* A chunk's slice of the saved blocks, outermost first. */
struct step {
	size_t saved, count;
};

struct walker {
	struct pt_easyprof_walk walk;
	size_t stack_cap, closed_cap;
};

struct slot {
	struct walker walker;
	struct pt_easyprof_sums sums;
	bool summed;
	struct pt_easyprof_loaded loaded;
};

struct blocks {
	struct pt_easyprof_reader *r;
	uint32_t thread;
	bool may_sum;
	struct pt_easyprof_chunks chunks;
	struct step *steps; /* by chunk */
	size_t steps_cap;
	/* While planning: the blocks that are open between chunks. */
	struct pt_easyprof_record *open;
	size_t height, open_cap;
	struct pt_easyprof_record *saved;
	size_t nsaved, saved_cap;
	struct pt_easyprof_thread target;
	struct slot slots[PT_WORKERS_SLOTS];
};

/* Walk the slot's chunk, with these blocks open. */
static int
walk(struct slot *slot, struct pt_easyprof_record *open, size_t count,
    struct pt_error *e)
{
	struct walker *w = &slot->walker;
	const size_t room = count + slot->loaded.count;

	if (PT_GROW(w->walk.stack, w->stack_cap, room) == -1 ||
	    PT_GROW(w->walk.closed, w->closed_cap, room) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++)
		w->walk.stack[i] = &open[i];
	w->walk.height = count - 1;
	w->walk.repaired = 0;
	pt_easyprof_walk(&w->walk, slot->loaded.records, slot->loaded.count);
	return 0;
}

/* Save the open blocks from this depth inwards, for the step. */
static int
save(struct blocks *b, struct step *step, size_t depth, struct pt_error *e)
{
	step->saved = b->nsaved;
	step->count = b->height + 1 - depth;
	if (PT_DECODER_GROW(b->r->d, b->saved, b->saved_cap,
		b->nsaved + step->count, e) == -1)
		return -1;
	memcpy(b->saved + b->nsaved, b->open + depth,
	    step->count * sizeof(*b->open));
	b->nsaved += step->count;
	return 0;
}

/* Job k of the plan is the kth chunk from the end. */
static int
skim_chunk(void *blocks, size_t job, struct pt_error *e)
{
	struct blocks *b = blocks;

	return pt_easyprof_skim(b->r, &b->chunks.at[b->chunks.count - 1 - job],
	    &b->slots[job % PT_WORKERS_SLOTS].loaded, e);
}

/* The innermost open block that is sure to outlast the chunk. */
static size_t
lasting_depth(const struct blocks *b, const struct pt_easyprof_loaded *l)
{
	int64_t earliest = INT64_MAX;
	size_t depth = b->height;

	for (size_t i = 0; i < l->count; i++)
		earliest = PT_MIN(
		    earliest, PT_MIN(l->records[i].begin, l->records[i].end));
	while (depth > 0 && b->open[depth].begin >= earliest)
		depth--;
	return depth;
}

static int
plan_chunk(void *blocks, size_t job, struct pt_error *e)
{
	struct blocks *b = blocks;
	struct slot *slot = &b->slots[job % PT_WORKERS_SLOTS];
	const struct pt_easyprof_walk *w = &slot->walker.walk;
	const size_t depth = lasting_depth(b, &slot->loaded);

	if (save(b, &b->steps[b->chunks.count - 1 - job], depth, e) == -1 ||
	    PT_DECODER_GROW(b->r->d, b->open, b->open_cap,
		b->height + 1 + slot->loaded.count, e) == -1 ||
	    walk(slot, b->open + depth, b->height + 1 - depth, e) == -1)
		return -1;
	if ((b->height = depth + w->height) > PT_MAX_DEPTH)
		return pt_fail(e,
		    "%s: a stack is deeper than the limit of %d frames",
		    b->r->d->in->name, PT_MAX_DEPTH);
	/* What is open will close in another chunk, when its bytes are gone. */
	for (size_t i = 1; i <= w->height; i++) {
		struct pt_easyprof_record *x = w->stack[i];

		if (x->frame == 0)
			x->frame =
			    pt_easyprof_frame(b->r, slot->loaded.bytes + x->at);
		b->open[depth + i] = *x;
		if (pt_decoder_check(b->r->d, e) == -1)
			return -1;
	}
	return 0;
}

static int
nest_chunk(void *blocks, size_t job, struct pt_error *e)
{
	struct blocks *b = blocks;
	const struct step *step = &b->steps[job];
	struct slot *slot = &b->slots[job % PT_WORKERS_SLOTS];
	struct pt_easyprof_walk *w = &slot->walker.walk;

	if (pt_easyprof_load(b->r, &b->chunks.at[job], &slot->loaded, e) ==
		-1 ||
	    walk(slot, b->saved + step->saved, step->count, e) == -1)
		return -1;
	/* All that is still open closes in the first chunk. */
	for (; job == 0 && w->height > 0; w->height--)
		w->closed[w->nclosed++] = w->stack[w->height];
	slot->summed = b->may_sum &&
	    pt_easyprof_sum(&slot->sums, b->r, slot->loaded.bytes, w);
	return 0;
}

static int
emit_chunk(void *blocks, size_t job, struct pt_error *e)
{
	struct blocks *b = blocks;
	const struct step *step = &b->steps[job];
	const struct slot *slot = &b->slots[job % PT_WORKERS_SLOTS];
	const struct pt_easyprof_walk *w = &slot->walker.walk;

	if (PT_GROW_ZERO(b->target.path, b->target.path_cap,
		b->saved[step->saved].depth + step->count +
		    slot->loaded.count) == -1)
		return pt_nomem(e);
	b->target.path[0].thread = b->thread;
	b->r->blocks += slot->loaded.count;
	b->r->dropped += slot->loaded.dropped;
	b->r->repaired += slot->loaded.misplaced + w->repaired;
	if (slot->summed)
		return pt_easyprof_push_sums(
		    b->r, &b->target, slot->loaded.bytes, &slot->sums);
	return pt_easyprof_push(
	    b->r, &b->target, slot->loaded.bytes, w->closed, w->nclosed);
}

static int
plan_and_emit(struct blocks *b, struct pt_error *e)
{
	const struct pt_workers plan = {
	    b->chunks.count - 1, skim_chunk, plan_chunk, b};
	const struct pt_workers emit = {
	    b->chunks.count, nest_chunk, emit_chunk, b};

	if (PT_DECODER_GROW(
		b->r->d, b->steps, b->steps_cap, b->chunks.count, e) == -1)
		return -1;
	if (PT_GROW(b->open, b->open_cap, 1) == -1)
		return pt_nomem(e);
	b->open[0] =
	    (struct pt_easyprof_record){.limit = INT64_MAX, .has_child = true};
	if (pt_workers_run(&plan, e) == -1 || save(b, b->steps, 0, e) == -1)
		return -1;
	return pt_workers_run(&emit, e);
}

static struct blocks *
blocks_new(struct pt_easyprof_reader *r, uint32_t thread)
{
	struct blocks *b = malloc(sizeof(*b));

	if (b == NULL)
		return NULL;
	/* The chunks' room is left untouched: most threads need little of it.
	 */
	memset(b, 0, offsetof(struct blocks, slots));
	for (size_t i = 0; i < PT_WORKERS_SLOTS; i++)
		memset(&b->slots[i], 0, offsetof(struct slot, loaded));
	b->may_sum =
	    r->d->sink->ignores_times && !pt_decoder_wants_events(r->d);
	b->r = r;
	b->thread = thread;
	return b;
}

static void
blocks_free(struct blocks *b)
{
	for (size_t i = 0; i < PT_WORKERS_SLOTS; i++) {
		free(b->slots[i].walker.walk.stack);
		free(b->slots[i].walker.walk.closed);
		pt_easyprof_sums_free(&b->slots[i].sums);
	}
	free(b->chunks.at);
	free(b->steps);
	free(b->open);
	free(b->saved);
	free(b->target.path);
	free(b->target.levels);
	free(b->target.tracks.at);
	free(b->target.first_ends);
	free(b);
}

int
pt_easyprof_read_blocks(
    struct pt_easyprof_reader *r, uint32_t thread, uint32_t count)
{
	struct blocks *b;
	int status;

	if (count == 0)
		return 0;
	if (pt_input_keep(r->d->in, r->e) == -1)
		return -1;
	if ((b = blocks_new(r, thread)) == NULL)
		return pt_nomem(r->e);
	status = pt_easyprof_scan(r, count, &b->chunks);
	/*
	 * The records before a fault are valid, though some lack their parent.
	 */
	if ((status == 0 ||
		(r->d->opts->keep_going && !r->e->fatal &&
		    b->chunks.count > 0)) &&
	    plan_and_emit(b, r->e) == -1)
		status = -1;
	blocks_free(b);
	return status;
}
