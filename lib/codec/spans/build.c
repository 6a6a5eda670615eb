#include "codec/spans/build.h"

#include <stdlib.h>

#include "codec/spans/sort.h"
#include "codec/track.h"
#include "model/attrs.h"

struct pt_open_slice {
	size_t at; /* an index of items */
	uint32_t node;
};

/* The height of the stack once the slices that end by this time are off it. */
static inline size_t
unwind(const struct pt_span_builder *b, const struct pt_span_item *items,
    size_t height, int64_t time)
{
	while (height > 0 && items[b->stack[height - 1].at].end <= time)
		height--;
	return height;
}

/* Find each slice's self time. Returns 1, 0 if they do not nest, or -1. */
static int
nest(struct pt_span_builder *b, const struct pt_span_item *items, size_t count)
{
	size_t height = 0;

	if (PT_DECODER_GROW(b->d, b->self, b->self_cap, count, b->e) == -1)
		return -1;
	for (size_t i = 0; i < count; i++) {
		const struct pt_span_item *x = &items[i];

		if (x->kind != PT_ITEM_SLICE)
			continue;
		if ((height = unwind(b, items, height, x->time)) > 0) {
			const size_t parent = b->stack[height - 1].at;

			if (x->end > items[parent].end)
				return 0;
			b->self[parent] -= x->end - x->time;
		}
		b->self[i] = x->end - x->time;
		if (PT_DECODER_GROW(
			b->d, b->stack, b->stack_cap, height + 1, b->e) == -1)
			return -1;
		b->stack[height++].at = i;
	}
	return 1;
}

static uint32_t
new_frame(struct pt_span_builder *b, const struct pt_span_item *x)
{
	struct pt_section *s = b->d->section;
	struct pt_frame row = {.name = x->name};
	uint32_t frame;

	if (row.name == 0)
		row.name = pt_add_string(s, PT_STR("(unnamed)"));
	if (x->kind != PT_ITEM_SLICE)
		row.attrs = pt_add_string(s,
		    x->kind == PT_ITEM_INSTANT ? PT_STR(PT_ATTR_KIND "=event") :
						 PT_STR(PT_ATTR_KIND "=value"));
	frame = pt_add_frame(s, row);
	/* If caching fails, this is only slower. */
	pt_ids_set(&b->frames[x->kind], x->name, frame);
	return frame;
}

static inline uint32_t
node_of(
    struct pt_span_builder *b, uint32_t caller, const struct pt_span_item *x)
{
	const uint32_t frame = pt_ids_get(&b->frames[x->kind], x->name);

	return pt_add_node(
	    b->d->section, caller, frame != 0 ? frame : new_frame(b, x));
}

/* The item's label set. Its attrs are left in b->attrs. */
static inline uint32_t
describe(struct pt_span_builder *b, const struct pt_span_item *x)
{
	b->attrs.len = 0;
	if (b->describe == NULL || x->labels == 0)
		return x->labels;
	return b->describe(b->context, x->labels, &b->attrs);
}

static int
push_event(
    struct pt_span_builder *b, uint32_t thread, const struct pt_span_item *x)
{
	struct pt_event event = {.kind = PT_BOOKMARK,
	    .time = x->time - b->origin,
	    .duration = PT_NO_TIME};

	if (x->kind == PT_ITEM_COUNTER) {
		event.kind = PT_COUNTER;
		event.node = node_of(b, 0, x);
		event.thread = thread;
		b->counter_value(b->context, x->labels, &event);
	} else {
		const uint32_t labels = describe(b, x);

		pt_attrs_append(&b->attrs, pt_labels(b->d->section, labels));
		event.text = pt_string(b->d->section, x->name);
		event.attrs = pt_buf_str(&b->attrs);
	}
	return pt_decoder_event(b->d, &event, b->e);
}

/* Push items whose self times are known. */
static int
push_items(struct pt_span_builder *b, const struct pt_span_item *items,
    size_t count, uint32_t thread, int column)
{
	size_t height = 0;

	for (size_t i = 0; i < count; i++) {
		const struct pt_span_item *x = &items[i];
		struct pt_sample *span;

		if (x->kind > PT_ITEM_INSTANT) {
			if (push_event(b, thread, x) == -1)
				return -1;
			continue;
		}
		height = unwind(b, items, height, x->time);
		span = pt_decoder_sample(b->d);
		span->node =
		    node_of(b, height > 0 ? b->stack[height - 1].node : 0, x);
		span->thread = thread;
		span->labels = describe(b, x);
		if (b->attrs.len > 0)
			span->attrs = pt_buf_cstr(&b->attrs);
		span->time = x->time - b->origin;
		span->duration = x->end - x->time;
		if (x->kind == PT_ITEM_SLICE) {
			span->values[column] = pt_weight_of(b->self[i]);
			span->values[PT_CALLS] = PT_WEIGHT_ONE;
			b->stack[height++] =
			    (struct pt_open_slice){.at = i, .node = span->node};
		}
		if (pt_decoder_push(b->d, b->e) == -1)
			return -1;
	}
	return b->attrs.failed ? pt_nomem(b->e) : 0;
}

int
pt_span_builder_push_nested(struct pt_span_builder *b,
    const struct pt_span_item *items, size_t count, uint32_t thread, int column)
{
	if (nest(b, items, count) == -1)
		return -1;
	return push_items(b, items, count, thread, column);
}

uint32_t
pt_span_builder_track(struct pt_span_builder *b, uint32_t thread, bool async)
{
	const uint32_t owner = pt_thread_owner(b->d->section, thread);
	const uint32_t number = pt_ids_get(&b->ntracks, owner) + 1;

	if (pt_ids_set(&b->ntracks, owner, number) == -1)
		b->d->section->fault = PT_SECTION_NO_MEMORY;
	return pt_decoder_track(b->d, owner, number, async);
}

static int
push_tracks(
    struct pt_span_builder *b, const struct pt_span_list *list, uint32_t thread)
{
	struct pt_span_placement *p = &b->placement;
	uint32_t from = 0;

	if (pt_span_place(b->d, p, list->items, list->count, b->e) == -1)
		return -1;
	for (uint32_t k = 0; k < p->ntracks; from = p->ends[k++])
		if (pt_span_builder_push_nested(b, p->placed + from,
			p->ends[k] - from,
			k == 0 ? thread :
				 pt_span_builder_track(b, thread, false),
			PT_WALL) == -1)
			return -1;
	return 0;
}

int
pt_span_builder_order(struct pt_span_builder *b, struct pt_span_list *list)
{
	struct pt_span_pairing *p = &b->pairing;

	p->d = b->d;
	p->e = b->e;
	p->unite = b->unite;
	p->context = b->context;
	if (PT_DECODER_GROW(
		b->d, b->spare, b->spare_cap, list->count / 2, b->e) == -1 ||
	    (list->needs_pairing && pt_span_pair(p, list, b->spare) == -1))
		return -1;
	pt_span_sort_parents_first(list->items, list->count, b->spare);
	return 0;
}

void
pt_span_list_free(struct pt_span_list *list)
{
	free(list->items);
	*list = (struct pt_span_list){0};
}

int
pt_span_builder_push(
    struct pt_span_builder *b, struct pt_span_list *list, uint32_t thread)
{
	int status = pt_span_builder_order(b, list);

	if (status == 0 && (status = nest(b, list->items, list->count)) != -1)
		status = status == 1 ?
		    push_items(b, list->items, list->count, thread, PT_WALL) :
		    push_tracks(b, list, thread);
	pt_span_list_free(list);
	return status;
}

void
pt_span_builder_close(struct pt_span_builder *b)
{
	pt_span_pairing_free(&b->pairing);
	pt_span_placement_free(&b->placement);
	free(b->spare);
	free(b->self);
	free(b->stack);
	for (size_t i = 0; i < PT_COUNT(b->frames); i++)
		pt_ids_free(&b->frames[i]);
	pt_ids_free(&b->ntracks);
	pt_buf_free(&b->attrs);
}
