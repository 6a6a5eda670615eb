/* The stack of one record, which comes a frame at a time, leaf first. */
#ifndef PT_FORMAT_PERF_STACK_H
#define PT_FORMAT_PERF_STACK_H

#include "codec/decoder.h"
#include "format/perf/syntax.h"

/* A call is twice the id of its frame, plus this if it was inlined. */
#define PT_PERF_INLINED 1

/* Set d; the rest starts as zeros. */
struct pt_perf_stack {
	struct pt_decoder *d;
	uint32_t *calls;
	size_t depth, cap;

	/*
	 * Most frames have come before, so each call is kept by the 64-bit
	 * hash of its text. Comparing the texts too would double the time and
	 * the memory, to guard a million distinct ones against odds of 1 in
	 * 37 million.
	 */
	struct pt_map known;

	struct pt_map inlinings; /* frames, by frame and where it was inlined */
	struct pt_buf scratch;
};

static inline uint64_t
pt_perf_key(struct pt_str text)
{
	return pt_hash(text.p, text.len);
}

/* The call that the text of this key stood for before, or 0. */
static inline uint32_t
pt_perf_stack_recall(const struct pt_perf_stack *stack, uint64_t key)
{
	return pt_map_get(&stack->known, key);
}

/* Add the frame to the section, and remember it as the text's. 0 on error. */
uint32_t pt_perf_stack_learn(struct pt_perf_stack *, struct pt_str text,
    const struct pt_perf_frame *, struct pt_error *);

int pt_perf_stack_grow(struct pt_perf_stack *, struct pt_error *);

/* Add the caller of the frames so far. */
static inline int
pt_perf_stack_add(
    struct pt_perf_stack *stack, uint32_t call, struct pt_error *e)
{
	if (stack->depth == stack->cap && pt_perf_stack_grow(stack, e) == -1)
		return -1;
	stack->calls[stack->depth++] = call;
	return 0;
}

/* Give the latest frame its place in the source. */
void pt_perf_stack_locate(
    struct pt_perf_stack *, const struct pt_perf_source *);

/* Push the decoder's current sample with this stack, and empty the stack. */
int pt_perf_stack_push(struct pt_perf_stack *, struct pt_error *);

void pt_perf_stack_free(struct pt_perf_stack *);

#endif
