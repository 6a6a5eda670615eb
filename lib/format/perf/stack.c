#include "format/perf/stack.h"

#include <stdlib.h>

#include "base/limits.h"
#include "codec/demangle.h"
#include "model/attrs.h"

#define UNKNOWN "[unknown]"

static bool
is_known(struct pt_str name)
{
	return name.len > 0 && !pt_str_is(name, UNKNOWN);
}

/* A frame without a symbol goes by its module: "[libc.so.6]". */
static uint32_t
name_by_module(struct pt_perf_stack *stack, struct pt_str module)
{
	struct pt_section *s = stack->d->section;
	struct pt_str base = pt_str_basename(module);

	if (pt_str_starts(module, "[") && pt_str_ends(module, "]"))
		return pt_add_string(s, module);
	if (base.len == 0)
		return pt_add_string(s, PT_STR(UNKNOWN));
	pt_buf_char(&stack->scratch, '[');
	pt_buf_add(&stack->scratch, base);
	pt_buf_char(&stack->scratch, ']');
	return pt_add_buf(s, &stack->scratch);
}

static void
name_by_symbol(
    struct pt_perf_stack *stack, struct pt_str symbol, struct pt_frame *frame)
{
	struct pt_section *s = stack->d->section;
	uint32_t id = pt_add_string(s, symbol);

	if ((frame->name = pt_ids_get(&stack->names, id)) == 0) {
		frame->name = pt_add_symbol(stack->d, symbol);
		if (pt_ids_set(&stack->names, id, frame->name) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
	}
	if (frame->name != id) {
		pt_attr_add(&stack->scratch, PT_ATTR_SYSTEM_NAME, symbol);
		frame->attrs = pt_add_buf(s, &stack->scratch);
	}
}

static uint32_t
add_frame(struct pt_perf_stack *stack, const struct pt_perf_frame *f)
{
	struct pt_section *s = stack->d->section;
	struct pt_frame frame = {.address = f->address};

	if (is_known(f->module))
		frame.module = pt_add_module(
		    s, (struct pt_module){.path = pt_add_string(s, f->module)});
	if (is_known(f->symbol))
		name_by_symbol(stack, f->symbol, &frame);
	else
		frame.name = name_by_module(stack, f->module);
	return pt_add_frame(s, frame);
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
	const struct pt_frame *outer = pt_node_frame(s, caller);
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

uint32_t
pt_perf_stack_take(struct pt_perf_stack *stack)
{
	struct pt_section *s = stack->d->section;
	uint32_t node = 0;

	if (stack->depth == 0)
		return pt_add_node(s, 0, pt_add_function(s, PT_STR(UNKNOWN)));
	for (size_t at = stack->depth; at-- > 0;)
		node = pt_add_node(s, node,
		    stack->calls[at] & PT_PERF_INLINED ?
			place_inlined(stack, at, node) :
			stack->calls[at] / 2);
	stack->depth = 0;
	return node;
}

void
pt_perf_stack_free(struct pt_perf_stack *stack)
{
	free(stack->calls);
	pt_map_free(&stack->known);
	pt_ids_free(&stack->names);
	pt_map_free(&stack->inlinings);
	pt_buf_free(&stack->scratch);
}
