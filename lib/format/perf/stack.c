#include "format/perf/stack.h"

#include <stdlib.h>

#include "base/limits.h"
#include "format/demangle.h"
#include "model/attrs.h"

/* Past this, all texts are forgotten; the frequent ones soon come back. */
#define TEXT_BYTES_MAX ((size_t)16 << 20)
#define BYTES_A_TEXT 48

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
		pt_attr_add(&stack->scratch, "system_name", symbol);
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

const struct pt_perf_call *
pt_perf_stack_learn(struct pt_perf_stack *stack, struct pt_str text,
    const struct pt_perf_frame *f, struct pt_error *e)
{
	struct pt_perf_call call = {add_frame(stack, f), f->inlined};
	uint32_t id;

	if (pt_decoder_check(stack->d, e) == -1)
		return NULL;
	if (stack->text_bytes > TEXT_BYTES_MAX) {
		pt_strings_free(&stack->texts);
		stack->text_bytes = 0;
	}
	stack->text_bytes += text.len + BYTES_A_TEXT;
	if (pt_strings_add(&stack->texts, text, &id) == -1 ||
	    PT_GROW(stack->meanings, stack->meanings_cap, (size_t)id + 1) ==
		-1) {
		pt_nomem(e);
		return NULL;
	}
	stack->meanings[id] = call;
	return &stack->meanings[id];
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
	struct pt_perf_call *call = &stack->calls[stack->depth - 1];
	struct pt_frame frame = *pt_frame(s, call->frame);

	frame.file = pt_add_string(s, source->file);
	frame.line = PT_MAX(source->line, 0);
	call->frame = pt_add_frame(s, frame);
	call->inlined |= source->inlined;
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
	uint32_t id = stack->calls[at].frame, placed;
	struct pt_frame frame = *pt_frame(s, id);
	const struct pt_frame *outer = pt_node_frame(s, caller);
	const struct pt_frame *inner =
	    pt_frame(s, at > 0 ? stack->calls[at - 1].frame : 0);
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
		pt_attr_add_int(&stack->scratch, "inline", 1);
		frame.attrs = pt_add_buf(s, &stack->scratch);
	}
	placed = pt_add_frame(s, frame);
	if (placed != 0 && pt_map_put(&stack->inlinings, key, placed) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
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
		    stack->calls[at].inlined ? place_inlined(stack, at, node) :
					       stack->calls[at].frame);
	stack->depth = 0;
	return node;
}

void
pt_perf_stack_free(struct pt_perf_stack *stack)
{
	free(stack->calls);
	pt_strings_free(&stack->texts);
	free(stack->meanings);
	pt_ids_free(&stack->names);
	pt_map_free(&stack->inlinings);
	pt_buf_free(&stack->scratch);
}
