#include "analysis/timeline_sink.h"

#include <stdlib.h>

#include "analysis/timeline_samples.h"
#include "transform/record_queue.h"

struct timeline_sink {
	struct pt_sink sink;
	struct pt_timeline_sink_opts opts;

	/* For the current section. The builder starts once the window is known.
	 */
	struct pt_timeline_opts layout;
	struct pt_timeline_builder builder;
	struct pt_timeline_nest *nests; /* by thread */
	size_t nests_cap;
	struct pt_record_queue queue;
	struct pt_capture *samples;
	int64_t start, end;
	bool has_untimed;
};

static void
clear(struct timeline_sink *t)
{
	for (size_t i = 0; i < t->nests_cap; i++)
		free(t->nests[i].open);
	free(t->nests);
	pt_timeline_build_free(&t->builder);
	pt_record_queue_free(&t->queue);
	pt_sink_free((struct pt_sink *)t->samples);
	*t = (struct timeline_sink){.sink = t->sink,
	    .opts = t->opts,
	    .start = INT64_MAX,
	    .end = PT_NO_TIME};
}

static bool
lies_within(const struct pt_timeline_opts *window, const struct pt_section *s)
{
	return window->since >= 0 && window->until != PT_NO_TIME &&
	    window->until <= pt_section_get_int(s, PT_ATTR_DURATION, -1) &&
	    pt_section_get(s, PT_ATTR_WINDOW).p == NULL;
}

static int
timeline_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct timeline_sink *t = (struct timeline_sink *)sink;
	struct pt_timeline_opts *layout = &t->layout;

	clear(t);
	*layout = t->opts.layout;
	if (t->opts.window_is_filter && !lies_within(layout, s))
		layout->since = layout->until = PT_NO_TIME;
	if ((t->samples = pt_capture_new(e)) == NULL ||
	    pt_sink_begin(&t->samples->sink, s, e) == -1)
		return -1;
	if (layout->since == PT_NO_TIME || layout->until == PT_NO_TIME)
		return 0;
	return pt_timeline_build_begin(
	    &t->builder, s, layout, layout->since, layout->until, e);
}

static void
lay_out_span(struct timeline_sink *t, const struct pt_section *s,
    const struct pt_sample *span)
{
	struct pt_timeline_builder *b = &t->builder;
	const int64_t end = span->time + span->duration,
		      lane = pt_timeline_nest(&t->nests[span->thread], s, span);
	struct pt_timeline_row *row;

	b->failed |= lane == PT_LANE_NO_MEMORY;
	if (lane < 0 || !pt_timeline_shows(b->timeline, span->time, end))
		return;
	row = pt_timeline_lane(b, PT_ROW_SPANS, span->thread, (uint32_t)lane);
	if (row != NULL)
		pt_timeline_add(b, row, span->node, span->time, end);
}

static int
timeline_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct timeline_sink *t = (struct timeline_sink *)sink;
	size_t kept = 0;

	if (PT_GROW_ZERO(t->nests, t->nests_cap, (size_t)s->nthreads + 1) == -1)
		return pt_nomem(e);
	for (struct pt_sample *r = samples; r < samples + count; r++) {
		if (r->time == PT_NO_TIME) {
			t->has_untimed = true;
			continue;
		}
		t->start = PT_MIN(t->start, r->time);
		t->end = PT_MAX(t->end, pt_time_after(r->time, r->duration));
		r->attrs = NULL;
		if (!pt_is_span(r))
			samples[kept++] = *r;
		else if (t->builder.timeline != NULL)
			lay_out_span(t, s, r);
		else
			pt_record_queue_sample(&t->queue, r, 0, 0);
	}
	if (pt_sink_samples(&t->samples->sink, s, samples, kept, e) == -1 ||
	    pt_capture_check_times(t->samples, e) == -1)
		return -1;
	return pt_record_queue_check(&t->queue, e);
}

static int
timeline_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct timeline_sink *t = (struct timeline_sink *)sink;

	(void)s;
	if (!pt_event_is_timed(event))
		return 0;
	t->start = PT_MIN(t->start, event->time);
	t->end = PT_MAX(t->end,
	    pt_time_after(
		event->time, event->kind == PT_WAIT ? event->duration : 0));
	if (t->builder.timeline != NULL)
		pt_timeline_add_event(
		    &t->builder, event, pt_timeline_event_value(event));
	else
		pt_record_queue_event(&t->queue, event);
	return pt_record_queue_check(&t->queue, e);
}

static int
timeline_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct timeline_sink *t = (struct timeline_sink *)sink;
	struct pt_timeline_sampling sampling;
	struct pt_timeline *timeline;

	if (t->end == PT_NO_TIME && t->has_untimed)
		return pt_timeline_fail_untimed(s, e);
	if (pt_sink_end(&t->samples->sink, s, e) == -1 ||
	    pt_capture_check_times(t->samples, e) == -1)
		return -1;
	sampling = pt_timeline_sampling(t->samples->at, t->opts.metric);
	if (t->builder.timeline == NULL &&
	    (pt_timeline_build_begin(&t->builder, s, &t->layout,
		 t->end == PT_NO_TIME ? PT_NO_TIME : t->start,
		 PT_MAX(t->end, sampling.end), e) == -1 ||
		pt_record_queue_flush(&t->queue, s, sink, e) == -1))
		return -1;
	pt_timeline_add_samples(&t->builder, t->samples->at, NULL, sampling);
	if ((timeline = pt_timeline_build_end(&t->builder, e)) == NULL)
		return -1;
	clear(t);
	return t->opts.done(t->opts.context, timeline, e);
}

static void
timeline_free(struct pt_sink *sink)
{
	clear((struct timeline_sink *)sink);
	free(sink);
}

struct pt_sink *
pt_timeline_sink_new(
    const struct pt_timeline_sink_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = timeline_begin,
	    .samples = timeline_samples,
	    .event = timeline_event,
	    .end = timeline_end,
	    .free = timeline_free};
	struct timeline_sink *t = pt_sink_new(&ops, sizeof(*t), e);

	if (t == NULL)
		return NULL;
	t->opts = *opts;
	t->sink.ignores_labels = true;
	return &t->sink;
}
