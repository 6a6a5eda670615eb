#include "analysis/frametime.h"

#include <stdlib.h>

#include "analysis/frametime_worst.h"
#include "model/loss.h"

struct collector {
	struct pt_frametimes frames;
	struct pt_background *background; /* NULL unless frames are explained */
};

static int
trace_outline(
    struct pt_frametime_loop *to, const struct pt_loop *loop, size_t steps)
{
	to->steps = PT_MIN(loop->count, steps);
	if (to->steps == 0)
		return 0;
	if ((to->outline = calloc(to->steps, sizeof(*to->outline))) == NULL)
		return -1;
	for (size_t step = 0, i = 0; step < to->steps; step++)
		for (; i < (step + 1) * loop->count / to->steps; i++)
			to->outline[step] =
			    PT_MAX(to->outline[step], loop->frames[i].duration);
	return 0;
}

static int
summarize(
    struct pt_frametime_loop *to, const struct pt_loop *loop, int64_t budget)
{
	struct pt_series times = {0};
	int status = 0;

	for (size_t i = 0; i < loop->count && status == 0; i++) {
		to->over_budget +=
		    budget != PT_NO_TIME && loop->frames[i].duration > budget;
		status = pt_series_add(&times, loop->frames[i].duration);
	}
	to->times = pt_series_summarize(&times);
	pt_series_free(&times);
	return status;
}

static int
add_loop(struct pt_frametimes *f, const struct pt_section *s,
    const struct pt_loop *loop, bool is_main, struct pt_error *e)
{
	struct pt_thread_table *names = &f->thread_table;
	struct pt_frametime_loop *to;

	if (PT_GROW(f->loops, f->loops_cap, (size_t)f->nloops + 2) == -1)
		return pt_nomem(e);
	to = &f->loops[++f->nloops];
	*to =
	    (struct pt_frametime_loop){.kind = loop->kind, .is_main = is_main};
	to->thread_row = pt_thread_table_add(names, s, loop->thread);
	to->name = pt_thread_table_add_name(names, pt_string(s, loop->name));
	to->input = pt_thread_table_add_name(names, pt_string(s, s->input));
	if (names->failed || summarize(to, loop, f->opts.budget) == -1 ||
	    trace_outline(to, loop, f->opts.outline_steps) == -1)
		return pt_nomem(e);
	if (is_main) {
		f->total += loop->count;
		f->over_budget += to->over_budget;
	}
	f->input.unpaid += to->steps * sizeof(*to->outline);
	return pt_span_input_pay(&f->input, s, pt_frametimes_size(f), e);
}

static int
add_other_loops(struct pt_frametimes *f, const struct pt_section *s,
    size_t first, struct pt_error *e)
{
	const struct pt_loop_finder *finder = f->input.finder;
	int status = 0;

	for (size_t i = first; i < pt_loop_finder_count(finder) && status == 0;
	     i++) {
		struct pt_loop loop = {0};

		f->other_loops++;
		if (f->opts.keep != PT_KEEP_NONE)
			continue;
		status = pt_loop_finder_get(finder, i, &loop, e);
		if (status == 0 && loop.count > 0)
			status = add_loop(f, s, &loop, false, e);
		pt_loop_free(&loop);
	}
	return status;
}

static int
keep_all(struct pt_frametimes *f, const struct pt_section *s,
    const struct pt_loop *loop, struct pt_error *e)
{
	if (pt_span_input_pay(&f->input, s,
		pt_frametimes_size(f) + loop->count * sizeof(*f->kept),
		e) == -1)
		return -1;
	if (PT_GROW(f->kept, f->kept_cap, f->nkept + loop->count) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < loop->count; i++)
		f->kept[f->nkept++] =
		    (struct pt_frametime){.start = loop->frames[i].start,
			.duration = loop->frames[i].duration,
			.number = i,
			.loop = f->nloops};
	return 0;
}

static int
check_for_gate(
    const struct pt_section *s, const struct pt_loop *loop, struct pt_error *e)
{
	if (pt_section_is_incomplete(s))
		return pt_fatal(e,
		    "%s: the capture is incomplete, so it cannot pass a gate",
		    pt_section_source(s));
	if (loop->count == 0)
		return pt_fatal(e,
		    "%s: no frames to hold to the budget; --frame can name them",
		    pt_section_source(s));
	return 0;
}

static int
frames_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	(void)s;
	pt_span_input_begin(&c->frames.input);
	pt_thread_table_begin(&c->frames.thread_table);
	if (c->frames.opts.keep != PT_KEEP_WORST || !c->frames.opts.explain)
		return 0;
	pt_background_free(c->background);
	c->background = pt_background_new(e);
	return c->background == NULL ? -1 : 0;
}

static int
frames_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_frametimes *f = (struct pt_frametimes *)sink;

	return pt_span_input_batch(&f->input, s, samples, &count, e);
}

static int
frames_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	if (c->background != NULL &&
	    pt_background_event(c->background, s, event, e) == -1)
		return -1;
	return pt_span_input_event(&c->frames.input, s, event, e);
}

static int
frames_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_frametimes *f = &c->frames;
	const struct pt_loop *loop = pt_span_input_end(&f->input, s, e);
	const uint32_t earlier = f->nloops;

	if (loop == NULL)
		return -1;
	if (pt_section_runs(s) == 0 && !pt_section_is_loss(s))
		return 0;
	if (f->opts.is_gate && check_for_gate(s, loop, e) == -1)
		return -1;
	if (loop->count > 0 &&
	    (add_loop(f, s, loop, true, e) == -1 ||
		(f->opts.keep == PT_KEEP_ALL &&
		    keep_all(f, s, loop, e) == -1) ||
		(f->opts.keep == PT_KEEP_WORST &&
		    pt_worst_add_loop(f, s, loop, c->background, e) == -1)))
		return -1;
	if (add_other_loops(f, s, loop->count > 0, e) == -1)
		return -1;
	/* A thread without frames can still share the name of one with them. */
	for (uint32_t i = s->nthreads; i > 0 && f->nloops > earlier; i--)
		if (pt_thread_table_add(&f->thread_table, s, i) == 0)
			return pt_nomem(e);
	return pt_span_input_pay(&f->input, s, pt_frametimes_size(f), e);
}

static int
frames_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct pt_frametimes *f = (struct pt_frametimes *)sink;

	if (f->opts.keep == PT_KEEP_WORST)
		pt_worst_rank(f, 0, f->opts.worst);
	/* Frame marks alone are enough for frame times. */
	if (f->total > 0)
		f->input.has_samples = false;
	if (pt_span_input_finish(&f->input, e) == -1)
		return -1;
	if (f->opts.is_gate && f->total == 0)
		return pt_fatal(e, "no frames to hold to the budget");
	return 0;
}

static void
frames_free(struct pt_sink *sink)
{
	struct pt_frametimes *f = (struct pt_frametimes *)sink;

	pt_background_free(((struct collector *)sink)->background);
	for (uint32_t id = 1; id <= f->nloops; id++)
		free(f->loops[id].outline);
	pt_span_input_free(&f->input);
	pt_thread_table_free(&f->thread_table);
	free(f->loops);
	free(f->paths);
	free(f->kept);
	free(f->parts);
	free(f->meanwhile);
	free(f->recurrences);
	free(f);
}

struct pt_frametimes *
pt_frametimes_new(const struct pt_frametimes_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = frames_begin,
	    .samples = frames_samples,
	    .event = frames_event,
	    .end = frames_end,
	    .finish = frames_finish,
	    .free = frames_free};
	struct pt_frametimes *f =
	    pt_sink_new(&ops, sizeof(struct collector), e);

	if (f == NULL)
		return NULL;
	f->opts = *opts;
	f->sink.ignores_labels = true;
	if (pt_span_input_init(&f->input, opts->metric, &opts->loop,
		opts->keep == PT_KEEP_WORST, opts->diag, e) == -1) {
		frames_free(&f->sink);
		return NULL;
	}
	return f;
}
