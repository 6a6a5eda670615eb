#include "analysis/gate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/gate_calls.h"
#include "analysis/gate_renames.h"
#include "analysis/rank.h"

static int
check_side(const struct pt_gate *g, enum pt_side which, struct pt_error *e)
{
	const struct pt_compare_side *side = &g->compare->sides[which];
	uint32_t *runs = calloc(side->count, sizeof(*runs));
	int status;

	if (runs == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < side->count; i++)
		runs[i] = (uint32_t)(side->first + i);
	status = pt_runs_check_health(
	    g->compare->runs, runs, side->count, pt_side_name(which), e);
	free(runs);
	if (status == 0 && side->size == 0)
		return pt_fatal(e,
		    "%s: %s is empty, so the gate has nothing to compare",
		    pt_runs_source(g->compare->runs, side->first),
		    pt_side_name(which));
	return status;
}

static int
check_runs(const struct pt_gate *g, struct pt_error *e)
{
	const uint64_t expected = g->policy.expect_runs;

	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		const uint64_t runs = (uint64_t)g->compare->sides[side].runs;

		if (expected != 0 && runs != expected)
			return pt_fatal(e,
			    "%s has %" PRIu64
			    " run%s, but --expect-runs is %" PRIu64,
			    pt_side_name(side), runs, pt_plural(runs),
			    expected);
		if (pt_gate_is_set(g) && check_side(g, side, e) == -1)
			return -1;
	}
	return 0;
}

/* Test a row that is large on either side, so a new function is tested too. */
static int
choose_tests(struct pt_gate *g, size_t *tests, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;
	const struct pt_runs *r = c->runs;

	g->rows[PT_WHOLE_ROW].tests[PT_MEASURE_VALUE].done =
	    pt_runs_can_test_whole(r);
	for (size_t i = 1; i < c->count; i++)
		g->rows[i].tests[PT_MEASURE_VALUE].done = !r->rows[i].ignored &&
		    c->rows[i].share > g->policy.min_share;
	if (pt_gate_is_set(g) && r->opts.keep_calls && !r->opts.total &&
	    pt_gate_mark_totals(g, e) == -1)
		return -1;
	for (size_t i = 0; i < c->count; i++) {
		g->tested += pt_gate_row_is_tested(&g->rows[i]);
		for (size_t k = 0; k < PT_COUNT(g->rows[i].tests); k++)
			*tests += g->rows[i].tests[k].done;
	}
	return 0;
}

static int
check_power(const struct pt_gate *g, size_t tests, struct pt_error *e)
{
	const size_t nbase = g->compare->sides[PT_BASE].count;
	const size_t nnew = g->compare->sides[PT_NEW].count;
	size_t needed = 1;
	double least;

	if (pt_rank_least(nbase, nnew, &least, e) == -1)
		return -1;
	if (pt_is_significant(least * (double)tests, g->policy.alpha))
		return 0;
	do {
		needed++;
		if (pt_rank_least(needed, needed, &least, e) == -1)
			return -1;
	} while (!pt_is_significant(least * (double)tests, g->policy.alpha));
	return pt_fatal(e,
	    "with %zu base and %zu new runs the gate could never fail: testing %zu row%s at --alpha %g needs %zu runs a side",
	    nbase, nnew, g->tested, pt_plural(g->tested), g->policy.alpha,
	    needed);
}

static int
check_can_fail(const struct pt_gate *g, size_t tests, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;

	if (c->sides[PT_NEW].busy == 0)
		return pt_fatal(e,
		    "the new side is empty%s, so the gate could never fail",
		    c->runs->ignore != NULL ?
			" apart from what --ignore names" :
			c->runs->choice.filtered ? " after the filter" :
						   "");
	if (tests == 0 || (c->per == PT_OVER_WHOLE && c->count <= 2))
		return pt_fatal(
		    e, "no row can be tested, so the gate could never fail");
	return pt_compare_has_several(c) ? check_power(g, tests, e) : 0;
}

/* Values and totals are corrected together, so that alpha covers them all. */
static int
run_tests(struct pt_gate *g, size_t tests, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;
	double *p = calloc(tests + 1, sizeof(*p));
	int status = p == NULL ? pt_nomem(e) : 0;
	size_t counts[PT_SIDES];

	for (size_t i = 0, n = 0; i < 2 * c->count && status == 0; i++) {
		struct pt_gate_test *test = &g->rows[i / 2].tests[i % 2];
		const pt_weight *values;

		if (!test->done)
			continue;
		values = pt_compare_values_across(c, pt_gate_base_row(g, i / 2),
		    i / 2, (enum pt_measure)(i % 2), counts);
		status = pt_rank_test(
		    values, counts[PT_BASE], counts[PT_NEW], &test->p, e);
		p[n++] = test->p;
	}
	if (status == 0)
		status = pt_holm(p, tests, e);
	for (size_t i = 0, n = 0; i < 2 * c->count && status == 0; i++)
		if (g->rows[i / 2].tests[i % 2].done)
			g->rows[i / 2].tests[i % 2].p_holm = p[n++];
	free(p);
	return status;
}

static enum pt_outcome
outcome_of(const struct pt_gate *g, size_t row, const struct pt_gate_test *test,
    pt_weight base, pt_weight now)
{
	if (pt_change_percent(base, now) <= g->policy.fail_above)
		return PT_NO_GROWTH;
	if (g->compare->runs->rows[row].ignored)
		return PT_IGNORED;
	if (!test->done)
		return PT_TOO_SMALL_TO_TEST;
	if (pt_compare_has_several(g->compare) &&
	    !pt_is_significant(test->p_holm, g->policy.alpha))
		return PT_WITHIN_NOISE;
	return now - base < g->policy.min_delta ? PT_UNDER_MIN_DELTA :
						  PT_FAILED;
}

static int
decide(struct pt_gate *g, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;
	uint32_t *grown = calloc(c->count, sizeof(*grown));
	struct pt_spread total[PT_SIDES];
	size_t count = 0;
	int status;

	if (grown == NULL)
		return pt_nomem(e);
	for (uint32_t i = !pt_runs_can_test_whole(c->runs); i < c->count; i++) {
		struct pt_gate_row *row = &g->rows[i];

		row->outcome = outcome_of(g, i, &row->tests[PT_MEASURE_VALUE],
		    c->rows[pt_gate_base_row(g, i)].median[PT_BASE],
		    c->rows[i].median[PT_NEW]);
		if (row->renamed && row->outcome == PT_NO_GROWTH)
			row->outcome = PT_RENAMED;
		if (row->outcome == PT_FAILED ||
		    !row->tests[PT_MEASURE_TOTAL].done)
			continue;
		pt_gate_totals(g, i, total);
		if (outcome_of(g, i, &row->tests[PT_MEASURE_TOTAL],
			total[PT_BASE].median,
			total[PT_NEW].median) == PT_FAILED)
			grown[count++] = i;
	}
	status = pt_gate_fail_totals(g, grown, count, e);
	free(grown);
	for (size_t i = 0; i < c->count; i++)
		g->outcomes[g->rows[i].outcome]++;
	return status;
}

static int
judge_rows(struct pt_gate *g, struct pt_error *e)
{
	size_t tests = 0;

	if ((g->rows = calloc(g->compare->count, sizeof(*g->rows))) == NULL)
		return pt_nomem(e);
	if (choose_tests(g, &tests, e) == -1 ||
	    (pt_gate_is_set(g) && check_can_fail(g, tests, e) == -1) ||
	    pt_gate_find_renamed(g, e) == -1 ||
	    (pt_compare_has_several(g->compare) &&
		run_tests(g, tests, e) == -1))
		return -1;
	return pt_gate_is_set(g) ? decide(g, e) : 0;
}

/*
 * Shorter runs may be a faster build doing the same job, or a recording that
 * stopped early. Only the user knows which, so ask if the verdict depends on
 * it.
 */
static int
check_shorter_runs(const struct pt_gate *g, struct pt_error *e)
{
	const struct pt_compare *c = g->compare;
	const pt_weight base = c->sides[PT_BASE].time,
			now = c->sides[PT_NEW].time;
	struct pt_compare per_second = {
	    .runs = c->runs, .per = PT_OVER_SECONDS};
	struct pt_gate other = {.policy = g->policy, .compare = &per_second};
	int status;

	if (!pt_gate_is_set(g) || pt_gate_failures(g) > 0 ||
	    g->policy.per_given || c->runs->opts.stat != PT_STAT_NONE ||
	    now == 0 || 4 * now >= 3 * base)
		return 0;
	other.policy.min_delta = pt_scale(g->policy.min_delta,
	    (struct pt_ratio){1000000000, PT_MAX(pt_weight_whole(base), 1)});
	if ((status = pt_compare_sides(&per_second, e)) == 0)
		status = judge_rows(&other, e);
	if (status == 0 && pt_gate_failures(&other) > 0)
		status = pt_fatal(e,
		    "the new runs last %s and the base runs %s, and the gate would pass per run but fail per second; add --per run if each run does the same job, or --per second if the work goes on for as long as it is recorded",
		    pt_human(now, PT_UNIT_TIME).text,
		    pt_human(base, PT_UNIT_TIME).text);
	pt_gate_free(&other);
	pt_compare_free(&per_second);
	return status;
}

int
pt_gate_judge(struct pt_gate *g, struct pt_error *e)
{
	if (check_runs(g, e) == -1 || judge_rows(g, e) == -1 ||
	    check_shorter_runs(g, e) == -1)
		return -1;
	return pt_gate_find_replaced(g, e);
}

void
pt_gate_free(struct pt_gate *g)
{
	free(g->rows);
	g->rows = NULL;
}
