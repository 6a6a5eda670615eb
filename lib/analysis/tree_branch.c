/* The branches of a finished tree, from the top down or inverted. */
#include "analysis/tree.h"

#include <stdlib.h>

#define SKIP 512 /* frames; a power of two */

struct pt_branch
pt_tree_branch(const struct pt_tree *t, uint32_t node, int32_t depth)
{
	const struct pt_tree_sum *sum = &t->sums[t->links[node].sum];

	return (struct pt_branch){
	    .self = t->stacks[t->nodes[node].stack].weight,
	    .total = sum->total,
	    .size = sum->size,
	    .depth = depth,
	    .name = t->nodes[node].name,
	    .at = node,
	};
}

static void
weigh(struct pt_branch *b, const struct pt_tree_stack *stack)
{
	b->total += stack->weight;
	b->size += pt_weight_abs(stack->weight);
	b->count++;
}

struct pt_branch
pt_tree_root(const struct pt_tree *t, enum pt_side side)
{
	const bool base = side == PT_BASE;
	const uint32_t last = base ? t->nbase_stacks : t->nstacks;
	struct pt_branch root = {
	    .depth = -1, .at = base ? 1 : t->nbase_stacks + 1};

	if (!t->inverted)
		return pt_tree_branch(t, side, -1);
	for (uint32_t i = root.at; i <= last; i++)
		weigh(&root, &t->stacks[i]);
	return root;
}

static int
add_callees(const struct pt_tree *t, struct pt_branch b, struct pt_branches *to)
{
	for (uint32_t id = t->links[b.at].first_callee; id != 0;
	     id = t->links[id].sibling) {
		if (PT_GROW(to->at, to->cap, to->count + 1) == -1)
			return -1;
		to->at[to->count++] = pt_tree_branch(t, id, b.depth + 1);
	}
	return 0;
}

/* Take the stack's innermost function off it; 0 if none is left. */
static inline uint32_t
pop_function(const struct pt_tree *t, struct pt_tree_stack *stack)
{
	const struct pt_tree_node *node = &t->nodes[stack->node];

	if (stack->node == stack->thread)
		return 0;
	stack->node = node->caller;
	return node->name;
}

static int
find_skips(struct pt_tree *t)
{
	struct pt_tree_skip *skips = calloc(t->nnodes, sizeof(*skips));

	if ((t->skips = skips) == NULL)
		return -1;
	for (uint32_t id = 0; id < t->nnodes; id++)
		skips[id] = t->nodes[id].caller < PT_SIDES ?
		    (struct pt_tree_skip){0, id} :
		    (struct pt_tree_skip){
			t->nodes[id].name, t->nodes[id].caller};
	/*
	 * Going down the ids, each skip is doubled before the skip that it
	 * lands on.
	 */
	for (unsigned length = 1; length < SKIP; length *= 2) {
		for (uint32_t id = t->nnodes; id-- > 0;) {
			const struct pt_tree_skip next = skips[skips[id].to];
			const uint64_t both[] = {skips[id].hash, next.hash};

			skips[id] = (struct pt_tree_skip){
			    pt_hash(both, sizeof(both)), next.to};
		}
	}
	return 0;
}

/*
 * A recursion with weight at each of n levels gives n stacks that stay together
 * for up to n steps, which would be quadratic. So the stacks whose next SKIP
 * functions match the majority's form a group: the first is walked step by
 * step, and the others skip ahead.
 */
static int
group_same_paths(struct pt_tree *t, struct pt_branch *b)
{
	struct pt_tree_stack *stacks = t->stacks + b->at;
	uint32_t votes = 0, count = 0;
	uint64_t way = 0;

	if (t->skips == NULL && find_skips(t) == -1)
		return -1;
	for (uint32_t i = 0; i < b->count; i++) {
		if (votes == 0)
			way = t->skips[stacks[i].node].hash;
		votes = t->skips[stacks[i].node].hash == way ? votes + 1 :
							       votes - 1;
	}
	for (uint32_t i = 0; i < b->count; i++) {
		struct pt_tree_stack stack = stacks[i];

		if (t->skips[stack.node].hash != way)
			continue;
		if (count > 0)
			stack.node = t->skips[stack.node].to;
		stacks[i] = stacks[count];
		stacks[count++] = stack;
	}
	b->same_path = count - 1;
	return 0;
}

/*
 * Reorder the branch's stacks so that each child's are a range. The first stack
 * and its group belong to the first child, and stay where they are.
 */
static void
gather(struct pt_tree_stack *stacks, const struct pt_branch *b,
    struct pt_branch *children, size_t count)
{
	uint32_t start = b->at;

	/* Each range is filled from its end, which `at` marks meanwhile. */
	for (size_t i = 0, end = start; i < count; i++)
		children[i].at = (uint32_t)(end += children[i].count);
	for (size_t i = 0; i < count; start += children[i++].count) {
		const uint32_t hand = i == 0 ? start + 1 + b->same_path : start;

		while (i + 1 < count && children[i].at > hand) {
			struct pt_tree_stack stack = stacks[hand];
			uint32_t place = --children[stack.child].at;

			stacks[hand] = stacks[place];
			stacks[place] = stack;
		}
		children[i].at = start;
	}
}

/* Append a child for each next function of the stacks, and one for none. */
static int
split(struct pt_tree *t, const struct pt_branch *b, struct pt_branches *to)
{
	const size_t first = to->count;
	struct pt_branch stepped = {0};

	for (uint32_t i = b->at; i < b->at + b->count;
	     i += i == b->at ? 1 + b->same_path : 1) {
		struct pt_tree_stack *stack = &t->stacks[i];
		uint32_t name = b->depth < 0 ? t->nodes[stack->thread].name :
					       pop_function(t, stack);

		if (t->child_of_name[name] == 0) {
			if (PT_GROW(to->at, to->cap, to->count + 1) == -1)
				return -1;
			to->at[to->count++] = (struct pt_branch){
			    .depth = b->depth + 1, .name = name};
			t->child_of_name[name] = (uint32_t)(to->count - first);
		}
		stack->child = t->child_of_name[name] - 1;
		weigh(&to->at[first + stack->child], stack);
		weigh(&stepped, stack);
	}
	to->at[first].total += b->total - stepped.total;
	to->at[first].size += b->size - stepped.size;
	to->at[first].count += b->same_path;
	to->at[first].same_path = (b->depth + 1) % SKIP == 0 ? 0 : b->same_path;
	return 0;
}

/* One step of a radix sort of the branch's stacks, innermost frame first. */
static int
add_callers(struct pt_tree *t, struct pt_branch b, struct pt_branches *to)
{
	const bool crowded =
	    b.depth > 0 && b.depth % SKIP == 0 && b.count > SKIP;
	const size_t first = to->count;
	size_t kept = first;

	if (b.count == 0)
		return 0;
	if ((crowded && group_same_paths(t, &b) == -1) ||
	    split(t, &b, to) == -1)
		return -1;
	gather(t->stacks, &b, to->at + first, to->count - first);
	for (size_t i = first; i < to->count; i++) {
		struct pt_branch child = to->at[i];

		t->child_of_name[child.name] = 0;
		child.self = child.depth == 1 ? child.total : 0;
		if (child.name != 0)
			to->at[kept++] = child;
	}
	to->count = kept;
	return 0;
}

int
pt_tree_expand(struct pt_tree *t, struct pt_branch b, struct pt_branches *to,
    struct pt_error *e)
{
	int status =
	    t->inverted ? add_callers(t, b, to) : add_callees(t, b, to);

	return status == -1 ? pt_nomem(e) : 0;
}
