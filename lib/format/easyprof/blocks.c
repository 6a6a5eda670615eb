/*
 * A thread's records are stored children first, and the stream wants parents
 * first. One block may wrap a whole thread, so turning them round in bounded
 * memory takes three passes over chunks of records:
 *
 *  1. index: forwards, checking each record and noting where the chunks are.
 *  2. plan: backwards, where parents do come first. For each chunk it saves the
 *     blocks that are open on entering it and that it affects.
 *  3. emit: for each chunk in turn, walk it backwards again from the saved
 *     blocks. Records close in the reverse of the order that is wanted.
 */
#include <stdlib.h>

#include "base/limits.h"
#include "format/easyprof/reader.h"
#include "format/easyprof/value.h"
#include "model/attrs.h"

/* A chunk, and all that is made from it, fits a core's cache. */
#define CHUNK_BYTES ((size_t)64 << 10)
#define MAX_RECORD (2 + (size_t)UINT16_MAX)
#define CHUNK_RECORDS (CHUNK_BYTES / (2 + PT_EASY_BLOCK_SIZE) + 1)

struct chunk {
	uint64_t offset;
	uint32_t size;
	uint32_t depth; /* of the first saved block; the thread itself is 0 */
	size_t saved, count; /* a slice of the saved blocks, outermost first */
};

struct record {
	int64_t begin, end;
	uint32_t
	    frame;   /* 0 if the bytes must say: a value or a run-time name */
	uint32_t at; /* where they are in the chunk */
};

struct open_block {
	int64_t begin, end;
	int64_t
	    limit; /* where its earliest child so far begins, else its end */
	int64_t self;
	uint32_t frame, at;
	bool has_child;
};

struct closed_block {
	int64_t begin, end, self;
	uint32_t frame, at, depth;
};

struct blocks {
	struct pt_easy_reader *r;
	uint32_t thread;
	struct chunk *chunks;
	size_t nchunks, chunks_cap;
	struct open_block *saved, *stack;
	size_t nsaved, saved_cap, stack_cap;
	struct closed_block *closed;
	size_t nclosed, closed_cap;
	uint32_t *path; /* the node of the last record at each depth */
	size_t path_cap;
	uint64_t dropped, repaired; /* in the chunk that is loaded */
	size_t nrecords;
	struct record records[CHUNK_RECORDS];
	uint8_t bytes[CHUNK_BYTES + MAX_RECORD];
};

/* What is wrong with the record, or NULL. */
static inline const char *
find_fault(const struct pt_easy_reader *r, const uint8_t *p, size_t size)
{
	uint32_t id;

	if (size < PT_EASY_BLOCK_SIZE)
		return "a block is too short for its times";
	id = pt_load32(p + PT_EASY_ID);
	if (id >= r->nsites || r->sites[id].frame == 0)
		return "a block refers to a descriptor that the file lacks";
	if (pt_load64(p + PT_EASY_BEGIN) > r->clock.max_ticks ||
	    pt_load64(p + PT_EASY_END) > r->clock.max_ticks)
		return "a time overflows 64 bits of nanoseconds";
	return r->sites[id].kind == PT_EASY_VALUE ?
	    pt_easy_value_fault(p, size) :
	    NULL;
}

/* Pass 1, for one chunk. After a fault it holds the records before that. */
static int
index_chunk(struct blocks *b, struct chunk *chunk, uint32_t *count)
{
	struct pt_easy_reader *r = b->r;
	struct pt_input *in = r->d->in;
	const struct pt_str have = pt_input_peek(in, CHUNK_BYTES + MAX_RECORD);
	const uint8_t *bytes = (const uint8_t *)have.p;
	const char *fault = NULL;
	size_t at = 0, size = 0;
	uint32_t left = *count;

	for (; left > 0 && at < CHUNK_BYTES; left--, at += 2 + size) {
		/* The input's padding makes it safe to read this first. */
		size = pt_load16(bytes + at);
		if (at + 2 + size > have.len ||
		    (fault = find_fault(r, bytes + at + 2, size)) != NULL)
			break;
	}
	*chunk =
	    (struct chunk){.offset = pt_input_offset(in), .size = (uint32_t)at};
	in->p += at;
	r->records += *count - left;
	*count = left;
	if (fault != NULL)
		return pt_fail_at_byte(
		    r->e, in, pt_input_offset(in), "%s", fault);
	if (left > 0 && at < CHUNK_BYTES)
		return pt_input_take(in, 2 + size, "a block", r->e), -1;
	return 0;
}

static int
compare_ends(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return a->at < b->at ? -1 : 1;
}

/* Read the chunk again, as records that are clipped and in order of end. */
static int
load(struct blocks *b, const struct chunk *chunk)
{
	const struct pt_easy_reader *r = b->r;
	const struct pt_easy_clock clock = r->clock;
	const int64_t origin = r->origin;
	struct record *to = b->records;
	uint64_t dropped = 0, misplaced = 0;
	int64_t last_end = 0;

	if (pt_input_reread(
		r->d->in, chunk->offset, b->bytes, chunk->size, r->e) == -1)
		return -1;
	for (size_t at = 2, size; at < chunk->size; at += size + 2) {
		const uint8_t *p = b->bytes + at;
		const struct pt_easy_site *site;

		size = pt_load16(p - 2);
		if (at + size > chunk->size || at - 2 >= CHUNK_BYTES ||
		    find_fault(r, p, size) != NULL)
			return pt_fail_at_byte(r->e, r->d->in,
			    chunk->offset + at,
			    "the file changed while being read");
		site = &r->sites[pt_load32(p + PT_EASY_ID)];
		to->end =
		    pt_easy_nanoseconds(&clock, pt_load64(p + PT_EASY_END)) -
		    origin;
		if (to->end < 0) {
			dropped++;
			continue;
		}
		to->begin = pt_easy_nanoseconds(&clock, pt_load64(p)) - origin;
		to->begin = site->kind == PT_EASY_VALUE ? to->end :
							  PT_MAX(to->begin, 0);
		to->frame =
		    site->kind == PT_EASY_VALUE || p[PT_EASY_NAME] != 0 ?
		    0 :
		    site->frame;
		to->at = (uint32_t)at;
		misplaced += to->end < last_end;
		last_end = to++->end;
	}
	b->nrecords = (size_t)(to - b->records);
	b->dropped = dropped;
	b->repaired = misplaced;
	if (misplaced > 0)
		qsort(b->records, b->nrecords, sizeof(*to), compare_ends);
	return 0;
}

/*
 * A block holds what was stored before it and begins no earlier, except that a
 * block with no other child leaves out an instant at its very start. That is
 * easy_profiler's rule, for records that do not overlap.
 */
static inline bool
holds(const struct open_block *parent, const struct record *x)
{
	return parent->begin <= x->begin &&
	    (parent->has_child || parent->begin < x->end);
}

/*
 * Walk the loaded chunk backwards, from a stack whose top is at *height, and
 * list the blocks that close. Returns the lowest height reached. If saving,
 * each block of the old stack is saved, innermost first, before it changes.
 */
static inline __attribute__((always_inline)) size_t
walk(struct blocks *b, size_t *height, uint32_t depth, bool saving)
{
	struct open_block *const stack = b->stack;
	struct open_block *top = stack + *height, *lowest = top;
	struct closed_block *closed = b->closed;

	if (saving)
		b->saved[b->nsaved++] = *top;
	for (size_t i = b->nrecords; i-- > 0;) {
		struct record x = b->records[i];

		/* The bottom outlasts the chunk, unless the file has changed.
		 */
		while (top > stack && !holds(top, &x)) {
			if (!saving)
				*closed++ = (struct closed_block){top->begin,
				    top->end, top->self, top->frame, top->at,
				    depth + (uint32_t)(top - stack)};
			if (--top < lowest && saving)
				b->saved[b->nsaved++] = *(lowest = top);
		}
		if (x.end > top->limit || x.begin > x.end) {
			x.end = PT_MAX(PT_MIN(x.end, top->limit), top->begin);
			x.begin = PT_MIN(x.begin, x.end);
			b->repaired++;
		}
		top->limit = x.begin;
		top->self -= x.end - x.begin;
		top->has_child = true;
		if (x.begin < x.end)
			*++top = (struct open_block){x.begin, x.end, x.end,
			    x.end - x.begin, x.frame, x.at, false};
		else if (!saving)
			*closed++ = (struct closed_block){x.begin, x.end, 0,
			    x.frame, x.at, depth + (uint32_t)(top - stack) + 1};
	}
	b->nclosed = (size_t)(closed - b->closed);
	*height = (size_t)(top - stack);
	return (size_t)(lowest - stack);
}

/* The frame of a block with a run-time name: its call site's, renamed. */
static uint32_t
named_frame(struct pt_easy_reader *r, const uint8_t *p)
{
	struct pt_section *s = r->d->section;
	const uint32_t id = pt_load32(p + PT_EASY_ID);
	const uint32_t name = pt_add_string(s,
	    pt_easy_string(
		p + PT_EASY_NAME, pt_load16(p - 2) - (size_t)PT_EASY_NAME));
	uint32_t frame = pt_map_get(&r->named_frames, pt_pair(id, name));
	struct pt_frame row;

	if (frame != 0)
		return frame;
	row = *pt_frame(s, r->sites[id].frame);
	pt_attrs_append(&r->attrs, pt_string(s, row.attrs));
	pt_attr_add(&r->attrs, "site", pt_string(s, row.name));
	row.name = name;
	row.attrs = pt_add_buf(s, &r->attrs);
	/* Without the memo this is only slower. */
	if ((frame = pt_add_frame(s, row)) != 0)
		pt_map_put(&r->named_frames, pt_pair(id, name), frame);
	return frame;
}

/* Room to walk a chunk from a stack of this height. */
static int
make_room(struct blocks *b, size_t height)
{
	struct pt_decoder *d = b->r->d;
	const size_t need = height + 1 + CHUNK_RECORDS;

	if (height > PT_MAX_DEPTH)
		return pt_fail(b->r->e,
		    "%s: a stack is deeper than the limit of %d frames",
		    d->in->name, PT_MAX_DEPTH);
	if (PT_GROW(b->stack, b->stack_cap, need) == -1 ||
	    PT_GROW(b->closed, b->closed_cap, need) == -1)
		return pt_nomem(b->r->e);
	return PT_DECODER_GROW(
	    d, b->saved, b->saved_cap, b->nsaved + height + 1, b->r->e);
}

/* Pass 2. */
static int
plan(struct blocks *b)
{
	size_t height = 0;

	if (make_room(b, 0) == -1)
		return -1;
	b->stack[0] =
	    (struct open_block){.limit = INT64_MAX, .has_child = true};
	for (size_t k = b->nchunks; k-- > 0;) {
		struct chunk *chunk = &b->chunks[k];
		size_t lowest = 0;

		chunk->saved = b->nsaved;
		if (make_room(b, height) == -1 ||
		    (k > 0 && load(b, chunk) == -1))
			return -1;
		if (k > 0)
			lowest = walk(b, &height, 0, true);
		/* All that is still open closes in the first chunk. */
		for (size_t i = height + 1; k == 0 && i-- > 0;)
			b->saved[b->nsaved++] = b->stack[i];
		chunk->count = b->nsaved - chunk->saved;
		chunk->depth = (uint32_t)lowest;
		/* These will close in another chunk, when their bytes are gone.
		 */
		for (size_t i = lowest + 1; k > 0 && i <= height; i++)
			if (b->stack[i].frame == 0)
				b->stack[i].frame = named_frame(
				    b->r, b->bytes + b->stack[i].at);
		if (pt_decoder_check(b->r->d, b->r->e) == -1)
			return -1;
	}
	return 0;
}

static int
push_value(struct blocks *b, const uint8_t *p, uint32_t caller, int64_t time)
{
	struct pt_easy_reader *r = b->r;
	const uint64_t series = pt_load64(p + PT_EASY_VALUE_SERIES);
	struct pt_note note = {.kind = PT_COUNTER,
	    .thread = b->thread,
	    .time = time,
	    .duration = PT_NO_TIME};

	if (!pt_decoder_wants_notes(r->d))
		return 0;
	note.node = pt_add_node(
	    r->d->section, caller, r->sites[pt_load32(p + PT_EASY_ID)].frame);
	pt_easy_value_spell(p, &r->type, &r->text);
	if (series != 0)
		pt_attr_add_hex(&r->attrs, "series", series);
	note.type = pt_buf_str(&r->type);
	note.text = pt_buf_str(&r->text);
	note.attrs = pt_buf_str(&r->attrs);
	r->type.len = r->text.len = r->attrs.len = 0;
	if (r->type.failed || r->text.failed || r->attrs.failed)
		return pt_nomem(r->e);
	return pt_decoder_note(r->d, &note, r->e);
}

static int
push_closed(struct blocks *b)
{
	struct pt_easy_reader *r = b->r;
	struct pt_decoder *d = r->d;

	for (size_t i = b->nclosed; i-- > 0;) {
		const struct closed_block *x = &b->closed[i];
		const uint32_t caller = b->path[x->depth - 1];
		const uint8_t *p = b->bytes + x->at;
		uint32_t frame = x->frame;
		struct pt_sample *span;

		if (frame == 0 &&
		    r->sites[pt_load32(p + PT_EASY_ID)].kind == PT_EASY_VALUE) {
			if (push_value(b, p, caller, x->begin) == -1)
				return -1;
			continue;
		}
		if (frame == 0)
			frame = named_frame(r, p);
		span = pt_decoder_sample(d);
		span->node = b->path[x->depth] =
		    pt_add_node(d->section, caller, frame);
		span->thread = b->thread;
		span->time = x->begin;
		span->duration = x->end - x->begin;
		span->values[PT_WALL] = pt_weight_of(x->self);
		span->values[PT_CALLS] = PT_WEIGHT_ONE;
		if (pt_decoder_push(d, r->e) == -1)
			return -1;
	}
	return 0;
}

/* Pass 3, for one chunk. */
static int
emit(struct blocks *b, const struct chunk *chunk)
{
	size_t height = chunk->count - 1;

	if (PT_GROW_ZERO(b->path, b->path_cap,
		chunk->depth + chunk->count + CHUNK_RECORDS) == -1)
		return pt_nomem(b->r->e);
	for (size_t i = 0; i <= height; i++)
		b->stack[height - i] = b->saved[chunk->saved + i];
	if (load(b, chunk) == -1)
		return -1;
	walk(b, &height, chunk->depth, false);
	for (; chunk == b->chunks && height > 0; height--) {
		const struct open_block *top = &b->stack[height];

		b->closed[b->nclosed++] = (struct closed_block){top->begin,
		    top->end, top->self, top->frame, top->at, (uint32_t)height};
	}
	b->r->blocks += b->nrecords;
	b->r->dropped += b->dropped;
	b->r->repaired += b->repaired;
	return push_closed(b);
}

static int
plan_and_emit(struct blocks *b)
{
	int status = plan(b);

	for (size_t k = 0; k < b->nchunks && status == 0; k++)
		status = emit(b, &b->chunks[k]);
	return status;
}

int
pt_easy_read_blocks(struct pt_easy_reader *r, uint32_t thread, uint32_t count)
{
	struct blocks *b;
	int status = 0;

	if (count == 0)
		return 0;
	if ((b = malloc(sizeof(*b))) == NULL)
		return pt_nomem(r->e);
	memset(b, 0, offsetof(struct blocks, records));
	b->r = r;
	b->thread = thread;
	while (count > 0 && status == 0) {
		status = PT_DECODER_GROW(
		    r->d, b->chunks, b->chunks_cap, b->nchunks + 1, r->e);
		if (status == 0)
			status =
			    index_chunk(b, &b->chunks[b->nchunks++], &count);
	}
	/* The records before a fault are sound, though some lack their parents.
	 */
	if ((status == 0 || (r->d->opts->keep_going && !r->e->fatal)) &&
	    plan_and_emit(b) == -1)
		status = -1;
	free(b->chunks);
	free(b->saved);
	free(b->stack);
	free(b->closed);
	free(b->path);
	free(b);
	return status;
}
