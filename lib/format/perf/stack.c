#include "format/perf/stack.h"

#include <stdlib.h>

#include "base/limits.h"
#include "codec/native_frame.h"
#include "model/attrs.h"

#define UNKNOWN "[unknown]"

static bool
is_known(struct pt_str name)
{
	return name.len > 0 && !pt_str_is(name, UNKNOWN);
}

static uint32_t
add_frame(struct pt_perf_stack *stack, const struct pt_perf_frame *f)
{
	struct pt_section *s = stack->d->section;
	struct pt_native_frame frame = {.address = f->address};

	if (is_known(f->module))
		frame.module = pt_add_module(
		    s, (struct pt_module){.path = pt_add_string(s, f->module)});
	if (is_known(f->symbol))
		frame.symbol = f->symbol;
	return pt_add_native_frame(stack->d, &frame);
}

/* The section keeps any failure. */
static void
remember(struct pt_section *s, struct pt_map *map, uint64_t key, uint32_t id)
{
	if (pt_map_get(map, key) == 0 &&
	    pt_section_charge(s, 4 * sizeof(*map->slots)) &&
	    pt_map_put(map, key, id) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
}

uint32_t
pt_perf_stack_learn(struct pt_perf_stack *stack, struct pt_str text,
    const struct pt_perf_frame *f, struct pt_error *e)
{
	uint32_t call =
	    add_frame(stack, f) * 2 + (f->inlined ? PT_PERF_INLINED : 0);

	remember(stack->d->section, &stack->known, pt_perf_key(text), call);
	return pt_decoder_check(stack->d, e) == -1 ? 0 : call;
}

int
pt_perf_stack_grow(struct pt_perf_stack *stack, struct pt_error *e)
{
	if (stack->depth > PT_MAX_DEPTH)
		stack->d->section->fault = PT_SECTION_DEEP_STACK;
	return PT_DECODER_GROW(
	    stack->d, stack->calls, stack->cap, stack->depth + 1, e);
}

void
pt_perf_stack_locate(
    struct pt_perf_stack *stack, const struct pt_perf_source *source)
{
	struct pt_section *s = stack->d->section;
	uint32_t *call = &stack->calls[stack->depth - 1];
	struct pt_frame frame = *pt_frame(s, *call / 2);

	frame.file = pt_add_string(s, source->file);
	frame.line = PT_MAX(source->line, 0);
	*call = pt_add_frame(s, frame) * 2 +
	    (source->inlined ? PT_PERF_INLINED : *call & PT_PERF_INLINED);
}

/*
 * perf prints no module for an inlined call, but a neighbour at the same
 * address has it. That need not be the caller: perf also says "inlined" of a
 * function whose symbol has another name.
 */
static uint32_t
place_inlined(struct pt_perf_stack *stack, size_t at, uint32_t caller)
{
	struct pt_section *s = stack->d->section;
	uint32_t id = stack->calls[at] / 2, placed;
	struct pt_frame frame = *pt_frame(s, id);
	const struct pt_frame *outer = pt_frame(s, caller);
	const struct pt_frame *inner =
	    pt_frame(s, at > 0 ? stack->calls[at - 1] / 2 : 0);
	bool shares = caller != 0 && outer->address == frame.address;
	uint64_t key;

	if (frame.module == 0 && shares)
		frame.module = outer->module;
	if (frame.module == 0 && inner->address == frame.address)
		frame.module = inner->module;
	key = pt_pair(id, frame.module * 2 + shares);
	if ((placed = pt_map_get(&stack->inlinings, key)) != 0)
		return placed;
	if (shares) {
		pt_attrs_append(&stack->scratch, pt_string(s, frame.attrs));
		pt_attr_add_int(&stack->scratch, PT_ATTR_INLINE, 1);
		frame.attrs = pt_add_buf(s, &stack->scratch);
	}
	placed = pt_add_frame(s, frame);
	remember(s, &stack->inlinings, key, placed);
	return placed;
}

int
pt_perf_stack_push(struct pt_perf_stack *stack, struct pt_error *e)
{
	const size_t depth = PT_MAX(stack->depth, 1);
	uint32_t *room = pt_decoder_stack_room(stack->d, depth, e), caller = 0;

	if (room == NULL)
		return -1;
	if (stack->depth == 0)
		*room = pt_add_function(stack->d->section, PT_STR(UNKNOWN));
	for (size_t at = stack->depth; at-- > 0;)
		*room++ = caller = stack->calls[at] & PT_PERF_INLINED ?
		    place_inlined(stack, at, caller) :
		    stack->calls[at] / 2;
	stack->depth = 0;
	return pt_decoder_push_queued(stack->d, depth, e);
}

void
pt_perf_stack_free(struct pt_perf_stack *stack)
{
	free(stack->calls);
	pt_map_free(&stack->known);
	pt_map_free(&stack->inlinings);
	pt_buf_free(&stack->scratch);
}
