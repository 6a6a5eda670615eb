#include "view/frames.h"

#include <stdlib.h>

#include "analysis/order.h"
#include "transform/loop_stage.h"

static int
longest_first(const void *loop, uint32_t a, uint32_t b)
{
	const struct pt_loop_frame *frames =
	    ((const struct pt_loop *)loop)->frames;

	if (frames[a - 1].duration == frames[b - 1].duration)
		return PT_ORDER(a, b);
	return PT_ORDER(frames[b - 1].duration, frames[a - 1].duration);
}

int
pt_view_frames_find(
    struct pt_view_frames *f, const struct pt_diag *diag, struct pt_error *e)
{
	static const struct pt_sink_ops ignore_all = {0};
	struct pt_sink nowhere = {.ops = &ignore_all};
	int status;

	if ((f->finder = pt_loop_stage(
		 &f->opts, &f->loop, diag, &nowhere, e)) == NULL)
		return -1;
	status = pt_capture_replay_section(f->capture, f->section,
	    (struct pt_replay){.kind = PT_REPLAY_ALL}, f->finder, e);
	if (status == 0)
		status = pt_sink_finish(f->finder, e);
	f->loop.name = 0; /* it was a string of the replay's own section */
	if (status == 0)
		f->by_duration =
		    pt_sorted_ids(f->loop.count, longest_first, &f->loop, e);
	return f->by_duration == NULL ? -1 : 0;
}

/* A stage that ends the replay when the viewer no longer wants it. */
struct stopper {
	struct pt_stage stage;
	const atomic_bool *cancelled;
};

static int
pass_unless_cancelled(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	const struct stopper *stopper = (struct stopper *)sink;

	if (*stopper->cancelled)
		return pt_fatal(e, "cancelled");
	return pt_sink_samples(stopper->stage.next, s, samples, count, e);
}

static void *
explain(void *frames)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = pass_unless_cancelled,
	    .event = pt_stage_event,
	    .end = pt_stage_end};
	struct pt_view_frames *f = frames;
	const struct pt_frametimes_opts opts = {.worst = PT_EXPLAINED_FRAMES,
	    .explain = true,
	    .budget = PT_NO_TIME,
	    .loop = f->opts};
	struct pt_frametimes *worst = pt_frametimes_new(&opts, &f->error);
	struct stopper stopper = {
	    {{.ops = &ops}, (struct pt_sink *)worst}, &f->cancelled};

	if (worst != NULL &&
	    pt_capture_replay_section(f->capture, f->section,
		(struct pt_replay){.kind = PT_REPLAY_ALL}, &stopper.stage.sink,
		&f->error) == 0 &&
	    pt_sink_finish(&worst->sink, &f->error) == 0)
		f->worst = worst;
	else
		pt_sink_free(stopper.stage.next);
	f->finished = true;
	return NULL;
}

void
pt_view_frames_explain(struct pt_view_frames *f)
{
	int code;

	if (f->explaining != PT_EXPLAINING_NOT_STARTED)
		return;
	code = pthread_create(&f->thread, NULL, explain, f);
	f->explaining = code == 0 ? PT_EXPLAINING_RUNS : PT_EXPLAINING_DONE;
	if (code != 0)
		pt_fatal(
		    &f->error, "cannot start a thread: %s", strerror(code));
}

void
pt_view_frames_check(struct pt_view_frames *f, bool wait)
{
	if (f->explaining != PT_EXPLAINING_RUNS || !(wait || f->finished))
		return;
	pthread_join(f->thread, NULL);
	f->explaining = PT_EXPLAINING_DONE;
}

const struct pt_frametime *
pt_view_frames_why(const struct pt_view_frames *f, size_t number)
{
	if (f->explaining != PT_EXPLAINING_DONE || f->worst == NULL)
		return NULL;
	for (size_t i = 0; i < f->worst->nkept; i++)
		if (f->worst->kept[i].number == number)
			return &f->worst->kept[i];
	return NULL;
}

void
pt_view_frames_free(struct pt_view_frames *f)
{
	f->cancelled = true;
	pt_view_frames_check(f, true);
	pt_sink_free((struct pt_sink *)f->worst);
	pt_sink_free(f->finder);
	free(f->by_duration);
	*f = (struct pt_view_frames){0};
}
