#include "analysis/frametime_rules.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "transform/stage.h"

void
pt_frametime_rules_init(struct pt_frametime_rules *f, const char *metric,
    struct pt_pattern *pattern, const struct pt_diag *diag)
{
	*f = (struct pt_frametime_rules){
	    .choice = {.wanted = metric, .diag = diag}, .pattern = pattern};
}

void
pt_frametime_rules_begin(struct pt_frametime_rules *f)
{
	pt_metric_choice_begin(&f->choice);
	pt_ids_free(&f->verdicts);
	f->nthreads = 0;
	f->disordered = false;
}

int
pt_frametime_rules_batch(struct pt_frametime_rules *f,
    const struct pt_section *s, struct pt_sample *samples, size_t *count,
    struct pt_error *e)
{
	size_t spans = 0;

	if (pt_metric_choice_update(&f->choice, s, e) == -1)
		return -1;
	if (PT_GROW(f->threads, f->threads_cap, (size_t)s->nthreads + 1) == -1)
		return pt_nomem(e);
	while (f->nthreads <= s->nthreads)
		f->threads[f->nthreads++] = (struct pt_frametime_thread){
		    .end = PT_NO_TIME, .last_start = PT_NO_TIME};
	while (spans < *count && pt_is_span(&samples[spans]))
		spans++;
	for (size_t i = spans; i < *count; i++)
		if (pt_is_span(&samples[i]))
			samples[spans++] = samples[i];
	f->has_spans |= spans > 0;
	f->has_samples |= spans < *count;
	*count = f->choice.column == -1 && f->choice.wanted != NULL ? 0 : spans;
	return 0;
}

/* 1, 0 or -1. */
static int
may_be_frame(struct pt_frametime_rules *f, const struct pt_section *s,
    uint32_t node, struct pt_error *e)
{
	int verdict = (int)pt_ids_get(&f->verdicts, node) - 1;
	struct pt_str attrs;

	if (verdict != -1)
		return verdict;
	attrs = pt_string(s, pt_node_frame(s, node)->attrs);
	verdict = !pt_str_is(pt_attr_get(attrs, PT_ATTR_KIND), "event");
	if (verdict && f->pattern != NULL)
		verdict =
		    pt_pattern_match(f->pattern, pt_node_name(s, node), e);
	if (verdict != -1 &&
	    pt_ids_set(&f->verdicts, node, (uint32_t)verdict + 1) == -1)
		return pt_nomem(e);
	return verdict;
}

/*
 * A span with no call was cut by a filter. If it lost its start, it and its
 * callees are the rest of a frame, which is not counted. If it was hidden, its
 * callees move up to its depth and become frames themselves.
 */
enum pt_frametime_role
pt_frametime_rules_try(struct pt_frametime_rules *f, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_frametime_thread *t = &f->threads[span->thread];
	const bool call = pt_frametime_rules_is_call(f, span);
	int verdict;

	if (!call && span->duration == 0)
		return PT_OUTSIDE_FRAMES;
	if (pt_span_holds(s, t->node, t->end, span) &&
	    (!call || s->nodes[span->node].depth > s->nodes[t->node].depth))
		return PT_OUTSIDE_FRAMES;
	if ((verdict = may_be_frame(f, s, span->node, e)) != 1)
		return verdict == 0 ? PT_OUTSIDE_FRAMES : PT_ROLE_FAILED;
	t->end = span->time + span->duration;
	t->node = span->node;
	t->whole = call;
	t->frames += call;
	return call ? PT_OPENS_FRAME : PT_OUTSIDE_FRAMES;
}

int
pt_frametime_rules_charge(
    struct pt_section *s, size_t bytes, struct pt_error *e)
{
	if (pt_section_charge(s, bytes))
		return 0;
	pt_stage_check(s, e);
	e->fatal = true;
	return -1;
}

int
pt_frametime_rules_end(struct pt_frametime_rules *f, const struct pt_section *s,
    struct pt_error *e)
{
	if (f->disordered)
		pt_warn(f->choice.diag,
		    "%s: a thread's spans are not in order of start, so its frames and profiled time may be wrong",
		    pt_section_source(s));
	return pt_metric_choice_end(&f->choice, s, e);
}

int
pt_frametime_rules_finish(struct pt_frametime_rules *f, struct pt_error *e)
{
	if (!f->has_spans && f->has_samples)
		return pt_fatal(e,
		    "the input has no spans (timed calls), only samples or sums; use pt-top");
	if (!f->has_spans)
		return 0;
	if (pt_metric_choice_finish(&f->choice, e) == -1)
		return -1;
	f->unmatched = f->pattern != NULL &&
	    pt_pattern_warn_unmatched(f->pattern, "span", f->choice.diag);
	return 0;
}

void
pt_frametime_rules_free(struct pt_frametime_rules *f)
{
	pt_metric_choice_free(&f->choice);
	pt_ids_free(&f->verdicts);
	free(f->threads);
}
