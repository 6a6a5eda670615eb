/* From the arrays of a pt_v8 to stacks and samples. */
#include "codec/v8/v8.h"

/*
 * A walk along a profile's time deltas. A negative delta does not move time
 * back.
 */
struct clock {
	const struct pt_v8_part *part, *end;
	size_t next;
	pt_weight sum;
	int64_t time; /* PT_NO_TIME before the first delta and after the last */
};

static uint32_t
find(const struct pt_v8 *v8, int64_t id)
{
	return pt_map_get(&v8->by_id, (uint64_t)id);
}

static uint32_t
unknown_stack(struct pt_section *s)
{
	return pt_add_node(s, 0, pt_add_function(s, PT_STR("[unknown]")));
}

static uint32_t
anonymous_name(struct pt_v8 *v8, const struct pt_v8_node *node)
{
	struct pt_section *s = v8->j->d->section;
	const struct pt_str url = pt_string(s, node->url);
	const char *slash = memrchr(url.p, '/', url.len);

	pt_buf_add(&v8->name, PT_STR("(anonymous"));
	if (url.len > 0) {
		pt_buf_char(&v8->name, ' ');
		pt_buf_add(&v8->name,
		    pt_str_from(
			url, slash != NULL ? (size_t)(slash + 1 - url.p) : 0));
		pt_buf_printf(&v8->name, ":%" PRId64, node->line);
	}
	pt_buf_char(&v8->name, ')');
	return pt_add_buf(s, &v8->name);
}

/* The stack of a node whose parent, if it has one, is resolved. */
static uint32_t
stack_of(struct pt_v8 *v8, const struct pt_v8_node *node)
{
	struct pt_section *s = v8->j->d->section;
	struct pt_frame frame = {
	    .name = node->name, .file = node->url, .line = node->line};
	uint32_t caller = 0;

	if (node->parent != 0)
		caller = v8->nodes[node->parent - 1].stack;
	else if (pt_str_is(pt_string(s, node->name), "(root)"))
		return 0;
	else if (node->parent_id != PT_V8_NO_ID)
		caller = unknown_stack(s);
	if (frame.name == 0)
		frame.name = anonymous_name(v8, node);
	return pt_add_node(s, caller, pt_add_frame(s, frame));
}

/* Climb to a node that has its stack, and give stacks on the way back down. */
static int
resolve(struct pt_v8 *v8, uint32_t at)
{
	struct pt_decoder *d = v8->j->d;
	size_t height = 0;

	while (at != 0 && v8->nodes[at - 1].state != PT_V8_RESOLVED) {
		struct pt_v8_node *node = &v8->nodes[at - 1];

		if (node->state == PT_V8_RESOLVING)
			return pt_fail(v8->j->e,
			    "%s: the call tree has a cycle: node %" PRId64
			    " is its own ancestor",
			    d->in->name, node->id);
		if (PT_DECODER_GROW(
			d, v8->path, v8->path_cap, height + 1, v8->j->e) == -1)
			return -1;
		node->state = PT_V8_RESOLVING;
		v8->path[height++] = at;
		if (node->parent_id != PT_V8_NO_ID &&
		    find(v8, node->parent_id) != 0)
			node->parent = find(v8, node->parent_id);
		at = node->parent;
	}
	while (height > 0) {
		struct pt_v8_node *node = &v8->nodes[v8->path[--height] - 1];

		node->stack = stack_of(v8, node);
		node->state = PT_V8_RESOLVED;
	}
	return pt_decoder_check(d, v8->j->e);
}

static int
index_nodes(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	for (size_t i = part->from.nodes; i < part->to.nodes; i++)
		if (v8->nodes[i].id != PT_V8_NO_ID &&
		    pt_map_put(&v8->by_id, (uint64_t)v8->nodes[i].id,
			(uint32_t)i + 1) == -1)
			return pt_nomem(v8->j->e);
	return 0;
}

static void
adopt_children(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	for (size_t i = part->from.edges; i < part->to.edges; i++) {
		const uint32_t child = find(v8, v8->edges[i].child_id);

		if (child != 0)
			v8->nodes[child - 1].parent = v8->edges[i].parent;
	}
}

int
pt_v8_link(struct pt_v8 *v8, struct pt_v8_profile profile)
{
	const struct pt_v8_part *part, *end = profile.parts + profile.nparts;

	pt_map_free(&v8->by_id);
	for (part = profile.parts; part < end; part++)
		if (index_nodes(v8, part) == -1)
			return -1;
	for (part = profile.parts; part < end; part++)
		adopt_children(v8, part);
	for (part = profile.parts; part < end; part++)
		for (size_t i = part->from.nodes; i < part->to.nodes; i++)
			if (resolve(v8, (uint32_t)i + 1) == -1)
				return -1;
	return 0;
}

uint32_t
pt_v8_stack(struct pt_v8 *v8, int64_t id)
{
	const uint32_t at = find(v8, id);

	return at != 0 ? v8->nodes[at - 1].stack :
			 unknown_stack(v8->j->d->section);
}

static struct clock
start_clock(struct pt_v8_profile profile)
{
	return (struct clock){profile.parts, profile.parts + profile.nparts,
	    profile.parts->from.deltas, profile.parts->start, PT_NO_TIME};
}

/* Take the next delta; false if there is none. */
static inline bool
tick(const struct pt_v8 *v8, struct clock *c)
{
	while (c->part < c->end && c->next == c->part->to.deltas)
		if (++c->part < c->end)
			c->next = c->part->from.deltas;
	if (c->part == c->end) {
		c->time = PT_NO_TIME;
		return false;
	}
	c->sum += v8->deltas[c->next++];
	c->time = PT_MAX(c->time, (int64_t)c->sum);
	return true;
}

int
pt_v8_last_time(
    const struct pt_v8 *v8, struct pt_v8_profile profile, int64_t *last)
{
	struct clock clock = start_clock(profile);

	*last = PT_MAX(profile.parts->start, profile.parts->end);
	while (tick(v8, &clock)) {
		if (pt_weight_abs(clock.sum) > PT_JSON_MAX_TIME)
			return pt_fail(v8->j->e,
			    "%s: timeDeltas add up to more than 146 years",
			    v8->j->d->in->name);
		*last = PT_MAX(*last, clock.time);
	}
	return 0;
}

/* For a profile that lists no samples. */
static int
push_hits(struct pt_v8 *v8, const struct pt_v8_part *part,
    const struct pt_v8_target *to)
{
	struct pt_decoder *d = v8->j->d;

	for (size_t i = part->from.nodes; i < part->to.nodes; i++) {
		struct pt_sample *r;

		if (v8->nodes[i].hits == 0)
			continue;
		r = pt_decoder_sample(d);
		r->node = v8->nodes[i].stack;
		r->thread = to->thread;
		r->values[to->samples_column] = pt_weight_of(v8->nodes[i].hits);
		if (pt_decoder_push(d, v8->j->e) == -1)
			return -1;
	}
	return 0;
}

/* A sample weighs the time until the next. *left counts those to come. */
static int
push_samples(struct pt_v8 *v8, const struct pt_v8_part *part,
    const struct pt_v8_target *to, struct clock *clock, size_t *left)
{
	struct pt_decoder *d = v8->j->d;

	for (size_t i = part->from.samples; i < part->to.samples; i++) {
		struct pt_sample *r = pt_decoder_sample(d);
		const int64_t time = clock->time;

		r->node = pt_v8_stack(v8, v8->samples[i]);
		r->thread = to->thread;
		if (time != PT_NO_TIME)
			r->time = time - to->origin;
		r->values[to->samples_column] = PT_WEIGHT_ONE;
		if (--*left > 0 && tick(v8, clock) && to->wall_column != -1)
			r->values[to->wall_column] =
			    pt_weight_of(clock->time - time);
		if (pt_decoder_push(d, v8->j->e) == -1)
			return -1;
	}
	return 0;
}

int
pt_v8_push(struct pt_v8 *v8, struct pt_v8_profile profile,
    const struct pt_v8_target *to)
{
	const struct pt_v8_part *part, *end = profile.parts + profile.nparts;
	struct clock clock = start_clock(profile);
	size_t samples = 0, deltas = 0, left;
	int status = pt_v8_link(v8, profile);

	for (part = profile.parts; part < end; part++) {
		samples += part->to.samples - part->from.samples;
		deltas += part->to.deltas - part->from.deltas;
	}
	if (deltas > 0 && deltas < samples && !v8->warned) {
		v8->warned = true;
		pt_decoder_warn(v8->j->d,
		    "a CPU profile gives the times of only %zu of its %zu samples",
		    deltas, samples);
	}
	left = samples;
	tick(v8, &clock);
	for (part = profile.parts; part < end && status == 0; part++)
		status = samples == 0 ?
		    push_hits(v8, part, to) :
		    push_samples(v8, part, to, &clock, &left);
	return status;
}
