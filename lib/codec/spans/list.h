/* One thread's timed items, as a reader collects them in any order. */
#ifndef PT_CODEC_SPANS_LIST_H
#define PT_CODEC_SPANS_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The end of a slice that was still running. It ends with its thread. */
#define PT_SPAN_RUNNING INT64_MAX

#define PT_SPAN_MAX_NAME ((1U << 29) - 1)

enum pt_span_item_kind {
	PT_ITEM_SLICE, /* a whole call */
	PT_ITEM_BEGIN,
	PT_ITEM_END,
	PT_ITEM_INSTANT,
	PT_ITEM_COUNTER,
	PT_ITEM_BOOKMARK,
};

struct pt_span_item {
	/* For a begin or an end, `end` is PT_SPAN_RUNNING. */
	int64_t time, end;
	uint32_t name : 29; /* a string of the section */
	uint32_t kind : 3;
	uint32_t labels; /* for a counter, a number of the reader's choice */
};

/* {0} is empty. */
struct pt_span_list {
	struct pt_span_item *items;
	size_t count, cap;
	int64_t latest; /* the latest time that a slice reaches */
	bool has_slices, needs_pairing;
};

/*
 * Of slices with the same times, the builder takes the first for the parent. A
 * producer that writes each slice as it ends has the parent last, so reverse.
 */
static inline void
pt_span_list_reverse(struct pt_span_list *list)
{
	for (size_t i = 0; i < list->count / 2; i++) {
		const struct pt_span_item x = list->items[i];

		list->items[i] = list->items[list->count - 1 - i];
		list->items[list->count - 1 - i] = x;
	}
}

#endif
