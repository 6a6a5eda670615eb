#include "analysis/gate.h"

#include <stdlib.h>

#include "analysis/rank.h"

/* A p equal to alpha is significant, allowing for rounding. */
static bool
is_significant(const struct pt_gate *g, double p)
{
	return p <= g->alpha * (1 + 1e-12);
}

/* Test a row that is large on either side, so a new function is tested too. */
static bool
is_worth_testing(const struct pt_gate *g, const struct pt_compare *c, size_t i)
{
	if (i == 0)
		return c->normalize.per != PT_OVER_WHOLE;
	for (enum pt_side side = 0; side < PT_SIDES; side++)
		if (pt_percent(pt_weight_abs(c->rows[i].mean[side]),
			pt_weight_abs(c->rows[0].mean[side])) > g->min_share)
			return true;
	return false;
}

static int
check_power(
    const struct pt_gate *g, const struct pt_compare *c, struct pt_error *e)
{
	size_t needed = 1;
	double least;

	if (pt_rank_least(c->runs[PT_BASE], c->runs[PT_NEW], &least, e) == -1)
		return -1;
	if (is_significant(g, least * (double)g->tested))
		return 0;
	do {
		needed++;
		if (pt_rank_least(needed, needed, &least, e) == -1)
			return -1;
	} while (!is_significant(g, least * (double)g->tested));
	return pt_fatal(e,
	    "with %zu base and %zu new runs the gate could never fail: testing %zu row%s at --alpha %g needs %zu runs a side",
	    c->runs[PT_BASE], c->runs[PT_NEW], g->tested, pt_plural(g->tested),
	    g->alpha, needed);
}

static int
check_gate(
    const struct pt_gate *g, const struct pt_compare *c, struct pt_error *e)
{
	if (c->rows[0].mean[PT_NEW] == 0)
		return pt_fatal(
		    e, "the new side is empty, so the gate could never fail");
	if (g->tested == 0 ||
	    (c->normalize.per == PT_OVER_WHOLE && c->count <= 2))
		return pt_fatal(
		    e, "no share can be tested, so the gate could never fail");
	return g->statistical ? check_power(g, c, e) : 0;
}

static int
test_rows(const struct pt_gate *g, struct pt_compare *c, struct pt_error *e)
{
	pt_weight *values =
	    calloc(c->runs[PT_BASE] + c->runs[PT_NEW], sizeof(*values));
	double *p = calloc(g->tested + 1, sizeof(*p));
	int status = values == NULL || p == NULL ? pt_nomem(e) : 0;

	for (size_t i = 0, n = 0; i < c->count && status == 0; i++) {
		if (!c->rows[i].tested)
			continue;
		pt_compare_values(c, i, values);
		status = pt_rank_test(values, c->runs[PT_BASE], c->runs[PT_NEW],
		    &c->rows[i].p, e);
		p[n++] = c->rows[i].p;
	}
	if (status == 0)
		status = pt_holm(p, g->tested, e);
	for (size_t i = 0, n = 0; i < c->count && status == 0; i++)
		if (c->rows[i].tested)
			c->rows[i].p_holm = p[n++];
	free(values);
	free(p);
	return status;
}

int
pt_gate_judge(struct pt_gate *g, struct pt_compare *c, struct pt_error *e)
{
	g->statistical = c->runs[PT_BASE] + c->runs[PT_NEW] > 2;
	for (size_t i = 0; i < c->count; i++) {
		c->rows[i].tested = is_worth_testing(g, c, i);
		g->tested += c->rows[i].tested;
	}
	if ((pt_gate_is_set(g) && check_gate(g, c, e) == -1) ||
	    (g->statistical && test_rows(g, c, e) == -1))
		return -1;
	for (size_t i = 0; i < c->count && pt_gate_is_set(g); i++) {
		struct pt_compare_row *row = &c->rows[i];

		row->failed = row->tested &&
		    pt_compare_change(row) > g->fail_above &&
		    (!g->statistical || is_significant(g, row->p_holm));
		g->failed += row->failed;
	}
	return 0;
}
