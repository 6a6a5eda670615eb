#include "analysis/runs_tally.h"

#include <stdlib.h>

#include "analysis/busy.h"

struct pt_runs_sum {
	pt_weight weight;
	struct pt_series durations;
	uint64_t climb; /* the last walk up a stack that passed this row */
	bool touched;
};

static void
clear_sums(struct pt_runs_tally *t)
{
	while (t->ntouched > 0) {
		struct pt_runs_sum *sum =
		    &t->sums[t->touched.at[--t->ntouched]];

		pt_series_free(&sum->durations);
		*sum = (struct pt_runs_sum){0};
	}
}

void
pt_runs_tally_begin(struct pt_runs_tally *t)
{
	t->flat.by = t->runs->opts.by;
	pt_keys_free(&t->contexts);
	pt_map_free(&t->rows_by_frame);
	t->last_context_id = 0;
	clear_sums(t);
}

void
pt_runs_tally_free(struct pt_runs_tally *t)
{
	pt_runs_tally_begin(t);
	pt_flat_free(&t->flat);
	pt_ids_free(&t->rows_by_flat_row);
	for (size_t i = 0; i < PT_MAX_KEYS; i++)
		pt_buf_free(&t->scratch[i]);
	free(t->sums);
	pt_ids_free(&t->touched);
}

/* Select the thread and labels that find_row is to use. */
static int
set_context(
    struct pt_runs_tally *t, struct pt_context context, struct pt_error *e)
{
	const struct pt_by *by = t->runs->opts.by;

	if (t->last_context_id != 0 &&
	    context.thread == t->last_context.thread &&
	    context.labels == t->last_context.labels)
		return 0;
	t->last_context = context;
	if (!pt_by_has(by, PT_KEY_THREAD))
		context.thread = 0;
	if (!pt_by_has(by, PT_KEY_LABEL))
		context.labels = 0;
	if (pt_keys_add(&t->contexts, &context, sizeof(context),
		&t->last_context_id) == -1)
		return pt_nomem(e);
	return 0;
}

static int
find_row(struct pt_runs_tally *t, const struct pt_section *s, uint32_t node,
    uint32_t *row, struct pt_error *e)
{
	const struct pt_by *by = t->runs->opts.by;
	const uint64_t key = pt_pair(s->nodes[node].frame, t->last_context_id);
	struct pt_str texts[PT_MAX_KEYS];

	if ((*row = pt_map_get(&t->rows_by_frame, key)) != 0)
		return 0;
	for (size_t i = 0; i < by->count; i++) {
		texts[i] = pt_key_is_of_frame(&by->at[i]) ?
		    pt_key_of_node(by->at[i].kind, s, node, &t->scratch[i]) :
		    pt_key_of_context(
			&by->at[i], s, t->last_context, &t->scratch[i]);
		if (t->scratch[i].failed)
			return pt_nomem(e);
	}
	if (pt_runs_add_row(t->runs, s, texts, row, e) == -1)
		return -1;
	return pt_map_put(&t->rows_by_frame, key, *row) == -1 ? pt_nomem(e) : 0;
}

static int
find_flat_row(struct pt_runs_tally *t, const struct pt_section *s,
    uint32_t index, uint32_t *row, struct pt_error *e)
{
	struct pt_str texts[PT_MAX_KEYS];

	if ((*row = pt_ids_get(&t->rows_by_flat_row, index)) != 0)
		return 0;
	for (size_t i = 0; i < t->flat.by->count; i++)
		texts[i] = pt_flat_key(&t->flat, &t->flat.rows[index], i);
	if (pt_runs_add_row(t->runs, s, texts, row, e) == -1)
		return -1;
	return pt_ids_set(&t->rows_by_flat_row, index, *row) == -1 ?
	    pt_nomem(e) :
	    0;
}

/* Record either the ignored rows of the cells, or all the others. */
static int
record_rows(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_cells *cells, enum pt_measure measure, bool ignored,
    struct pt_error *e)
{
	struct pt_runs *r = t->runs;
	size_t used = 0;
	uint32_t id;

	if (pt_flat_add(&t->flat, s, cells, e) == -1)
		return -1;
	for (uint32_t i = 0; i < t->flat.count; i++) {
		struct pt_flat_row *row = &t->flat.rows[i];

		if (pt_flat_row_is_empty(row))
			continue;
		if (find_flat_row(t, s, i, &id, e) == -1)
			return -1;
		if (r->rows[id].ignored == ignored &&
		    (pt_runs_add_value(r, s, id, measure,
			 r->opts.total ? row->total : row->self, e) == -1 ||
			(r->opts.keep_calls &&
			    pt_runs_add_value(
				r, s, id, measure + 1, row->total, e) == -1)))
			return -1;
		row->self = row->total = row->calls = 0;
		used++;
	}
	/* If captures have few rows in common, scanning them all is quadratic.
	 */
	if (t->flat.count > 4 * used + 1000) {
		pt_flat_free(&t->flat);
		pt_ids_free(&t->rows_by_flat_row);
	}
	return 0;
}

/* Copy the cells, with no weight for those of ignored rows. */
static int
mask_ignored(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_cell *masked, struct pt_error *e)
{
	uint32_t row;

	for (size_t i = 0; i < cells->count; i++) {
		masked[i] = cells->at[i];
		if (set_context(t, cells->contexts[masked[i].context], e) ==
			-1 ||
		    find_row(t, s, masked[i].node, &row, e) == -1)
			return -1;
		if (t->runs->rows[row].ignored)
			masked[i].weight = 0;
	}
	return 0;
}

/* Walk up from a node until a stack that this context has already walked. */
static int
record_stack(struct pt_runs_tally *t, const struct pt_section *s, uint32_t node,
    uint32_t *walked, struct pt_error *e)
{
	struct pt_runs *r = t->runs;

	for (uint32_t row, callee = 0; node != 0;
	     node = s->nodes[node].caller) {
		if (find_row(t, s, node, &row, e) == -1 ||
		    (callee != 0 &&
			pt_runs_add_call(r, s, row, callee, e) == -1))
			return -1;
		if (walked[node] == t->last_context_id)
			break;
		walked[node] = t->last_context_id;
		r->rows[row].depth =
		    PT_MAX(r->rows[row].depth, s->nodes[node].depth);
		callee = row;
	}
	return 0;
}

static int
record_calls(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_error *e)
{
	uint32_t *walked = calloc((size_t)s->nnodes + 1, sizeof(*walked));
	int status = walked == NULL ? pt_nomem(e) : 0;

	for (size_t i = 0; i < cells->count && status == 0; i++) {
		const struct pt_cell *cell = &cells->at[i];

		status = set_context(t, cells->contexts[cell->context], e);
		if (status == 0 && cell->weight != 0)
			status = record_stack(t, s, cell->node, walked, e);
	}
	free(walked);
	return status;
}

static int
record_cells(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_cells *cells, enum pt_measure measure, struct pt_run *run,
    struct pt_error *e)
{
	pt_weight sum = 0, magnitude = 0;

	for (size_t i = 0; i < cells->count; i++) {
		sum += cells->at[i].weight;
		magnitude += pt_weight_abs(cells->at[i].weight);
	}
	if (record_rows(t, s, cells, measure, false, e) == -1 ||
	    pt_runs_add_value(t->runs, s, PT_WHOLE_ROW, measure, sum, e) == -1)
		return -1;
	if (run == NULL)
		return 0;
	run->whole = magnitude;
	if (t->runs->opts.keep_calls && record_calls(t, s, cells, e) == -1)
		return -1;
	return pt_busy_weight(s, cells, &run->busy, e);
}

int
pt_runs_tally_cells(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_cells *cells, enum pt_measure measure, struct pt_run *run,
    struct pt_error *e)
{
	struct pt_cells rest = *cells;
	struct pt_cell *masked;
	int status = -1;

	if (t->runs->ignore == NULL)
		return record_cells(t, s, cells, measure, run, e);
	/* An ignored row must not fail the whole or its callers either. */
	if ((rest.at = masked = calloc(cells->count + 1, sizeof(*masked))) ==
	    NULL)
		return pt_nomem(e);
	if (record_rows(t, s, cells, measure, true, e) == 0 &&
	    mask_ignored(t, s, cells, masked, e) == 0)
		status = record_cells(t, s, &rest, measure, run, e);
	free(masked);
	return status;
}

/* The sum of the node's row, or NULL on failure. */
static struct pt_runs_sum *
find_sum(struct pt_runs_tally *t, const struct pt_section *s, uint32_t node,
    struct pt_error *e)
{
	uint32_t row;

	if (find_row(t, s, node, &row, e) == -1)
		return NULL;
	if (PT_GROW_ZERO(t->sums, t->sums_cap, (size_t)row + 1) == -1 ||
	    (!t->sums[row].touched &&
		pt_ids_set(&t->touched, t->ntouched, row) == -1)) {
		pt_nomem(e);
		return NULL;
	}
	t->ntouched += !t->sums[row].touched;
	t->sums[row].touched = true;
	return &t->sums[row];
}

int
pt_runs_tally_spans(struct pt_runs_tally *t, struct pt_section *s,
    const struct pt_sample *samples, size_t count, struct pt_error *e)
{
	const int calls = pt_find_metric(s, PT_STR("calls"));
	size_t kept = 0;

	for (const struct pt_sample *span = samples; span < samples + count;
	     span++) {
		struct pt_runs_sum *sum;

		/* A span without a call is a part of one, which a filter cut.
		 */
		if (!pt_is_span(span) ||
		    (calls != -1 && span->values[calls] <= 0))
			continue;
		if (set_context(t,
			(struct pt_context){span->thread, span->labels},
			e) == -1 ||
		    (sum = find_sum(t, s, span->node, e)) == NULL)
			return -1;
		if (pt_series_add(&sum->durations, span->duration) == -1)
			return pt_nomem(e);
		kept++;
	}
	return pt_loop_charge(s, kept * sizeof(uint32_t), e);
}

int
pt_runs_tally_statistic(struct pt_runs_tally *t, const struct pt_section *s,
    struct pt_run *run, struct pt_error *e)
{
	pt_weight longest = 0;

	for (uint32_t i = 0; i < t->ntouched; i++) {
		const uint32_t row = t->touched.at[i];
		const struct pt_summary d =
		    pt_series_summarize(&t->sums[row].durations);
		const int64_t stats[] = {[PT_STAT_MEDIAN] = d.median,
		    [PT_STAT_P90] = d.p90,
		    [PT_STAT_P99] = d.p99,
		    [PT_STAT_MAX] = d.max,
		    [PT_STAT_MEAN] = d.mean};

		if (pt_runs_add_value(t->runs, s, row, PT_MEASURE_VALUE,
			pt_weight_of(stats[t->runs->opts.stat]), e) == -1 ||
		    pt_runs_add_value(
			t->runs, s, row, PT_MEASURE_TOTAL, d.sum, e) == -1)
			return -1;
		longest = PT_MAX(longest, d.sum);
	}
	/* Shares are of one thread's time, however many threads wait. */
	run->whole = longest;
	run->busy =
	    run->time > 0 ? PT_MIN(longest, pt_weight_of(run->time)) : longest;
	clear_sums(t);
	return 0;
}

/* Add the weight to the node's row, or to each row of its stack once. */
static int
add_weight(struct pt_runs_tally *t, const struct pt_section *s, uint32_t node,
    pt_weight weight, struct pt_error *e)
{
	t->climbs++;
	do {
		struct pt_runs_sum *sum = find_sum(t, s, node, e);

		if (sum == NULL)
			return -1;
		if (sum->climb != t->climbs)
			sum->weight += weight;
		sum->climb = t->climbs;
	} while (t->runs->opts.total && (node = s->nodes[node].caller) != 0);
	return 0;
}

int
pt_runs_tally_pieces(struct pt_runs_tally *t, const struct pt_section *s,
    const struct pt_piece *pieces, size_t count, struct pt_error *e)
{
	for (const struct pt_piece *p = pieces; p < pieces + count; p++)
		if (p->self != 0 &&
		    (set_context(t, (struct pt_context){p->thread, p->labels},
			 e) == -1 ||
			add_weight(t, s, p->node, p->self, e) == -1))
			return -1;
	return 0;
}

int
pt_runs_tally_frame(struct pt_runs_tally *t, const struct pt_section *s,
    struct pt_run *run, struct pt_error *e)
{
	for (uint32_t i = 0; i < t->ntouched; i++)
		if (pt_runs_add_value(t->runs, s, t->touched.at[i],
			PT_MEASURE_VALUE, t->sums[t->touched.at[i]].weight,
			e) == -1)
			return -1;
	clear_sums(t);
	return pt_runs_add_value(
	    t->runs, s, PT_WHOLE_ROW, PT_MEASURE_VALUE, run->whole, e);
}
