/*
 * What the sinks of pt-stat and pt-frames share: picking out the spans,
 * weighing them, finding the loops, and staying within the memory limit.
 */
#ifndef PT_ANALYSIS_SPAN_INPUT_H
#define PT_ANALYSIS_SPAN_INPUT_H

#include "model/budget.h"
#include "model/loop_cutter.h"
#include "model/loop_finder.h"
#include "model/metric_choice.h"
#include "transform/stage.h"

/* Start with pt_span_input_init. A sink calls the rest from its own ops. */
struct pt_span_input {
	struct pt_metric_choice choice;
	struct pt_loop_finder *finder;
	struct pt_loop_cutter *cutter; /* NULL unless it was asked for */
	struct pt_stage before_filter; /* in use if it has a next sink */
	struct pt_budget budget;
	size_t
	    unpaid; /* bytes of the report that the budget has yet to count */
	bool has_spans, has_samples;
	bool named;     /* a pattern says what the frames are */
	bool unmatched; /* once finished: the frame pattern found nothing */

	/* For the current section. */
	int64_t *last_starts; /* by thread */
	size_t nthreads, threads_cap;
	bool disordered;
	bool thinned; /* an earlier tool's filter may have removed frames */
};

/* The metric may be NULL. Free the input even if this fails. */
int pt_span_input_init(struct pt_span_input *, const char *metric,
    const struct pt_loop_opts *, bool cuts, const struct pt_diag *,
    struct pt_error *);

/*
 * A sink to put before a filter that feeds this input, so that the frames are
 * those of the whole capture even if the filter drops their spans. It is part
 * of the input, and is neither finished nor freed.
 */
struct pt_sink *pt_span_input_before_filter(
    struct pt_span_input *, struct pt_sink *filter);

void pt_span_input_begin(struct pt_span_input *);
/* Move the spans that are to be used to the front, and set how many. */
int pt_span_input_batch(struct pt_span_input *, struct pt_section *,
    struct pt_sample *, size_t *count, struct pt_error *);
int pt_span_input_event(struct pt_span_input *, struct pt_section *,
    const struct pt_event *, struct pt_error *);
/* The main loop, as pt_loop_finder_end gives it. */
const struct pt_loop *pt_span_input_end(
    struct pt_span_input *, struct pt_section *, struct pt_error *);
/* Fails if there were samples but no spans. */
int pt_span_input_finish(struct pt_span_input *, struct pt_error *);
void pt_span_input_free(struct pt_span_input *);

/* Charge the budget for what is unpaid, and check it with `more` bytes. */
int pt_span_input_pay(struct pt_span_input *, const struct pt_section *,
    size_t more, struct pt_error *);

/* A span is no call if a filter hid it, or cut off its start. */
static inline bool
pt_span_is_call(const struct pt_span_input *in, const struct pt_sample *span)
{
	return in->choice.calls_column == -1 ||
	    span->values[in->choice.calls_column] > 0;
}

static inline pt_weight
pt_span_self(const struct pt_span_input *in, const struct pt_sample *span)
{
	return in->choice.column == -1 ? 0 : span->values[in->choice.column];
}

#endif
