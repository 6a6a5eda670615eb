/* The document around the events, and the order of the steps. */
#include <stdlib.h>

#include "format/chrome/reader.h"

/* Whether it stopped between two events. */
static bool
read_events(struct pt_chrome_reader *t)
{
	const uint32_t level = pt_json_enter(&t->j, PT_JSON_ARRAY);

	while (pt_json_next(&t->j, level)) {
		pt_chrome_read_event(t);
		if (t->j.fault != PT_JSON_OK)
			return false;
	}
	return true;
}

/* A tracer writes this form as it goes, so it may end in any way. */
static int
read_array_form(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	const bool between = read_events(t);

	if (j->fault == PT_JSON_CUT_SHORT && !between)
		pt_decoder_warn(j->d,
		    "byte %" PRIu64
		    ": cut short inside an event; kept the ones before it",
		    pt_input_offset(j->in));
	return j->fault == PT_JSON_CUT_SHORT ? 0 : pt_json_finish(j);
}

static int
read_object_form(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	bool is_trace = false;

	while (pt_json_next(j, level)) {
		is_trace |= pt_str_is(j->item->key, "traceEvents") ||
		    pt_json_at(j, "stackFrames");
		if (pt_json_at(j, "traceEvents"))
			read_events(t);
		else if (pt_json_at(j, "stackFrames"))
			pt_chrome_read_stack_frames(t);
		else if (pt_json_at(j, "samples"))
			pt_chrome_read_samples(t);
		else if (pt_json_at(j, "systemTraceEvents") &&
		    j->item->text.len > 0)
			pt_decoder_warn(j->d,
			    "left out its systemTraceEvents, an ftrace log");
	}
	if (!is_trace)
		pt_json_fail(j, "not a Chrome trace: it has no traceEvents");
	return pt_json_finish(j);
}

static int
add_metrics(struct pt_chrome_reader *t)
{
	struct pt_decoder *d = t->j.d;
	const bool sampled = t->v8.count.nodes > 0 || t->nsamples > 0;

	if ((t->slices > 0 || t->instants > 0 || !sampled) &&
	    pt_decoder_span_metrics(d, t->j.e) == -1)
		return -1;
	t->samples_column = -1;
	if (!sampled)
		return 0;
	/* Hermes names each thread with a slice of no length. */
	if (!t->has_wall)
		pt_section_set(t->s, PT_ATTR_DEFAULT, PT_STR("samples"));
	t->samples_column =
	    pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), t->j.e);
	return t->samples_column == -1 ? -1 : 0;
}

static void
counter_value(void *reader, uint32_t offset, struct pt_event *event)
{
	const struct pt_chrome_reader *t = reader;
	struct pt_chrome_value value;

	memcpy(&value, t->values + offset, sizeof(value));
	event->type = pt_string(t->s, value.type);
	event->text = pt_str(t->values + offset + sizeof(value), value.len);
}

static int
push_spans(struct pt_chrome_reader *t)
{
	struct pt_span_builder b = {.d = t->j.d,
	    .e = t->j.e,
	    .origin = t->first,
	    .counter_value = counter_value,
	    .context = t};
	int status = 0;

	for (uint32_t i = 0; i < t->nthreads && status == 0; i++)
		if (t->threads[i].spans.count > 0)
			status = pt_span_builder_push(&b, &t->threads[i].spans,
			    pt_chrome_thread_id(t, i));
	pt_span_builder_close(&b);
	return status;
}

static int
push(struct pt_chrome_reader *t)
{
	struct pt_decoder *d = t->j.d;

	if (pt_chrome_prepare_samples(t) == -1 || add_metrics(t) == -1)
		return -1;
	if (t->first <= t->last) {
		pt_section_set_int(t->s, PT_ATTR_START, t->first);
		pt_section_set_int(t->s, PT_ATTR_DURATION, t->last - t->first);
	}
	if (t->untimed > 0)
		pt_decoder_warn(d, "left out %" PRIu64 " event%s with no ts",
		    t->untimed, pt_plural(t->untimed));
	if (t->async > 0 && t->slices == 0 && t->samples_column == -1)
		pt_decoder_warn(d,
		    "it has no slices; left out %" PRIu64
		    " async event%s, which no thread's stack holds",
		    t->async, pt_plural(t->async));
	if (push_spans(t) == -1)
		return -1;
	return t->samples_column == -1 ? 0 : pt_chrome_push_samples(t);
}

static void
free_trace(struct pt_chrome_reader *t)
{
	for (size_t i = 0; i < t->nthreads; i++)
		pt_span_list_free(&t->threads[i].spans);
	free(t->threads);
	free(t->values);
	free(t->chunks);
	free(t->parts);
	free(t->samples);
	pt_buf_free(&t->args.labels);
	pt_buf_free(&t->args.key);
	pt_buf_free(&t->args.scalars);
	pt_buf_free(&t->scratch);
	pt_map_free(&t->thread_at);
	pt_ids_free(&t->process_names);
	pt_keys_free(&t->series);
	pt_ids_free(&t->series_names);
	pt_v8_free(&t->v8);
	pt_v8_free(&t->stack_frames);
	pt_json_close(&t->j);
}

int
pt_chrome_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_chrome_reader t = {.s = d->section,
	    .zero = pt_add_string(d->section, PT_STR("0")),
	    .first = INT64_MAX,
	    .last = INT64_MIN};
	int status;

	t.v8.j = t.stack_frames.j = &t.j;
	pt_json_open(&t.j, d, e);
	status = pt_json_is(&t.j, PT_JSON_ARRAY) ? read_array_form(&t) :
						   read_object_form(&t);
	if ((status == 0 || pt_json_may_salvage(&t.j)) && push(&t) == -1)
		status = -1;
	free_trace(&t);
	return status;
}
