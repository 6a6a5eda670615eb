#include "model/stacks.h"

/* Ask for both places where pt_add_node looks for the next frame. */
PT_PREFETCHER void
prefetch_step(const struct pt_section *s, const struct pt_stack *stack,
    const uint32_t *frames)
{
	__builtin_prefetch(&s->nodes[s->nodes[stack->node].first_callee]);
	pt_map_prefetch(
	    &s->later_callees, pt_pair(stack->node, frames[stack->next]));
}

/* Go down by one frame if that node exists, and say whether more may. */
static bool
step(const struct pt_section *s, struct pt_stack *stack, const uint32_t *frames)
{
	uint32_t id = pt_find_node(s, stack->node, frames[stack->next]);

	if (id == 0)
		return false;
	__builtin_prefetch(&s->nodes[id]);
	stack->node = id;
	return ++stack->next < stack->end;
}

void
pt_follow_stacks(const struct pt_section *s, struct pt_stack *stacks,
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

static uint32_t
add_stack(struct pt_section *s, struct pt_stack stack, const uint32_t *frames)
{
	uint32_t id;

	for (; stack.next < stack.end; stack.next++, stack.node = id)
		if ((id = pt_find_node(s, stack.node, frames[stack.next])) == 0)
			break;
	if (stack.next == stack.end)
		return stack.node;
	pt_add_new_node(s, stack.node, frames[stack.next++]);
	return pt_add_chain(s, frames + stack.next, stack.end - stack.next);
}

/* New nodes are added a stack at a time, so that callers lie near callees. */
void
pt_add_stacks(struct pt_section *s, struct pt_stack *stacks, size_t count,
    const uint32_t *frames)
{
	if (pt_tree_is_large(s))
		pt_follow_stacks(s, stacks, count, frames);
	for (struct pt_stack *stack = stacks; stack < stacks + count; stack++) {
		stack->node = add_stack(s, *stack, frames);
		stack->next = stack->end;
	}
}

void
pt_prefetch_callers(const struct pt_section *s, uint32_t *nodes, size_t count)
{
	size_t left = pt_tree_is_large(s) ? count : 0;

	while ((count = left) > 0) {
		left = 0;
		for (size_t i = 0; i < count; i++) {
			nodes[left] = s->nodes[nodes[i]].caller;
			__builtin_prefetch(&s->nodes[nodes[left]]);
			left += nodes[left] != 0;
		}
	}
}
