#include "analysis/gate_renames.h"

#include <math.h>
#include <stdlib.h>

/* Within this factor of its size, a gone row explains a new one that fails. */
#define LIKE_SIZE_IF_FAILED 4
/* Smaller rows come and go by chance. The share applies outside a gate. */
#define LEAST_PAIRED_COUNT 5
#define LEAST_PAIRED_SHARE 2
/* Pairing is quadratic, so it looks at no more rows of each kind than this. */
#define MAX_PAIRED 1000

static bool
share_a_caller(const struct pt_runs *r, uint32_t a, uint32_t b)
{
	for (uint32_t i = r->rows[a].callers; i != 0;
	     i = r->calls[i].next_caller)
		if (pt_map_get(
			&r->call_index, pt_pair(r->calls[i].caller, b)) != 0)
			return true;
	return r->rows[a].callers == 0 && r->rows[b].callers == 0;
}

static bool
has_caller_only_on(const struct pt_compare *c, uint32_t row, enum pt_side side)
{
	const struct pt_runs *r = c->runs;

	for (uint32_t i = r->rows[row].callers; i != 0;
	     i = r->calls[i].next_caller)
		if (!c->rows[r->calls[i].caller]
			 .present[side == PT_NEW ? PT_BASE : PT_NEW])
			return true;
	return false;
}

/* When a class or a module is renamed, the callers' names change too. */
static bool
have_like_callers(const struct pt_compare *c, uint32_t row, uint32_t gone)
{
	return share_a_caller(c->runs, row, gone) ||
	    (has_caller_only_on(c, row, PT_NEW) &&
		has_caller_only_on(c, gone, PT_BASE));
}

/* Spans of like duration may differ in calls, so neither pays for the other. */
static bool
can_rename(const struct pt_gate *g)
{
	return pt_gate_is_set(g) && g->compare->runs->opts.stat == PT_STAT_NONE;
}

static bool
has_tested_value(const struct pt_gate *g, uint32_t row)
{
	return g->rows[row].tests[PT_MEASURE_VALUE].done;
}

/* A function that does little but call others is known by its total. */
static void
measure_rows(struct pt_gate *g)
{
	const struct pt_compare *c = g->compare;
	struct pt_spread totals[PT_SIDES];

	for (uint32_t i = 1; i < c->count; i++) {
		const enum pt_side side =
		    c->rows[i].present[PT_NEW] ? PT_NEW : PT_BASE;

		if (has_tested_value(g, i)) {
			g->rows[i].size = c->rows[i].median[side];
		} else if (g->rows[i].tests[PT_MEASURE_TOTAL].done) {
			pt_compare_spread(c, i, PT_MEASURE_TOTAL, totals, NULL);
			g->rows[i].size = totals[side].median;
		}
	}
}

static bool
is_only_on(const struct pt_gate *g, uint32_t row, enum pt_side side)
{
	const struct pt_compare_row *own = &g->compare->rows[row];

	if (g->compare->per == PT_OVER_RUNS &&
	    pt_runs_unit(g->compare->runs) == PT_UNIT_COUNT &&
	    g->rows[row].size < pt_weight_of(LEAST_PAIRED_COUNT))
		return false;
	if (!pt_gate_is_set(g) && own->share < LEAST_PAIRED_SHARE)
		return false;
	return !own->present[side == PT_NEW ? PT_BASE : PT_NEW] &&
	    own->present[side] && g->rows[row].size > 0;
}

/* Give the new row the nearest gone one in size, and take that off the list. */
static void
pair(struct pt_gate *g, uint32_t row, double factor, uint32_t *gone,
    size_t *count)
{
	const struct pt_compare *c = g->compare;
	double best = log(factor);
	size_t found = *count;

	for (size_t i = 0; i < *count; i++) {
		const double distance = fabs(log(
		    (double)g->rows[row].size / (double)g->rows[gone[i]].size));

		if (distance < best &&
		    has_tested_value(g, row) == has_tested_value(g, gone[i]) &&
		    have_like_callers(c, row, gone[i])) {
			best = distance;
			found = i;
		}
	}
	if (found == *count)
		return;
	g->rows[row].replaces = gone[found];
	g->rows[gone[found]].replaced = true;
	gone[found] = gone[--*count];
}

static size_t
list_unpaired(const struct pt_gate *g, const uint32_t *order, uint32_t *gone)
{
	const size_t rows = g->compare->count - 1;
	size_t count = 0;

	for (size_t i = 0; i < rows && count < MAX_PAIRED; i++)
		if (is_only_on(g, order[i], PT_BASE) &&
		    !g->rows[order[i]].replaced)
			gone[count++] = order[i];
	return count;
}

static int
pair_rows(struct pt_gate *g, bool failed, struct pt_error *e)
{
	const size_t rows = g->compare->count - 1;
	uint32_t *order = pt_compare_order(g->compare, e), gone[MAX_PAIRED];
	size_t ngone, nnew = 0;

	if (order == NULL)
		return -1;
	ngone = list_unpaired(g, order, gone);
	for (size_t i = 0; i < rows && ngone > 0 && nnew < MAX_PAIRED; i++) {
		struct pt_gate_row *row = &g->rows[order[i]];

		if (!is_only_on(g, order[i], PT_NEW) || row->replaces != 0 ||
		    pt_gate_row_failed(row) != failed)
			continue;
		nnew++;
		pair(g, order[i],
		    failed ? LIKE_SIZE_IF_FAILED : PT_RENAMED_SIZE, gone,
		    &ngone);
		row->renamed = !failed && row->replaces != 0 && can_rename(g) &&
		    has_tested_value(g, order[i]);
	}
	free(order);
	return 0;
}

int
pt_gate_find_renamed(struct pt_gate *g, struct pt_error *e)
{
	measure_rows(g);
	return pair_rows(g, false, e);
}

int
pt_gate_find_replaced(struct pt_gate *g, struct pt_error *e)
{
	return pt_gate_failures(g) > 0 ? pair_rows(g, true, e) : 0;
}
