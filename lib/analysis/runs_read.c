#include "analysis/runs_read.h"

#include <stdlib.h>

#include "analysis/busy.h"
#include "analysis/runs_frames.h"
#include "analysis/runs_tally.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/attrs.h"
#include "model/loss.h"

struct reader {
	struct pt_sink sink;
	struct pt_runs *runs;
	struct pt_runs_tally tally;
	struct pt_sink *totals;
	/*
	 * A second set of totals: of what lies inside frames if those are
	 * needed, and otherwise of the sampled event.
	 */
	struct pt_sink *second;
	struct pt_metric_choice second_choice;
	struct pt_runs_frames *frames; /* NULL unless frames are needed */
	struct pt_loop_cutter *cutter;
	struct pt_buf event, scratch;
	bool has_spans;

	/* For the current section. */
	bool tallied;
	uint32_t last_labels;
	struct pt_section *s;
	const struct pt_loop *loop; /* NULL unless it has frames */

	struct pt_run run;
	pt_weight frame_weight;
};

static int
reader_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct reader *d = (struct reader *)sink;
	const struct pt_runs *r = d->runs;

	d->s = s;
	d->loop = NULL;
	d->run = (struct pt_run){
	    .group = r->opts.group_by == PT_GROUP_BY_CALLER ? r->group : 0};
	d->last_labels = 0;
	d->tallied = false;
	pt_runs_tally_begin(&d->tally);
	pt_metric_choice_free(&d->second_choice);
	d->second_choice = (struct pt_metric_choice){0};
	if (d->frames != NULL)
		pt_loop_cutter_begin(d->cutter);
	if (pt_sink_begin(d->totals, s, e) == -1)
		return -1;
	return pt_sink_begin(d->second, s, e);
}

/* Take the run's group from a list of labels, if that has the label. */
static int
note_labels(struct reader *d, struct pt_str labels, struct pt_error *e)
{
	struct pt_runs *r = d->runs;
	struct pt_attr label;
	uint32_t id;

	while (pt_attr_next(&labels, &label)) {
		if (!pt_str_is(
			pt_unescape(&d->scratch, label.key), r->opts.label))
			continue;
		if (pt_strings_add(&r->names,
			pt_unescape(&d->scratch, label.value), &id) == -1)
			return pt_nomem(e);
		if (d->run.group != 0 && d->run.group != id)
			return pt_fatal(e,
			    "%s: the label %s has several values, such as %s and %s, but a capture is one run and belongs to one point; give the captures unmerged",
			    pt_section_source(d->s), r->opts.label,
			    pt_strings_get(&r->names, d->run.group).p,
			    pt_strings_get(&r->names, id).p);
		d->run.group = id;
	}
	return d->scratch.failed ? pt_nomem(e) : 0;
}

/* Make the second totals sum the metric of this name. */
static int
choose_second(struct reader *d, struct pt_str name, struct pt_error *e)
{
	d->event.len = 0;
	pt_buf_add(&d->event, name);
	d->second_choice.wanted = pt_buf_cstr(&d->event);
	return d->event.failed ? pt_nomem(e) : 0;
}

/* The rates may turn out to differ, and a pipe cannot be read again. */
static int
sum_event(struct reader *d, struct pt_sample *samples, size_t count,
    struct pt_error *e)
{
	const struct pt_runs *r = d->runs;
	struct pt_sampled_event event;

	if (d->second_choice.wanted == NULL) {
		if (r->opts.metric != NULL || r->opts.per == PT_OVER_WHOLE ||
		    !pt_sampled_event(d->s, &r->choice, &event) ||
		    event.column == -1)
			return 0;
		if (choose_second(d, event.name, e) == -1)
			return -1;
	}
	return pt_sink_samples(d->second, d->s, samples, count, e);
}

static int
reader_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct reader *d = (struct reader *)sink;
	const struct pt_runs *r = d->runs;

	for (size_t i = 0; i < count && r->opts.group_by == PT_GROUP_BY_LABEL;
	     i++) {
		if (samples[i].labels != d->last_labels &&
		    note_labels(d, pt_labels(s, samples[i].labels), e) == -1)
			return -1;
		d->last_labels = samples[i].labels;
	}
	if (r->opts.stat != PT_STAT_NONE) {
		if (pt_metric_choice_update(&d->runs->choice, s, e) == -1 ||
		    pt_runs_tally_spans(&d->tally, s, samples, count, e) == -1)
			return -1;
		d->has_spans |= d->tally.ntouched > 0;
		return 0;
	}
	if (pt_sink_samples(d->totals, s, samples, count, e) == -1)
		return -1;
	if (d->frames == NULL)
		return sum_event(d, samples, count, e);
	return pt_loop_cutter_samples(
	    d->cutter, s, samples, count, r->choice.column, e);
}

/* Numbers per frame compare only if a frame means the same in every run. */
static int
agree_on_loop(struct reader *d, struct pt_str name, struct pt_error *e)
{
	struct pt_runs *r = d->runs;

	if (pt_runs_frames_check(d->frames, d->s, name, e) == -1)
		return -1;
	if (r->loop.len == 0)
		pt_buf_add(&r->loop, name);
	if (r->loop.failed)
		return pt_nomem(e);
	if (r->opts.frame != NULL || pt_str_equal(name, pt_buf_str(&r->loop)))
		return 0;
	return pt_fatal(e,
	    "%s: its main loop is %.*s, but that of an earlier capture is %s; name the frames with --frame",
	    pt_section_source(d->s), PT_STR_ARG(name), pt_buf_cstr(&r->loop));
}

static int
no_frames(const struct reader *d, struct pt_error *e)
{
	const struct pt_runs_opts *o = &d->runs->opts;

	if (d->frames->timed)
		pt_loop_finder_warn_unmatched(d->frames->finder, o->diag);
	return pt_fatal(e,
	    "%s: --%s frame finds no frames: they are the %scalls of a span, which --frame can name",
	    pt_section_source(d->s),
	    o->group_by == PT_GROUP_BY_FRAME ? "over" : "per",
	    o->group_by == PT_GROUP_BY_FRAME ? "timed " : "");
}

/* A merge or a pprof file has no times, but it may still count the calls. */
static int
count_frames(struct reader *d, const struct pt_cells *cells, struct pt_error *e)
{
	const struct pt_runs *r = d->runs;
	struct pt_frame_count frames = {.pattern = r->opts.frame,
	    .pattern_flags = r->opts.pattern_flags,
	    .likely = pt_buf_str(&r->loop),
	    .diag = r->opts.diag};

	if (d->frames->timed || r->opts.group_by == PT_GROUP_BY_FRAME)
		return no_frames(d, e);
	if (pt_count_frames(&frames, d->s, cells, e) == -1)
		return -1;
	if ((d->run.frames = frames.count) <= 0)
		return no_frames(d, e);
	return agree_on_loop(d, frames.name, e);
}

static int
take_totals(void *reader, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct reader *d = reader;
	const struct pt_runs *r = d->runs;

	if (pt_section_runs(s) == 0)
		return 0;
	d->tallied = true;
	if (r->opts.stat != PT_STAT_NONE)
		return pt_runs_tally_statistic(&d->tally, s, &d->run, e);
	if (d->loop != NULL)
		return pt_busy_weight(s, cells, &d->run.busy, e);
	/* A run without any record is a true zero, or else dead. */
	if (d->frames != NULL &&
	    (cells->count > 0 || d->frames->timed ||
		r->opts.group_by == PT_GROUP_BY_FRAME) &&
	    count_frames(d, cells, e) == -1)
		return -1;
	return pt_runs_tally_cells(
	    &d->tally, s, cells, PT_MEASURE_VALUE, &d->run, e);
}

static int
take_second(void *reader, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct reader *d = reader;

	if (!d->tallied)
		return 0;
	if (d->frames != NULL)
		return pt_runs_tally_cells(
		    &d->tally, s, cells, PT_MEASURE_VALUE, &d->run, e);
	d->run.has_event = true;
	return pt_runs_tally_cells(
	    &d->tally, s, cells, PT_MEASURE_EVENT_VALUE, NULL, e);
}

/* Pass the pieces of frames to the second totals, as samples. */
static int
sum_pieces(void *reader, size_t frame, const struct pt_piece *pieces,
    size_t count, struct pt_error *e)
{
	struct reader *d = reader;
	const struct pt_metric_choice *choice = &d->runs->choice;
	pt_weight values[PT_MAX_METRICS];

	(void)frame;
	for (const struct pt_piece *p = pieces; p < pieces + count; p++) {
		struct pt_sample sample = {p->node, p->thread, p->labels,
		    PT_NO_TIME, PT_NO_TIME, values, NULL};

		if (choice->calls_column != -1)
			values[choice->calls_column] = pt_weight_of(p->is_call);
		values[choice->column] = p->self;
		if (pt_sink_samples(d->second, d->s, &sample, 1, e) == -1)
			return -1;
	}
	return 0;
}

static int
skip_frame(void *reader, size_t frame, struct pt_error *e)
{
	(void)reader, (void)frame, (void)e;
	return 0;
}

static int
add_pieces(void *reader, size_t frame, const struct pt_piece *pieces,
    size_t count, struct pt_error *e)
{
	struct reader *d = reader;

	(void)frame;
	for (size_t i = 0; i < count; i++)
		d->frame_weight += pieces[i].self;
	return pt_runs_tally_pieces(&d->tally, d->s, pieces, count, e);
}

static int
add_frame_as_run(void *reader, size_t frame, struct pt_error *e)
{
	struct reader *d = reader;
	struct pt_run run = d->run;

	run.group = (uint32_t)frame;
	run.start = d->loop->frames[frame].start;
	run.time = pt_loop_turn_end(d->loop, frame) - run.start;
	run.whole = d->frame_weight;
	run.busy /= run.frames;
	run.frames = 1;
	d->frame_weight = 0;
	if (pt_runs_tally_frame(&d->tally, d->s, &run, e) == -1)
		return -1;
	return pt_runs_add_run(d->runs, d->s, run, e);
}

/* Cut all threads at the frames of the main loop. */
static int
cut_at_frames(struct reader *d, struct pt_error *e)
{
	static const struct pt_cut_ops as_one_run = {sum_pieces, skip_frame};
	static const struct pt_cut_ops as_runs = {add_pieces, add_frame_as_run};
	const struct pt_runs *r = d->runs;

	d->run.frames = (int64_t)d->loop->count;
	if (agree_on_loop(d, pt_string(d->s, d->loop->name), e) == -1)
		return -1;
	if (r->opts.group_by == PT_GROUP_BY_FRAME)
		return pt_loop_cutter_cut(d->cutter, d->loop, &as_runs, d, e);
	if (choose_second(d, pt_buf_str(&r->choice.name), e) == -1 ||
	    pt_loop_cutter_cut(d->cutter, d->loop, &as_one_run, d, e) == -1)
		return -1;
	return pt_sink_end(d->second, d->s, e);
}

static bool
is_empty(const struct pt_section *s)
{
	for (size_t i = 0; i < s->nmetrics; i++)
		if (s->metrics[i].total != 0)
			return false;
	return true;
}

/* If a filter left no samples, the label is in an attr. */
static int
settle_label(struct reader *d, struct pt_error *e)
{
	const struct pt_str labels = pt_section_get(d->s, PT_ATTR_LABELS);

	if (d->run.group == 0 && labels.p != NULL &&
	    note_labels(d, labels, e) == -1)
		return -1;
	if (d->run.group != 0)
		return 0;
	return pt_fatal(e,
	    "%s: it has no label %s, so it belongs to no point; pt-bundle create --set-label gives captures a label",
	    pt_section_source(d->s), d->runs->opts.label);
}

static int
add_run(struct reader *d, struct pt_error *e)
{
	struct pt_runs *r = d->runs;
	struct pt_sampled_event event;

	if (r->choice.column != -1)
		d->run.size = d->s->metrics[r->choice.column].total;
	if (pt_sampled_event(d->s, &r->choice, &event))
		d->run.period = event.period;
	pt_sample_rates_add(&r->rates, d->s, &r->choice);
	if (r->opts.per == PT_OVER_SECONDS && d->run.time == 0 &&
	    d->run.whole > 0)
		return pt_fatal(e,
		    "%s: --per second needs a duration, and it records none",
		    pt_section_source(d->s));
	if (r->opts.group_by == PT_GROUP_BY_LABEL && settle_label(d, e) == -1)
		return -1;
	if (d->tallied && d->loop != NULL && cut_at_frames(d, e) == -1)
		return -1;
	if (r->opts.group_by == PT_GROUP_BY_FRAME)
		return 0;
	return pt_runs_add_run(r, d->s, d->run, e);
}

static int
reader_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct reader *d = (struct reader *)sink;

	d->runs->has_loss |= pt_section_is_loss(s);
	d->run.merged = pt_section_runs(s);
	d->run.time = pt_section_time(s);
	if (d->frames != NULL && pt_runs_frames_end(d->frames, s, e) == -1)
		return -1;
	if (d->frames != NULL && d->frames->loop->count > 0)
		d->loop = d->frames->loop;
	if (pt_sink_end(d->totals, s, e) == -1 ||
	    (d->second_choice.wanted != NULL &&
		pt_sink_end(d->second, s, e) == -1))
		return -1;
	/* A capture of other metrics is left out, but an empty one is a run. */
	if (d->run.merged == 0 || (!d->tallied && !is_empty(s)))
		return 0;
	return add_run(d, e);
}

static int
reader_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct reader *d = (struct reader *)sink;
	struct pt_runs *r = d->runs;
	int differ = 0;

	if (pt_sink_finish(d->totals, e) == -1)
		return -1;
	if (r->opts.stat != PT_STAT_NONE && !d->has_spans &&
	    !r->choice.filtered)
		return pt_fatal(e,
		    "--stat compares the durations of spans (timed calls), and the input has only samples or sums");
	if (r->ignore != NULL)
		pt_pattern_warn_unmatched(r->ignore, "row", r->opts.diag);
	if (pt_runs_can_test_whole(r))
		differ = pt_sample_rates_check(&r->rates, &r->choice, e);
	r->by_event = differ == 1;
	return differ == -1 ? -1 : 0;
}

static void
reader_free(struct pt_sink *sink)
{
	struct reader *d = (struct reader *)sink;

	pt_runs_tally_free(&d->tally);
	pt_sink_free(d->totals);
	pt_sink_free(d->second);
	pt_metric_choice_free(&d->second_choice);
	pt_sink_free((struct pt_sink *)d->frames);
	pt_loop_cutter_free(d->cutter);
	pt_buf_free(&d->event);
	pt_buf_free(&d->scratch);
	free(d);
}

static int
start_reader(struct reader *d, bool needs_frames, struct pt_error *e)
{
	const struct pt_runs_opts *o = &d->runs->opts;
	const struct pt_loop_opts loop = {.frame = o->frame,
	    .pattern_flags = o->pattern_flags,
	    .takes_record = true};
	struct pt_stack_totals_opts totals =
	    pt_by_totals_opts(o->by, &d->runs->choice);

	totals.by_thread = true; /* to tell idle threads from busy ones */
	totals.context = d;
	totals.done = take_totals;
	if ((d->totals = pt_stack_totals_new(&totals, e)) == NULL)
		return -1;
	totals.choice = &d->second_choice;
	totals.done = take_second;
	if ((d->second = pt_stack_totals_new(&totals, e)) == NULL)
		return -1;
	if (needs_frames &&
	    ((d->frames = pt_runs_frames_new(&loop, &d->sink, e)) == NULL ||
		(d->cutter = pt_loop_cutter_new(e)) == NULL))
		return -1;
	return 0;
}

struct pt_sink *
pt_runs_sink(struct pt_runs *r, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = reader_begin,
	    .samples = reader_samples,
	    .end = reader_end,
	    .finish = reader_finish,
	    .free = reader_free};

	const bool needs_frames = r->opts.per == PT_OVER_FRAMES ||
	    r->opts.group_by == PT_GROUP_BY_FRAME;
	struct reader *d = pt_sink_new(&ops, sizeof(*d), e);

	if (d == NULL)
		return NULL;
	d->runs = d->tally.runs = r;
	if (start_reader(d, needs_frames, e) == -1) {
		reader_free(&d->sink);
		return NULL;
	}
	d->sink.ignores_labels =
	    d->totals->ignores_labels && r->opts.group_by != PT_GROUP_BY_LABEL;
	return &d->sink;
}

struct pt_sink *
pt_runs_before_filter(struct pt_sink *sink, struct pt_sink *filter)
{
	struct pt_runs_frames *frames = ((struct reader *)sink)->frames;

	if (frames == NULL)
		return filter;
	frames->next = filter;
	frames->sink.ignores_labels = filter->ignores_labels;
	return &frames->sink;
}
