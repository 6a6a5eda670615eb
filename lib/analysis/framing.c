#include "analysis/framing.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "transform/stage.h"

void
pt_framing_init(struct pt_framing *f, const char *metric,
    struct pt_pattern *pattern, const struct pt_diag *diag)
{
	*f = (struct pt_framing){
	    .pick = {.wanted = metric, .diag = diag}, .pattern = pattern};
}

void
pt_framing_begin(struct pt_framing *f)
{
	pt_pick_begin(&f->pick);
	pt_ids_free(&f->verdicts);
	f->nthreads = 0;
	f->disordered = false;
}

int
pt_framing_batch(struct pt_framing *f, const struct pt_section *s,
    struct pt_sample *samples, size_t *count, struct pt_error *e)
{
	size_t spans = 0;

	if (pt_pick_update(&f->pick, s, e) == -1)
		return -1;
	if (PT_GROW(f->threads, f->threads_cap, (size_t)s->nthreads + 1) == -1)
		return pt_nomem(e);
	while (f->nthreads <= s->nthreads)
		f->threads[f->nthreads++] = (struct pt_framed_thread){
		    .end = PT_NO_TIME, .last_start = PT_NO_TIME};
	while (spans < *count && pt_is_span(&samples[spans]))
		spans++;
	for (size_t i = spans; i < *count; i++)
		if (pt_is_span(&samples[i]))
			samples[spans++] = samples[i];
	f->has_spans |= spans > 0;
	f->has_samples |= spans < *count;
	*count = f->pick.column == -1 && f->pick.wanted != NULL ? 0 : spans;
	return 0;
}

/* 1, 0 or -1. */
static int
may_be_frame(struct pt_framing *f, const struct pt_section *s, uint32_t node,
    struct pt_error *e)
{
	int verdict = (int)pt_ids_get(&f->verdicts, node) - 1;
	struct pt_str attrs;

	if (verdict != -1)
		return verdict;
	attrs = pt_string(s, pt_node_frame(s, node)->attrs);
	verdict = !pt_str_is(pt_attr_get(attrs, "kind"), "event");
	if (verdict && f->pattern != NULL)
		verdict =
		    pt_pattern_match(f->pattern, pt_node_name(s, node), e);
	if (verdict != -1 &&
	    pt_ids_set(&f->verdicts, node, (uint32_t)verdict + 1) == -1)
		return pt_nomem(e);
	return verdict;
}

/*
 * A remnant is a span that is no call. If it lost its start, its callees still
 * have it in their stacks, and are the rest of a frame. If it lost its place in
 * the stack, they moved up to its depth, and are frames themselves.
 */
enum pt_place
pt_framing_try(struct pt_framing *f, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_framed_thread *t = &f->threads[span->thread];
	const bool call = pt_framing_is_call(f, span);
	int verdict;

	if (!call && span->duration == 0)
		return PT_OUTSIDE_FRAMES;
	if (pt_span_holds(s, t->node, t->end, span) &&
	    (!call || s->nodes[span->node].depth > s->nodes[t->node].depth))
		return PT_OUTSIDE_FRAMES;
	if ((verdict = may_be_frame(f, s, span->node, e)) != 1)
		return verdict == 0 ? PT_OUTSIDE_FRAMES : PT_PLACE_FAILED;
	t->end = span->time + span->duration;
	t->node = span->node;
	t->whole = call;
	t->frames += call;
	return call ? PT_OPENS_FRAME : PT_OUTSIDE_FRAMES;
}

int
pt_framing_charge(struct pt_section *s, size_t bytes, struct pt_error *e)
{
	if (pt_section_charge(s, bytes))
		return 0;
	pt_stage_check(s, e);
	e->fatal = true;
	return -1;
}

int
pt_framing_end(
    struct pt_framing *f, const struct pt_section *s, struct pt_error *e)
{
	if (f->disordered)
		pt_warn(f->pick.diag,
		    "%s: a thread's spans are not in order of start, so its frames and profiled time may be wrong",
		    pt_section_source(s));
	return pt_pick_end(&f->pick, s, e);
}

int
pt_framing_finish(struct pt_framing *f, struct pt_error *e)
{
	if (!f->has_spans && f->has_samples)
		return pt_fatal(e,
		    "the input has no spans (timed calls), only samples or sums; use pt-top");
	if (!f->has_spans)
		return 0;
	if (pt_pick_finish(&f->pick, e) == -1)
		return -1;
	f->unmatched = f->pattern != NULL &&
	    pt_pattern_warn_unmatched(f->pattern, "span", f->pick.diag);
	return 0;
}

void
pt_framing_free(struct pt_framing *f)
{
	pt_pick_free(&f->pick);
	pt_ids_free(&f->verdicts);
	free(f->threads);
}
