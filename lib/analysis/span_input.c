#include "analysis/span_input.h"
#include "model/loop_record.h"

#include <stdlib.h>

int
pt_span_input_init(struct pt_span_input *in, const char *metric,
    const struct pt_loop_opts *loop, bool cuts, const struct pt_diag *diag,
    struct pt_error *e)
{
	*in = (struct pt_span_input){.choice = {.wanted = metric, .diag = diag},
	    .named = loop->frame != NULL};
	if ((in->finder = pt_loop_finder_new(loop, e)) == NULL ||
	    (cuts && (in->cutter = pt_loop_cutter_new(e)) == NULL))
		return -1;
	return 0;
}

static struct pt_span_input *
input_of(struct pt_sink *sink)
{
	return PT_OWNER(sink, struct pt_span_input, before_filter);
}

static int
unfiltered_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	input_of(sink)->thinned = pt_filter_may_remove_loop(s);
	pt_loop_finder_begin(input_of(sink)->finder);
	return pt_stage_begin(sink, s, e);
}

static int
unfiltered_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_span_input *in = input_of(sink);

	if (pt_loop_finder_samples(in->finder, s, samples, count, e) == -1)
		return -1;
	return pt_sink_samples(in->before_filter.next, s, samples, count, e);
}

static int
unfiltered_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	if (pt_loop_finder_event(input_of(sink)->finder, s, event, e) == -1)
		return -1;
	return pt_stage_event(sink, s, event, e);
}

struct pt_sink *
pt_span_input_before_filter(struct pt_span_input *in, struct pt_sink *filter)
{
	static const struct pt_sink_ops ops = {.begin = unfiltered_begin,
	    .samples = unfiltered_samples,
	    .event = unfiltered_event,
	    .end = pt_stage_end};

	in->before_filter = (struct pt_stage){
	    {.ops = &ops, .ignores_labels = filter->ignores_labels}, filter};
	return &in->before_filter.sink;
}

void
pt_span_input_begin(struct pt_span_input *in)
{
	pt_metric_choice_begin(&in->choice);
	if (in->before_filter.next == NULL)
		pt_loop_finder_begin(in->finder);
	if (in->cutter != NULL)
		pt_loop_cutter_begin(in->cutter);
	in->nthreads = 0;
	in->disordered = false;
}

static size_t
keep_spans(struct pt_sample *samples, size_t count)
{
	size_t spans = 0;

	while (spans < count && pt_is_span(&samples[spans]))
		spans++;
	for (size_t i = spans; i < count; i++)
		if (pt_is_span(&samples[i]))
			samples[spans++] = samples[i];
	return spans;
}

int
pt_span_input_batch(struct pt_span_input *in, struct pt_section *s,
    struct pt_sample *samples, size_t *count, struct pt_error *e)
{
	size_t spans = keep_spans(samples, *count);
	pt_weight seen = 0;

	if (pt_metric_choice_update(&in->choice, s, e) == -1)
		return -1;
	if (PT_GROW(in->last_starts, in->threads_cap,
		(size_t)s->nthreads + 1) == -1)
		return pt_nomem(e);
	while (in->nthreads <= s->nthreads)
		in->last_starts[in->nthreads++] = PT_NO_TIME;
	pt_overview_samples(&in->choice.overview, s, samples, spans);
	in->has_spans |= spans > 0;
	in->has_samples |= spans < *count;
	if (in->choice.column == -1 && in->choice.wanted != NULL)
		spans = 0;
	*count = spans;
	for (const struct pt_sample *r = samples; r < samples + spans; r++) {
		in->disordered |= r->time < in->last_starts[r->thread];
		in->last_starts[r->thread] = r->time;
		seen += pt_weight_abs(pt_span_self(in, r));
	}
	in->choice.seen += seen;
	if (in->before_filter.next == NULL &&
	    pt_loop_finder_samples(in->finder, s, samples, spans, e) == -1)
		return -1;
	return in->cutter == NULL ? 0 :
				    pt_loop_cutter_samples(in->cutter, s,
					samples, spans, in->choice.column, e);
}

int
pt_span_input_event(struct pt_span_input *in, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	if (in->before_filter.next != NULL)
		return 0;
	return pt_loop_finder_event(in->finder, s, event, e);
}

int
pt_span_input_pay(struct pt_span_input *in, const struct pt_section *s,
    size_t more, struct pt_error *e)
{
	const size_t bytes = in->unpaid;

	in->unpaid = 0;
	if (pt_budget_charge(&in->budget, s, bytes, e) == -1)
		return -1;
	if (!pt_budget_allows(s, in->budget.used + more))
		return pt_budget_fail(s, e);
	return 0;
}

const struct pt_loop *
pt_span_input_end(
    struct pt_span_input *in, struct pt_section *s, struct pt_error *e)
{
	const struct pt_loop *loop;

	if (in->disordered)
		pt_warn(in->choice.diag,
		    "%s: a thread's spans are not in order of start, so its frames and profiled time may be wrong",
		    pt_section_source(s));
	if (pt_metric_choice_end(&in->choice, s, e) == -1 ||
	    (loop = pt_loop_finder_end(in->finder, s, e)) == NULL)
		return NULL;
	if (in->thinned && loop->count > 0 && loop->kind == PT_LOOP_OF_SPANS &&
	    !in->named && !pt_loop_finder_took_record(in->finder))
		pt_warn(in->choice.diag,
		    "%s: an earlier filter may have removed frames of the main loop; give its options to this tool instead",
		    pt_section_source(s));
	return loop;
}

int
pt_span_input_finish(struct pt_span_input *in, struct pt_error *e)
{
	if (!in->has_spans && in->has_samples)
		return pt_fatal(e,
		    "the input has no spans (timed calls), only samples or sums; use pt-top");
	if (!in->has_spans)
		return 0;
	if (pt_metric_choice_finish(&in->choice, e) == -1)
		return -1;
	in->unmatched =
	    pt_loop_finder_warn_unmatched(in->finder, in->choice.diag);
	return 0;
}

void
pt_span_input_free(struct pt_span_input *in)
{
	pt_metric_choice_free(&in->choice);
	pt_loop_finder_free(in->finder);
	pt_loop_cutter_free(in->cutter);
	free(in->last_starts);
}
