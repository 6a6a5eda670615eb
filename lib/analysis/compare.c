#include "analysis/compare.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"

/* Copy a side's values to the array, and return how many there are. */
static size_t
gather(const struct pt_compare *c, enum pt_side side, pt_weight *to)
{
	const struct pt_compare_side *s = &c->sides[side];
	const bool all = c->runs->opts.stat == PT_STAT_NONE ||
	    memchr(c->present + s->first, true, s->count) == NULL;
	size_t count = 0;

	for (size_t i = s->first; i < s->first + s->count; i++)
		if (all || c->present[i])
			to[count++] = c->values[i];
	return count;
}

pt_weight *
pt_compare_values(const struct pt_compare *c, size_t row,
    enum pt_measure measure, size_t counts[PT_SIDES])
{
	pt_runs_values(c->runs, row, measure, c->per, c->values, c->present);
	counts[PT_BASE] = gather(c, PT_BASE, c->values);
	counts[PT_NEW] = gather(c, PT_NEW, c->values + counts[PT_BASE]);
	return c->values;
}

pt_weight *
pt_compare_values_across(const struct pt_compare *c, size_t base_row,
    size_t new_row, enum pt_measure measure, size_t counts[PT_SIDES])
{
	pt_weight *both = c->values + c->runs->count;

	if (base_row == new_row)
		return pt_compare_values(c, new_row, measure, counts);
	pt_runs_values(
	    c->runs, base_row, measure, c->per, c->values, c->present);
	counts[PT_BASE] = gather(c, PT_BASE, both);
	pt_runs_values(
	    c->runs, new_row, measure, c->per, c->values, c->present);
	counts[PT_NEW] = gather(c, PT_NEW, both + counts[PT_BASE]);
	return both;
}

void
pt_compare_spread(const struct pt_compare *c, size_t row,
    enum pt_measure measure, struct pt_spread spread[PT_SIDES],
    pt_weight deviation[PT_SIDES])
{
	size_t counts[PT_SIDES];
	pt_weight *values = pt_compare_values(c, row, measure, counts);

	for (enum pt_side side = 0; side < PT_SIDES; side++) {
		pt_weight *own =
		    values + (side == PT_NEW ? counts[PT_BASE] : 0);

		spread[side] = pt_spread_of(own, counts[side]);
		if (deviation != NULL)
			deviation[side] =
			    pt_median_deviation(own, counts[side]);
	}
}

static void
describe_side(struct pt_compare *c, struct pt_compare_side *side)
{
	const struct pt_run *runs = c->runs->at + side->first;
	pt_weight *values = c->values;
	struct pt_spread times;

	for (size_t i = 0; i < side->count; i++) {
		side->runs += PT_MIN(runs[i].merged, INT64_MAX - side->runs);
		values[i] = pt_runs_size(c->runs, side->first + i);
	}
	side->size = pt_median(values, side->count);
	for (size_t i = 0; i < side->count; i++)
		values[i] = pt_runs_busy(c->runs, side->first + i, c->per);
	side->busy = pt_median(values, side->count);
	for (size_t i = 0; i < side->count; i++)
		values[i] = pt_weight_of(runs[i].frames) / runs[i].merged;
	side->frames = pt_median(values, side->count);
	for (size_t i = 0; i < side->count; i++)
		values[i] = pt_weight_of(runs[i].time) / runs[i].merged;
	times = pt_spread_of(values, side->count);
	side->time = times.min > 0 ? times.median : 0;
}

static void
describe_row(struct pt_compare *c, size_t i)
{
	struct pt_compare_row *row = &c->rows[i];
	struct pt_spread spread[PT_SIDES];

	pt_compare_spread(c, i, PT_MEASURE_VALUE, spread, NULL);
	row->growth = (double)(spread[PT_NEW].trimmed_mean -
	    spread[PT_BASE].trimmed_mean);
	for (enum pt_side side = 0; side < PT_SIDES; side++) {
		row->median[side] = spread[side].median;
		row->present[side] = i == PT_WHOLE_ROW ||
		    memchr(c->present + c->sides[side].first, true,
			c->sides[side].count) != NULL;
	}
	if (c->runs->opts.stat != PT_STAT_NONE)
		pt_compare_spread(c, i, PT_MEASURE_TOTAL, spread, NULL);
	for (enum pt_side side = 0; side < PT_SIDES; side++)
		row->share = fmax(row->share,
		    pt_percent(pt_weight_abs(spread[side].median),
			c->sides[side].busy));
}

int
pt_compare_sides(struct pt_compare *c, struct pt_error *e)
{
	const struct pt_runs *r = c->runs;

	for (size_t i = 0; i < r->count; i++)
		c->sides[r->at[i].group].count++;
	c->sides[PT_NEW].first = c->sides[PT_BASE].count;
	c->count = r->nrows;
	c->rows = calloc(c->count, sizeof(*c->rows));
	c->values = calloc(2 * r->count + 1, sizeof(*c->values));
	c->present = calloc(r->count + 1, sizeof(*c->present));
	if (c->rows == NULL || c->values == NULL || c->present == NULL)
		return pt_nomem(e);
	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		if (c->sides[side].count == 0 && r->choice.left_out.count == 0)
			return pt_fatal(e,
			    "%s has no run: a filter by label left out all its captures",
			    pt_side_name(side));
		if (c->sides[side].count == 0)
			return pt_fatal(e,
			    "%s has no run with the metric '%.*s'",
			    pt_side_name(side),
			    PT_STR_ARG(pt_buf_str(&r->choice.name)));
		describe_side(c, &c->sides[side]);
	}
	for (size_t i = 0; i < c->count; i++)
		describe_row(c, i);
	return 0;
}

void
pt_compare_free(struct pt_compare *c)
{
	free(c->rows);
	free(c->values);
	free(c->present);
}

static int
compare_rows(const void *compare, uint32_t a, uint32_t b)
{
	const struct pt_compare *c = compare;
	const pt_weight x = pt_weight_abs(pt_compare_delta(&c->rows[a]));
	const pt_weight y = pt_weight_abs(pt_compare_delta(&c->rows[b]));

	return x != y ? PT_ORDER(y, x) : pt_runs_compare_keys(c->runs, a, b);
}

uint32_t *
pt_compare_order(const struct pt_compare *c, struct pt_error *e)
{
	return pt_sorted_ids(c->count - 1, compare_rows, c, e);
}
