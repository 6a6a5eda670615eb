#include "analysis/tree_peek.h"

#include <stdlib.h>

struct key {
	uint32_t function, name;
	int32_t depth;
};

static bool
is_function(const struct pt_tree *t, uint32_t node)
{
	return t->nodes[node].caller >= PT_SIDES;
}

int
pt_peek_add(struct pt_peek *p, uint32_t name, struct pt_error *e)
{
	return pt_ids_set(&p->matched, name, 1) == -1 ? pt_nomem(e) : 0;
}

int
pt_peek_match(struct pt_peek *p, struct pt_pattern *pattern, struct pt_error *e)
{
	const struct pt_tree *t = p->tree;
	/* Threads and modules have names too, so go by the nodes. */
	bool *tried = calloc((size_t)t->names.count + 1, sizeof(*tried));
	int found = tried == NULL ? pt_nomem(e) : 0;

	for (uint32_t id = 0; id < t->nnodes && found != -1; id++) {
		uint32_t name = t->nodes[id].name;

		if (!is_function(t, id) || tried[name])
			continue;
		tried[name] = true;
		found = pt_pattern_match(pattern, pt_tree_name(t, name), e);
		if (found == 1)
			found = pt_peek_add(p, name, e);
	}
	free(tried);
	return found == -1 ? -1 : 0;
}

/* A node comes after its caller, so one pass finds the outermost calls. */
int
pt_peek_share(const struct pt_peek *p, uint32_t *functions, pt_weight *size,
    struct pt_error *e)
{
	const struct pt_tree *t = p->tree;
	bool *inside = calloc(t->nnodes, sizeof(*inside));

	if (inside == NULL)
		return pt_nomem(e);
	*functions = 0;
	for (size_t name = 0; name < p->matched.cap; name++)
		*functions += p->matched.at[name];
	*size = 0;
	for (uint32_t id = PT_SIDES; id < t->nnodes; id++) {
		inside[id] = inside[t->nodes[id].caller];
		if (inside[id] || !is_function(t, id) ||
		    pt_ids_get(&p->matched, t->nodes[id].name) == 0)
			continue;
		inside[id] = true;
		*size += pt_tree_branch(t, id, 0).size;
	}
	free(inside);
	return 0;
}

static struct pt_branches *
list_of(struct pt_peek *p, struct key key)
{
	return key.depth == PT_PEEK_FUNCTION ? &p->functions : &p->calls;
}

/* The key's entry, or NULL. That of its function must come first. */
static struct pt_peek_entry *
find_entry(struct pt_peek *p, struct key key)
{
	const struct key own = {key.function, key.function, PT_PEEK_FUNCTION};
	const uint32_t known = p->index.count;
	struct pt_branches *list = list_of(p, key);
	struct pt_branch *added, *function;
	uint32_t id;

	if (pt_keys_add(&p->index, &key, sizeof(key), &id) == -1 ||
	    PT_GROW(p->entries, p->entries_cap, (size_t)id + 1) == -1 ||
	    PT_GROW(list->at, list->cap, list->count + 1) == -1)
		return NULL;
	if (id <= known)
		return &p->entries[id];
	added = &list->at[list->count++];
	*added = (struct pt_branch){.depth = key.depth, .name = key.name};
	p->entries[id] = (struct pt_peek_entry){(uint32_t)list->count, 0};
	if (key.depth != PT_PEEK_FUNCTION) {
		uint32_t owner = pt_keys_find(&p->index, &own, sizeof(own));

		function = &p->functions.at[p->entries[owner].place - 1];
		added->at = function->at;
		function->at = (uint32_t)list->count;
	}
	return &p->entries[id];
}

static int
count_node(struct pt_peek *p, struct key key, uint32_t node, bool entering)
{
	struct pt_peek_entry *entry;
	struct pt_branch from, *to;

	if (pt_ids_get(&p->matched, key.function) == 0)
		return 0;
	if ((entry = find_entry(p, key)) == NULL)
		return -1;
	if (!entering) {
		entry->open--;
		return 0;
	}
	from = pt_tree_branch(p->tree, node, 0);
	to = &list_of(p, key)->at[entry->place - 1];
	to->self += from.self;
	if (entry->open++ == 0) {
		to->total += from.total;
		to->size += from.size;
	}
	return 0;
}

/* A node is a function, a call from its caller, and its caller's callee. */
static int
visit(struct pt_peek *p, uint32_t node, bool entering)
{
	const struct pt_tree_node *nodes = p->tree->nodes;
	const uint32_t name = nodes[node].name;
	const uint32_t caller = nodes[nodes[node].caller].name;
	const struct key keys[] = {
	    {name, name, PT_PEEK_FUNCTION},
	    {name, caller, PT_PEEK_CALLER},
	    {caller, name, PT_PEEK_CALLEE},
	};
	size_t count =
	    is_function(p->tree, nodes[node].caller) ? PT_COUNT(keys) : 1;

	for (size_t i = 0; i < count; i++)
		if (count_node(p, keys[i], node, entering) == -1)
			return -1;
	return 0;
}

void
pt_peek_start(struct pt_peek *p, struct pt_branch thread)
{
	p->functions.count = p->calls.count = 0;
	pt_keys_free(&p->index);
	p->thread = thread.at;
	p->node = p->tree->links[thread.at].first_callee;
	p->entering = true;
}

/* Most nodes are neither a function of interest nor called by one. */
static bool
is_of_interest(const struct pt_peek *p, uint32_t node)
{
	const struct pt_tree_node *nodes = p->tree->nodes;

	return pt_ids_get(&p->matched, nodes[node].name) != 0 ||
	    pt_ids_get(&p->matched, nodes[nodes[node].caller].name) != 0;
}

int
pt_peek_continue(struct pt_peek *p, size_t steps, struct pt_error *e)
{
	const struct pt_tree_link *links = p->tree->links;
	uint32_t node = p->node;
	bool entering = p->entering;

	for (; node != p->thread && steps > 0; steps--) {
		uint32_t next =
		    entering ? links[node].first_callee : links[node].sibling;

		if (is_of_interest(p, node) && visit(p, node, entering) == -1)
			return pt_nomem(e);
		if (next != 0)
			node = next;
		else if (!entering)
			node = p->tree->nodes[node].caller;
		entering = next != 0;
	}
	p->node = node;
	p->entering = entering;
	return node != p->thread;
}

int
pt_peek_thread(struct pt_peek *p, struct pt_branch thread, struct pt_error *e)
{
	pt_peek_start(p, thread);
	return pt_peek_continue(p, SIZE_MAX, e);
}

int
pt_peek_list(const struct pt_peek *p, struct pt_branch function, int32_t depth,
    struct pt_branches *list, struct pt_error *e)
{
	list->count = 0;
	for (uint32_t i = function.at; i != 0; i = p->calls.at[i - 1].at) {
		if (p->calls.at[i - 1].depth != depth)
			continue;
		if (PT_GROW(list->at, list->cap, list->count + 1) == -1)
			return pt_nomem(e);
		list->at[list->count++] = p->calls.at[i - 1];
	}
	return 0;
}

void
pt_peek_free(struct pt_peek *p)
{
	free(p->functions.at);
	free(p->calls.at);
	free(p->entries);
	pt_ids_free(&p->matched);
	pt_keys_free(&p->index);
}
