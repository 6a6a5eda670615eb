#include "transform/context.h"

#include "model/frame_mark.h"
#include "transform/stage.h"

struct context {
	struct pt_stage stage;
	struct pt_choice threads, labels;
};

/* 1, 0 or -1. */
static int
is_chosen(struct pt_choice choice, const struct pt_section *s, uint32_t id,
    struct pt_error *e)
{
	int found =
	    choice.keep->count == 0 ? 1 : pt_match(choice.keep, s, id, e);

	if (found != 1)
		return found;
	found = pt_match(choice.drop, s, id, e);
	return found == -1 ? -1 : !found;
}

static int
context_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct context *c = (struct context *)sink;
	struct pt_sample *kept = samples;
	uint64_t asked = UINT64_MAX;
	int chosen = 0;

	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		/* Most records have the thread and labels of the one before. */
		if (pt_pair(r->thread, r->labels) != asked) {
			asked = pt_pair(r->thread, r->labels);
			chosen = is_chosen(c->threads, s, r->thread, e);
			if (chosen == 1)
				chosen = is_chosen(c->labels, s, r->labels, e);
			if (chosen == -1)
				return -1;
		}
		if (chosen)
			*kept++ = *r;
	}
	return pt_sink_samples(
	    c->stage.next, s, samples, (size_t)(kept - samples), e);
}

static int
context_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct context *c = (struct context *)sink;
	int chosen =
	    event->kind == PT_EXTRA || pt_event_is_frame_mark(event, NULL) ?
	    1 :
	    is_chosen(c->threads, s, event->thread, e);

	return chosen == 1 ? pt_stage_event(sink, s, event, e) : chosen;
}

struct pt_sink *
pt_context_stage(struct pt_choice threads, struct pt_choice labels,
    struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = context_samples,
	    .event = context_event,
	    .end = pt_stage_end,
	    .finish = pt_stage_finish,
	    .free = pt_stage_free};
	struct context *c = pt_stage_new(&ops, sizeof(*c), next, e);

	if (c == NULL)
		return NULL;
	c->threads = threads;
	c->labels = labels;
	return &c->stage.sink;
}
