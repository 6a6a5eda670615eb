#include "codec/spans/build.h"

#include <stdlib.h>

#include "codec/spans/sort.h"
#include "model/attrs.h"

/*
 * pt_attrs_override is quadratic, so an end's longer labels are just appended.
 */
#define MAX_OVERRIDE 1024

struct pt_open_slice {
	size_t at; /* an index of events */
	uint32_t node;
	bool follows_end; /* an E of its name and time came first */
};

/* An E's args add to its B's, and replace those with the same key. */
static uint32_t
unite_labels(struct pt_span_builder *b, uint32_t begin, uint32_t end)
{
	const struct pt_str first = pt_labels(b->d->section, begin);
	const struct pt_str second = pt_labels(b->d->section, end);

	if (begin == 0 || end == 0 || begin == end)
		return end != 0 ? end : begin;
	if (second.len <= MAX_OVERRIDE) {
		pt_attrs_override(&b->scratch, first, second);
	} else {
		pt_attrs_append(&b->scratch, first);
		pt_attrs_append(&b->scratch, second);
	}
	return pt_add_labels(b->d->section, &b->scratch);
}

static int
open_slice(struct pt_span_builder *b, struct pt_span_item *items, size_t at,
    size_t *height)
{
	struct pt_span_item *begin = &items[at];
	const bool follows_end =
	    pt_ids_get(&b->lone_ends, begin->name) == b->moment;

	if (PT_DECODER_GROW(b->d, b->stack, b->stack_cap, *height + 1, b->e) ==
	    -1)
		return -1;
	if (pt_ids_set(&b->open_count, begin->name,
		pt_ids_get(&b->open_count, begin->name) + 1) == -1)
		return pt_nomem(b->e);
	b->stack[(*height)++] =
	    (struct pt_open_slice){.at = at, .follows_end = follows_end};
	begin->kind = PT_ITEM_SLICE;
	/*
	 * A zero-length slice may have its end sorted before its begin: assume
	 * so until another end arrives.
	 */
	if (follows_end)
		begin->end = begin->time;
	return 0;
}

/*
 * An end closes the innermost begin of its name, and all inside that. Without a
 * name it closes the innermost begin. open_count avoids a search that would
 * find nothing.
 */
static int
close_slices(struct pt_span_builder *b, struct pt_span_item *items,
    const struct pt_span_item *end, size_t *height)
{
	if (end->name != 0 && pt_ids_get(&b->open_count, end->name) == 0)
		return pt_ids_set(&b->lone_ends, end->name, b->moment) == -1 ?
		    pt_nomem(b->e) :
		    0;
	while (*height > 0) {
		const struct pt_open_slice *top = &b->stack[--*height];
		struct pt_span_item *begin = &items[top->at];

		b->open_count.at[begin->name]--;
		if (end->name == 0 || begin->name == end->name) {
			begin->end = end->time;
			begin->labels =
			    unite_labels(b, begin->labels, end->labels);
			break;
		}
		if (!top->follows_end)
			begin->end = end->time;
	}
	return 0;
}

/* Give each slice its end, and drop the E events. */
static int
pair(struct pt_span_builder *b, struct pt_span_list *list)
{
	struct pt_span_item *items = list->items;
	size_t height = 0, kept = 0;
	int64_t now = PT_NO_TIME;

	for (size_t i = 0; i < list->count; i++) {
		struct pt_span_item x = items[i];

		b->moment += x.time != now;
		now = x.time;
		if (x.kind == PT_ITEM_END) {
			if (close_slices(b, items, &x, &height) == -1)
				return -1;
			continue;
		}
		if (x.end == PT_SPAN_RUNNING)
			x.end = list->latest;
		items[kept++] = x;
		if (x.kind == PT_ITEM_BEGIN &&
		    open_slice(b, items, kept - 1, &height) == -1)
			return -1;
	}
	while (height > 0)
		b->open_count.at[items[b->stack[--height].at].name]--;
	list->count = kept;
	return 0;
}

/* The height of the stack once the slices that end by this time are off it. */
static inline size_t
unwind(const struct pt_span_builder *b, const struct pt_span_item *items,
    size_t height, int64_t time)
{
	while (height > 0 && items[b->stack[height - 1].at].end <= time)
		height--;
	return height;
}

/* Cut each slice to fit its parent, and find its self time. */
static int
nest(struct pt_span_builder *b, struct pt_span_list *list)
{
	struct pt_span_item *items = list->items;
	size_t height = 0;

	if (PT_DECODER_GROW(b->d, b->self, b->self_cap, list->count, b->e) ==
	    -1)
		return -1;
	for (size_t i = 0; i < list->count; i++) {
		struct pt_span_item *x = &items[i];

		if (x->kind != PT_ITEM_SLICE)
			continue;
		if ((height = unwind(b, items, height, x->time)) > 0) {
			const size_t parent = b->stack[height - 1].at;

			b->cut += x->end > items[parent].end;
			x->end = PT_MIN(x->end, items[parent].end);
			b->self[parent] -= x->end - x->time;
		}
		b->self[i] = x->end - x->time;
		if (PT_DECODER_GROW(
			b->d, b->stack, b->stack_cap, height + 1, b->e) == -1)
			return -1;
		b->stack[height++].at = i;
	}
	return 0;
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
		event.text = pt_string(b->d->section, x->name);
		event.attrs = pt_labels(b->d->section, x->labels);
	}
	return pt_decoder_event(b->d, &event, b->e);
}

static int
push_items(
    struct pt_span_builder *b, const struct pt_span_list *list, uint32_t thread)
{
	size_t height = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct pt_span_item *x = &list->items[i];
		struct pt_sample *span;

		if (x->kind > PT_ITEM_INSTANT) {
			if (push_event(b, thread, x) == -1)
				return -1;
			continue;
		}
		height = unwind(b, list->items, height, x->time);
		span = pt_decoder_sample(b->d);
		span->node =
		    node_of(b, height > 0 ? b->stack[height - 1].node : 0, x);
		span->thread = thread;
		span->labels = x->labels;
		span->time = x->time - b->origin;
		span->duration = x->end - x->time;
		if (x->kind == PT_ITEM_SLICE) {
			span->values[PT_WALL] = pt_weight_of(b->self[i]);
			span->values[PT_CALLS] = PT_WEIGHT_ONE;
			b->stack[height++] =
			    (struct pt_open_slice){.at = i, .node = span->node};
		}
		if (pt_decoder_push(b->d, b->e) == -1)
			return -1;
	}
	return 0;
}

static int
order(struct pt_span_builder *b, struct pt_span_list *list)
{
	if (PT_DECODER_GROW(
		b->d, b->spare, b->spare_cap, list->count / 2, b->e) == -1)
		return -1;
	if (list->needs_pairing) {
		pt_span_sort_by_time(list->items, list->count, b->spare);
		if (pair(b, list) == -1)
			return -1;
	}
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
	const bool failed = order(b, list) == -1 || nest(b, list) == -1 ||
	    push_items(b, list, thread) == -1;

	pt_span_list_free(list);
	return failed ? -1 : 0;
}

void
pt_span_builder_close(struct pt_span_builder *b)
{
	if (b->cut > 0)
		pt_decoder_warn(b->d,
		    "cut %" PRIu64
		    " slice%s short, at the end of the enclosing one",
		    b->cut, pt_plural(b->cut));
	free(b->spare);
	free(b->self);
	free(b->stack);
	pt_ids_free(&b->open_count);
	pt_ids_free(&b->lone_ends);
	for (size_t i = 0; i < PT_COUNT(b->frames); i++)
		pt_ids_free(&b->frames[i]);
	pt_buf_free(&b->scratch);
}
