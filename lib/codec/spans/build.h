/*
 * The span builder, for formats whose begins, ends and slices come in any
 * order. A reader adds them to a list for each thread. The builder then sorts a
 * list, pairs begins with ends, nests the slices, finds their self times and
 * pushes them. The section needs pt_decoder_span_metrics.
 */
#ifndef PT_CODEC_SPANS_BUILD_H
#define PT_CODEC_SPANS_BUILD_H

#include "codec/decoder.h"
#include "codec/spans/list.h"

/* Set the first group; the rest starts as zeros. */
struct pt_span_builder {
	struct pt_decoder *d;
	struct pt_error *e;
	int64_t origin; /* subtracted from all times */
	/* Set the type and text of a counter from its item's `labels`. */
	void (*counter_value)(void *context, uint32_t value, struct pt_event *);
	void *context;

	struct pt_span_item *spare;
	int64_t *self; /* by item */
	struct pt_open_slice *stack;
	size_t spare_cap, self_cap, stack_cap;
	struct pt_ids open_count; /* by name */
	struct pt_ids
	    lone_ends;   /* by name: the last moment of an unpaired end */
	uint32_t moment; /* counts the distinct times */
	struct pt_ids frames[PT_ITEM_COUNTER + 1]; /* by kind, then name */
	struct pt_buf scratch;
	uint64_t cut;
};

static inline int
pt_span_list_add(struct pt_decoder *d, struct pt_span_list *list,
    struct pt_span_item item, struct pt_error *e)
{
	const bool running = item.end == PT_SPAN_RUNNING;
	const int64_t reach = running ? item.time : item.end;

	if (PT_DECODER_GROW(d, list->items, list->cap, list->count + 1, e) ==
	    -1)
		return -1;
	list->items[list->count++] = item;
	if (item.kind <= PT_ITEM_END) {
		list->latest =
		    list->has_slices ? PT_MAX(list->latest, reach) : reach;
		list->has_slices = true;
		list->needs_pairing |= running;
	}
	return 0;
}

void pt_span_list_free(struct pt_span_list *);

/* Push the list's items as records of the thread, and free the list. */
int pt_span_builder_push(
    struct pt_span_builder *, struct pt_span_list *, uint32_t thread);

/* Warn of what had to be repaired, and free the builder's memory. */
void pt_span_builder_close(struct pt_span_builder *);

#endif
