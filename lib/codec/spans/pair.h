/* Pairing one thread's begins with its ends. */
#ifndef PT_CODEC_SPANS_PAIR_H
#define PT_CODEC_SPANS_PAIR_H

#include "codec/decoder.h"
#include "codec/spans/list.h"

/* The labels of a slice, from those of its begin and its end. */
typedef uint32_t pt_span_unite(void *context, uint32_t begin, uint32_t end);

/* Set the first group; the rest starts as zeros. */
struct pt_span_pairing {
	struct pt_decoder *d;
	struct pt_error *e;
	pt_span_unite *unite; /* or NULL */
	void *context;

	uint64_t lone_ends; /* ends that closed nothing, in all lists */
	struct pt_open_begin *stack;
	struct pt_unended *unended;
	size_t height, stack_cap, nunended, unended_cap;
	/* A moment is a run of items with one time. */
	uint32_t moment, scanned_moment;
	/* These are by name. */
	struct pt_ids open_count;
	struct pt_ids last_unended; /* an index of unended, plus 1 */
	struct pt_ids begins_at;    /* the last scanned moment with a begin */
	struct pt_ids early_end_at; /* the last moment whose end came first */
};

static inline uint32_t
pt_span_united(const struct pt_span_pairing *p, uint32_t begin, uint32_t end)
{
	if (begin == 0 || end == 0 || begin == end || p->unite == NULL)
		return end != 0 ? end : begin;
	return p->unite(p->context, begin, end);
}

/*
 * Make each begin a slice, and drop the ends. This may sort the list, for which
 * it needs count / 2 spare items.
 */
int pt_span_pair(struct pt_span_pairing *, struct pt_span_list *,
    struct pt_span_item *spare);
void pt_span_pairing_free(struct pt_span_pairing *);

#endif
