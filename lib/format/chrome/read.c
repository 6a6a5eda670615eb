/* The document around the events. */
#include <stdlib.h>

#include "codec/json/section_attrs.h"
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

/* A tracer writes this form as it goes, so it may end after any event. */
static int
read_array_form(struct pt_chrome_reader *t)
{
	const bool between = read_events(t);

	if (t->j.fault == PT_JSON_CUT_SHORT && between)
		return 0;
	return pt_json_finish(&t->j);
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
		else if (pt_json_at(j, "beginningOfTime"))
			t->from_clang = true;
		else if (pt_json_at(j, "systemTraceEvents"))
			t->left_out[PT_CHROME_SYSTEM_TRACES] +=
			    j->item->text.len > 0 ||
			    pt_json_is(j, PT_JSON_OBJECT);
		else
			pt_json_read_section_attr(j);
	}
	if (!is_trace)
		pt_json_fail(j, "not a Chrome trace: it has no traceEvents");
	return pt_json_finish(j);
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
	free(t->async.items);
	pt_chrome_args_free(&t->args);
	pt_buf_free(&t->scratch);
	pt_map_free(&t->thread_at);
	pt_map_free(&t->track_at);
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

	t.v8.j = t.stack_frames.j = t.args.j = &t.j;
	t.args.v8 = &t.v8;
	pt_json_open(&t.j, d, e);
	status = pt_json_is(&t.j, PT_JSON_ARRAY) ? read_array_form(&t) :
						   read_object_form(&t);
	if ((status == 0 || pt_json_may_salvage(&t.j)) &&
	    pt_chrome_push(&t) == -1)
		status = -1;
	free_trace(&t);
	return status;
}
