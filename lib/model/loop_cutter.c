#include "model/loop_cutter.h"

#include <stdlib.h>

#include "base/varint.h"
#include "io/spool.h"

/* A run's records go to the spool in blocks of about this size. */
#define BLOCK_BYTES ((size_t)16 << 10)
#define RECORD_BYTES (6 * (size_t)PT_VARINT_MAX)

/* These are kept with a record's node. */
enum {
	IS_SPAN = 1,
	IS_CALL = 2,
	HAS_LABELS = 4,
	WIDE_WEIGHT = 8, /* not a whole number from 0 to 2^64 millionths */
	FLAG_BITS = 4
};

struct block {
	uint64_t offset, size;
};

/* A span that crosses the end of a frame's turn. */
struct open_span {
	struct pt_piece rest; /* its self is the weight not yet given */
	size_t piece;         /* its index among the current pieces */
	int64_t covered, covered_until; /* by callees, in the current turn */
};

/* Spans, or samples, of one thread in order of start. */
struct run {
	uint32_t thread;
	int64_t last;
	struct block *blocks;
	size_t nblocks, blocks_cap;
	struct pt_buf tail;
	size_t room; /* the length that the tail may reach */

	/* While cutting. */
	struct pt_buf loaded;
	const char *at, *end;
	size_t next_block;
	int64_t next_start;
	bool has_next;
	struct open_span *open;
	size_t nopen, open_cap;
	uint32_t next_due; /* the next run that is due in the same frame */
};

struct pt_loop_cutter {
	struct pt_spool spool;
	struct run *runs; /* from 1 */
	size_t runs_cap;
	uint32_t nruns;
	struct pt_ids latest[2]; /* by thread: its run of samples, of spans */
	bool weighs_time;
	size_t unpaid; /* bytes that the section has yet to be charged */
	struct pt_piece *pieces;
	size_t npieces, pieces_cap;
};

/* A sample that is out of order starts a new run. NULL if memory runs out. */
static struct run *
find_run(struct pt_loop_cutter *c, const struct pt_sample *r)
{
	struct pt_ids *latest = &c->latest[pt_is_span(r)];
	uint32_t id = pt_ids_get(latest, r->thread);

	if (id != 0 && r->time >= c->runs[id].last)
		return &c->runs[id];
	id = c->nruns + 1;
	if (PT_GROW(c->runs, c->runs_cap, (size_t)id + 1) == -1 ||
	    pt_ids_set(latest, r->thread, id) == -1)
		return NULL;
	c->runs[++c->nruns] = (struct run){.thread = r->thread};
	c->unpaid += sizeof(*c->runs);
	return &c->runs[id];
}

/* Make room for a record in the tail, by saving it if it is a whole block. */
static int
make_room(struct pt_loop_cutter *c, struct run *run)
{
	const size_t cap = run->tail.cap;

	if (run->tail.len + RECORD_BYTES < BLOCK_BYTES) {
		if (pt_buf_reserve(&run->tail, RECORD_BYTES) == NULL)
			return -1;
		c->unpaid += run->tail.cap - cap;
		run->room = PT_MIN(run->tail.cap, BLOCK_BYTES);
		return 0;
	}
	if (PT_GROW(run->blocks, run->blocks_cap, run->nblocks + 1) == -1)
		return -1;
	run->blocks[run->nblocks++] =
	    (struct block){c->spool.size, run->tail.len};
	pt_spool_append(&c->spool, run->tail.p, run->tail.len);
	/* The first block pays for the buffer that loads them all. */
	c->unpaid += run->nblocks == 1 ? BLOCK_BYTES : sizeof(*run->blocks);
	run->tail.len = 0;
	return 0;
}

/* The start comes first, so that a reader can look at it alone. */
static inline char *
put_record(char *p, int64_t last, const struct pt_sample *sample,
    pt_weight self, bool is_call)
{
	const struct pt_sample r =
	    *sample; /* which stores to p cannot change */
	const uint64_t whole = (uint64_t)self / PT_WEIGHT_ONE;
	const bool is_wide = self != whole * PT_WEIGHT_ONE;
	const unsigned flags = (pt_is_span(&r) ? IS_SPAN : 0) |
	    (is_call ? IS_CALL : 0) | (r.labels != 0 ? HAS_LABELS : 0) |
	    (is_wide ? WIDE_WEIGHT : 0);

	p = pt_varint_put(p, (uint64_t)r.time - (uint64_t)last);
	p = pt_varint_put(p, (uint64_t)r.node << FLAG_BITS | flags);
	if (flags & IS_SPAN)
		p = pt_varint_put(p, (uint64_t)r.duration);
	if (flags & HAS_LABELS)
		p = pt_varint_put(p, r.labels);
	if (is_wide)
		return (char *)memcpy(p, &self, sizeof(self)) + sizeof(self);
	return pt_varint_put(p, whole);
}

/* What follows the start. Returns the end of the record. */
static inline const char *
take_record(const char *p, struct pt_piece *r)
{
	const uint64_t flags = pt_varint_take(&p);

	r->node = (uint32_t)(flags >> FLAG_BITS);
	r->is_span = flags & IS_SPAN;
	r->is_call = flags & IS_CALL;
	r->duration = flags & IS_SPAN ? (int64_t)pt_varint_take(&p) : 0;
	r->labels = flags & HAS_LABELS ? (uint32_t)pt_varint_take(&p) : 0;
	if (flags & WIDE_WEIGHT) {
		memcpy(&r->self, p, sizeof(r->self));
		return p + sizeof(r->self);
	}
	r->self = pt_varint_take(&p) * PT_WEIGHT_ONE;
	return p;
}

int
pt_loop_cutter_samples(struct pt_loop_cutter *c, struct pt_section *s,
    const struct pt_sample *samples, size_t count, int column,
    struct pt_error *e)
{
	const int calls = pt_find_metric(s, PT_STR("calls"));

	c->weighs_time |=
	    column != -1 && s->metrics[column].kind == PT_UNIT_TIME;
	c->unpaid = 0;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct run *run;
		char *p;

		if (r->time == PT_NO_TIME)
			continue;
		if ((run = find_run(c, r)) == NULL ||
		    (run->tail.len + RECORD_BYTES >= run->room &&
			make_room(c, run) == -1))
			return pt_nomem(e);
		p = put_record(run->tail.p + run->tail.len, run->last, r,
		    column == -1 ? 0 : r->values[column],
		    calls == -1 ? pt_is_span(r) : r->values[calls] > 0);
		run->tail.len = (size_t)(p - run->tail.p);
		run->last = r->time;
	}
	if (pt_spool_check(&c->spool, e) == -1)
		return -1;
	return pt_loop_charge(s, c->unpaid, e);
}

/* The tail is the block after the last saved one. False at the end. */
static bool
load_block(struct pt_loop_cutter *c, struct run *run)
{
	const size_t index = run->next_block++;
	size_t size = run->tail.len;

	run->at = run->tail.p;
	if (index < run->nblocks) {
		char *p = pt_buf_reserve(&run->loaded, BLOCK_BYTES);

		if (p == NULL)
			return false;
		size = run->blocks[index].size;
		pt_spool_read(&c->spool, run->blocks[index].offset, p, size);
		run->at = p;
	}
	run->end = run->at + size;
	return index <= run->nblocks && !c->spool.failed;
}

/* Read the start of the next record, if there is one. */
static inline void
advance(struct pt_loop_cutter *c, struct run *run)
{
	run->has_next = run->at != run->end || load_block(c, run);
	if (run->has_next)
		run->next_start = (int64_t)((uint64_t)run->next_start +
		    pt_varint_take(&run->at));
}

static inline int64_t
end_of(const struct pt_piece *piece)
{
	return piece->start + piece->duration;
}

/* Give an open span's piece its weight, now that its callees are known. */
static void
weigh_piece(struct pt_loop_cutter *c, struct open_span *open)
{
	struct pt_piece *piece = &c->pieces[open->piece];

	piece->self = open->rest.self;
	if (c->weighs_time && end_of(piece) < end_of(&open->rest))
		piece->self = PT_MIN(piece->self,
		    pt_weight_of(PT_MAX(piece->duration - open->covered, 0)));
	open->rest.self -= piece->self;
}

/* Note that a piece is inside the first `depth` open spans. */
static inline void
cover(struct run *run, size_t depth, const struct pt_piece *piece)
{
	struct open_span *caller = &run->open[depth - 1];

	if (piece->start >= caller->covered_until) {
		caller->covered += piece->duration;
		caller->covered_until = end_of(piece);
	}
}

/* Add the piece of the open span at this depth that lies in a turn. */
static void
start_piece(struct pt_loop_cutter *c, struct run *run, size_t depth,
    int64_t from, int64_t to)
{
	struct open_span *open = &run->open[depth];
	struct pt_piece *piece = &c->pieces[c->npieces];

	*piece = open->rest;
	piece->start = PT_MAX(from, open->rest.start);
	piece->duration = PT_MIN(to, end_of(&open->rest)) - piece->start;
	open->rest.is_call = false;
	open->piece = c->npieces++;
	open->covered = 0;
	open->covered_until = PT_NO_TIME;
	if (depth > 0)
		cover(run, depth, piece);
}

static inline void
close_spans(struct pt_loop_cutter *c, struct run *run, int64_t time)
{
	while (
	    run->nopen > 0 && end_of(&run->open[run->nopen - 1].rest) <= time)
		weigh_piece(c, &run->open[--run->nopen]);
}

/*
 * Fill the pieces with a run's part of a turn. Unless they are wanted, keep
 * only those that open spans need.
 */
static int
cut_run(struct pt_loop_cutter *c, struct run *run, int64_t from, int64_t to,
    bool wanted)
{
	c->npieces = 0;
	if (PT_GROW(c->pieces, c->pieces_cap, run->nopen) == -1)
		return -1;
	for (size_t depth = 0; depth < run->nopen; depth++)
		start_piece(c, run, depth, from, PT_MAX(from, to));
	for (; run->has_next && run->next_start < to; advance(c, run)) {
		struct pt_piece *piece;

		if (PT_GROW(c->pieces, c->pieces_cap, c->npieces + 1) == -1)
			return -1;
		close_spans(c, run, run->next_start);
		piece = &c->pieces[c->npieces];
		piece->start = run->next_start;
		piece->thread = run->thread;
		run->at = take_record(run->at, piece);
		if (end_of(piece) <= to) {
			if (run->nopen > 0)
				cover(run, run->nopen, piece);
			c->npieces += wanted;
			continue;
		}
		if (PT_GROW(run->open, run->open_cap, run->nopen + 1) == -1)
			return -1;
		run->open[run->nopen].rest = *piece;
		start_piece(c, run, run->nopen++, from, to);
	}
	close_spans(c, run, to);
	for (size_t depth = 0; depth < run->nopen; depth++)
		weigh_piece(c, &run->open[depth]);
	return run->loaded.failed ? -1 : 0;
}

/* Put a run on the list of the next frame, from this one on, that it is in. */
static void
schedule(struct pt_loop_cutter *c, uint32_t id, const struct pt_loop *loop,
    size_t frame, uint32_t *due)
{
	struct run *run = &c->runs[id];

	if (run->nopen == 0 && !run->has_next)
		return;
	if (run->nopen == 0 && frame < loop->count &&
	    run->next_start >= pt_loop_turn_end(loop, frame))
		frame = pt_loop_search(loop, run->next_start);
	run->next_due = due[frame];
	due[frame] = id;
}

static int
cut_frames(struct pt_loop_cutter *c, const struct pt_loop *loop, uint32_t *due,
    const struct pt_cut_ops *ops, void *context, struct pt_error *e)
{
	for (uint32_t id = c->nruns; id > 0; id--) {
		struct run *run = &c->runs[id];

		run->at = run->end = NULL;
		run->next_block = run->nopen = 0;
		run->next_start = 0;
		advance(c, run);
		if (cut_run(c, run, INT64_MIN, loop->frames->start, false) ==
		    -1)
			return pt_nomem(e);
		schedule(c, id, loop, 0, due);
	}
	for (size_t frame = 0; frame < loop->count; frame++) {
		for (uint32_t id = due[frame], next; id != 0; id = next) {
			next = c->runs[id].next_due;
			if (cut_run(c, &c->runs[id], loop->frames[frame].start,
				pt_loop_turn_end(loop, frame), true) == -1)
				return pt_nomem(e);
			if (ops->pieces(
				context, frame, c->pieces, c->npieces, e) == -1)
				return -1;
			schedule(c, id, loop, frame + 1, due);
		}
		if (ops->end_frame(context, frame, e) == -1)
			return -1;
	}
	return pt_spool_check(&c->spool, e);
}

int
pt_loop_cutter_cut(struct pt_loop_cutter *c, const struct pt_loop *loop,
    const struct pt_cut_ops *ops, void *context, struct pt_error *e)
{
	uint32_t *due;
	int status;

	if (loop->count == 0)
		return 0;
	if ((due = calloc(loop->count + 1, sizeof(*due))) == NULL)
		return pt_nomem(e);
	status = cut_frames(c, loop, due, ops, context, e);
	free(due);
	return status;
}

void
pt_loop_cutter_begin(struct pt_loop_cutter *c)
{
	for (uint32_t id = 1; id <= c->nruns; id++) {
		free(c->runs[id].blocks);
		free(c->runs[id].open);
		pt_buf_free(&c->runs[id].tail);
		pt_buf_free(&c->runs[id].loaded);
	}
	c->nruns = 0;
	c->weighs_time = false;
	pt_ids_free(&c->latest[0]);
	pt_ids_free(&c->latest[1]);
	pt_spool_clear(&c->spool);
}

struct pt_loop_cutter *
pt_loop_cutter_new(struct pt_error *e)
{
	struct pt_loop_cutter *c = calloc(1, sizeof(*c));

	if (c == NULL)
		pt_nomem(e);
	return c;
}

void
pt_loop_cutter_free(struct pt_loop_cutter *c)
{
	if (c == NULL)
		return;
	pt_loop_cutter_begin(c);
	pt_spool_free(&c->spool);
	free(c->runs);
	free(c->pieces);
	free(c);
}
