/* The habits of LLVM's time profiler, which clang and lld use. */
#include "format/chrome/reader.h"

static bool
name_starts(const struct pt_chrome_reader *t, const struct pt_span_item *x,
    const char *prefix)
{
	return pt_str_starts(pt_string(t->s, x->name), prefix);
}

/* The sum for each kind of work is a slice at time 0 on a made-up thread. */
static bool
is_summary(const struct pt_chrome_reader *t, const struct pt_span_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].kind != PT_ITEM_SLICE ||
		    !name_starts(t, &list->items[i], "Total "))
			return false;
	return true;
}

/*
 * From version 19 the time in a header is an async slice named Source, whose
 * end follows its begin in the file. It is a call like any other.
 */
static int
adopt_headers(struct pt_chrome_reader *t)
{
	struct pt_async_item *items = t->async.items;
	size_t kept = 0;

	for (size_t i = 0; i < t->async.count; i++) {
		struct pt_span_item x = items[i].item;

		if (x.kind != PT_ITEM_BEGIN || !name_starts(t, &x, "Source") ||
		    i + 1 == t->async.count ||
		    items[i + 1].item.kind != PT_ITEM_END ||
		    items[i + 1].thread != items[i].thread ||
		    items[i + 1].item.time < x.time) {
			items[kept++] = items[i];
			continue;
		}
		x.kind = PT_ITEM_SLICE;
		x.end = items[++i].item.time;
		if (pt_span_list_add(t->j.d, &t->threads[items[i].thread].spans,
			x, t->j.e) == -1)
			return -1;
		t->slices++;
		t->has_wall = true;
	}
	t->async.count = kept;
	return 0;
}

/*
 * The parser reads one token ahead, so it enters or leaves a header just before
 * it finishes a declaration. End the declaration there. Otherwise the header
 * would leave its includer for another track, and its time would count twice.
 */
static int
end_parsing_at_headers(struct pt_chrome_reader *t, struct pt_span_list *list)
{
	struct pt_ids open = {0};
	uint32_t height = 0;
	int status = 0;

	for (size_t i = 0; i < list->count && status == 0; i++) {
		struct pt_span_item *x = &list->items[i];

		if (x->kind != PT_ITEM_SLICE)
			continue;
		for (; height > 0; height--) {
			struct pt_span_item *top =
			    &list->items[open.at[height - 1]];

			if (top->end <= x->time)
				continue;
			if (x->end > top->end && name_starts(t, x, "Parse"))
				x->end = top->end;
			if (x->end <= top->end || !name_starts(t, top, "Parse"))
				break;
			top->end = x->time;
		}
		status = pt_ids_set(&open, height++, (uint32_t)i);
	}
	pt_ids_free(&open);
	return status == -1 ? pt_nomem(t->j.e) : 0;
}

int
pt_chrome_prepare_clang(struct pt_chrome_reader *t, struct pt_span_builder *b)
{
	if (adopt_headers(t) == -1)
		return -1;
	for (size_t i = 0; i < t->nthreads; i++) {
		struct pt_span_list *list = &t->threads[i].spans;

		if (is_summary(t, list))
			list->count = 0;
		if (!list->needs_pairing)
			pt_span_list_reverse(list);
		if (pt_span_builder_order(b, list) == -1 ||
		    end_parsing_at_headers(t, list) == -1)
			return -1;
	}
	return 0;
}
