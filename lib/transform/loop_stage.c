#include "transform/loop_stage.h"

#include <stdlib.h>

#include "transform/stage.h"

struct loop_stage {
	struct pt_stage stage;
	struct pt_loop_finder *finder;
	struct pt_loop *loop;
	const struct pt_diag *diag;
};

static int
loop_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct loop_stage *l = (struct loop_stage *)sink;

	*l->loop = (struct pt_loop){0};
	pt_loop_finder_begin(l->finder);
	return pt_stage_begin(sink, s, e);
}

static int
loop_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct loop_stage *l = (struct loop_stage *)sink;

	if (pt_loop_finder_samples(l->finder, s, samples, count, e) == -1)
		return -1;
	return pt_sink_samples(l->stage.next, s, samples, count, e);
}

static int
loop_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct loop_stage *l = (struct loop_stage *)sink;

	if (pt_loop_finder_event(l->finder, s, event, e) == -1)
		return -1;
	return pt_stage_event(sink, s, event, e);
}

static int
loop_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct loop_stage *l = (struct loop_stage *)sink;
	const struct pt_loop *loop = pt_loop_finder_end(l->finder, s, e);

	if (loop == NULL)
		return -1;
	*l->loop = *loop;
	return pt_stage_end(sink, s, e);
}

static int
loop_finish(struct pt_sink *sink, struct pt_error *e)
{
	const struct loop_stage *l = (const struct loop_stage *)sink;

	pt_loop_finder_warn_unmatched(l->finder, l->diag);
	return pt_stage_finish(sink, e);
}

bool
pt_loop_stage_unmatched(const struct pt_sink *sink)
{
	return pt_loop_finder_warn_unmatched(
	    ((const struct loop_stage *)sink)->finder, NULL);
}

static void
loop_free(struct pt_sink *sink)
{
	pt_loop_finder_free(((struct loop_stage *)sink)->finder);
	free(sink);
}

struct pt_sink *
pt_loop_stage(const struct pt_loop_opts *opts, struct pt_loop *loop,
    const struct pt_diag *diag, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = loop_begin,
	    .samples = loop_samples,
	    .event = loop_event,
	    .end = loop_end,
	    .finish = loop_finish,
	    .free = loop_free};
	struct loop_stage *l = pt_stage_new(&ops, sizeof(*l), next, e);

	if (l == NULL)
		return NULL;
	l->stage.sink.ignores_labels = next->ignores_labels;
	l->loop = loop;
	l->diag = diag;
	if ((l->finder = pt_loop_finder_new(opts, e)) != NULL)
		return &l->stage.sink;
	free(l);
	return NULL;
}
