#include "codec/spans/pair.h"

#include <stdlib.h>

#include "codec/spans/sort.h"

struct pt_open_begin {
	size_t at;        /* an index of items */
	bool follows_end; /* an end of its name and time came first */
};

/* A slice that was closed by an end of another name. Its own may still come. */
struct pt_unended {
	size_t at;
	uint32_t name;
	uint32_t previous; /* with this name: an index of unended, plus 1 */
};

static inline int
push(struct pt_span_pairing *p, struct pt_open_begin begin)
{
	if (PT_DECODER_GROW(
		p->d, p->stack, p->stack_cap, p->height + 1, p->e) == -1)
		return -1;
	p->stack[p->height++] = begin;
	return 0;
}

/*
 * Whether the begins and ends match like brackets in the order of the file: 1,
 * 0 or -1. That order then settles ties that a sort by time would leave open.
 */
static int
is_paired_as_written(struct pt_span_pairing *p, const struct pt_span_list *list)
{
	int64_t now = INT64_MIN;

	p->height = 0;
	for (size_t i = 0; i < list->count; i++) {
		const struct pt_span_item *x = &list->items[i];

		if (x->kind != PT_ITEM_BEGIN && x->kind != PT_ITEM_END)
			continue;
		if (p->height > 0 && x->time < now)
			return 0;
		now = x->time;
		if (x->kind == PT_ITEM_BEGIN) {
			if (push(p, (struct pt_open_begin){.at = i}) == -1)
				return -1;
		} else if (p->height == 0 ||
		    (list->items[p->stack[--p->height].at].name != x->name &&
			x->name != 0)) {
			return 0;
		}
	}
	return p->height == 0;
}

static int
open_slice(struct pt_span_pairing *p, struct pt_span_item *items, size_t at)
{
	struct pt_span_item *begin = &items[at];
	const bool follows_end =
	    pt_ids_get(&p->early_end_at, begin->name) == p->moment;

	if (pt_ids_set(&p->open_count, begin->name,
		pt_ids_get(&p->open_count, begin->name) + 1) == -1)
		return pt_nomem(p->e);
	begin->kind = PT_ITEM_SLICE;
	/*
	 * A zero-length slice may have its end sorted before its begin: assume
	 * so until another end arrives.
	 */
	if (follows_end)
		begin->end = begin->time;
	return push(p, (struct pt_open_begin){at, follows_end});
}

static inline void
finish(const struct pt_span_pairing *p, struct pt_span_item *begin,
    const struct pt_span_item *end)
{
	begin->end = end->time;
	begin->labels = pt_span_united(p, begin->labels, end->labels);
}

static inline struct pt_open_begin
pop(struct pt_span_pairing *p, const struct pt_span_item *items)
{
	const struct pt_open_begin top = p->stack[--p->height];

	p->open_count.at[items[top.at].name]--;
	return top;
}

static int
await_own_end(struct pt_span_pairing *p, size_t at, uint32_t name)
{
	if (PT_DECODER_GROW(
		p->d, p->unended, p->unended_cap, p->nunended + 1, p->e) == -1)
		return -1;
	p->unended[p->nunended++] =
	    (struct pt_unended){at, name, pt_ids_get(&p->last_unended, name)};
	return pt_ids_set(&p->last_unended, name, (uint32_t)p->nunended) == -1 ?
	    pt_nomem(p->e) :
	    0;
}

/* Close the innermost begin of the end's name, and all inside that. */
static int
close_by_name(struct pt_span_pairing *p, struct pt_span_item *items,
    const struct pt_span_item *end)
{
	for (;;) {
		const struct pt_open_begin top = pop(p, items);
		struct pt_span_item *begin = &items[top.at];

		if (end->name == 0 || begin->name == end->name) {
			finish(p, begin, end);
			return 0;
		}
		if (!top.follows_end)
			begin->end = end->time;
		if (await_own_end(p, top.at, begin->name) == -1)
			return -1;
	}
}

/* Note the names that begin in the rest of this moment. */
static int
scan_moment(
    struct pt_span_pairing *p, const struct pt_span_list *list, size_t from)
{
	const struct pt_span_item *items = list->items;

	if (p->scanned_moment == p->moment)
		return 0;
	p->scanned_moment = p->moment;
	for (size_t i = from;
	     i < list->count && items[i].time == items[from].time; i++)
		if (items[i].kind == PT_ITEM_BEGIN &&
		    pt_ids_set(&p->begins_at, items[i].name, p->moment) == -1)
			return pt_nomem(p->e);
	return 0;
}

/* Apply the end at this index. */
static int
close_slices(struct pt_span_pairing *p, struct pt_span_list *list, size_t at)
{
	struct pt_span_item *items = list->items;
	const struct pt_span_item *end = &items[at];
	uint32_t unended;
	size_t top;

	if (end->name == 0 ? p->height > 0 :
			     pt_ids_get(&p->open_count, end->name) > 0)
		return close_by_name(p, items, end);
	if ((unended = pt_ids_get(&p->last_unended, end->name)) != 0) {
		finish(p, &items[p->unended[unended - 1].at], end);
		p->last_unended.at[end->name] =
		    p->unended[unended - 1].previous;
		return 0;
	}
	if (scan_moment(p, list, at) == -1)
		return -1;
	if (end->name != 0 && pt_ids_get(&p->begins_at, end->name) == p->moment)
		return pt_ids_set(&p->early_end_at, end->name, p->moment) ==
			-1 ?
		    pt_nomem(p->e) :
		    0;
	/* A slice whose end came first has had its end. */
	while (p->height > 0 && p->stack[p->height - 1].follows_end) {
		top = pop(p, items).at;
		if (await_own_end(p, top, items[top].name) == -1)
			return -1;
	}
	if (p->height == 0) {
		p->lone_ends++;
		return 0;
	}
	/* The slice was renamed while it ran. */
	top = pop(p, items).at;
	finish(p, &items[top], end);
	return await_own_end(p, top, items[top].name);
}

int
pt_span_pair(struct pt_span_pairing *p, struct pt_span_list *list,
    struct pt_span_item *spare)
{
	struct pt_span_item *items = list->items;
	const int as_written = is_paired_as_written(p, list);
	int64_t now = PT_NO_TIME;
	size_t kept = 0;

	if (as_written == -1)
		return -1;
	if (!as_written)
		pt_span_sort_by_time(items, list->count, spare);
	p->height = 0;
	for (size_t i = 0; i < list->count; i++) {
		struct pt_span_item x = items[i];

		p->moment += x.time != now;
		now = x.time;
		if (x.kind == PT_ITEM_END) {
			if (close_slices(p, list, i) == -1)
				return -1;
			continue;
		}
		if (x.end == PT_SPAN_RUNNING)
			x.end = list->latest;
		items[kept++] = x;
		if (x.kind == PT_ITEM_BEGIN &&
		    open_slice(p, items, kept - 1) == -1)
			return -1;
	}
	while (p->height > 0)
		pop(p, items);
	while (p->nunended > 0)
		p->last_unended.at[p->unended[--p->nunended].name] = 0;
	list->count = kept;
	list->needs_pairing = false;
	return 0;
}

void
pt_span_pairing_free(struct pt_span_pairing *p)
{
	free(p->stack);
	free(p->unended);
	pt_ids_free(&p->open_count);
	pt_ids_free(&p->last_unended);
	pt_ids_free(&p->begins_at);
	pt_ids_free(&p->early_end_at);
}
