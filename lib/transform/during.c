#include "transform/during.h"

#include <stdlib.h>

#include "transform/clip.h"
#include "transform/record_queue.h"
#include "transform/stage.h"

struct during {
	struct pt_stage stage;
	struct pt_match *match;
	struct pt_windows *windows;
	struct pt_record_queue queue;
};

static int
note_span(struct during *d, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	const struct pt_window open = {span->time, span->time + span->duration};
	int found = pt_match(d->match, s, s->nodes[span->node].frame, e);

	return found == 1 ? pt_windows_add(d->windows, open, e) : found;
}

static int
during_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct during *d = (struct during *)sink;

	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		if (r->time == PT_NO_TIME)
			return pt_fail_untimed(s, e);
		if (pt_is_span(r) && note_span(d, s, r, e) == -1)
			return -1;
		pt_record_queue_sample(&d->queue, r, s->nmetrics, 0);
	}
	return pt_record_queue_check(&d->queue, e);
}

static int
during_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct during *d = (struct during *)sink;

	(void)s;
	pt_record_queue_event(&d->queue, event);
	return pt_record_queue_check(&d->queue, e);
}

static int
during_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct during *d = (struct during *)sink;

	if (pt_windows_settle(d->windows, e) == -1 ||
	    pt_record_queue_flush(&d->queue, s, d->stage.next, e) == -1 ||
	    pt_stage_end(sink, s, e) == -1)
		return -1;
	pt_windows_free(d->windows);
	return 0;
}

static void
during_free(struct pt_sink *sink)
{
	pt_record_queue_free(&((struct during *)sink)->queue);
	free(sink);
}

struct pt_sink *
pt_during_stage(struct pt_match *match, struct pt_windows *windows,
    struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = during_samples,
	    .event = during_event,
	    .end = during_end,
	    .finish = pt_stage_finish,
	    .free = during_free};
	struct during *d = pt_stage_new(&ops, sizeof(*d), next, e);

	if (d == NULL)
		return NULL;
	d->match = match;
	d->windows = windows;
	return &d->stage.sink;
}
