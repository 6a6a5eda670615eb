#include "model/tally.h"

#include <stdlib.h>

#include "base/array.h"

struct tally {
	struct pt_sink sink;
	struct pt_tally_opts opts;
	struct pt_cell *cells; /* from 1 */
	size_t count, cap;
	struct pt_keys contexts;
	/* A node's first cell; its others are hashed with their context. */
	struct pt_ids first_cell;
	struct pt_map later_cells;
};

static void
clear(struct tally *t)
{
	free(t->cells);
	t->cells = NULL;
	t->count = t->cap = 0;
	pt_keys_free(&t->contexts);
	pt_ids_free(&t->first_cell);
	pt_map_free(&t->later_cells);
}

static int
tally_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	(void)s, (void)e;
	pt_pick_begin(((struct tally *)sink)->opts.pick);
	return 0;
}

/* The index of the cell, or 0 if memory runs out. */
static uint32_t
find_cell(struct tally *t, uint32_t node, uint32_t context)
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

static int
tally_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct tally *t = (struct tally *)sink;
	struct pt_pick *pick = t->opts.pick;
	const uint32_t thread_mask = t->opts.by_thread ? UINT32_MAX : 0;
	const uint32_t labels_mask = t->opts.by_labels ? UINT32_MAX : 0;
	struct pt_context last = {0};
	uint32_t context = 0;
	pt_weight seen = 0;

	if (pt_pick_update(pick, s, e) == -1)
		return -1;
	if (pick->column == -1)
		return 0;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct pt_context now = {
		    r->thread & thread_mask, r->labels & labels_mask};
		struct pt_cell *cell;
		uint32_t id;

		if ((context == 0 || now.thread != last.thread ||
			now.labels != last.labels) &&
		    pt_keys_add(&t->contexts, &now, sizeof(now), &context) ==
			-1)
			return pt_nomem(e);
		last = now;
		if ((id = find_cell(t, r->node, context)) == 0)
			return pt_nomem(e);
		cell = &t->cells[id];
		cell->weight += r->values[pick->column];
		seen += pt_weight_abs(r->values[pick->column]);
		if (pick->calls_column != -1 &&
		    __builtin_add_overflow(cell->calls,
			pt_weight_whole(r->values[pick->calls_column]),
			&cell->calls))
			return pt_fatal(e,
			    "%s: a sum of calls overflows 64 bits",
			    pt_section_source(s));
	}
	pick->seen += seen;
	return 0;
}

static int
tally_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct tally *t = (struct tally *)sink;
	struct pt_cells cells = {t->count == 0 ? NULL : t->cells + 1, t->count,
	    t->contexts.at, t->contexts.count};
	int status = pt_pick_end(t->opts.pick, s, e);

	/* The indexes go first, to leave their memory to the report. */
	pt_ids_free(&t->first_cell);
	pt_map_free(&t->later_cells);
	if (status == 0 && t->opts.pick->column != -1)
		status = t->opts.done(t->opts.context, s, &cells, e);
	clear(t);
	return status;
}

static int
tally_finish(struct pt_sink *sink, struct pt_error *e)
{
	return pt_pick_finish(((struct tally *)sink)->opts.pick, e);
}

static void
tally_free(struct pt_sink *sink)
{
	clear((struct tally *)sink);
	free(sink);
}

struct pt_sink *
pt_tally_new(const struct pt_tally_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {
	    .begin = tally_begin,
	    .samples = tally_samples,
	    .end = tally_end,
	    .finish = tally_finish,
	    .free = tally_free,
	};
	struct tally *t = pt_sink_new(&ops, sizeof(*t), e);

	if (t == NULL)
		return NULL;
	t->opts = *opts;
	return &t->sink;
}
