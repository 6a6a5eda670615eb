#include "model/stack_totals.h"

#include <stdlib.h>

#include "base/array.h"

struct totals {
	struct pt_sink sink;
	struct pt_stack_totals_opts opts;
	struct pt_cell *cells; /* from 1 */
	size_t count, cap;
	struct pt_keys contexts;
	/* A node's first cell; its others are hashed with their context. */
	struct pt_ids first_cell;
	struct pt_map later_cells;
};

static void
clear(struct totals *t)
{
	free(t->cells);
	t->cells = NULL;
	t->count = t->cap = 0;
	pt_keys_free(&t->contexts);
	pt_ids_free(&t->first_cell);
	pt_map_free(&t->later_cells);
}

static int
totals_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	(void)s, (void)e;
	pt_metric_choice_begin(((struct totals *)sink)->opts.choice);
	return 0;
}

/* The index of the context, or 0 if memory runs out. */
static uint32_t
find_context(struct totals *t, struct pt_context context)
{
	uint32_t id;

	return pt_keys_add(&t->contexts, &context, sizeof(context), &id) == -1 ?
	    0 :
	    id;
}

/* The index of the cell, or 0 if memory runs out. */
static uint32_t
find_cell(struct totals *t, uint32_t node, uint32_t context)
{
	uint32_t first = pt_ids_get(&t->first_cell, node), id = first;

	if (id != 0 && t->cells[id].context != context)
		id = pt_map_get(&t->later_cells, pt_pair(node, context));
	if (id != 0)
		return id;
	id = (uint32_t)t->count + 1;
	if (id == 0 || PT_GROW(t->cells, t->cap, (size_t)id + 1) == -1 ||
	    (first == 0 ? pt_ids_set(&t->first_cell, node, id) :
			  pt_map_put(&t->later_cells, pt_pair(node, context),
			      id)) == -1)
		return 0;
	t->cells[id] = (struct pt_cell){.node = node, .context = context};
	t->count++;
	return id;
}

/* Add the samples at the start that share a context, and count them in *done.
 */
static int
add_run(struct totals *t, const struct pt_sample *samples, size_t count,
    size_t *done, struct pt_error *e)
{
	const uint32_t thread_mask = t->opts.by_thread ? UINT32_MAX : 0;
	const uint32_t labels_mask = t->opts.by_labels ? UINT32_MAX : 0;
	const int column = t->opts.choice->column;
	const int calls_column = t->opts.choice->calls_column;
	const struct pt_context shared = {
	    samples->thread & thread_mask, samples->labels & labels_mask};
	const uint32_t context = find_context(t, shared);
	const struct pt_sample *r = samples;
	pt_weight seen = 0;

	for (; r < samples + count &&
	     (r->thread & thread_mask) == shared.thread &&
	     (r->labels & labels_mask) == shared.labels;
	     r++) {
		const pt_weight weight = r->values[column];
		const pt_weight calls =
		    calls_column == -1 ? 0 : r->values[calls_column];
		uint32_t id = pt_ids_get(&t->first_cell, r->node);
		struct pt_cell *cell;

		if ((id == 0 || t->cells[id].context != context) &&
		    (context == 0 ||
			(id = find_cell(t, r->node, context)) == 0))
			return pt_nomem(e);
		cell = &t->cells[id];
		cell->weight += weight;
		seen += pt_weight_abs(weight);
		if (__builtin_add_overflow(cell->calls,
			calls == PT_WEIGHT_ONE ? 1 : pt_weight_whole(calls),
			&cell->calls))
			return pt_fatal(e, "a sum of calls overflows 64 bits");
	}
	t->opts.choice->seen += seen;
	*done += (size_t)(r - samples);
	return 0;
}

static int
totals_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct totals *t = (struct totals *)sink;

	if (pt_metric_choice_update(t->opts.choice, s, e) == -1)
		return -1;
	for (size_t done = 0; done < count && t->opts.choice->column != -1;)
		if (add_run(t, samples + done, count - done, &done, e) == -1)
			return -1;
	return 0;
}

static int
hand_over(struct totals *t, struct pt_section *s, bool more, struct pt_error *e)
{
	struct pt_cells cells = {t->count == 0 ? NULL : t->cells + 1, t->count,
	    t->contexts.at, t->contexts.count, more};
	int status = 0;

	/* The indexes go first, to leave their memory to the report. */
	pt_ids_free(&t->first_cell);
	pt_map_free(&t->later_cells);
	if (t->opts.choice->column != -1)
		status = t->opts.done(t->opts.context, s, &cells, e);
	clear(t);
	return status;
}

static int
totals_forget_nodes(
    struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return hand_over((struct totals *)sink, s, true, e);
}

static int
totals_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct totals *t = (struct totals *)sink;

	if (pt_metric_choice_end(t->opts.choice, s, e) == -1)
		return -1;
	return hand_over(t, s, false, e);
}

static int
totals_finish(struct pt_sink *sink, struct pt_error *e)
{
	return pt_metric_choice_finish(((struct totals *)sink)->opts.choice, e);
}

static void
totals_free(struct pt_sink *sink)
{
	clear((struct totals *)sink);
	free(sink);
}

struct pt_sink *
pt_stack_totals_new(const struct pt_stack_totals_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops whole = {.begin = totals_begin,
	    .samples = totals_samples,
	    .end = totals_end,
	    .finish = totals_finish,
	    .free = totals_free};
	static const struct pt_sink_ops in_parts = {.begin = totals_begin,
	    .samples = totals_samples,
	    .end = totals_end,
	    .finish = totals_finish,
	    .free = totals_free,
	    .forget_nodes = totals_forget_nodes,
	    .accepts_equal_frames = true};
	struct totals *t =
	    pt_sink_new(opts->in_parts ? &in_parts : &whole, sizeof(*t), e);

	if (t == NULL)
		return NULL;
	t->opts = *opts;
	return &t->sink;
}
