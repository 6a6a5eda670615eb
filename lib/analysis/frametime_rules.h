/*
 * The rules that pt-stat and pt-frames share: whether a span is a call, what it
 * weighs, and which frame it is in. Here a frame is one turn of a program's
 * loop, not a stack frame. It is a call that is not an instant, matches the
 * pattern if there is one, and is inside no other frame.
 */
#ifndef PT_ANALYSIS_FRAMETIME_RULES_H
#define PT_ANALYSIS_FRAMETIME_RULES_H

#include "base/array.h"
#include "base/pattern.h"
#include "model/metric_choice.h"
#include "model/nest.h"

enum pt_frametime_role {
	PT_ROLE_FAILED = -1,
	PT_OUTSIDE_FRAMES,
	PT_IN_FRAME,
	PT_OPENS_FRAME,
};

/* A thread's latest frame, or the part of one that a filter left. */
struct pt_frametime_thread {
	int64_t end, last_start;
	uint64_t frames; /* so far */
	uint32_t node;
	bool whole;
};

/* Start with pt_frametime_rules_init. A sink calls the rest from its own ops.
 */
struct pt_frametime_rules {
	struct pt_metric_choice choice;
	struct pt_pattern *pattern;
	bool has_spans, has_samples;
	bool unmatched; /* once finished: the pattern found nothing */

	/* For the current section. */
	struct pt_frametime_thread *threads;
	size_t nthreads, threads_cap;
	struct pt_ids verdicts; /* by node: whether it may be a frame, plus 1 */
	bool disordered;
};

/* The metric gives self weights. It and the borrowed pattern may be NULL. */
void pt_frametime_rules_init(struct pt_frametime_rules *, const char *metric,
    struct pt_pattern *, const struct pt_diag *);

void pt_frametime_rules_begin(struct pt_frametime_rules *);
/* Move the spans that are to be used to the front, and set how many. */
int pt_frametime_rules_batch(struct pt_frametime_rules *,
    const struct pt_section *, struct pt_sample *, size_t *count,
    struct pt_error *);
int pt_frametime_rules_end(
    struct pt_frametime_rules *, const struct pt_section *, struct pt_error *);
/* Fails if there were samples but no spans. */
int pt_frametime_rules_finish(struct pt_frametime_rules *, struct pt_error *);
void pt_frametime_rules_free(struct pt_frametime_rules *);

/* Count memory that is kept for a section's spans against its limit. */
int pt_frametime_rules_charge(
    struct pt_section *, size_t bytes, struct pt_error *);

/* The slow part of pt_frametime_rules_classify. */
enum pt_frametime_role pt_frametime_rules_try(struct pt_frametime_rules *,
    const struct pt_section *, const struct pt_sample *, struct pt_error *);

static inline bool
pt_frametime_rules_is_call(
    const struct pt_frametime_rules *f, const struct pt_sample *span)
{
	return f->choice.calls_column == -1 ||
	    span->values[f->choice.calls_column] > 0;
}

static inline pt_weight
pt_frametime_rules_self(
    const struct pt_frametime_rules *f, const struct pt_sample *span)
{
	return f->choice.column == -1 ? 0 : span->values[f->choice.column];
}

/* Ask this once of each span, in order. */
static inline enum pt_frametime_role
pt_frametime_rules_classify(struct pt_frametime_rules *f,
    const struct pt_section *s, const struct pt_sample *span,
    struct pt_error *e)
{
	struct pt_frametime_thread *t = &f->threads[span->thread];

	f->disordered |= span->time < t->last_start;
	t->last_start = span->time;
	if (t->whole && pt_span_holds(s, t->node, t->end, span))
		return PT_IN_FRAME;
	return pt_frametime_rules_try(f, s, span, e);
}

#endif
