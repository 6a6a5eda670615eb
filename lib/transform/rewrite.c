#include "transform/rewrite.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "transform/stage.h"

struct rewrite {
	struct pt_stage stage;
	struct pt_rule rule;
	struct pt_rewrite *results; /* by node */
	size_t results_cap;
	struct pt_ids path;
	uint32_t hidden; /* the stack "[hidden]", once there is one */
	int calls;       /* the column, or -1 */
	size_t known_metrics;
};

/* The frame, no longer claiming to share its caller's location. */
static uint32_t
not_inlined(struct pt_section *s, uint32_t id)
{
	struct pt_frame frame = *pt_frame(s, id);
	struct pt_str attrs = pt_string(s, frame.attrs);
	struct pt_buf rest = {0};
	struct pt_attr attr;

	if (pt_attr_get(attrs, PT_ATTR_INLINE).p == NULL)
		return id;
	while (pt_attr_next(&attrs, &attr))
		if (!pt_str_is(attr.key, PT_ATTR_INLINE))
			pt_attrs_append(&rest, attr.whole);
	frame.attrs = pt_add_buf(s, &rest);
	pt_buf_free(&rest);
	return pt_add_frame(s, frame);
}

void
pt_step_keep(struct pt_step *step, uint32_t frame)
{
	struct pt_section *s = step->section;
	struct pt_rewrite *result = &step->result;
	const struct pt_node was = s->nodes[step->node];
	uint32_t before = s->nnodes;

	if (result->lost_frame)
		frame = not_inlined(s, frame);
	result->lost_frame = false;
	if (result->node == was.caller && frame == was.frame)
		result->node = step->node;
	else if ((result->node = pt_add_node(s, result->node, frame)) > before)
		pt_set_node_attrs(
		    s, result->node, pt_map_get(&s->node_attrs, step->node));
}

static int
take_step(
    struct rewrite *r, struct pt_section *s, uint32_t node, struct pt_error *e)
{
	const uint32_t caller = s->nodes[node].caller;
	struct pt_step step = {s, node, s->nodes[node].frame, {0}};

	/* The empty stack has its own result, which no other stack inherits. */
	if (caller != 0)
		step.result = r->results[caller];
	if (r->rule.step(&r->rule, &step, e) == -1)
		return -1;
	step.result.known = true;
	step.result.lost_frame &= node != 0;
	r->results[node] = step.result;
	return 0;
}

/* Climb to a caller whose result is known, then decide on the way back down. */
static int
decide(
    struct rewrite *r, struct pt_section *s, uint32_t node, struct pt_error *e)
{
	uint32_t unknown = 0;

	do {
		if (pt_ids_set(&r->path, unknown++, node) == -1)
			return pt_nomem(e);
		node = s->nodes[node].caller;
	} while (node != 0 && !r->results[node].known);
	while (unknown > 0)
		if (take_step(r, s, r->path.at[--unknown], e) == -1)
			return -1;
	return 0;
}

/* Catch up with what has been added to the section. */
static int
prepare(struct rewrite *r, const struct pt_section *s, struct pt_error *e)
{
	if (r->known_metrics != s->nmetrics)
		r->calls = pt_find_metric(s, PT_STR("calls"));
	r->known_metrics = s->nmetrics;
	if (PT_GROW_ZERO(r->results, r->results_cap, (size_t)s->nnodes + 1) ==
	    -1)
		return pt_nomem(e);
	return 0;
}

static void
lose_frame(struct rewrite *r, struct pt_section *s, struct pt_sample *sample)
{
	if (r->calls != -1)
		sample->values[r->calls] = 0;
	if (sample->node != 0)
		return;
	if (r->hidden == 0)
		r->hidden =
		    pt_add_node(s, 0, pt_add_function(s, PT_STR("[hidden]")));
	sample->node = r->hidden;
}

static int
rewrite_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct rewrite *r = (struct rewrite *)sink;
	struct pt_sample *kept = samples;

	if (prepare(r, s, e) == -1)
		return -1;
	for (const struct pt_sample *at = samples; at < samples + count; at++) {
		const struct pt_rewrite *result = &r->results[at->node];

		if (!result->known && decide(r, s, at->node, e) == -1)
			return -1;
		if (result->dropped)
			continue;
		*kept = *at;
		kept->node = result->node;
		if (result->lost_frame)
			lose_frame(r, s, kept);
		kept++;
	}
	if (pt_stage_check(s, e) == -1)
		return -1;
	return pt_sink_samples(
	    r->stage.next, s, samples, (size_t)(kept - samples), e);
}

static int
rewrite_note(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct rewrite *r = (struct rewrite *)sink;
	struct pt_event moved;
	struct pt_rewrite result;

	if (event->node == 0)
		return pt_stage_event(sink, s, event, e);
	if (prepare(r, s, e) == -1 ||
	    (!r->results[event->node].known &&
		decide(r, s, event->node, e) == -1))
		return -1;
	result = r->results[event->node];
	if (result.dropped)
		return pt_stage_event(sink, s, event, e);
	moved = *event;
	moved.node = result.lost_frame ?
	    pt_add_node(s, result.node, s->nodes[event->node].frame) :
	    result.node;
	if (pt_stage_check(s, e) == -1)
		return -1;
	return pt_stage_event(sink, s, &moved, e);
}

static int
rewrite_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct rewrite *r = (struct rewrite *)sink;

	free(r->results);
	r->results = NULL;
	r->results_cap = r->known_metrics = 0;
	r->hidden = 0;
	r->calls = -1;
	return pt_stage_begin(sink, s, e);
}

static void
rewrite_free(struct pt_sink *sink)
{
	struct rewrite *r = (struct rewrite *)sink;

	free(r->results);
	pt_ids_free(&r->path);
	free(r);
}

struct pt_sink *
pt_rewrite_stage(struct pt_rule rule, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = rewrite_begin,
	    .samples = rewrite_samples,
	    .event = rewrite_note,
	    .end = pt_stage_end,
	    .finish = pt_stage_finish,
	    .free = rewrite_free};
	struct rewrite *r = pt_stage_new(&ops, sizeof(*r), next, e);

	if (r == NULL)
		return NULL;
	r->rule = rule;
	return &r->stage.sink;
}
