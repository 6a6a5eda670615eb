#include "transform/stage.h"

#include <stdlib.h>

void *
pt_stage_new(const struct pt_sink_ops *ops, size_t size, struct pt_sink *next,
    struct pt_error *e)
{
	struct pt_stage *stage = pt_sink_new(ops, size, e);

	if (stage != NULL)
		stage->next = next;
	return stage;
}

int
pt_stage_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_begin(((struct pt_stage *)sink)->next, s, e);
}

int
pt_stage_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	return pt_sink_samples(
	    ((struct pt_stage *)sink)->next, s, samples, count, e);
}

int
pt_stage_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	return pt_sink_event(((struct pt_stage *)sink)->next, s, event, e);
}

int
pt_stage_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_end(((struct pt_stage *)sink)->next, s, e);
}

int
pt_stage_finish(struct pt_sink *sink, struct pt_error *e)
{
	return pt_sink_finish(((struct pt_stage *)sink)->next, e);
}

void
pt_stage_free(struct pt_sink *sink)
{
	free(sink);
}

int
pt_stage_check(const struct pt_section *s, struct pt_error *e)
{
	if (pt_section_check(s, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	return 0;
}
