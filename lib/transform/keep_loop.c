#include "transform/keep_loop.h"

#include "model/loop_record.h"
#include "transform/stage.h"

/*
 * A filter's memory must not follow its input, so the search is given up past
 * so many bytes, or this part of the memory limit.
 */
#define MAX_BYTES ((size_t)6 << 20)
#define LIMIT_PARTS 32

struct loop_stage {
	struct pt_stage stage;
	struct pt_kept_loop *kept;
};

static struct pt_kept_loop *
kept_by(struct pt_sink *sink)
{
	return ((struct loop_stage *)sink)->kept;
}

static bool
is_searching(const struct pt_kept_loop *k, const struct pt_section *s)
{
	return k->bytes <= PT_MIN(MAX_BYTES, s->max_bytes / LIMIT_PARTS);
}

static int
find_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	pt_loop_finder_begin(kept_by(sink)->finder);
	kept_by(sink)->bytes = 0;
	return pt_stage_begin(sink, s, e);
}

static int
find_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_kept_loop *k = kept_by(sink);
	const size_t before = s->bytes;

	if (is_searching(k, s) &&
	    pt_loop_finder_samples(k->finder, s, samples, count, e) == -1)
		return -1;
	k->bytes += s->bytes - before;
	return pt_stage_samples(sink, s, samples, count, e);
}

static int
find_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_kept_loop *k = kept_by(sink);
	const size_t before = s->bytes;

	if (is_searching(k, s) &&
	    pt_loop_finder_event(k->finder, s, event, e) == -1)
		return -1;
	k->bytes += s->bytes - before;
	return pt_stage_event(sink, s, event, e);
}

/* Frame marks need no record, because they pass through every filter. */
static int
record_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	const struct pt_kept_loop *k = kept_by(sink);
	const struct pt_loop *loop;

	if (!is_searching(k, s) || pt_section_runs(s) == 0 ||
	    !pt_str_equal(
		pt_section_get(s, PT_ATTR_FILTER), pt_buf_str(k->description)))
		return pt_stage_end(sink, s, e);
	if ((loop = pt_loop_finder_end(k->finder, s, e)) == NULL)
		return -1;
	if (loop->count > 0 && loop->kind != PT_LOOP_OF_MARKS)
		pt_loop_record_put(s, loop);
	return pt_stage_end(sink, s, e);
}

static struct pt_sink *
new_stage(const struct pt_sink_ops *ops, struct pt_kept_loop *kept,
    struct pt_sink *next, struct pt_error *e)
{
	struct loop_stage *stage = pt_stage_new(ops, sizeof(*stage), next, e);

	if (stage == NULL)
		return NULL;
	stage->kept = kept;
	return &stage->stage.sink;
}

struct pt_sink *
pt_find_loop_stage(
    struct pt_kept_loop *kept, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = find_begin,
	    .samples = find_samples,
	    .event = find_event,
	    .end = pt_stage_end,
	    .finish = pt_stage_finish,
	    .free = pt_stage_free};

	return new_stage(&ops, kept, next, e);
}

struct pt_sink *
pt_record_loop_stage(
    struct pt_kept_loop *kept, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = pt_stage_samples,
	    .event = pt_stage_event,
	    .end = record_end,
	    .finish = pt_stage_finish,
	    .free = pt_stage_free};

	return new_stage(&ops, kept, next, e);
}
