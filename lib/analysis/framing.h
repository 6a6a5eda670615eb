/*
 * What pt-stat and pt-frames both ask of a span: whether it is a call, what it
 * weighs, and which frame it is in. Here a frame is a turn of a program's loop:
 * a call that is not an event, matches the pattern if there is one, and is in
 * no other frame.
 */
#ifndef PT_ANALYSIS_FRAMING_H
#define PT_ANALYSIS_FRAMING_H

#include "base/array.h"
#include "base/pattern.h"
#include "model/nest.h"
#include "model/pick.h"

enum pt_place {
	PT_PLACE_FAILED = -1,
	PT_OUTSIDE_FRAMES,
	PT_IN_FRAME,
	PT_OPENS_FRAME,
};

/* A thread's latest frame, or the remnant of one that a filter left. */
struct pt_framed_thread {
	int64_t end, last_start;
	uint64_t frames; /* so far */
	uint32_t node;
	bool whole;
};

/* Start with pt_framing_init. A sink calls the rest from its own ops. */
struct pt_framing {
	struct pt_pick pick;
	struct pt_pattern *pattern;
	bool has_spans, has_samples;
	bool unmatched; /* once finished: the pattern found nothing */

	/* For the current section. */
	struct pt_framed_thread *threads;
	size_t nthreads, threads_cap;
	struct pt_ids verdicts; /* by node: whether it may be a frame, plus 1 */
	bool disordered;
};

/* The metric, for self weights, and the borrowed pattern may be NULL. */
void pt_framing_init(struct pt_framing *, const char *metric,
    struct pt_pattern *, const struct pt_diag *);

void pt_framing_begin(struct pt_framing *);
/* Move the spans that are to be used to the front, and set how many. */
int pt_framing_batch(struct pt_framing *, const struct pt_section *,
    struct pt_sample *, size_t *count, struct pt_error *);
int pt_framing_end(
    struct pt_framing *, const struct pt_section *, struct pt_error *);
/* Fails if there were samples but no spans. */
int pt_framing_finish(struct pt_framing *, struct pt_error *);
void pt_framing_free(struct pt_framing *);

/* Count what is kept of a section's spans against its limit on memory. */
int pt_framing_charge(struct pt_section *, size_t bytes, struct pt_error *);

/* The slow part of pt_framing_place. */
enum pt_place pt_framing_try(struct pt_framing *, const struct pt_section *,
    const struct pt_sample *, struct pt_error *);

static inline bool
pt_framing_is_call(const struct pt_framing *f, const struct pt_sample *span)
{
	return f->pick.calls_column == -1 ||
	    span->values[f->pick.calls_column] > 0;
}

static inline pt_weight
pt_framing_self(const struct pt_framing *f, const struct pt_sample *span)
{
	return f->pick.column == -1 ? 0 : span->values[f->pick.column];
}

/* Ask this once of each span, in order. */
static inline enum pt_place
pt_framing_place(struct pt_framing *f, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_framed_thread *t = &f->threads[span->thread];

	f->disordered |= span->time < t->last_start;
	t->last_start = span->time;
	if (t->whole && pt_span_holds(s, t->node, t->end, span))
		return PT_IN_FRAME;
	return pt_framing_try(f, s, span, e);
}

#endif
