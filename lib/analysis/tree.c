/* Feeding the tree: from each section's stacks to those merged by function. */
#include "analysis/tree.h"

#include <stdlib.h>

#include "model/budget.h"

/* What adding one section needs. */
struct feed {
	struct pt_tree *tree;
	const struct pt_section *s;
	uint32_t *names;  /* for each frame, or 0 until it is needed */
	uint32_t *merged; /* for each node, ours in the current thread, or 0 */
	struct pt_ids path; /* nodes still to be merged, innermost first */
	struct pt_buf scratch;
	struct pt_sampled_event event; /* its period is 0 if that is unknown */
	bool failed;
};

static uint32_t
add_name(struct feed *f, struct pt_str name)
{
	const uint32_t known = f->tree->names.count;
	uint32_t id = 0;

	f->failed |= pt_strings_add(&f->tree->names, name, &id) == -1;
	if (id > known)
		f->tree->name_bytes +=
		    name.len + sizeof(name) + PT_HASH_ENTRY_BYTES;
	return id;
}

/* Add the name of the node's function, and note its module. */
static uint32_t
add_function(struct feed *f, uint32_t node)
{
	struct pt_ids *modules = &f->tree->modules;
	uint32_t name = add_name(
		     f, pt_key_of_node(f->tree->key, f->s, node, &f->scratch)),
		 module;

	if (pt_module(f->s, pt_node_frame(f->s, node)->module)->path == 0)
		return name;
	module = add_name(f, pt_key_of_node(PT_KEY_MODULE, f->s, node, NULL));
	if (pt_ids_get(modules, name) != 0 && modules->at[name] != module)
		module = add_name(f, PT_STR("[several]"));
	f->failed |= pt_ids_set(modules, name, module) == -1;
	return name;
}

static inline uint32_t
function_of(struct feed *f, uint32_t node)
{
	uint32_t *name = &f->names[f->s->nodes[node].frame];

	if (*name == 0)
		*name = add_function(f, node);
	return *name;
}

/*
 * A stack's new nodes are added together, so most nodes directly follow their
 * caller. Only the others are hashed: at most one for each stack.
 */
static inline uint32_t
add_callee(struct feed *f, uint32_t caller, uint32_t name)
{
	struct pt_tree *t = f->tree;
	uint32_t id = caller + 1;

	if (id < t->nnodes) {
		if (t->nodes[id].caller == caller && t->nodes[id].name == name)
			return id;
		if ((id = pt_map_get(&t->callees, pt_pair(caller, name))) != 0)
			return id;
		id = t->nnodes;
		f->failed |=
		    pt_map_put(&t->callees, pt_pair(caller, name), id) == -1;
	}
	if (f->failed || id == INT32_MAX ||
	    PT_GROW(t->nodes, t->nodes_cap, (size_t)id + 1) == -1) {
		f->failed = true;
		return 0;
	}
	t->nodes[t->nnodes++] = (struct pt_tree_node){caller, name, 0};
	return id;
}

/* Our node for a stack of the section, in the thread that has this node. */
static uint32_t
merge_stack(struct feed *f, uint32_t node, uint32_t thread)
{
	uint32_t count = 0, ours;

	if (node == 0)
		return add_callee(f, thread, add_function(f, 0));
	for (; node != 0 && f->merged[node] == 0;
	     node = f->s->nodes[node].caller)
		f->failed |= pt_ids_set(&f->path, count++, node) == -1;
	ours = node == 0 ? thread : f->merged[node];
	while (count > 0 && !f->failed) {
		node = f->path.at[--count];
		ours = add_callee(f, ours, function_of(f, node));
		f->merged[node] = ours;
	}
	return ours;
}

/* It counts what pt_tree_finish will add too. */
static size_t
held_bytes(const struct pt_tree *t)
{
	return t->name_bytes +
	    t->nnodes * (sizeof(*t->nodes) + sizeof(*t->links)) +
	    t->nstacks * (sizeof(*t->stacks) + sizeof(*t->sums)) +
	    t->callees.count * PT_HASH_ENTRY_BYTES;
}

static void
add_event(struct feed *f, uint32_t stack, const struct pt_cell *cell)
{
	struct pt_tree *t = f->tree;

	if (PT_GROW_ZERO(t->events, t->events_cap, (size_t)stack + 1) == -1)
		f->failed = true;
	else
		t->events[stack] += pt_sampled_event_weight(&f->event, cell);
}

static void
add_cell(struct feed *f, const struct pt_cell *cell, uint32_t thread)
{
	struct pt_tree *t = f->tree;
	uint32_t node = merge_stack(f, cell->node, thread);

	f->failed |=
	    PT_GROW(t->stacks, t->stacks_cap, (size_t)t->nstacks + 2) == -1;
	if (f->failed)
		return;
	if (t->nodes[node].stack == 0) {
		t->nodes[node].stack = ++t->nstacks;
		t->stacks[t->nstacks] =
		    (struct pt_tree_stack){.node = node, .thread = thread};
		t->nbase_stacks += t->side == PT_BASE;
	}
	t->stacks[t->nodes[node].stack].weight += cell->weight;
	if (f->event.period > 0)
		add_event(f, t->nodes[node].stack, cell);
	f->failed |= !pt_budget_allows(f->s, held_bytes(t)) ||
	    (t->cancelled != NULL && *t->cancelled);
}

static uint32_t
add_thread(struct feed *f, uint32_t thread)
{
	uint32_t name = add_name(f,
	    f->tree->by_thread ? pt_thread_name(f->s, thread, &f->scratch) :
				 PT_STR("[all threads]"));

	return add_callee(f, f->tree->side, name);
}

/* Clear the entries of `merged` that this stack filled. */
static void
forget_stack(struct feed *f, uint32_t node)
{
	for (; f->merged[node] != 0; node = f->s->nodes[node].caller)
		f->merged[node] = 0;
}

/*
 * Add the cells a thread at a time. In `chain`, the entry of each context
 * leads through those of its cells, which come after the contexts' entries.
 */
static void
add_cells(struct feed *f, const struct pt_cells *cells, uint32_t *chain)
{
	const uint32_t first = cells->ncontexts + 1;

	for (uint32_t i = (uint32_t)cells->count; i-- > 0;) {
		const struct pt_cell *cell = &cells->at[i];

		if (cell->weight == 0 && cell->calls == 0)
			continue;
		chain[first + i] = chain[cell->context];
		chain[cell->context] = first + i;
	}
	for (uint32_t c = 1; c < first && !f->failed; c++) {
		uint32_t thread, i;

		if (chain[c] == 0)
			continue;
		thread = add_thread(f, cells->contexts[c].thread);
		for (i = chain[c]; i != 0 && !f->failed; i = chain[i])
			add_cell(f, &cells->at[i - first], thread);
		for (i = chain[c]; i != 0 && c + 1 < first; i = chain[i])
			forget_stack(f, cells->at[i - first].node);
	}
}

static int
plant_roots(struct pt_tree *t)
{
	if (t->nnodes > 0)
		return 0;
	if (PT_GROW_ZERO(t->nodes, t->nodes_cap, PT_SIDES) == -1 ||
	    PT_GROW_ZERO(t->stacks, t->stacks_cap, 1) == -1)
		return -1;
	t->nnodes = PT_SIDES;
	return 0;
}

static int
add_section(void *tree, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct pt_tree *t = tree;
	struct feed f = {.tree = t, .s = s};
	uint32_t *chain =
	    calloc(cells->count + cells->ncontexts + 1, sizeof(*chain));

	if (t->rates != NULL && pt_section_runs(s) > 0) {
		pt_sample_rates_add(t->rates, s, t->choice);
		if (!pt_sampled_event(s, t->choice, &f.event))
			f.event.period = 0;
	}
	f.names = calloc((size_t)s->frames.count + 1, sizeof(*f.names));
	f.merged = calloc((size_t)s->nnodes + 1, sizeof(*f.merged));
	f.failed = chain == NULL || f.names == NULL || f.merged == NULL ||
	    plant_roots(tree) == -1;
	if (!f.failed)
		add_cells(&f, cells, chain);
	free(chain);
	free(f.names);
	free(f.merged);
	pt_ids_free(&f.path);
	f.failed |= f.scratch.failed;
	pt_buf_free(&f.scratch);
	if (pt_budget_check(s, held_bytes(t), e) == -1)
		return -1;
	return f.failed ? pt_nomem(e) : 0;
}

struct pt_stack_totals_opts
pt_tree_totals_opts(struct pt_tree *t, struct pt_metric_choice *choice)
{
	t->choice = choice;
	return (struct pt_stack_totals_opts){.choice = choice,
	    .needs_lines = t->key == PT_KEY_LINE,
	    .calls_column = t->rates != NULL ? pt_sampled_event_column : NULL,
	    .by_thread = t->by_thread,
	    .done = add_section,
	    .context = t};
}

void
pt_tree_weigh_by_event(struct pt_tree *t)
{
	for (uint32_t i = 1; i <= t->nstacks; i++)
		t->stacks[i].weight = i < t->events_cap ? t->events[i] : 0;
}

/*
 * Most nodes have one callee and no self weight, so they share that callee's
 * sum.
 */
static uint32_t
sum_node(struct pt_tree *t, uint32_t id, uint32_t *nsums)
{
	const pt_weight self = t->stacks[t->nodes[id].stack].weight;
	struct pt_tree_sum sum = {self, pt_weight_abs(self)};
	uint32_t callee = t->links[id].first_callee;

	if (self == 0 && t->links[callee].sibling == 0)
		return callee == 0 ? 0 : t->links[callee].sum;
	for (; callee != 0; callee = t->links[callee].sibling) {
		sum.total += t->sums[t->links[callee].sum].total;
		sum.size += t->sums[t->links[callee].sum].size;
	}
	t->sums[++*nsums] = sum;
	return *nsums;
}

int
pt_tree_finish(struct pt_tree *t, struct pt_error *e)
{
	uint32_t nsums = 0;

	pt_map_free(&t->callees);
	if (plant_roots(t) == -1)
		return pt_nomem(e);
	if (t->inverted) {
		t->child_of_name =
		    calloc((size_t)t->names.count + 1, sizeof(uint32_t));
		return t->child_of_name == NULL ? pt_nomem(e) : 0;
	}
	/* A tree has fewer forks than leaves, and each leaf ends a stack. */
	t->sums = calloc(2 * (size_t)t->nstacks + 1, sizeof(*t->sums));
	t->links = calloc(t->nnodes, sizeof(*t->links));
	if (t->sums == NULL || t->links == NULL)
		return pt_nomem(e);
	for (uint32_t id = t->nnodes; id-- > 0;) {
		struct pt_tree_link *caller = &t->links[t->nodes[id].caller];

		t->links[id].sum = sum_node(t, id, &nsums);
		if (id >= PT_SIDES) {
			t->links[id].sibling = caller->first_callee;
			caller->first_callee = id;
		}
	}
	return 0;
}

void
pt_tree_free(struct pt_tree *t)
{
	pt_strings_free(&t->names);
	pt_ids_free(&t->modules);
	pt_map_free(&t->callees);
	free(t->nodes);
	free(t->stacks);
	free(t->events);
	free(t->links);
	free(t->sums);
	free(t->child_of_name);
	free(t->skips);
}
