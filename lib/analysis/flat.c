#include "analysis/flat.h"

#include <stdlib.h>

#include "model/budget.h"
#include "model/stacks.h"

/*
 * The ids of a row's key texts, by position in --by; 0 for keys of the other
 * kind.
 */
struct tuple {
	uint32_t name[PT_MAX_KEYS];
};

/* Per frame key, what the walks through stacks remember. */
struct pt_flat_key_state {
	uint64_t climb; /* the last walk that passed it */
	uint32_t context,
	    row; /* the last context looked up, and its row's index plus 1 */
};

enum {
	OUTERMOST = 1,
	VISITED = 2
};

/* What adding one section needs. */
struct pass {
	struct pt_flat *flat;
	const struct pt_section *s;
	uint32_t *frame_keys; /* for each frame, or 0 until it is needed */
	uint8_t *marks;       /* for each node */
	pt_weight *sums;      /* for each node: the weight in and under it */
	struct pt_ids order;
	bool totals_only; /* the cells are covers */
	bool failed;
};

/* Past the memory limit the pass stops, and pt_flat_add says why. */
static void
charge(struct pass *p, size_t bytes)
{
	p->flat->bytes += bytes;
	p->failed |= !pt_budget_allows(p->s, p->flat->bytes);
}

static uint32_t
add_name(struct pass *p, struct pt_str name)
{
	const uint32_t known = p->flat->names.count;
	uint32_t id = 0;

	p->failed |= pt_strings_add(&p->flat->names, name, &id) == -1;
	if (id > known)
		charge(p, name.len + sizeof(name) + PT_HASH_ENTRY_BYTES);
	return id;
}

static uint32_t
add_tuple(struct pass *p, struct pt_keys *set, const struct tuple *tuple)
{
	const uint32_t known = set->count;
	uint32_t id = 0;

	p->failed |= pt_keys_add(set, tuple, sizeof(*tuple), &id) == -1;
	if (id > known)
		charge(p,
		    sizeof(*tuple) + sizeof(struct pt_flat_key_state) +
			PT_HASH_ENTRY_BYTES);
	return id;
}

static void
note_module(struct pass *p, uint32_t frame_key, uint32_t node)
{
	struct pt_flat *f = p->flat;
	uint32_t module = pt_node_frame(p->s, node)->module, name, known;

	if (pt_module(p->s, module)->path == 0)
		return;
	name = add_name(p, pt_key_of_node(PT_KEY_MODULE, p->s, node, NULL));
	known = pt_ids_get(&f->modules, frame_key);
	if (known != 0 && known != name)
		name = add_name(p, PT_STR("[several]"));
	p->failed |= pt_ids_set(&f->modules, frame_key, name) == -1;
	f->has_modules = true;
}

static void
note_location(struct pass *p, uint32_t frame_key, uint32_t node)
{
	struct pt_flat *f = p->flat;
	const struct pt_frame *frame = pt_node_frame(p->s, node);

	if (PT_GROW_ZERO(
		f->locations, f->locations_cap, (size_t)frame_key + 1) == -1) {
		p->failed = true;
		return;
	}
	f->locations[frame_key] =
	    (struct pt_flat_location){add_name(p, pt_node_name(p->s, node)),
		add_name(p, pt_string(p->s, frame->file)), frame->line};
}

static uint32_t
add_frame_key(struct pass *p, uint32_t node)
{
	struct pt_flat *f = p->flat;
	struct tuple tuple = {0};
	uint32_t frame_key;

	for (size_t i = 0; i < f->by->count; i++)
		if (pt_key_is_of_frame(&f->by->at[i]))
			tuple.name[i] = add_name(p,
			    pt_key_of_node(
				f->by->at[i].kind, p->s, node, &f->scratch));
	if (PT_GROW_ZERO(f->key_states, f->key_states_cap,
		(size_t)f->frame_keys.count + 2) == -1) {
		p->failed = true;
		return 0;
	}
	frame_key = add_tuple(p, &f->frame_keys, &tuple);
	note_module(p, frame_key, node);
	if (pt_by_has(f->by, PT_KEY_LINE))
		note_location(p, frame_key, node);
	return frame_key;
}

static inline uint32_t
frame_key_of(struct pass *p, uint32_t node)
{
	uint32_t *frame_key = &p->frame_keys[p->s->nodes[node].frame];

	if (*frame_key == 0)
		*frame_key = add_frame_key(p, node);
	return *frame_key;
}

static uint32_t
context_of(struct pass *p, struct pt_context context)
{
	struct pt_flat *f = p->flat;
	struct tuple tuple = {0};

	for (size_t i = 0; i < f->by->count; i++)
		if (!pt_key_is_of_frame(&f->by->at[i]))
			tuple.name[i] = add_name(p,
			    pt_key_of_context(
				&f->by->at[i], p->s, context, &f->scratch));
	return add_tuple(p, &f->contexts, &tuple);
}

/* For each used node, its next used sibling; firsts gets each one's first. */
static void
link_used_nodes(struct pass *p, const struct pt_cells *cells, uint32_t *firsts,
    uint32_t *siblings)
{
	const struct pt_node *nodes = p->s->nodes;

	for (size_t i = 0; i < cells->count; i++)
		p->marks[cells->at[i].node] = VISITED;
	for (uint32_t id = p->s->nnodes; id > 0; id--) {
		if (p->marks[id] == 0 && firsts[id] == 0)
			continue;
		siblings[id] = firsts[nodes[id].caller];
		firsts[nodes[id].caller] = id;
	}
}

PT_PREFETCHER void
prefetch_node(const struct pass *p, const uint32_t *firsts,
    const uint32_t *siblings, uint32_t id)
{
	__builtin_prefetch(&p->s->nodes[id]);
	__builtin_prefetch(&firsts[id]);
	__builtin_prefetch(&siblings[id]);
}

/*
 * Mark each node whose frame key does not also occur among its callers. Only
 * those add to a total, so recursion counts once.
 */
static void
mark_outermost(struct pass *p, const struct pt_cells *cells)
{
	const size_t n = (size_t)p->s->nnodes + 1;
	uint32_t *firsts = calloc(2 * n, sizeof(*firsts)), *siblings, id;
	struct pt_ids open = {
	    0}; /* for each frame key, its outermost node or 0 */

	if (firsts == NULL ||
	    (p->marks = calloc(n, sizeof(*p->marks))) == NULL) {
		free(firsts);
		p->failed = true;
		return;
	}
	siblings = firsts + n;
	link_used_nodes(p, cells, firsts, siblings);
	for (id = firsts[0]; id != 0 && !p->failed;) {
		uint32_t frame_key;

		/* One of these two comes next. */
		prefetch_node(p, firsts, siblings, firsts[id]);
		prefetch_node(p, firsts, siblings, siblings[id]);
		frame_key = frame_key_of(p, id);
		p->marks[id] =
		    pt_ids_get(&open, frame_key) == 0 ? OUTERMOST : 0;
		if (p->marks[id] == OUTERMOST)
			p->failed |= pt_ids_set(&open, frame_key, id) == -1;
		if (firsts[id] != 0) {
			id = firsts[id];
			continue;
		}
		for (; id != 0 && !p->failed; id = p->s->nodes[id].caller) {
			if (p->marks[id] == OUTERMOST)
				open.at[frame_key_of(p, id)] = 0;
			if (siblings[id] != 0)
				break;
		}
		id = siblings[id];
	}
	pt_ids_free(&open);
	free(firsts);
}

static struct pt_flat_row *
find_row(struct pass *p, uint32_t frame_key, uint32_t context)
{
	struct pt_flat *f = p->flat;
	uint32_t id = pt_map_get(&f->index, pt_pair(frame_key, context));

	if (id == 0) {
		id = (uint32_t)f->count + 1;
		if (PT_GROW(f->rows, f->cap, id) == -1 ||
		    pt_map_put(&f->index, pt_pair(frame_key, context), id) ==
			-1) {
			p->failed = true;
			return NULL;
		}
		charge(p, sizeof(*f->rows) + 2 * PT_HASH_ENTRY_BYTES);
		f->rows[f->count++] = (struct pt_flat_row){
		    .frame_key = frame_key, .context = context};
	}
	f->key_states[frame_key].context = context;
	f->key_states[frame_key].row = id;
	return &f->rows[id - 1];
}

/* The row, or NULL. It moves when another is added. */
static inline struct pt_flat_row *
row_of(struct pass *p, uint32_t frame_key, uint32_t context)
{
	const struct pt_flat_key_state *state = &p->flat->key_states[frame_key];

	if (state->row != 0 && state->context == context)
		return &p->flat->rows[state->row - 1];
	return find_row(p, frame_key, context);
}

static int
add_self(struct pass *p, const struct pt_cell *cell, uint32_t context,
    struct pt_error *e)
{
	struct pt_flat_row *row = row_of(p,
	    cell->node == 0 ? add_frame_key(p, 0) : frame_key_of(p, cell->node),
	    context);

	if (row == NULL)
		return pt_nomem(e);
	if (!p->totals_only)
		row->self += cell->weight;
	if (cell->node == 0)
		row->total += cell->weight;
	if (__builtin_add_overflow(row->calls, cell->calls, &row->calls))
		return pt_fatal(e, "a sum of calls overflows 64 bits");
	return 0;
}

/* Whether walking each stack costs little more than walking the tree once. */
static bool
stacks_share_little(const struct pt_section *s, const struct pt_cells *cells)
{
	uint64_t steps = 0;

	for (size_t i = 0; i < cells->count; i++)
		steps += s->nodes[cells->at[i].node].depth;
	return steps <= (uint64_t)4 * s->nnodes;
}

static void
prefetch_cells(const struct pass *p, const struct pt_cells *cells, size_t i)
{
	uint32_t nodes[PT_STACKS_IN_STEP];
	size_t count = 0;

	while (count < PT_STACKS_IN_STEP && i < cells->count)
		nodes[count++] = cells->at[i++].node;
	pt_prefetch_callers(p->s, nodes, count);
}

/* Add the cell's weight once to the total of each frame key in its stack. */
static void
climb(struct pass *p, const struct pt_cell *cell, uint32_t context)
{
	const struct pt_node *nodes = p->s->nodes;
	const uint64_t this_climb = ++p->flat->climbs;

	for (uint32_t id = cell->node; id != 0; id = nodes[id].caller) {
		uint32_t frame_key = frame_key_of(p, id);
		struct pt_flat_key_state *state =
		    &p->flat->key_states[frame_key];
		struct pt_flat_row *row;

		if (state->climb == this_climb)
			continue;
		state->climb = this_climb;
		if ((row = row_of(p, frame_key, context)) != NULL)
			row->total += cell->weight;
	}
}

/* Faster for most sampled profiles, and it needs no memory for each node. */
static int
add_by_stack(struct pass *p, const struct pt_cells *cells, struct pt_error *e)
{
	struct pt_ids contexts = {0};
	int status = 0;

	for (uint32_t c = 1; c <= cells->ncontexts; c++)
		p->failed |= pt_ids_set(&contexts, c,
				 context_of(p, cells->contexts[c])) == -1;
	for (uint32_t i = 0; i < cells->count && status == 0 && !p->failed;
	     i++) {
		uint32_t context = pt_ids_get(&contexts, cells->at[i].context);

		if (i % PT_STACKS_IN_STEP == 0)
			prefetch_cells(p, cells, i);
		status = add_self(p, &cells->at[i], context, e);
		climb(p, &cells->at[i], context);
	}
	pt_ids_free(&contexts);
	return status;
}

/*
 * Add one context's cells, which `next` chains by their index plus 1. Listing
 * the nodes that each cell adds to the tree, outermost first, puts callers
 * before callees; so going back through the list sums the tree.
 */
static int
add_context(struct pass *p, uint32_t context, const struct pt_cells *cells,
    uint32_t first, const uint32_t *next, struct pt_error *e)
{
	const struct pt_node *nodes = p->s->nodes;
	struct pt_flat_row *row;
	size_t listed = 0;

	for (uint32_t i = first; i != 0; i = next[i - 1]) {
		const struct pt_cell *cell = &cells->at[i - 1];
		uint32_t id, fresh = 0;

		if (add_self(p, cell, context, e) == -1)
			return -1;
		if (cell->node != 0)
			p->sums[cell->node] += cell->weight;
		for (id = cell->node; id != 0 && !(p->marks[id] & VISITED);
		     id = nodes[id].caller, fresh++)
			p->marks[id] |= VISITED;
		listed += fresh;
		id = cell->node;
		for (uint32_t k = 1; k <= fresh; k++, id = nodes[id].caller)
			p->order.at[listed - k] = id;
	}
	while (listed > 0) {
		uint32_t id = p->order.at[--listed];

		p->marks[id] &= OUTERMOST;
		if (p->marks[id] == OUTERMOST &&
		    (row = row_of(p, frame_key_of(p, id), context)) != NULL)
			row->total += p->sums[id];
		p->sums[nodes[id].caller] += p->sums[id];
		p->sums[id] = 0;
	}
	return 0;
}

static int
add_by_tree(struct pass *p, const struct pt_cells *cells, struct pt_error *e)
{
	const size_t n = (size_t)p->s->nnodes + 1;
	uint32_t *firsts =
	    calloc((size_t)cells->ncontexts + 1, sizeof(*firsts));
	uint32_t *next = calloc(cells->count + 1, sizeof(*next));
	int status = 0;

	p->sums = calloc(n, sizeof(*p->sums));
	p->failed |= firsts == NULL || next == NULL || p->sums == NULL ||
	    PT_GROW(p->order.at, p->order.cap, n) == -1;
	for (uint32_t i = (uint32_t)cells->count; i > 0 && !p->failed; i--) {
		next[i - 1] = firsts[cells->at[i - 1].context];
		firsts[cells->at[i - 1].context] = i;
	}
	for (uint32_t c = 1; c <= cells->ncontexts && status == 0 && !p->failed;
	     c++)
		status = add_context(p, context_of(p, cells->contexts[c]),
		    cells, firsts[c], next, e);
	free(firsts);
	free(next);
	return status;
}

static int
add_cells(struct pt_flat *f, const struct pt_section *s,
    const struct pt_cells *cells, bool totals_only, struct pt_error *e)
{
	struct pass p = {.flat = f, .s = s, .totals_only = totals_only};
	int status = 0;

	if (PT_GROW_ZERO(f->key_states, f->key_states_cap, 1) == -1 ||
	    PT_GROW_ZERO(f->keys_by_frame.at, f->keys_by_frame.cap,
		(size_t)s->frames.count + 1) == -1)
		return pt_nomem(e);
	p.frame_keys = f->keys_by_frame.at;
	if (f->method == PT_FLAT_FASTEST ? stacks_share_little(s, cells) :
					   f->method == PT_FLAT_BY_STACK) {
		status = add_by_stack(&p, cells, e);
	} else {
		mark_outermost(&p, cells);
		status = add_by_tree(&p, cells, e);
	}
	free(p.marks);
	free(p.sums);
	pt_ids_free(&p.order);
	if (pt_budget_check(s, f->bytes, e) == -1)
		return -1;
	return p.failed || f->scratch.failed ? pt_nomem(e) : status;
}

int
pt_flat_add(struct pt_flat *f, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_error *e)
{
	struct pt_cells covers = *cells;
	int status = add_cells(f, s, cells, false, e);

	covers.at = cells->covers;
	covers.count = cells->ncovers;
	if (status == 0 && covers.count > 0)
		status = add_cells(f, s, &covers, true, e);
	if (!cells->more)
		pt_ids_free(&f->keys_by_frame);
	return status;
}

static int
take_cells(void *flat, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	return pt_flat_add(flat, s, cells, e);
}

struct pt_stack_totals_opts
pt_flat_totals_opts(struct pt_flat *f, struct pt_metric_choice *choice)
{
	struct pt_stack_totals_opts opts = pt_by_totals_opts(f->by, choice);

	opts.done = take_cells;
	opts.context = f;
	opts.in_parts = true;
	return opts;
}

void
pt_flat_free(struct pt_flat *f)
{
	free(f->rows);
	free(f->key_states);
	free(f->locations);
	pt_ids_free(&f->keys_by_frame);
	pt_strings_free(&f->names);
	pt_keys_free(&f->frame_keys);
	pt_keys_free(&f->contexts);
	pt_ids_free(&f->modules);
	pt_map_free(&f->index);
	pt_buf_free(&f->scratch);
	*f = (struct pt_flat){.by = f->by};
}

struct pt_str
pt_flat_key(const struct pt_flat *f, const struct pt_flat_row *row, size_t i)
{
	const struct tuple *tuple = pt_key_is_of_frame(&f->by->at[i]) ?
	    (const struct tuple *)f->frame_keys.at + row->frame_key :
	    (const struct tuple *)f->contexts.at + row->context;

	return pt_strings_get(&f->names, tuple->name[i]);
}

struct pt_str
pt_flat_module(const struct pt_flat *f, const struct pt_flat_row *row)
{
	return pt_strings_get(
	    &f->names, pt_ids_get(&f->modules, row->frame_key));
}
