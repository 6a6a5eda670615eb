#include "analysis/gate_calls.h"

#include <stdlib.h>

#include "analysis/order.h"

/* A breadth-first walk over the calls. */
struct walk {
	uint32_t *queue, *seen; /* seen holds the number of the walk, by row */
	uint32_t number;
	size_t count;
};

static int
walk_open(struct walk *w, size_t rows, struct pt_error *e)
{
	*w = (struct walk){
	    .queue = calloc(2 * rows, sizeof(*w->queue)), .number = 1};
	if (w->queue == NULL)
		return pt_nomem(e);
	w->seen = w->queue + rows;
	return 0;
}

static void
visit(struct walk *w, uint32_t row)
{
	if (w->seen[row] != w->number)
		w->queue[w->count++] = row;
	w->seen[row] = w->number;
}

static void
visit_callers(struct walk *w, const struct pt_runs *r, uint32_t row)
{
	for (uint32_t i = r->rows[row].callers; i != 0;
	     i = r->calls[i].next_caller)
		visit(w, r->calls[i].caller);
}

static void
visit_callees(struct walk *w, const struct pt_runs *r, uint32_t row)
{
	for (uint32_t i = r->rows[row].callees; i != 0;
	     i = r->calls[i].next_callee)
		visit(w, r->calls[i].callee);
}

static bool
is_too_small(const struct pt_gate *g, uint32_t row)
{
	return !g->rows[row].tests[PT_MEASURE_VALUE].done &&
	    !g->compare->runs->rows[row].ignored;
}

static bool
has_weight(const struct pt_compare *c, uint32_t row)
{
	struct pt_spread spread[PT_SIDES];

	pt_compare_spread(c, row, PT_MEASURE_VALUE, spread, NULL);
	return spread[PT_BASE].max > 0 || spread[PT_NEW].max > 0;
}

static bool
has_large_total(const struct pt_gate *g, uint32_t row)
{
	const struct pt_compare *c = g->compare;
	struct pt_spread spread[PT_SIDES];

	pt_compare_spread(c, row, PT_MEASURE_TOTAL, spread, NULL);
	for (enum pt_side side = 0; side < PT_SIDES; side++)
		if (pt_percent(spread[side].median, c->sides[side].busy) >
		    g->policy.min_share)
			return true;
	return false;
}

int
pt_gate_mark_totals(struct pt_gate *g, struct pt_error *e)
{
	const struct pt_runs *r = g->compare->runs;
	struct walk w;

	if (walk_open(&w, r->nrows, e) == -1)
		return -1;
	for (uint32_t row = 1; row < r->nrows; row++)
		if (is_too_small(g, row) && has_weight(g->compare, row))
			visit_callers(&w, r, row);
	for (size_t i = 0; i < w.count; i++) {
		const uint32_t row = w.queue[i];

		visit_callers(&w, r, row);
		g->rows[row].tests[PT_MEASURE_TOTAL].done =
		    !r->rows[row].ignored && has_large_total(g, row);
	}
	free(w.queue);
	return 0;
}

void
pt_gate_totals(
    const struct pt_gate *g, size_t row, struct pt_spread totals[PT_SIDES])
{
	struct pt_spread base[PT_SIDES];

	pt_compare_spread(g->compare, row, PT_MEASURE_TOTAL, totals, NULL);
	if (!g->rows[row].renamed)
		return;
	pt_compare_spread(
	    g->compare, g->rows[row].replaces, PT_MEASURE_TOTAL, base, NULL);
	totals[PT_BASE] = base[PT_BASE];
}

struct suspect {
	pt_weight total;
	double delta;
	uint32_t row, depth;
};

/* A callee's total is at most its caller's, so this puts callees first. */
static int
compare_suspects(const void *left, const void *right)
{
	const struct suspect *a = left, *b = right;

	if (a->total != b->total)
		return PT_ORDER(a->total, b->total);
	return a->depth != b->depth ? PT_ORDER(b->depth, a->depth) :
				      PT_ORDER(a->row, b->row);
}

/* blamed holds, by row, the growth for which it has failed by its total. */
static bool
grew_through_small_rows(const struct pt_gate *g, struct walk *w,
    const struct suspect *suspect, const double *blamed)
{
	double small = 0, explained = 0;

	w->number++;
	w->count = 0;
	visit(w, suspect->row);
	/* The small rows that went with its old name offset those that came. */
	if (g->rows[suspect->row].replaces != 0)
		visit(w, g->rows[suspect->row].replaces);
	for (size_t i = 0; i < w->count; i++) {
		const uint32_t row = w->queue[i];

		visit_callees(w, g->compare->runs, row);
		explained += blamed[row];
		if (is_too_small(g, row))
			small += g->compare->rows[row].growth;
		else if (g->rows[row].outcome == PT_FAILED)
			explained += g->compare->rows[row].growth;
	}
	/* A small row that only moved here from another caller is no growth. */
	return small >= suspect->delta / 4 && explained < suspect->delta / 2;
}

int
pt_gate_fail_totals(
    struct pt_gate *g, const uint32_t *rows, size_t count, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;
	struct suspect *suspects = calloc(count + 1, sizeof(*suspects));
	double *blamed = calloc(c->count, sizeof(*blamed));
	struct pt_spread spread[PT_SIDES];
	struct walk w = {0};
	const int status = suspects == NULL || blamed == NULL ?
	    pt_nomem(e) :
	    walk_open(&w, c->count, e);

	for (size_t i = 0; i < count && status == 0; i++) {
		pt_gate_totals(g, rows[i], spread);
		suspects[i] = (struct suspect){spread[PT_NEW].median,
		    (double)(spread[PT_NEW].median - spread[PT_BASE].median),
		    rows[i], c->runs->rows[rows[i]].depth};
	}
	if (status == 0)
		qsort(suspects, count, sizeof(*suspects), compare_suspects);
	for (size_t i = 0; i < count && status == 0; i++) {
		if (!grew_through_small_rows(g, &w, &suspects[i], blamed))
			continue;
		g->rows[suspects[i].row].outcome = PT_FAILED_BY_TOTAL;
		blamed[suspects[i].row] = suspects[i].delta;
	}
	free(w.queue);
	free(blamed);
	free(suspects);
	return status;
}
