/*
 * The span builder, for formats whose begins, ends and slices come in any
 * order. A reader adds them to a list for each thread. The builder then sorts a
 * list, pairs begins with ends, nests the slices, finds their self times and
 * pushes them. Slices that overlap without nesting go on tracks of the thread.
 * The section needs pt_decoder_span_metrics.
 */
#ifndef PT_CODEC_SPANS_BUILD_H
#define PT_CODEC_SPANS_BUILD_H

#include "codec/decoder.h"
#include "codec/spans/list.h"
#include "codec/spans/pair.h"
#include "codec/spans/tracks.h"

/* Set the first group; the rest starts as zeros. */
struct pt_span_builder {
	struct pt_decoder *d;
	struct pt_error *e;
	int64_t origin; /* subtracted from all times */
	/* Set the type and text of a counter from its item's `labels`. */
	void (*counter_value)(void *context, uint32_t value, struct pt_event *);
	/*
	 * If these two are NULL, an item's `labels` is a label set, and those
	 * of an end replace those of its begin. Otherwise it is a number of the
	 * reader's choice. describe returns its label set, and appends any
	 * attrs of the record to the buffer.
	 */
	pt_span_unite *unite;
	uint32_t (*describe)(void *context, uint32_t labels, struct pt_buf *);
	void *context;

	struct pt_span_pairing pairing;
	struct pt_span_placement placement;
	struct pt_span_item *spare;
	int64_t *self; /* by item */
	struct pt_open_slice *stack;
	size_t spare_cap, self_cap, stack_cap;
	struct pt_ids frames[PT_ITEM_COUNTER + 1]; /* by kind, then name */
	struct pt_ids ntracks;                     /* by thread */
	struct pt_buf attrs;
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

/* Pair the list's begins and ends, and sort it with parents first. */
int pt_span_builder_order(struct pt_span_builder *, struct pt_span_list *);

/*
 * Push the list's items as records of the thread, which may be a track, and
 * free the list.
 */
int pt_span_builder_push(
    struct pt_span_builder *, struct pt_span_list *, uint32_t thread);

/* A new track of the thread. The section remembers any failure. */
uint32_t pt_span_builder_track(
    struct pt_span_builder *, uint32_t thread, bool async);

/* Push sorted items that nest, with their self times in this column. */
int pt_span_builder_push_nested(struct pt_span_builder *,
    const struct pt_span_item *, size_t count, uint32_t thread, int column);

/* Free the builder's memory. pairing.lone_ends is the reader's to report. */
void pt_span_builder_close(struct pt_span_builder *);

#endif
