#include "transform/frame_window.h"

#include <inttypes.h>
#include <stdlib.h>

#include "transform/clip.h"
#include "transform/record_queue.h"
#include "transform/stage.h"

struct frame_stage {
	struct pt_stage stage;
	struct pt_frame_window *frame;
	struct pt_record_queue queue;
};

static int
frame_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	pt_loop_finder_begin(((struct frame_stage *)sink)->frame->finder);
	return pt_stage_begin(sink, s, e);
}

static int
frame_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct frame_stage *f = (struct frame_stage *)sink;

	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		if (r->time == PT_NO_TIME)
			return pt_fail_untimed(s, e);
		pt_record_queue_sample(&f->queue, r, s->nmetrics, 0);
	}
	if (pt_loop_finder_samples(f->frame->finder, s, samples, count, e) ==
	    -1)
		return -1;
	return pt_record_queue_check(&f->queue, e);
}

static int
frame_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct frame_stage *f = (struct frame_stage *)sink;

	pt_record_queue_event(&f->queue, event);
	if (pt_loop_finder_event(f->frame->finder, s, event, e) == -1)
		return -1;
	return pt_record_queue_check(&f->queue, e);
}

static int
choose_window(
    struct pt_frame_window *w, struct pt_section *s, struct pt_error *e)
{
	const struct pt_loop *loop = pt_loop_finder_end(w->finder, s, e);
	const struct pt_loop_frame *frame;
	size_t number;

	if (loop == NULL)
		return -1;
	w->most_frames = PT_MAX(w->most_frames, loop->count);
	number = w->number == PT_WORST_FRAME ? loop->worst : (size_t)w->number;
	if (number >= loop->count)
		return 0;
	frame = &loop->frames[number];
	w->found = true;
	pt_section_set_int(s, PT_ATTR_FRAME, (int64_t)number);
	return pt_windows_add(&w->windows,
	    (struct pt_window){frame->start, frame->start + frame->duration},
	    e);
}

static int
frame_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct frame_stage *f = (struct frame_stage *)sink;

	if (choose_window(f->frame, s, e) == -1 ||
	    pt_windows_settle(&f->frame->windows, e) == -1 ||
	    pt_record_queue_flush(&f->queue, s, f->stage.next, e) == -1 ||
	    pt_stage_end(sink, s, e) == -1)
		return -1;
	pt_windows_free(&f->frame->windows);
	return 0;
}

static void
frame_free(struct pt_sink *sink)
{
	pt_record_queue_free(&((struct frame_stage *)sink)->queue);
	free(sink);
}

struct pt_sink *
pt_frame_window_stage(
    struct pt_frame_window *frame, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = frame_begin,
	    .samples = frame_samples,
	    .event = frame_event,
	    .end = frame_end,
	    .finish = pt_stage_finish,
	    .free = frame_free};
	struct frame_stage *f = pt_stage_new(&ops, sizeof(*f), next, e);

	if (f == NULL)
		return NULL;
	f->frame = frame;
	return &f->stage.sink;
}

bool
pt_frame_window_warn(
    const struct pt_frame_window *w, const struct pt_diag *diag)
{
	if (w->number == PT_NO_FRAME || w->found)
		return false;
	if (w->most_frames > 0)
		pt_warn(diag,
		    "there is no frame %" PRId64
		    ": the main loop's frames are 0 to %zu",
		    w->number, w->most_frames - 1);
	else if (!pt_loop_finder_warn_unmatched(w->finder, diag))
		pt_warn(diag,
		    "--frame-no found no main loop; name its span with --frame");
	return true;
}
