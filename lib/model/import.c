#include "model/import.h"

#include <stdlib.h>

#include "model/stacks.h"

/* The most frames of one stack that are looked up in step with others. */
#define FOLLOWED_MAX 64

static uint32_t
remember(struct pt_import *im, struct pt_ids *memo, uint32_t id, uint32_t copy)
{
	if (pt_ids_set(memo, id, copy) == -1)
		im->to->fault = PT_SECTION_NO_MEMORY;
	return copy;
}

uint32_t
pt_import_string(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->strings, id);

	if (copy != 0 || id == 0)
		return copy;
	copy = pt_add_string(im->to, pt_string(im->from, id));
	return remember(im, &im->strings, id, copy);
}

uint32_t
pt_import_module(struct pt_import *im, uint32_t id)
{
	struct pt_module m = *pt_module(im->from, id);

	if (id == 0)
		return 0;
	m.path = pt_import_string(im, m.path);
	m.attrs = pt_import_string(im, m.attrs);
	return pt_add_module(im->to, m);
}

static uint32_t
copy_frame(struct pt_import *im, uint32_t id)
{
	struct pt_frame f = *pt_frame(im->from, id);

	f.name = pt_import_string(im, f.name);
	f.module = pt_import_module(im, f.module);
	f.file = pt_import_string(im, f.file);
	f.attrs = pt_import_string(im, f.attrs);
	return pt_add_frame(im->to, f);
}

static inline uint32_t
import_frame(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->frames, id);

	if (copy != 0 || id == 0)
		return copy;
	copy =
	    im->map_frame != NULL ? im->map_frame(im, id) : copy_frame(im, id);
	return remember(im, &im->frames, id, copy);
}

/* Copy the nodes of the path from this depth to its end, under copy. */
static uint32_t
copy_path(struct pt_import *im, uint32_t copy, uint32_t depth, uint32_t end)
{
	const uint32_t *path = im->path.at, *frames = im->path_frames.at;
	uint32_t *memo = im->nodes.at, id;

	while ((id = pt_find_node(im->to, copy, frames[depth])) != 0) {
		memo[path[depth]] = copy = id;
		if (depth++ == end)
			return copy;
	}
	id = pt_add_new_node(im->to, copy, frames[depth]);
	if (pt_add_chain(im->to, frames + depth + 1, end - depth) == 0)
		return 0;
	while (depth <= end)
		memo[path[depth++]] = id++;
	return id - 1;
}

static void
copy_node_attrs(struct pt_import *im, uint32_t id)
{
	pt_set_node_attrs(im->to, im->nodes.at[id],
	    pt_import_string(im, pt_map_get(&im->from->node_attrs, id)));
}

uint32_t
pt_import_node(struct pt_import *im, uint32_t id)
{
	const struct pt_node *nodes = im->from->nodes;
	uint32_t copy = pt_ids_get(&im->nodes, id), depth, end;

	if (copy != 0 || id == 0)
		return copy;
	depth = end = nodes[id].depth;
	remember(im, &im->nodes, id, 0);
	remember(im, &im->path, end, 0);
	remember(im, &im->path_frames, end, 0);
	if (im->to->fault != PT_SECTION_OK)
		return 0;
	/* Climb to a caller that is known, then copy on the way back down. */
	for (; id != 0 && im->nodes.at[id] == 0; id = nodes[id].caller)
		im->path.at[depth--] = id;
	for (uint32_t i = depth + 1; i <= end; i++)
		im->path_frames.at[i] =
		    import_frame(im, nodes[im->path.at[i]].frame);
	copy = copy_path(im, im->nodes.at[id], depth + 1, end);
	while (im->from->node_attrs.count > 0 && copy != 0 && depth++ < end)
		copy_node_attrs(im, im->path.at[depth]);
	return copy;
}

/*
 * The part of a stack that has no copy yet, as nodes of `from` and frames of
 * `to` that end before the index end. It is empty if it is long or has a frame
 * that is new.
 */
static struct pt_stack
missing_part(const struct pt_import *im, uint32_t id, uint32_t end,
    uint32_t *path, uint32_t *frames)
{
	const struct pt_node *nodes = im->from->nodes;
	uint32_t next = end, copy;

	for (; (copy = pt_ids_get(&im->nodes, id)) == 0 && id != 0;
	     id = nodes[id].caller) {
		uint32_t frame = pt_ids_get(&im->frames, nodes[id].frame);

		if (frame == 0 || end - next == FOLLOWED_MAX)
			return (struct pt_stack){0, end, end};
		path[--next] = id;
		frames[next] = frame;
	}
	return (struct pt_stack){copy, next, end};
}

/* Learn, for a few stacks in step, which of their nodes `to` has already. */
static void
find_existing(struct pt_import *im, const struct pt_sample *r, uint32_t count)
{
	uint32_t path[PT_STACKS_IN_STEP * FOLLOWED_MAX];
	uint32_t frames[PT_COUNT(path)] = {0}, starts[PT_STACKS_IN_STEP];
	struct pt_stack stacks[PT_STACKS_IN_STEP];

	for (uint32_t i = 0; i < count; i++) {
		stacks[i] = missing_part(
		    im, r[i].node, (i + 1) * FOLLOWED_MAX, path, frames);
		starts[i] = stacks[i].next;
	}
	pt_follow_stacks(im->to, stacks, count, frames);
	for (uint32_t i = 0; i < count; i++)
		for (struct pt_stack at = stacks[i]; at.next > starts[i];
		     at.node = im->to->nodes[at.node].caller)
			remember(im, &im->nodes, path[--at.next], at.node);
}

void
pt_import_stacks(struct pt_import *im, struct pt_sample *samples, size_t count)
{
	const bool in_step =
	    pt_tree_is_large(im->to) && im->from->node_attrs.count == 0;

	if (im->from->nnodes >= im->nodes.cap)
		remember(im, &im->nodes, im->from->nnodes, 0);
	for (size_t i = 0; i < count; i++) {
		uint32_t copy = pt_ids_get(&im->nodes, samples[i].node);

		if (in_step && i % PT_STACKS_IN_STEP == 0)
			find_existing(im, samples + i,
			    (uint32_t)PT_MIN(count - i, PT_STACKS_IN_STEP));
		samples[i].node =
		    copy != 0 ? copy : pt_import_node(im, samples[i].node);
	}
}

uint32_t
pt_import_thread(struct pt_import *im, uint32_t id)
{
	struct pt_thread t = im->from->threads[id];
	uint32_t copy = pt_ids_get(&im->threads, id);

	if (copy != 0 || id == 0)
		return copy;
	t.name = pt_import_string(im, t.name);
	t.attrs = pt_import_string(im, t.attrs);
	return remember(im, &im->threads, id, pt_add_thread(im->to, t));
}

uint32_t
pt_import_labels(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->labels, id);
	struct pt_buf text = {0};

	if (copy != 0 || id == 0)
		return copy;
	pt_buf_add(&text, pt_labels(im->from, id));
	copy = pt_add_labels(im->to, &text);
	pt_buf_free(&text);
	return remember(im, &im->labels, id, copy);
}

int
pt_import_next_metric(struct pt_import *im, struct pt_error *e)
{
	const struct pt_metric *m = &im->from->metrics[im->ncolumns];
	struct pt_str name = pt_string(im->from, m->name);
	int column = pt_find_metric(im->to, name);

	if (column == -1) {
		column =
		    pt_add_metric(im->to, name, pt_string(im->from, m->unit));
		if (column == -1)
			return pt_section_check(im->to, e), -1;
		im->to->metrics[column].attrs = pt_import_string(im, m->attrs);
	}
	if (im->to->metrics[column].kind != m->kind)
		return pt_fail(e,
		    "%s: the unit of %.*s is %s, but in an earlier input it is %s; they cannot be added",
		    pt_section_source(im->from), PT_STR_ARG(name),
		    pt_unit_name(m->kind),
		    pt_unit_name(im->to->metrics[column].kind));
	if (pt_ids_set(&im->columns, im->ncolumns, (uint32_t)column) == -1)
		return pt_nomem(e);
	im->columns_move |= (uint32_t)column != im->ncolumns++;
	return 0;
}

int
pt_import_metrics(struct pt_import *im, struct pt_error *e)
{
	while (im->ncolumns < im->from->nmetrics)
		if (pt_import_next_metric(im, e) == -1)
			return -1;
	return 0;
}

int
pt_import_values(struct pt_import *im, struct pt_sample *samples, size_t count,
    struct pt_error *e)
{
	const size_t width = im->to->nmetrics;

	if (!im->columns_move && im->ncolumns == width)
		return 0;
	if (PT_GROW(im->values, im->values_cap, count * width + 1) == -1)
		return pt_nomem(e);
	memset(im->values, 0, count * width * sizeof(*im->values));
	for (size_t i = 0; i < count; i++) {
		pt_weight *row = im->values + i * width;

		for (size_t k = 0; k < im->ncolumns; k++)
			row[im->columns.at[k]] += samples[i].values[k];
		samples[i].values = row;
	}
	return 0;
}

void
pt_import_totals(struct pt_import *im)
{
	for (size_t i = 0; i < im->ncolumns; i++)
		im->to->metrics[im->columns.at[i]].total +=
		    im->from->metrics[i].total;
}

void
pt_import_free(struct pt_import *im)
{
	pt_ids_free(&im->strings);
	pt_ids_free(&im->frames);
	pt_ids_free(&im->nodes);
	pt_ids_free(&im->threads);
	pt_ids_free(&im->labels);
	pt_ids_free(&im->path);
	pt_ids_free(&im->path_frames);
	pt_ids_free(&im->columns);
	free(im->values);
	*im = (struct pt_import){.to = im->to, .map_frame = im->map_frame};
}
