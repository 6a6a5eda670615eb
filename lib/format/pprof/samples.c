#include <stdlib.h>

#include "base/limits.h"
#include "format/pprof/reader.h"
#include "format/pprof/threads.h"
#include "model/attrs.h"

/* Past this many frames in a location, the walk through it is remembered. */
#define LONG_LOCATION 32

/* Deeper stacks are not queued, which bounds the queue. */
#define QUEUED_DEPTH_MAX 4096

/* A tree of this many nodes is as much as stays in the processor's cache. */
#define SMALL_TREE 32768

/* About what an entry costs in a hash table. */
#define ENTRY_BYTES 48

/* A stack on its way from the root. */
struct walk {
	uint32_t node;
	bool rooted; /* it has a frame that drop_frames does not mark */
	bool cut;
};

struct samples {
	struct pt_pprof_reader *r;
	struct pt_section *s;
	uint32_t *stack; /* rows of locations, the leaf first */
	size_t depth, stack_cap;

	struct pt_map known_walks; /* by caller and location */
	struct walk *walks;
	size_t walks_cap;

	/*
	 * Samples repeat their label fields byte for byte, so each distinct run
	 * of bytes is parsed once.
	 */
	struct pt_strings runs;
	struct context {
		uint32_t labels, thread;
		bool is_base; /* of a profile made by pprof -diff_base */
	} * contexts;
	size_t contexts_cap;
	struct pt_map threads;
	pt_weight *base_totals; /* by column, once a base sample has come */
};

static int
add_label(struct pt_pprof_reader *r, struct pt_str message)
{
	uint64_t m[LABEL_FIELDS];
	struct pt_str key;

	if (pt_pprof_numbers(r, message, "a label", m, LABEL_FIELDS,
		1 << LABEL_KEY | 1 << LABEL_TEXT | 1 << LABEL_UNIT) == -1)
		return -1;
	key = pt_pprof_text(r, m[LABEL_KEY]);
	/* A label that is only a key is none, as in pprof. */
	if (m[LABEL_TEXT] != 0)
		pt_label_add(&r->text, key, pt_pprof_text(r, m[LABEL_TEXT]));
	else if (m[LABEL_NUMBER] != 0 || m[LABEL_UNIT] != 0)
		pt_label_add_number(&r->text, key,
		    pt_pprof_text(r, m[LABEL_UNIT]), (int64_t)m[LABEL_NUMBER]);
	return 0;
}

static int
make_context(struct samples *p, struct pt_str run, struct context *c)
{
	struct pt_pprof_reader *r = p->r;
	struct pt_wire w = pt_wire(run);
	struct pt_wire_field f;
	struct pt_thread thread;
	uint64_t key;

	while (r->text.len <= PT_MAX_NAME && pt_wire_next(&w, &f))
		if (f.number == SAMPLE_LABEL && add_label(r, f.bytes) == -1)
			return -1;
	c->labels = pt_add_labels(p->s, pt_pprof_spelled(r));
	c->is_base = pt_str_is(
	    pt_attr_get(pt_labels(p->s, c->labels), "pprof::base"), "true");
	thread = pt_thread_of_labels(p->s, pt_labels(p->s, c->labels));
	key = pt_pair(thread.name, thread.attrs);
	c->thread = pt_map_get(&p->threads, key);
	if (c->thread == 0 && key != 0) {
		c->thread = pt_add_thread(p->s, thread);
		if (pt_map_put(&p->threads, key, c->thread) == -1)
			return pt_nomem(r->e);
	}
	pt_section_charge(p->s, run.len + ENTRY_BYTES);
	return pt_decoder_check(r->d, r->e);
}

static int
add_to_base(struct samples *p, const pt_weight *values)
{
	if (p->base_totals == NULL &&
	    (p->base_totals = calloc(
		 p->s->nmetrics + 1, sizeof(*p->base_totals))) == NULL)
		return pt_nomem(p->r->e);
	for (size_t i = 0; i < p->s->nmetrics; i++)
		p->base_totals[i] += pt_weight_abs(values[i]);
	return 0;
}

/* As in pprof, the percentages of a comparison are of its base alone. */
static void
use_base_totals(struct samples *p)
{
	for (size_t i = 0; i < p->s->nmetrics; i++) {
		struct pt_column_state *column = &p->r->d->columns[i];

		column->total_given = p->base_totals[i] > 0 &&
		    !__builtin_mul_overflow(p->base_totals[i], column->factor,
			&p->s->metrics[i].total);
	}
}

/* The run reaches from a sample's first label to its last. */
static int
read_labels(struct samples *p, struct pt_str run, struct pt_sample *sample)
{
	uint32_t known = p->runs.count, id;

	if (pt_strings_add(&p->runs, run, &id) == -1)
		return pt_nomem(p->r->e);
	if (id > known &&
	    (PT_PPROF_GROW(p->r, p->contexts, p->contexts_cap, id + 1) == -1 ||
		make_context(p, run, &p->contexts[id]) == -1))
		return -1;
	sample->labels = p->contexts[id].labels;
	sample->thread = p->contexts[id].thread;
	return p->contexts[id].is_base ? add_to_base(p, sample->values) : 0;
}

static int
read_locations(struct samples *p, struct pt_str run)
{
	const struct pt_pprof_index index = p->r->locations;
	struct pt_wire w = pt_wire(run);
	size_t depth = p->depth;
	uint64_t id;

	if (run.len == 0)
		return 0;
	if (PT_PPROF_GROW(p->r, p->stack, p->stack_cap, depth + run.len) == -1)
		return -1;
	while (w.p < w.end && pt_wire_varint(&w, &id))
		if ((p->stack[depth++] = pt_pprof_find(&index, id)) == 0)
			return pt_pprof_fail(p->r, run.p,
			    "a sample names location %" PRIu64
			    ", which is missing",
			    id);
	p->depth = depth;
	return pt_pprof_check(p->r, w, "a sample");
}

static int
read_values(
    struct samples *p, struct pt_str run, pt_weight *values, size_t *count)
{
	struct pt_wire w = pt_wire(run);
	uint64_t value;

	for (; w.p < w.end && pt_wire_varint(&w, &value); ++*count)
		if (*count < p->s->nmetrics)
			values[*count] = pt_weight_of((int64_t)value);
	return pt_pprof_check(p->r, w, "a sample");
}

/*
 * Add a location's frames to a stack. A frame that drop_frames marks ends the
 * stack, unless all its callers are marked too.
 */
static inline struct walk
walk(struct samples *p, struct walk at, uint32_t location)
{
	const struct pt_pprof_reader *r = p->r;

	for (uint32_t i = r->ends[location - 1]; i < r->ends[location]; i++) {
		bool marked = r->frames[i] & PT_PPROF_DROPPED;

		if ((at.cut = marked && at.rooted))
			break;
		at.rooted |= !marked;
		at.node = pt_add_node(
		    p->s, at.node, r->frames[i] & ~PT_PPROF_DROPPED);
	}
	return at;
}

/*
 * A one-byte id can stand for thousands of inlined frames, so cache the walk
 * through them.
 */
static struct walk
walk_once(struct samples *p, struct walk at, uint32_t location)
{
	const uint64_t key = pt_pair(at.node, location);
	uint32_t id = pt_map_get(&p->known_walks, key);

	if (id != 0)
		return p->walks[id];
	id = (uint32_t)p->known_walks.count + 1;
	at = walk(p, at, location);
	pt_section_charge(p->s, ENTRY_BYTES);
	if (PT_GROW(p->walks, p->walks_cap, (size_t)id + 1) == -1 ||
	    pt_map_put(&p->known_walks, key, id) == -1)
		p->s->fault = PT_SECTION_NO_MEMORY;
	else
		p->walks[id] = at;
	return at;
}

/* The slow path, which handles any stack. */
static uint32_t
make_stack(struct samples *p)
{
	const uint32_t *ends = p->r->ends;
	struct walk at = {0};

	for (size_t i = p->depth;
	     i > 0 && !at.cut && p->s->fault == PT_SECTION_OK; i--) {
		uint32_t location = p->stack[i - 1];

		if (ends[location] - ends[location - 1] > LONG_LOCATION)
			at = walk_once(p, at, location);
		else
			at = walk(p, at, location);
	}
	return at.node;
}

/*
 * The fast path: copy the stack's frames to the room, and return how many there
 * are. Returns SIZE_MAX if it has a long location or a frame to drop.
 */
static size_t
copy_frames(const struct samples *p, uint32_t *room)
{
	const uint32_t *ends = p->r->ends, *frames = p->r->frames;
	uint32_t marks = 0;
	size_t n = 0;

	for (size_t i = p->depth; i > 0; i--) {
		const uint32_t *end = &ends[p->stack[i - 1]];

		if (end[0] - end[-1] > LONG_LOCATION)
			return SIZE_MAX;
		for (uint32_t k = end[-1], stop = end[0]; k < stop; k++)
			marks |= room[n++] = frames[k];
	}
	return marks & PT_PPROF_DROPPED ? SIZE_MAX : n;
}

/*
 * Each sample lists its whole stack, so restarting the tree costs little. The
 * exception is long locations, whose cached walks would be lost.
 */
static int
keep_tree_small(struct samples *p)
{
	struct pt_sink *sink = p->r->d->sink;

	if (p->s->nnodes < SMALL_TREE || sink->ops->forget_nodes == NULL ||
	    p->known_walks.count > 0)
		return 0;
	if (sink->ops->forget_nodes(sink, p->s, p->r->e) == -1) {
		p->r->e->fatal = true;
		return -1;
	}
	pt_forget_nodes(p->s);
	return 0;
}

static int
push(struct samples *p, struct pt_sample *sample)
{
	struct pt_decoder *d = p->r->d;
	struct pt_error *e = p->r->e;
	size_t depth = SIZE_MAX;
	uint32_t *room;

	if (p->depth <= QUEUED_DEPTH_MAX) {
		if ((room = pt_decoder_stack_room(
			 d, p->depth * LONG_LOCATION, e)) == NULL)
			return -1;
		depth = copy_frames(p, room);
	}
	if (depth == SIZE_MAX)
		sample->node = make_stack(p);
	if ((depth == SIZE_MAX ? pt_decoder_push(d, e) :
				 pt_decoder_push_queued(d, depth, e)) == -1)
		return -1;
	/* Nodes can be forgotten only between batches. */
	return d->count == 0 ? keep_tree_small(p) : 0;
}

static int
read_sample(struct samples *p, struct pt_str message)
{
	struct pt_pprof_reader *r = p->r;
	struct pt_sample *sample = pt_decoder_sample(r->d);
	struct pt_wire w = pt_wire(message);
	struct pt_wire_field f;
	const uint8_t *labels = NULL, *labels_end = NULL;
	size_t count = 0;
	int status = 0;

	p->depth = 0;
	while (status == 0 && w.fault == PT_WIRE_OK && pt_wire_next(&w, &f)) {
		if (f.number == SAMPLE_LOCATION &&
		    pt_wire_expect_list(&w, &f)) {
			status = read_locations(p, f.bytes);
		} else if (f.number == SAMPLE_VALUE &&
		    pt_wire_expect_list(&w, &f)) {
			status =
			    read_values(p, f.bytes, sample->values, &count);
		} else if (f.number == SAMPLE_LABEL &&
		    pt_wire_expect(&w, &f, PT_WIRE_BYTES)) {
			labels = labels != NULL ? labels : f.start;
			labels_end = w.p;
		}
	}
	if (status == -1 || pt_pprof_check(r, w, "a sample") == -1)
		return -1;
	if (count != p->s->nmetrics)
		return pt_pprof_fail(r, message.p,
		    "a sample has %zu value%s for %zu sample type%s", count,
		    pt_plural(count), p->s->nmetrics,
		    pt_plural(p->s->nmetrics));
	if (labels != NULL &&
	    read_labels(
		p, pt_str(labels, (size_t)(labels_end - labels)), sample) == -1)
		return -1;
	return push(p, sample);
}

/* One more than the last column in which the sample is not 0. */
static size_t
used_columns(struct pt_str message)
{
	struct pt_wire w = pt_wire(message), values;
	struct pt_wire_field f;
	size_t count = 0, used = 0;
	uint64_t value;

	while (w.fault == PT_WIRE_OK && pt_wire_next(&w, &f)) {
		if (f.number != SAMPLE_VALUE || !pt_wire_expect_list(&w, &f))
			continue;
		values = pt_wire(f.bytes);
		while (
		    values.p < values.end && pt_wire_varint(&values, &value)) {
			count++;
			used = value != 0 ? count : used;
		}
	}
	return used;
}

size_t
pt_pprof_last_used_column(const struct pt_pprof_reader *r)
{
	const size_t all = r->d->section->nmetrics;
	struct pt_wire_field f;
	size_t used = 0;

	for (size_t i = 0; i < r->samples.count; i++) {
		struct pt_wire w = pt_wire(r->samples.at[i]);

		while (used < all && pt_wire_next(&w, &f)) {
			const size_t n = used_columns(f.bytes);

			used = PT_MAX(used, n);
		}
	}
	return (used == 0 || used > all ? all : used) - 1;
}

int
pt_pprof_read_samples(struct pt_pprof_reader *r)
{
	struct samples p = {.r = r, .s = r->d->section};
	struct pt_wire_field f;
	int status = 0;

	for (size_t i = 0; i < r->samples.count; i++) {
		struct pt_wire w = pt_wire(r->samples.at[i]);

		while (status == 0 && pt_wire_next(&w, &f))
			status = read_sample(&p, f.bytes);
	}
	if (p.base_totals != NULL)
		use_base_totals(&p);
	free(p.base_totals);
	free(p.stack);
	free(p.contexts);
	free(p.walks);
	pt_map_free(&p.known_walks);
	pt_map_free(&p.threads);
	pt_strings_free(&p.runs);
	return status;
}
