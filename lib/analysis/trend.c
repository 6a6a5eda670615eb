#include "analysis/trend.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"
#include "analysis/trend_points.h"
#include "analysis/trend_renames.h"

/* Percentages: see is_negligible. */
#define WANDER 2
#define WANDER_OF_FRAMES 5

/* A row's series without the points where it has no value. */
struct work {
	struct pt_points points;
	size_t *first,
	    *index; /* index gives the trend's own number of a point */
	double *medians, *scratch;
};

/* Whether a point has enough runs above the least share for its median to be.
 */
static bool
may_be_large(const struct pt_trend *t, size_t row, enum pt_measure measure)
{
	pt_runs_values(
	    t->runs, row, measure, t->runs->opts.per, t->by_run, t->present);
	for (const struct pt_trend_point *p = t->points;
	     p < t->points + t->npoints; p++) {
		const pt_weight least =
		    (pt_weight)((double)p->busy * t->policy.min_share / 100);
		size_t above = 0;

		for (size_t k = 0; k < p->count; k++)
			above += pt_weight_abs(
				     t->by_run[t->order[p->first + k]]) > least;
		if (above > 0 &&
		    (2 * above >= p->count || measure == PT_MEASURE_TOTAL))
			return true;
	}
	return false;
}

/* The row's mean share if it is large at some point, and otherwise 0. */
static double
share_if_large(const struct pt_trend *t, size_t row)
{
	const enum pt_measure measure = t->runs->opts.stat == PT_STAT_NONE ?
	    PT_MEASURE_VALUE :
	    PT_MEASURE_TOTAL;
	double most = 0, sum = 0;

	if (t->runs->rows[row].ignored || !may_be_large(t, row, measure))
		return 0;
	pt_trend_series(t, row, measure);
	for (size_t i = 0; i < t->npoints; i++) {
		const double share = pt_percent(
		    pt_weight_abs(t->series[i].median), t->points[i].busy);

		most = fmax(most, share);
		sum += share;
	}
	return most > t->policy.min_share ? sum / (double)t->npoints : 0;
}

static int
compare_shares(const void *shares, uint32_t a, uint32_t b)
{
	const double *share = shares;

	return share[a] != share[b] ? PT_ORDER(share[b], share[a]) :
				      PT_ORDER(a, b);
}

static int
choose_rows(struct pt_trend *t, struct pt_error *e)
{
	const size_t rows = t->runs->nrows;
	double *shares = calloc(rows + 1, sizeof(*shares));

	if (shares == NULL)
		return pt_nomem(e);
	for (size_t row = 1; row < rows; row++)
		t->ntested += (shares[row] = share_if_large(t, row)) > 0;
	/* Sorting one id too many leaves room for the whole. */
	t->tested = pt_sorted_ids(rows, compare_shares, shares, e);
	free(shares);
	if (t->tested == NULL)
		return -1;
	if (pt_runs_can_test_whole(t->runs))
		t->tested[t->ntested++] = PT_WHOLE_ROW;
	return 0;
}

static void
load_row(const struct pt_trend *t, size_t row, struct work *w)
{
	const struct pt_spread *series =
	    pt_trend_series(t, row, PT_MEASURE_VALUE);
	size_t count = 0;

	for (size_t i = 0; i < t->npoints; i++) {
		if (series[i].count == 0)
			continue;
		w->index[count] = i;
		w->medians[count] = (double)series[i].median;
		w->first[count + 1] = w->first[count] + series[i].count;
		count++;
	}
	w->points.count = count;
	pt_points_measure_noise(&w->points, w->scratch);
}

/* Whether the whole's change is mostly that of rows which changed with it. */
static bool
is_explained(const struct pt_trend *t, const struct pt_trend_change *whole)
{
	const size_t slack = 1 + t->npoints / 50;
	const double delta = (double)(whole->after - whole->before);
	double sum = 0;

	for (const struct pt_trend_change *c = t->changes;
	     c < t->changes + t->nchanges; c++) {
		const size_t last = c->kind == PT_DRIFT ? c->end - 1 : c->at;
		const size_t whole_last =
		    whole->kind == PT_DRIFT ? whole->end - 1 : whole->at;

		if (c->row != PT_WHOLE_ROW && c->at <= whole_last + slack &&
		    whole->at <= last + slack && (c->failed || !whole->failed))
			sum += (double)(c->after - c->before);
	}
	return sum / delta >= 0.5;
}

static bool
is_too_much(const struct pt_trend *t, pt_weight before, pt_weight after)
{
	return pt_trend_is_gate(t) && after - before >= t->policy.min_delta &&
	    pt_change_percent(before, after) > t->policy.fail_above;
}

/*
 * A rise stands at the lowest level since. A fix at the last point is too
 * recent to be a change of its own, so that point counts too if it is clearly
 * lower. Small rises that add up to too much fail together.
 */
static void
judge_row(const struct pt_trend *t, const struct pt_points *points,
    struct pt_trend_change *changes, size_t count)
{
	const double last = points->medians[points->count - 1];
	pt_weight now = changes[count - 1].after, lowest;
	bool failed = false;

	if (last < (double)now - 4 * points->noise)
		now = (pt_weight)last;
	lowest = now;
	for (size_t i = count; i-- > 0;) {
		struct pt_trend_change *c = &changes[i];

		lowest = PT_MIN(lowest, c->after);
		c->failed = is_too_much(t, c->before, lowest);
		c->stands = c->failed ||
		    (c->after > c->before &&
			lowest - c->before > (c->after - c->before) / 2);
		failed |= c->failed;
	}
	for (struct pt_trend_change *c = changes;
	     c < changes + count && !failed; c++)
		c->failed = c->stands && is_too_much(t, c->before, now);
}

/*
 * A machine's speed wanders, and enough points make any wander significant.
 * That is most true of frames, which follow each other within milliseconds.
 */
static bool
is_negligible(
    const struct pt_trend *t, const struct pt_trend_change *c, double noise)
{
	const pt_weight size = pt_weight_abs(c->after - c->before);
	const double percent = fabs(pt_change_percent(c->before, c->after));

	if (t->policy.min_delta > 0 || size == 0)
		return size < PT_MAX(t->policy.min_delta, 1);
	if (t->runs->opts.group_by == PT_GROUP_BY_FRAME)
		return percent < WANDER_OF_FRAMES ||
		    pt_percent(size, t->points[c->at].busy) <
		    t->policy.min_share / 5;
	return percent < WANDER && (double)size < noise;
}

static int
search_row(struct pt_trend *t, uint32_t row, struct work *w, struct pt_error *e)
{
	struct pt_change found[PT_MAX_CHANGES];
	struct pt_trend_change own[PT_MAX_CHANGES];
	size_t count;

	load_row(t, row, w);
	if (pt_find_changes(&w->points, t->policy.alpha / (double)t->ntested,
		found, &count, e) == -1)
		return -1;
	if (PT_GROW(t->changes, t->changes_cap, t->nchanges + count + 1) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++)
		own[i] = (struct pt_trend_change){.row = row,
		    .kind = found[i].kind,
		    .from = w->index[found[i].from],
		    .at = w->index[found[i].at],
		    .end = w->index[found[i].end - 1] + 1,
		    .before = (pt_weight)round(found[i].before),
		    .after = (pt_weight)round(found[i].after),
		    .p = fmin(found[i].p * (double)t->ntested, 1)};
	if (count > 0)
		judge_row(t, &w->points, own, count);
	for (const struct pt_trend_change *c = own; c < own + count; c++) {
		if (!c->failed && is_negligible(t, c, w->points.noise))
			continue;
		if (row == PT_WHOLE_ROW && is_explained(t, c))
			continue;
		t->changes[t->nchanges++] = *c;
		t->failed += c->failed;
	}
	return 0;
}

static int
search_rows(struct pt_trend *t, struct work *w, struct pt_error *e)
{
	for (size_t i = 0; i < t->npoints; i++)
		w->first[i + 1] = w->first[i] + t->points[i].count;
	w->points = (struct pt_points){.count = t->npoints,
	    .values = t->by_point,
	    .first = w->first,
	    .medians = w->medians,
	    .are_frames = t->runs->opts.group_by == PT_GROUP_BY_FRAME};
	t->needed = pt_points_needed(
	    &w->points, t->policy.alpha / (double)PT_MAX(t->ntested, 1));
	for (size_t i = 0; i < t->ntested && t->needed > 0; i++)
		if (search_row(t, t->tested[i], w, e) == -1)
			return -1;
	return 0;
}

static int
compare_changes(const void *left, const void *right)
{
	const struct pt_trend_change *a = left, *b = right;
	const pt_weight x = pt_weight_abs(a->after - a->before);
	const pt_weight y = pt_weight_abs(b->after - b->before);

	if ((a->row == PT_WHOLE_ROW) != (b->row == PT_WHOLE_ROW))
		return a->row == PT_WHOLE_ROW ? 1 : -1;
	if (x != y)
		return PT_ORDER(y, x);
	if (a->at != b->at)
		return PT_ORDER(a->at, b->at);
	return a->row != b->row ? PT_ORDER(a->row, b->row) :
				  PT_ORDER(a->kind, b->kind);
}

static int
find_changes(struct pt_trend *t, struct pt_error *e)
{
	const size_t n = t->npoints + 1;
	struct work w = {.first = calloc(n, sizeof(*w.first)),
	    .index = calloc(n, sizeof(*w.index)),
	    .medians = calloc(n, sizeof(*w.medians)),
	    .scratch = calloc(n, sizeof(*w.scratch))};
	const int status = w.first == NULL || w.index == NULL ||
		w.medians == NULL || w.scratch == NULL ?
	    pt_nomem(e) :
	    search_rows(t, &w, e);

	free(w.first);
	free(w.index);
	free(w.medians);
	free(w.scratch);
	if (t->nchanges > 0)
		qsort(t->changes, t->nchanges, sizeof(*t->changes),
		    compare_changes);
	return status;
}

/* Functions keep their names within a run, and statistics do not add up. */
static bool
follows_renames(const struct pt_trend *t)
{
	return pt_trend_is_gate(t) && t->runs->opts.stat == PT_STAT_NONE &&
	    t->runs->opts.group_by != PT_GROUP_BY_FRAME;
}

int
pt_trend_find(struct pt_trend *t, struct pt_error *e)
{
	if (pt_trend_order_points(t, e) == -1 ||
	    pt_trend_check_runs(t, e) == -1 || choose_rows(t, e) == -1 ||
	    (follows_renames(t) && pt_trend_join_renamed(t, e) == -1) ||
	    find_changes(t, e) == -1)
		return -1;
	if (!pt_trend_is_gate(t))
		return 0;
	if (t->ntested == 0 || t->points[t->npoints - 1].busy == 0)
		return pt_fatal(e,
		    "no row can be tested at the last point, so the gate could never fail");
	if (t->needed == 0)
		return pt_fatal(e,
		    "%zu point%s with %zu run%s in all are too few to tell a change from noise, so the gate could never fail; add points or runs",
		    t->npoints, pt_plural(t->npoints), t->runs->count,
		    pt_plural(t->runs->count));
	return 0;
}

void
pt_trend_free(struct pt_trend *t)
{
	free(t->points);
	free(t->order);
	free(t->tested);
	pt_ids_free(&t->former);
	free(t->changes);
	free(t->series);
	free(t->by_run);
	free(t->by_point);
	free(t->present);
}
