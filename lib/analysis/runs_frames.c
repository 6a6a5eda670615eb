#include "analysis/runs_frames.h"

#include <stdlib.h>

#include "model/loop_names.h"
#include "model/loop_record.h"

static int
frames_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_runs_frames *f = (struct pt_runs_frames *)sink;

	f->timed = false;
	f->thinned = pt_filter_may_remove_loop(s);
	pt_loop_finder_begin(f->finder);
	return pt_sink_begin(f->next, s, e);
}

static int
frames_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_runs_frames *f = (struct pt_runs_frames *)sink;

	for (size_t i = 0; i < count && !f->timed; i++)
		f->timed = samples[i].time != PT_NO_TIME;
	if (pt_loop_finder_samples(f->finder, s, samples, count, e) == -1)
		return -1;
	return pt_sink_samples(f->next, s, samples, count, e);
}

static int
frames_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_runs_frames *f = (struct pt_runs_frames *)sink;

	if (pt_loop_finder_event(f->finder, s, event, e) == -1)
		return -1;
	return pt_sink_event(f->next, s, event, e);
}

static int
frames_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_end(((struct pt_runs_frames *)sink)->next, s, e);
}

static void
frames_free(struct pt_sink *sink)
{
	pt_loop_finder_free(((struct pt_runs_frames *)sink)->finder);
	free(sink);
}

struct pt_runs_frames *
pt_runs_frames_new(
    const struct pt_loop_opts *opts, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = frames_begin,
	    .samples = frames_samples,
	    .event = frames_event,
	    .end = frames_end,
	    .free = frames_free};
	struct pt_runs_frames *f = pt_sink_new(&ops, sizeof(*f), e);

	if (f == NULL)
		return NULL;
	f->next = next;
	f->named = opts->frame != NULL;
	if ((f->finder = pt_loop_finder_new(opts, e)) == NULL) {
		free(f);
		return NULL;
	}
	return f;
}

int
pt_runs_frames_end(
    struct pt_runs_frames *f, struct pt_section *s, struct pt_error *e)
{
	/* Calls without times can be counted only after the filter. */
	if (!f->timed)
		f->thinned = pt_filter_may_remove_loop(s);
	f->loop = pt_loop_finder_end(f->finder, s, e);
	return f->loop == NULL ? -1 : 0;
}

int
pt_runs_frames_check(const struct pt_runs_frames *f, const struct pt_section *s,
    struct pt_str name, struct pt_error *e)
{
	if (!f->thinned || f->named || pt_loop_finder_took_record(f->finder) ||
	    (f->loop->count > 0 && f->loop->kind != PT_LOOP_OF_SPANS) ||
	    pt_name_hint(name) >= PT_HINT_LOOP)
		return 0;
	return pt_fatal(e,
	    "%s: a filter may have removed the main loop, so that %.*s only looks like it; %sname the frames with --frame",
	    pt_section_source(s), PT_STR_ARG(name),
	    f->timed ? "give the filter's options to this tool instead, or " :
		       "");
}
