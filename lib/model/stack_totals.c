#include "model/stack_totals.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "model/budget.h"
#include "model/label_cover.h"
#include "model/line_advice.h"

/* The label that pprof -diff_base puts on the samples of the base. */
#define DIFF_BASE_KEY "pprof::base"

/* About how many cells stay in a core's cache. */
#define CELLS_IN_CACHE 8192

struct cell_table {
	struct pt_cell *at; /* from 1 */
	size_t count, cap;
	/* A node's first cell; its others are hashed with their context. */
	struct pt_ids first;
	struct pt_map later;
};

struct totals {
	struct pt_sink sink;
	struct pt_stack_totals_opts opts;
	struct cell_table cells, covers;
	struct pt_keys contexts;
	int calls_column, async_column;
	/* The section has async slices, and whether the report is about those.
	 */
	bool has_async, of_async;

	struct pt_label_keys keys;
	struct pt_label_cover cover;
	uint32_t known_labels;     /* of the section's label sets */
	struct pt_ids diff_labels; /* 1 for those that mark a base */
	bool has_lines;
	const char *line_advice;
};

static void
free_index(struct cell_table *table)
{
	pt_ids_free(&table->first);
	pt_map_free(&table->later);
}

static void
free_table(struct cell_table *table)
{
	free_index(table);
	free(table->at);
	*table = (struct cell_table){0};
}

static void
clear(struct totals *t)
{
	free_table(&t->cells);
	free_table(&t->covers);
	pt_keys_free(&t->contexts);
}

static size_t
held_bytes(const struct totals *t)
{
	return (t->cells.count + t->covers.count) * sizeof(struct pt_cell) +
	    (t->cells.later.count + t->covers.later.count + t->contexts.count) *
	    PT_HASH_ENTRY_BYTES;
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
find_cell(struct cell_table *table, uint32_t node, uint32_t context)
{
	uint32_t first = pt_ids_get(&table->first, node), id = first;

	if (id != 0 && table->at[id].context != context)
		id = pt_map_get(&table->later, pt_pair(node, context));
	if (id != 0)
		return id;
	id = (uint32_t)table->count + 1;
	if (id == 0 || PT_GROW(table->at, table->cap, (size_t)id + 1) == -1 ||
	    (first == 0 ? pt_ids_set(&table->first, node, id) :
			  pt_map_put(
			      &table->later, pt_pair(node, context), id)) == -1)
		return 0;
	table->at[id] = (struct pt_cell){.node = node, .context = context};
	table->count++;
	return id;
}

static int
add_cover(struct pt_label_cover *cover, const struct pt_sample *span,
    pt_weight weight, struct pt_error *e)
{
	struct totals *t = PT_OWNER(cover, struct totals, cover);
	const uint32_t context = find_context(t,
	    (struct pt_context){
		t->opts.by_thread ? span->thread : 0, span->labels});
	const uint32_t id =
	    context == 0 ? 0 : find_cell(&t->covers, span->node, context);

	if (id == 0)
		return pt_nomem(e);
	t->covers.at[id].weight += weight;
	return 0;
}

/*
 * An async slice is no call in a report of wall, nor the reverse. A merge has
 * no tracks, so there only its weight shows a sample to be async.
 */
static inline pt_weight
calls_of(const struct totals *t, const struct pt_sample *r, bool on_async_track)
{
	if (t->calls_column == -1 ||
	    (t->has_async &&
		(on_async_track || r->values[t->async_column] != 0) !=
		    t->of_async))
		return 0;
	return r->values[t->calls_column];
}

/* Add the samples at the start that share a context, and count them in *done.
 */
static int
add_run(struct totals *t, const struct pt_section *s,
    const struct pt_sample *samples, size_t count, size_t *done,
    struct pt_error *e)
{
	const uint32_t thread_mask = t->opts.by_thread ? UINT32_MAX : 0;
	const uint32_t labels_mask = t->opts.by_labels ? UINT32_MAX : 0;
	const int column = t->opts.choice->column;
	const bool on_async_track =
	    t->has_async && pt_thread_is_async(s, samples->thread);
	const uint32_t run_mask = t->has_async ? UINT32_MAX : thread_mask;
	const uint32_t run_thread = samples->thread & run_mask;
	const struct pt_context shared = {
	    samples->thread & thread_mask, samples->labels & labels_mask};
	const uint32_t context = find_context(t, shared);
	const struct pt_sample *r = samples;
	pt_weight seen = 0;

	for (; r < samples + count && (r->thread & run_mask) == run_thread &&
	     (r->labels & labels_mask) == shared.labels;
	     r++) {
		const pt_weight weight = r->values[column];
		const pt_weight calls = calls_of(t, r, on_async_track);
		uint32_t id = pt_ids_get(&t->cells.first, r->node);
		struct pt_cell *cell;

		if ((id == 0 || t->cells.at[id].context != context) &&
		    (context == 0 ||
			(id = find_cell(&t->cells, r->node, context)) == 0))
			return pt_nomem(e);
		cell = &t->cells.at[id];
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

PT_PREFETCHER void
prefetch_cells(const struct cell_table *table, const struct pt_sample *samples,
    size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (samples[i].node < table->first.cap)
			__builtin_prefetch(&table->first.at[samples[i].node]);
	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(
		    &table->at[pt_ids_get(&table->first, samples[i].node)]);
}

/* Look at the label sets that have been added to the section. */
static int
note_labels(struct totals *t, const struct pt_section *s, struct pt_error *e)
{
	while (t->known_labels < s->labels.count) {
		const struct pt_str labels = pt_labels(s, ++t->known_labels);

		pt_label_keys_note(&t->keys, labels);
		if (pt_str_is(pt_attr_get(labels, DIFF_BASE_KEY), "true") &&
		    pt_ids_set(&t->diff_labels, t->known_labels, 1) == -1)
			return pt_nomem(e);
	}
	return t->keys.scratch.failed ? pt_nomem(e) : 0;
}

static int
totals_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct totals *t = (struct totals *)sink;
	struct pt_metric_choice *choice = t->opts.choice;

	if (pt_metric_choice_update(choice, s, e) == -1 ||
	    note_labels(t, s, e) == -1)
		return -1;
	if (choice->column == -1)
		return 0;
	pt_overview_samples(&choice->overview, s, samples, count);
	t->calls_column = t->opts.calls_column != NULL ?
	    t->opts.calls_column(s, choice) :
	    choice->calls_column;
	t->of_async = pt_str_is(pt_buf_str(&choice->name), "async");
	t->async_column = pt_find_metric(s, PT_STR("async"));
	t->has_async = t->opts.calls_column == NULL &&
	    choice->column != t->calls_column && t->async_column != -1;
	if (t->cells.count > CELLS_IN_CACHE)
		prefetch_cells(&t->cells, samples, count);
	for (size_t done = 0; done < count;)
		if (add_run(t, s, samples + done, count - done, &done, e) == -1)
			return -1;
	for (size_t i = 0; t->diff_labels.cap > 0 && i < count; i++)
		if (pt_ids_get(&t->diff_labels, samples[i].labels))
			choice->diff_base +=
			    pt_weight_abs(samples[i].values[choice->column]);
	if (t->keys.count > 0 &&
	    pt_label_cover_samples(
		&t->cover, s, samples, count, choice->column, e) == -1)
		return -1;
	return pt_budget_check(s, held_bytes(t), e);
}

static int
hand_over(struct totals *t, struct pt_section *s, bool more, struct pt_error *e)
{
	struct pt_cells cells;
	int status = pt_label_cover_flush(&t->cover, e);

	cells = (struct pt_cells){
	    .at = t->cells.count == 0 ? NULL : t->cells.at + 1,
	    .count = t->cells.count,
	    .contexts = t->contexts.at,
	    .ncontexts = t->contexts.count,
	    .covers = t->covers.count == 0 ? NULL : t->covers.at + 1,
	    .ncovers = t->covers.count,
	    .more = more};
	/* The indexes go first, to leave their memory to the report. */
	free_index(&t->cells);
	free_index(&t->covers);
	if (status == 0 && t->opts.choice->column != -1)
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
	int status;

	if (pt_metric_choice_end(t->opts.choice, s, e) == -1 ||
	    note_labels(t, s, e) == -1)
		return -1;
	pt_label_keys_note(&t->keys, pt_section_get(s, PT_ATTR_LABELS));
	if (t->opts.needs_lines && !t->has_lines)
		t->has_lines = (t->line_advice = pt_line_advice(s)) == NULL;
	status = hand_over(t, s, false, e);
	pt_label_cover_clear(&t->cover);
	pt_ids_free(&t->diff_labels);
	t->known_labels = 0;
	return status;
}

static int
totals_finish(struct pt_sink *sink, struct pt_error *e)
{
	const struct totals *t = (struct totals *)sink;
	struct pt_metric_choice *choice = t->opts.choice;

	if (pt_metric_choice_finish(choice, e) == -1)
		return -1;
	if (choice->seen == 0)
		return 0;
	pt_label_keys_warn(&t->keys, "sample", choice->diag);
	if (t->line_advice != NULL)
		pt_warn(choice->diag, "the input has no line numbers; %s",
		    t->line_advice);
	return 0;
}

static void
totals_free(struct pt_sink *sink)
{
	struct totals *t = (struct totals *)sink;

	clear(t);
	pt_label_cover_clear(&t->cover);
	pt_label_keys_free(&t->keys);
	pt_ids_free(&t->diff_labels);
	free(t);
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
	/* Order and times matter only to what a span's labels cover. */
	t->sink.ignores_labels = t->sink.ignores_order = t->sink.ignores_times =
	    !opts->by_labels && opts->nlabel_keys == 0;
	t->cover =
	    (struct pt_label_cover){.keys = &t->keys, .closed = add_cover};
	for (size_t i = 0; i < opts->nlabel_keys; i++) {
		if (pt_label_keys_add(&t->keys, opts->label_keys[i], e) == -1) {
			totals_free(&t->sink);
			return NULL;
		}
	}
	return &t->sink;
}
