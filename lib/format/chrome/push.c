/* From the events that were read to records. */
#include <stdlib.h>

#include "format/chrome/reader.h"
#include "model/attrs.h"

static void
counter_value(void *reader, uint32_t offset, struct pt_event *event)
{
	const struct pt_chrome_reader *t = reader;
	struct pt_chrome_value value;

	memcpy(&value, t->values + offset, sizeof(value));
	event->type = pt_string(t->s, value.type);
	event->text = pt_str(t->values + offset + sizeof(value), value.len);
}

static uint32_t
unite(void *reader, uint32_t begin, uint32_t end)
{
	struct pt_chrome_reader *t = reader;

	return pt_chrome_unite_args(&t->args, begin, end);
}

static uint32_t
describe(void *reader, uint32_t kept, struct pt_buf *attrs)
{
	struct pt_chrome_reader *t = reader;

	return pt_chrome_describe_args(&t->args, kept, attrs);
}

/* Whether our own writer made this async slice of a wait. */
static bool
is_wait(struct pt_chrome_reader *t, const struct pt_span_item *x)
{
	if (!pt_str_ends(pt_string(t->s, x->name), PT_CHROME_WAIT_NAME))
		return false;
	t->scratch.len = 0;
	return pt_str_is(
	    pt_attr_get(
		pt_labels(t->s, describe(t, x->labels, &t->scratch)), "cat"),
	    PT_CHROME_WAIT_CATEGORY);
}

static int
push_wait(struct pt_chrome_reader *t, const struct pt_async_item *x)
{
	struct pt_event wait = {.kind = PT_WAIT,
	    .thread = x->thread,
	    .time = x->item.time - t->first,
	    .duration = x->item.end - x->item.time};
	struct pt_str labels;
	struct pt_attr label;

	t->scratch.len = 0;
	labels = pt_labels(t->s, describe(t, x->item.labels, &t->scratch));
	while (pt_attr_next(&labels, &label))
		if (!pt_str_is(label.key, "cat"))
			pt_attrs_append(&t->scratch, label.whole);
	wait.attrs = pt_buf_str(&t->scratch);
	return t->scratch.failed ? pt_nomem(t->j.e) :
				   pt_decoder_event(t->j.d, &wait, t->j.e);
}

static int
compare_waits(const void *left, const void *right)
{
	const struct pt_async_item *a = left, *b = right;

	return PT_ORDER(a->order, b->order);
}

/* Move the waits past the end of the async list, and return their number. */
static size_t
set_waits_aside(struct pt_chrome_reader *t)
{
	struct pt_async_list *list = &t->async;
	const size_t all = list->count;

	for (size_t i = all; i-- > 0;) {
		const struct pt_async_item x = list->items[i];

		if (is_wait(t, &x.item)) {
			list->items[i] = list->items[--list->count];
			list->items[list->count] = x;
		}
	}
	if (all > list->count)
		qsort(list->items + list->count, all - list->count,
		    sizeof(*list->items), compare_waits);
	return all - list->count;
}

static int
add_metrics(struct pt_chrome_reader *t, int *async_column)
{
	struct pt_decoder *d = t->j.d;
	const bool sampled = t->v8.count.nodes > 0 || t->nsamples > 0;
	const bool has_async = t->async.count > 0;

	if ((t->slices > 0 || t->instants > 0 || has_async || !sampled) &&
	    pt_decoder_span_metrics(d, t->j.e) == -1)
		return -1;
	/* Hermes names each thread with a slice of no length. */
	if (!t->has_wall && (sampled || has_async))
		pt_section_set(t->s, PT_ATTR_DEFAULT,
		    sampled ? PT_STR("samples") : PT_STR("async"));
	if (sampled &&
	    (t->samples_column = pt_decoder_metric(
		 d, PT_STR("samples"), PT_STR("count"), t->j.e)) == -1)
		return -1;
	if (has_async &&
	    (*async_column = pt_decoder_metric(
		 d, PT_STR("async"), PT_STR("nanoseconds"), t->j.e)) == -1)
		return -1;
	return 0;
}

static int
push_thread(struct pt_chrome_reader *t, struct pt_span_builder *b, uint32_t i)
{
	struct pt_chrome_thread *thread = &t->threads[i];

	if (thread->spans.count == 0)
		return 0;
	return pt_span_builder_push(b, &thread->spans,
	    thread->owner == 0 ?
		pt_chrome_thread_id(t, i) :
		pt_span_builder_track(
		    b, pt_chrome_thread_id(t, thread->owner - 1), false));
}

static int
push_spans(struct pt_chrome_reader *t, struct pt_span_builder *b)
{
	struct pt_async_list *async = &t->async;
	int async_column = -1;
	size_t waits;

	if ((t->from_clang && pt_chrome_prepare_clang(t, b) == -1) ||
	    pt_async_pair(b, async, t->last) == -1)
		return -1;
	waits = set_waits_aside(t);
	if (add_metrics(t, &async_column) == -1)
		return -1;
	for (uint32_t i = 0; i < t->nthreads; i++)
		if (push_thread(t, b, i) == -1)
			return -1;
	for (size_t i = 0; i < async->count + waits; i++) {
		struct pt_async_item *x = &async->items[i];

		x->thread = pt_chrome_thread_id(t, x->thread);
		if (i >= async->count && push_wait(t, x) == -1)
			return -1;
	}
	return pt_async_push(b, async, async_column);
}

static void
report_omissions(struct pt_chrome_reader *t)
{
	static const struct {
		const char *noun, *rest;
	} words[PT_CHROME_OMISSIONS] = {
	    [PT_CHROME_UNTIMED] = {"event", " with no ts"},
	    [PT_CHROME_FLOWS] = {"flow event", ""},
	    [PT_CHROME_OTHER_PHASES] = {"event", " of other kinds"},
	    [PT_CHROME_LONE_ENDS] = {"end", " with no begin"},
	    [PT_CHROME_LONE_CHUNKS] = {"profile chunk", " with no start"},
	    [PT_CHROME_NESTED_ARGS] = {"nested arg", ""},
	    [PT_CHROME_LONG_ARGS] = {"very long arg", ""},
	    [PT_CHROME_COMMAND_LINES] = {"command line", ""},
	    [PT_CHROME_SYSTEM_TRACES] = {"system log", " (systemTraceEvents)"},
	};
	struct pt_buf *text = &t->scratch;

	t->left_out[PT_CHROME_NESTED_ARGS] = t->args.all_nested;
	t->left_out[PT_CHROME_LONG_ARGS] = t->args.all_too_long;
	t->left_out[PT_CHROME_COMMAND_LINES] = t->args.all_command_lines;
	text->len = 0;
	for (size_t i = 0; i < PT_CHROME_OMISSIONS; i++)
		if (t->left_out[i] > 0)
			pt_buf_printf(text, "%s%" PRIu64 " %s%s%s",
			    text->len > 0 ? ", " : "", t->left_out[i],
			    words[i].noun, pt_plural(t->left_out[i]),
			    words[i].rest);
	if (text->len > 0)
		pt_decoder_warn(t->j.d, "left out %s", pt_buf_cstr(text));
}

int
pt_chrome_push(struct pt_chrome_reader *t)
{
	struct pt_span_builder b = {.d = t->j.d,
	    .e = t->j.e,
	    .counter_value = counter_value,
	    .unite = unite,
	    .describe = describe,
	    .context = t};
	int status;

	t->samples_column = -1;
	if (pt_chrome_prepare_samples(t) == -1)
		return -1;
	if (t->first <= t->last) {
		pt_section_set_int(t->s, PT_ATTR_START, t->first);
		pt_section_set_int(t->s, PT_ATTR_DURATION, t->last - t->first);
	}
	b.origin = t->first;
	status = push_spans(t, &b);
	t->left_out[PT_CHROME_LONE_ENDS] = b.pairing.lone_ends;
	pt_span_builder_close(&b);
	if (status == 0 && t->samples_column != -1)
		status = pt_chrome_push_samples(t);
	if (status == 0)
		report_omissions(t);
	return status;
}
