/* From JSON to the arrays of a pt_v8. */
#include <stdlib.h>

#include "codec/v8/v8.h"

/* startTime and endTime, whose unit is known only when all keys are read. */
struct clock {
	int64_t start, end;
	int64_t start_if_seconds, end_if_seconds;
	int64_t first_timestamp;
	bool old_form;
};

struct pt_v8_part
pt_v8_part(const struct pt_v8 *v8)
{
	return (struct pt_v8_part){
	    v8->count, v8->count, PT_NO_TIME, PT_NO_TIME};
}

struct pt_v8_node *
pt_v8_add_node(struct pt_v8 *v8)
{
	if (v8->count.nodes == INT32_MAX)
		pt_json_fail(v8->j, "too many nodes");
	if (!PT_JSON_GROW(v8->j, v8->nodes, v8->cap.nodes, v8->count.nodes + 1))
		return NULL;
	v8->nodes[v8->count.nodes] =
	    (struct pt_v8_node){.id = PT_V8_NO_ID, .parent_id = PT_V8_NO_ID};
	return &v8->nodes[v8->count.nodes++];
}

static void
read_call_frame_member(struct pt_json *j, struct pt_v8_node *node)
{
	if (pt_json_at(j, "functionName")) {
		node->name = pt_json_string(j);
	} else if (pt_json_at(j, "url")) {
		node->url = pt_json_string(j);
	} else if (pt_json_at(j, "lineNumber")) {
		int64_t line = pt_json_int(j);

		node->line = line >= 0 && line < INT64_MAX ? line + 1 : 0;
	} else if (pt_json_at(j, "columnNumber")) {
		int64_t column = pt_json_int(j);

		node->column = column >= 0 && column < INT32_MAX ?
		    (uint32_t)column + 1 :
		    0;
	}
}

/* The lines at which the node's samples were taken. These count from 1. */
static void
read_ticks(struct pt_v8 *v8, struct pt_v8_node *node)
{
	struct pt_json *j = v8->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);
	uint64_t sum = 0;

	node->ticks = (uint32_t)v8->count.ticks;
	node->nticks = 0;
	while (pt_json_next(j, level)) {
		const uint32_t inner = pt_json_enter(j, PT_JSON_OBJECT);
		int64_t line = 0, ticks = 0;

		while (pt_json_next(j, inner)) {
			if (pt_json_at(j, "line"))
				line = pt_json_int(j);
			else if (pt_json_at(j, "ticks"))
				ticks = pt_json_int(j);
		}
		if (ticks < 0 || ticks > UINT32_MAX)
			pt_json_fail(j, "a count of ticks is out of range");
		else if (v8->count.ticks == UINT32_MAX)
			pt_json_fail(j, "too many positionTicks");
		else if (ticks > 0 &&
		    PT_JSON_GROW(
			j, v8->ticks, v8->cap.ticks, v8->count.ticks + 1)) {
			sum += (uint64_t)ticks;
			v8->ticks[v8->count.ticks++] =
			    (struct pt_v8_tick){line, sum};
			node->nticks++;
		}
	}
}

static void
read_node_member(struct pt_v8 *v8, struct pt_v8_node *node)
{
	struct pt_json *j = v8->j;

	if (pt_json_at(j, "id")) {
		node->id = pt_json_int(j);
	} else if (pt_json_at(j, "parent")) {
		node->parent_id = pt_json_int(j);
	} else if (v8->is_heap ? pt_json_at(j, "selfSize") :
				 pt_json_at(j, "hitCount")) {
		if ((node->hits = pt_json_int(j)) < 0)
			pt_json_expected(j, "a count");
	} else if (pt_json_at(j, "positionTicks")) {
		read_ticks(v8, node);
	} else if (pt_json_at(j, "callFrame")) {
		const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

		while (pt_json_next(j, level))
			read_call_frame_member(j, node);
	} else {
		/* The old form has the call frame's members in the node. */
		read_call_frame_member(j, node);
	}
}

/* The new node, as a parent is given; 0 on failure. */
static uint32_t
open_node(struct pt_v8 *v8, uint32_t parent)
{
	struct pt_v8_node *node = pt_v8_add_node(v8);

	if (node == NULL)
		return 0;
	node->parent = parent;
	return (uint32_t)v8->count.nodes;
}

static void
add_edge(struct pt_v8 *v8, uint32_t parent, int64_t child_id)
{
	if (PT_JSON_GROW(v8->j, v8->edges, v8->cap.edges, v8->count.edges + 1))
		v8->edges[v8->count.edges++] =
		    (struct pt_v8_edge){child_id, parent};
}

/*
 * In the old form `children` holds whole nodes, as deep as the stacks go. The
 * levels alternate between a node's members and the entries of its children.
 */
static void
read_node(struct pt_v8 *v8)
{
	struct pt_json *j = v8->j;
	const uint32_t top = pt_json_enter(j, PT_JSON_OBJECT);
	uint32_t level = top;
	uint32_t node = top != PT_JSON_NO_LEVEL ? open_node(v8, 0) : 0;

	while (node != 0 && j->fault == PT_JSON_OK) {
		const bool in_children = (level - top) % 2 == 1;

		if (!pt_json_next(j, level)) {
			if (!in_children)
				node = v8->nodes[node - 1].parent;
			level--;
		} else if (in_children && pt_json_is(j, PT_JSON_OBJECT)) {
			node = open_node(v8, node);
			level++;
		} else if (in_children) {
			add_edge(v8, node, pt_json_int(j));
		} else if (pt_json_at(j, "children")) {
			level = pt_json_enter(j, PT_JSON_ARRAY);
		} else {
			read_node_member(v8, &v8->nodes[node - 1]);
		}
	}
}

static void
read_nodes(struct pt_v8 *v8)
{
	const uint32_t level = pt_json_enter(v8->j, PT_JSON_ARRAY);

	while (pt_json_next(v8->j, level))
		read_node(v8);
}

static void
read_samples(struct pt_v8 *v8)
{
	struct pt_json *j = v8->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);

	while (pt_json_next(j, level) &&
	    PT_JSON_GROW(
		j, v8->samples, v8->cap.samples, v8->count.samples + 1))
		v8->samples[v8->count.samples++] = pt_json_int(j);
}

void
pt_v8_read_deltas(struct pt_v8 *v8, struct pt_v8_part *part)
{
	struct pt_json *j = v8->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);

	while (pt_json_next(j, level) &&
	    PT_JSON_GROW(j, v8->deltas, v8->cap.deltas, v8->count.deltas + 1))
		v8->deltas[v8->count.deltas++] = pt_json_time(j);
	part->to = v8->count;
}

void
pt_v8_read_lines(struct pt_v8 *v8, struct pt_v8_part *part)
{
	struct pt_json *j = v8->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);
	uint64_t line;

	while (pt_json_next(j, level) &&
	    PT_JSON_GROW(j, v8->lines, v8->cap.lines, v8->count.lines + 1))
		v8->lines[v8->count.lines++] =
		    pt_parse_uint(j->item->text, &line) && line <= UINT32_MAX ?
		    (uint32_t)line :
		    0;
	part->to = v8->count;
}

/* They are kept as deltas, from a start that settle_clock corrects. */
static void
read_timestamps(struct pt_v8 *v8, struct pt_v8_part *part, struct clock *clock)
{
	const size_t first = v8->count.deltas;

	pt_v8_read_deltas(v8, part);
	if (v8->count.deltas == first)
		return;
	for (size_t i = v8->count.deltas - 1; i > first; i--)
		v8->deltas[i] -= v8->deltas[i - 1];
	clock->first_timestamp = v8->deltas[first];
}

static void
read_bound(struct pt_json *j, int64_t *time, int64_t *if_seconds)
{
	pt_weight w;

	*time = pt_json_time(j);
	if (pt_parse_scaled(j->item->text, 9, &w) &&
	    pt_weight_abs(w) <= PT_JSON_MAX_TIME)
		*if_seconds = (int64_t)w;
}

static void
settle_clock(struct pt_v8 *v8, struct pt_v8_part *part, const struct clock *c)
{
	const int64_t start = c->old_form ? c->start_if_seconds : c->start;

	if (start != PT_NO_TIME)
		part->start = start;
	part->end = c->old_form ? c->end_if_seconds : c->end;
	if (c->first_timestamp == PT_NO_TIME)
		return;
	if (part->start == PT_NO_TIME || part->start > c->first_timestamp)
		part->start = c->first_timestamp;
	v8->deltas[part->from.deltas] = c->first_timestamp - part->start;
}

static void
read_member(struct pt_v8 *v8, struct pt_v8_part *part, struct clock *clock)
{
	struct pt_json *j = v8->j;
	const bool timed = v8->count.deltas > part->from.deltas;

	if (pt_json_at(j, "nodes")) {
		read_nodes(v8);
	} else if (pt_json_at(j, "head")) {
		clock->old_form = true;
		read_node(v8);
	} else if (pt_json_at(j, "samples") && !v8->is_heap) {
		read_samples(v8);
	} else if (pt_json_at(j, "timeDeltas") && !timed) {
		pt_v8_read_deltas(v8, part);
	} else if (pt_json_at(j, "timestamps") && !timed) {
		read_timestamps(v8, part, clock);
	} else if (pt_json_at(j, "startTime")) {
		read_bound(j, &clock->start, &clock->start_if_seconds);
	} else if (pt_json_at(j, "endTime")) {
		read_bound(j, &clock->end, &clock->end_if_seconds);
	}
}

void
pt_v8_read(struct pt_v8 *v8, struct pt_v8_part *part)
{
	struct pt_json *j = v8->j;
	const uint32_t top = pt_json_enter(j, PT_JSON_OBJECT);
	uint32_t level = top;
	struct clock clock = {
	    PT_NO_TIME, PT_NO_TIME, PT_NO_TIME, PT_NO_TIME, PT_NO_TIME, false};

	/* The inspector protocol's reply wraps the profile, twice. */
	while (
	    j->fault == PT_JSON_OK && top != PT_JSON_NO_LEVEL && level >= top) {
		if (!pt_json_next(j, level))
			level--;
		else if ((pt_json_at(j, "result") ||
			     pt_json_at(j, "profile")) &&
		    pt_json_is(j, PT_JSON_OBJECT))
			level++;
		else
			read_member(v8, part, &clock);
	}
	settle_clock(v8, part, &clock);
	part->to = v8->count;
}

void
pt_v8_free(struct pt_v8 *v8)
{
	free(v8->nodes);
	free(v8->edges);
	free(v8->samples);
	free(v8->deltas);
	free(v8->ticks);
	free(v8->lines);
	pt_parents_free(&v8->parents);
	pt_map_free(&v8->by_id);
	pt_map_free(&v8->by_line);
	pt_buf_free(&v8->name);
}
