/* The stack of one record, which comes a frame at a time with the leaf first.
 */
#ifndef PT_FORMAT_PERF_STACK_H
#define PT_FORMAT_PERF_STACK_H

#include "format/decoder.h"
#include "format/perf/syntax.h"

struct pt_perf_call {
	uint32_t frame;
	bool inlined;
};

/* Set d; the rest starts as zeros. */
struct pt_perf_stack {
	struct pt_decoder *d;
	struct pt_perf_call *calls;
	size_t depth, cap;

	/* Most frames have come before, so their text is parsed only once. */
	struct pt_strings texts;
	struct pt_perf_call *meanings; /* by text */
	size_t meanings_cap, text_bytes;

	struct pt_ids names;     /* by symbol */
	struct pt_map inlinings; /* frames, by frame and where it was inlined */
	struct pt_buf scratch;
};

/* The call that this text stood for before, or NULL. */
static inline const struct pt_perf_call *
pt_perf_stack_recall(const struct pt_perf_stack *stack, struct pt_str text)
{
	uint32_t id = pt_strings_find(&stack->texts, text);

	return id == 0 ? NULL : &stack->meanings[id];
}

/* Add the frame to the section, and remember it as the text's. NULL on error.
 */
const struct pt_perf_call *pt_perf_stack_learn(struct pt_perf_stack *,
    struct pt_str text, const struct pt_perf_frame *, struct pt_error *);

int pt_perf_stack_grow(struct pt_perf_stack *, struct pt_error *);

/* Add the caller of the frames so far. */
static inline int
pt_perf_stack_add(
    struct pt_perf_stack *stack, struct pt_perf_call call, struct pt_error *e)
{
	if (stack->depth == stack->cap && pt_perf_stack_grow(stack, e) == -1)
		return -1;
	stack->calls[stack->depth++] = call;
	return 0;
}

/* Give the latest frame its place in the source. */
void pt_perf_stack_locate(
    struct pt_perf_stack *, const struct pt_perf_source *);

/* The node of the stack, which this empties. The section keeps any failure. */
uint32_t pt_perf_stack_take(struct pt_perf_stack *);

void pt_perf_stack_free(struct pt_perf_stack *);

#endif
