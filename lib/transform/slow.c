#include "transform/slow.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/nest.h"
#include "transform/stage.h"

/* A thread's latest top-level span. */
struct top {
	int64_t end;
	bool kept;
	/* The stacks of it and the open spans in it that have the same end. */
	struct pt_ids ending;
	uint32_t depth;
};

struct slow {
	struct pt_stage stage;
	int64_t limit;
	struct top *tops; /* by thread */
	size_t tops_cap;
	bool has_spans, has_samples;
};

/* Nest the span in the top one, or make it that. -1 if memory runs out. */
static int
nest(struct top *top, const struct pt_section *s, const struct pt_sample *span,
    int64_t limit)
{
	const int64_t end = span->time + span->duration;

	while (top->depth > 0 &&
	    !pt_span_holds(s, top->ending.at[top->depth - 1], top->end, span))
		top->depth--;
	if (top->depth == 0) {
		top->end = end;
		top->kept = span->duration > limit;
	} else if (end != top->end ||
	    span->node == top->ending.at[top->depth - 1]) {
		return 0;
	}
	return pt_ids_set(&top->ending, top->depth++, span->node);
}

static int
slow_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct slow *slow = (struct slow *)sink;
	size_t kept = 0;

	if (PT_GROW_ZERO(slow->tops, slow->tops_cap, (size_t)s->nthreads + 1) ==
	    -1)
		return pt_nomem(e);
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct top *top = &slow->tops[r->thread];

		if (!pt_is_span(r)) {
			slow->has_samples = true;
			continue;
		}
		slow->has_spans = true;
		if (nest(top, s, r, slow->limit) == -1)
			return pt_nomem(e);
		if (top->kept)
			samples[kept++] = *r;
	}
	return pt_sink_samples(slow->stage.next, s, samples, kept, e);
}

static void
forget_section(struct slow *slow)
{
	for (size_t i = 0; i < slow->tops_cap; i++)
		pt_ids_free(&slow->tops[i].ending);
	free(slow->tops);
	*slow = (struct slow){.stage = slow->stage, .limit = slow->limit};
}

static int
slow_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct slow *slow = (struct slow *)sink;

	if (slow->has_samples && !slow->has_spans)
		return pt_fail(e,
		    "%s: its samples have no durations, which --slower-than needs",
		    pt_section_source(s));
	forget_section(slow);
	return pt_stage_end(sink, s, e);
}

static void
slow_free(struct pt_sink *sink)
{
	forget_section((struct slow *)sink);
	free(sink);
}

struct pt_sink *
pt_slow_stage(int64_t limit, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = slow_samples,
	    .event = pt_stage_event,
	    .end = slow_end,
	    .finish = pt_stage_finish,
	    .free = slow_free};
	struct slow *slow = pt_stage_new(&ops, sizeof(*slow), next, e);

	if (slow == NULL)
		return NULL;
	slow->limit = limit;
	return &slow->stage.sink;
}
