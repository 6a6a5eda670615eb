#include "model/stacks.h"

/* A tree with fewer nodes is in the cache anyway. */
#define LARGE_TREE 500000

/* Where pt_map_slot starts to look. */
static const void *
home_slot(const struct pt_map *map, uint64_t key)
{
	return &map->slots[(key ^ key >> 29) * 0x9e3779b97f4a7c15 >>
	    map->shift];
}

/* Ask for both places where pt_add_node looks for the next frame. */
static void
prefetch_step(const struct pt_section *s, const struct pt_stack *stack,
    const uint32_t *frames)
{
	__builtin_prefetch(&s->nodes[s->nodes[stack->node].first_callee]);
	__builtin_prefetch(home_slot(
	    &s->later_callees, pt_pair(stack->node, frames[stack->next])));
}

/* Go down by one frame if that node exists, and say whether more may. */
static bool
step(const struct pt_section *s, struct pt_stack *stack, const uint32_t *frames)
{
	const uint32_t frame = frames[stack->next];
	uint32_t id = s->nodes[stack->node].first_callee;

	if (id != 0 && s->nodes[id].frame != frame)
		id = pt_map_get(&s->later_callees, pt_pair(stack->node, frame));
	if (id == 0)
		return false;
	__builtin_prefetch(&s->nodes[id]);
	stack->node = id;
	return ++stack->next < stack->end;
}

static void
follow_known_nodes(const struct pt_section *s, struct pt_stack *stacks,
    size_t count, const uint32_t *frames)
{
	struct pt_stack *going[PT_STACKS_IN_STEP];
	size_t left = 0;

	for (size_t i = 0; i < count; i++)
		if (stacks[i].next < stacks[i].end)
			going[left++] = &stacks[i];
	while ((count = left) > 0) {
		left = 0;
		for (size_t i = 0; i < count; i++)
			prefetch_step(s, going[i], frames);
		for (size_t i = 0; i < count; i++)
			if (step(s, going[i], frames))
				going[left++] = going[i];
	}
}

/* New nodes are added a stack at a time, so that callers lie near callees. */
void
pt_add_stacks(struct pt_section *s, struct pt_stack *stacks, size_t count,
    const uint32_t *frames)
{
	if (s->nnodes >= LARGE_TREE && s->later_callees.count > 0)
		follow_known_nodes(s, stacks, count, frames);
	for (struct pt_stack *stack = stacks; stack < stacks + count; stack++) {
		uint32_t node = stack->node;

		for (uint32_t i = stack->next; i < stack->end; i++)
			node = pt_add_node(s, node, frames[i]);
		*stack = (struct pt_stack){node, stack->end, stack->end};
	}
}

void
pt_prefetch_callers(const struct pt_section *s, uint32_t *nodes, size_t count)
{
	size_t left = s->nnodes >= LARGE_TREE ? count : 0;

	while ((count = left) > 0) {
		left = 0;
		for (size_t i = 0; i < count; i++) {
			nodes[left] = s->nodes[nodes[i]].caller;
			__builtin_prefetch(&s->nodes[nodes[left]]);
			left += nodes[left] != 0;
		}
	}
}
