#include "analysis/tree_callers.h"

struct search {
	const struct pt_tree *tree;
	uint32_t function;
	struct pt_main_callers chain;
};

/* The node's nearest caller of another name, or 0 if that is a thread. */
static uint32_t
other_caller(const struct pt_tree *t, uint32_t node, uint32_t thread)
{
	const uint32_t name = t->nodes[node].name;

	while (node != thread && t->nodes[node].name == name)
		node = t->nodes[node].caller;
	return node == thread ? 0 : node;
}

/* The name that calls the chain in this stack, or 0 if the chain is not in it.
 */
static uint32_t
next_caller(const struct search *s, const struct pt_tree_stack *stack)
{
	const struct pt_tree *t = s->tree;
	uint32_t node = stack->node;

	if (t->nodes[node].name != s->function)
		return 0;
	for (size_t i = 0; (node = other_caller(t, node, stack->thread)) != 0;
	     i++) {
		if (i == s->chain.count)
			return t->nodes[node].name;
		if (t->nodes[node].name != s->chain.names[i])
			break;
	}
	return 0;
}

/* The only name that can have a majority, by Boyer and Moore's vote. */
static uint32_t
vote(const struct search *s)
{
	uint32_t leader = 0;
	pt_weight lead = 0;

	for (uint32_t i = 1; i <= s->tree->nstacks; i++) {
		const uint32_t name = next_caller(s, &s->tree->stacks[i]);
		const pt_weight weight =
		    pt_weight_abs(s->tree->stacks[i].weight);

		if (name == 0)
			continue;
		lead += name == leader ? weight : -weight;
		if (lead < 0) {
			leader = name;
			lead = -lead;
		}
	}
	return leader;
}

static pt_weight
weight_through(const struct search *s, uint32_t caller)
{
	pt_weight sum = 0;

	for (uint32_t i = 1; i <= s->tree->nstacks; i++)
		if (next_caller(s, &s->tree->stacks[i]) == caller)
			sum += pt_weight_abs(s->tree->stacks[i].weight);
	return sum;
}

struct pt_main_callers
pt_tree_main_callers(const struct pt_tree *t, struct pt_str function)
{
	struct search s = {
	    .tree = t, .function = pt_strings_find(&t->names, function)};
	pt_weight self = 0, through;
	uint32_t caller;

	for (uint32_t i = 1; i <= t->nstacks; i++)
		if (t->nodes[t->stacks[i].node].name == s.function)
			self += pt_weight_abs(t->stacks[i].weight);
	while (s.chain.count < PT_MAIN_CALLERS && (caller = vote(&s)) != 0 &&
	    (through = weight_through(&s, caller)) > self / 2) {
		s.chain.names[s.chain.count++] = caller;
		s.chain.has_all = through == self;
	}
	return s.chain;
}
