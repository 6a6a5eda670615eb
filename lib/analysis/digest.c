#include "analysis/digest.h"

#include <stdlib.h>

#include "analysis/frametime_worst.h"
#include "analysis/timeline_index.h"
#include "analysis/tree_sides.h"

/* A chart of frames has at most this many bars. */
#define CHART_STEPS 600
#define TIMELINE_CELLS 400
#define TIMELINE_DEPTH 8

struct frame_timeline {
	uint32_t loop;
	uint64_t number;
	struct pt_timeline *timeline;
};

struct reader {
	struct pt_digest digest;
	struct pt_by by_function;
	struct pt_sample_rates rates;
	struct pt_sink *totals, *change_totals[PT_SIDES];
	struct pt_stack_totals_opts parts[3]; /* what the totals go to */
	size_t nparts;
	struct frame_timeline timelines[PT_DIGEST_FRAMES];

	/* Several analyses may give the same warning. */
	struct pt_diag warn_once;
	struct pt_strings warnings;

	/* For the current section. */
	struct pt_sink *sinks[5];
	size_t nsinks;
	struct pt_capture *capture; /* its timed records; NULL for the base */
};

static void
warn_once(void *reader, const char *text)
{
	struct reader *r = reader;
	const uint32_t known = r->warnings.count;
	uint32_t id;

	if (pt_strings_add(&r->warnings, pt_cstr(text), &id) == -1 ||
	    id > known)
		pt_warn(r->digest.opts.diag, "%s", text);
}

static bool
has_several_threads(const struct pt_section *s, const struct pt_cells *cells)
{
	for (uint32_t i = 2; i <= cells->ncontexts; i++)
		if (pt_thread_owner(s, cells->contexts[i].thread) !=
		    pt_thread_owner(s, cells->contexts[1].thread))
			return true;
	return false;
}

static int
take_cells(void *reader, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct reader *r = reader;
	struct pt_digest *d = &r->digest;

	if (d->tree.nstacks == 0)
		d->tree.by_thread =
		    d->frames->input.has_spans && has_several_threads(s, cells);
	for (size_t i = 0; i < r->nparts; i++)
		if (r->parts[i].done(r->parts[i].context, s, cells, e) == -1)
			return -1;
	return 0;
}

/*
 * A stream names the file that it came from, with a path from another command
 * or machine. A report is passed on, so it gets only the file's own name.
 */
static void
hide_source_folder(struct pt_section *s)
{
	const struct pt_str source = pt_section_get(s, PT_ATTR_SOURCE);

	if (source.p != NULL && !pt_str_equal(source, pt_string(s, s->input)))
		pt_section_set(s, PT_ATTR_SOURCE, pt_str_basename(source));
}

static void
choose_sinks(struct reader *r)
{
	struct pt_digest *d = &r->digest;

	r->nsinks = 0;
	for (size_t i = 0; i < PT_COUNT(d->opts.runs); i++)
		if (d->opts.runs[i] != NULL)
			r->sinks[r->nsinks++] = d->opts.runs[i];
	if (d->opts.has_base) {
		d->change.side = d->side;
		d->change.choice = &d->change_choices[d->side];
		r->sinks[r->nsinks++] = r->change_totals[d->side];
	}
	if (d->side == PT_NEW) {
		r->sinks[r->nsinks++] = r->totals;
		/* This one reorders the samples, so it comes last. */
		r->sinks[r->nsinks++] = &d->frames->sink;
	}
}

static int
begin_capture(struct reader *r, struct pt_section *s, struct pt_error *e)
{
	pt_sink_free((struct pt_sink *)r->capture);
	r->capture = NULL;
	if (r->digest.side == PT_BASE)
		return 0;
	if ((r->capture = pt_capture_new(e)) == NULL)
		return -1;
	return pt_sink_begin(&r->capture->sink, s, e);
}

static int
digest_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct reader *r = (struct reader *)sink;

	choose_sinks(r);
	for (size_t i = 0; i < r->nsinks; i++)
		if (pt_sink_begin(r->sinks[i], s, e) == -1)
			return -1;
	return begin_capture(r, s, e);
}

static bool
any_has_time(const struct pt_sample *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (samples[i].time != PT_NO_TIME)
			return true;
	return false;
}

static int
digest_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct reader *r = (struct reader *)sink;

	if (r->capture != NULL && any_has_time(samples, count) &&
	    pt_sink_samples(&r->capture->sink, s, samples, count, e) == -1)
		return -1;
	for (size_t i = 0; i < r->nsinks; i++)
		if (pt_sink_samples(r->sinks[i], s, samples, count, e) == -1)
			return -1;
	return 0;
}

static int
digest_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct reader *r = (struct reader *)sink;

	for (size_t i = 0; i < r->nsinks; i++)
		if (pt_sink_event(r->sinks[i], s, event, e) == -1)
			return -1;
	return r->capture == NULL ?
	    0 :
	    pt_sink_event(&r->capture->sink, s, event, e);
}

static bool
is_of_frame(const struct frame_timeline *t, const struct pt_frametime *frame)
{
	return t->timeline != NULL && t->loop == frame->loop &&
	    t->number == frame->number;
}

/* The place of a timeline whose frame is not among the worst, now emptied. */
static struct frame_timeline *
free_place(struct reader *r)
{
	const struct pt_frametimes *f = r->digest.frames;

	for (struct frame_timeline *t = r->timelines;; t++) {
		bool needed = false;

		for (size_t i = 0; i < f->nkept; i++)
			needed |= is_of_frame(t, &f->kept[i]);
		if (!needed) {
			pt_timeline_free(t->timeline);
			t->timeline = NULL;
			return t;
		}
	}
}

/* The section's id for the thread of the last loop. */
static uint32_t
loop_thread(const struct pt_frametimes *f, const struct pt_section *s)
{
	for (uint32_t id = 1; id <= s->nthreads; id++)
		if (pt_ids_get(&f->thread_table.thread_rows, id) ==
		    f->loops[f->nloops].thread_row)
			return id;
	return 0;
}

/* Lay out those of the worst frames so far that are in the last capture. */
static int
lay_out_frames(struct reader *r, struct pt_error *e)
{
	struct pt_frametimes *f = r->digest.frames;
	/* A loop without frames only puts its thread first. */
	const struct pt_loop loop = {
	    .thread = loop_thread(f, r->capture->at->section)};
	struct pt_timeline_index *index = NULL;
	int status = 0;

	pt_worst_rank(f, 0, PT_DIGEST_FRAMES);
	for (size_t i = 0; i < f->nkept && status == 0; i++) {
		const struct pt_frametime *frame = &f->kept[i];
		const struct pt_timeline_opts window = {.since = frame->start,
		    .until = frame->start + frame->duration,
		    .cells = TIMELINE_CELLS,
		    .depth = TIMELINE_DEPTH,
		    .loop = &loop};
		struct frame_timeline *t;

		if (frame->loop != f->nloops ||
		    pt_frametime_excess(f, frame) <= 0)
			continue;
		if (index == NULL &&
		    (index = pt_timeline_index_new(
			 r->capture, 0, r->digest.opts.metric, e)) == NULL)
			return -1;
		t = free_place(r);
		*t = (struct frame_timeline){frame->loop, frame->number,
		    pt_timeline_layout(index, &window, e)};
		status = t->timeline == NULL ? -1 : 0;
	}
	pt_timeline_index_free(index);
	return status;
}

static int
digest_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct reader *r = (struct reader *)sink;
	const uint32_t earlier_loops = r->digest.frames->nloops;
	int status = 0;

	hide_source_folder(s);
	for (size_t i = 0; i < r->nsinks; i++)
		if (pt_sink_end(r->sinks[i], s, e) == -1)
			return -1;
	if (r->digest.frames->nloops > earlier_loops) {
		status = pt_sink_end(&r->capture->sink, s, e);
		r->digest.lacks_memory |= r->capture->sums_only;
		if (status == 0 && !r->capture->sums_only &&
		    r->capture->at->start != PT_NO_TIME)
			status = lay_out_frames(r, e);
	}
	pt_sink_free((struct pt_sink *)r->capture);
	r->capture = NULL;
	return status;
}

static int
finish_change(struct reader *r, struct pt_error *e)
{
	struct pt_digest *d = &r->digest;

	/* The table of runs gives the same warnings. */
	if (pt_sink_finish(r->change_totals[PT_BASE], e) == -1 ||
	    pt_sink_finish(r->change_totals[PT_NEW], e) == -1 ||
	    pt_tree_match_sides(&d->change, &d->change_choices[PT_BASE],
		&d->change_choices[PT_NEW], true, e) == -1)
		return -1;
	return pt_tree_finish(&d->change, e);
}

static int
digest_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct reader *r = (struct reader *)sink;
	struct pt_digest *d = &r->digest;

	/* Unlike pt-frames, a digest has other things to say about samples. */
	d->frames->input.has_samples = false;
	if (pt_sink_finish(r->totals, e) == -1 ||
	    pt_sink_finish(&d->frames->sink, e) == -1 ||
	    pt_tree_finish(&d->tree, e) == -1 ||
	    (d->opts.listing != NULL &&
		pt_listing_end(d->opts.listing, e) == -1))
		return -1;
	return d->opts.has_base ? finish_change(r, e) : 0;
}

static void
digest_free(struct pt_sink *sink)
{
	struct reader *r = (struct reader *)sink;
	struct pt_digest *d = &r->digest;

	for (size_t i = 0; i < PT_DIGEST_FRAMES; i++)
		pt_timeline_free(r->timelines[i].timeline);
	for (size_t side = 0; side < PT_SIDES; side++) {
		pt_sink_free(r->change_totals[side]);
		pt_metric_choice_free(&d->change_choices[side]);
	}
	pt_sink_free(r->totals);
	pt_sink_free((struct pt_sink *)r->capture);
	pt_sink_free((struct pt_sink *)d->frames);
	pt_metric_choice_free(&d->choice);
	pt_flat_free(&d->functions);
	pt_tree_free(&d->tree);
	pt_tree_free(&d->change);
	pt_sample_rates_free(&r->rates);
	pt_strings_free(&r->warnings);
	free(r);
}

/* The table, the tree and the listing share one sum for each stack. */
static int
start_totals(struct reader *r, struct pt_error *e)
{
	struct pt_digest *d = &r->digest;
	const struct pt_stack_totals_opts opts = {.choice = &d->choice,
	    .by_thread = true,
	    .needs_lines = d->opts.listing != NULL,
	    .done = take_cells,
	    .context = r};

	d->choice = (struct pt_metric_choice){
	    .wanted = d->opts.metric, .diag = &r->warn_once};
	if (pt_by_parse(&r->by_function, "function", e) == -1)
		return -1;
	d->functions.by = &r->by_function;
	r->parts[r->nparts++] = pt_flat_totals_opts(&d->functions, &d->choice);
	r->parts[r->nparts++] = pt_tree_totals_opts(&d->tree, &d->choice);
	if (d->opts.listing != NULL)
		r->parts[r->nparts++] =
		    pt_listing_totals_opts(d->opts.listing, &d->choice);
	return (r->totals = pt_stack_totals_new(&opts, e)) == NULL ? -1 : 0;
}

static int
start_change(struct reader *r, struct pt_error *e)
{
	struct pt_digest *d = &r->digest;

	d->change.rates = &r->rates;
	for (size_t side = 0; side < PT_SIDES; side++) {
		const struct pt_stack_totals_opts opts =
		    pt_tree_totals_opts(&d->change, &d->change_choices[side]);

		d->change_choices[side].wanted = d->opts.metric;
		if ((r->change_totals[side] = pt_stack_totals_new(&opts, e)) ==
		    NULL)
			return -1;
	}
	return 0;
}

static int
start_frames(struct reader *r, struct pt_error *e)
{
	struct pt_digest *d = &r->digest;
	const struct pt_frametimes_opts opts = {.keep = PT_KEEP_WORST,
	    .worst = PT_DIGEST_FRAMES,
	    .explain = true,
	    .outline_steps = CHART_STEPS,
	    .budget = d->opts.budget,
	    .metric = d->opts.metric,
	    .loop = d->opts.loop,
	    .diag = &r->warn_once};

	return (d->frames = pt_frametimes_new(&opts, e)) == NULL ? -1 : 0;
}

struct pt_digest *
pt_digest_new(const struct pt_digest_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = digest_begin,
	    .samples = digest_samples,
	    .event = digest_event,
	    .end = digest_end,
	    .finish = digest_finish,
	    .free = digest_free};
	struct reader *r = pt_sink_new(&ops, sizeof(*r), e);

	if (r == NULL)
		return NULL;
	r->digest.opts = *opts;
	r->digest.sink.ignores_labels = true;
	for (size_t i = 0; i < PT_COUNT(opts->runs); i++)
		r->digest.sink.ignores_labels &=
		    opts->runs[i] == NULL || opts->runs[i]->ignores_labels;
	r->warn_once = (struct pt_diag){.warn = warn_once, .context = r};
	if (start_totals(r, e) == -1 || start_frames(r, e) == -1 ||
	    (opts->has_base && start_change(r, e) == -1)) {
		digest_free(&r->digest.sink);
		return NULL;
	}
	return &r->digest;
}

struct pt_timeline *
pt_digest_timeline(const struct pt_digest *d, const struct pt_frametime *frame)
{
	const struct reader *r = (const struct reader *)d;

	for (size_t i = 0; i < PT_DIGEST_FRAMES; i++)
		if (is_of_frame(&r->timelines[i], frame))
			return r->timelines[i].timeline;
	return NULL;
}
