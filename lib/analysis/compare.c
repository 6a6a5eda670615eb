#include "analysis/compare.h"

#include <math.h>
#include <stdlib.h>

struct row_keys {
	uint32_t name[PT_MAX_KEYS];
};

static int
observe(struct pt_compare *c, uint32_t id, pt_weight value)
{
	const size_t next = c->nobservations + 1;
	struct pt_compare_row *row;

	if (next == UINT32_MAX ||
	    PT_GROW_ZERO(c->rows, c->cap, (size_t)id + 1) == -1 ||
	    PT_GROW(c->observations, c->observations_cap, next + 1) == -1)
		return -1;
	c->count = PT_MAX(c->count, (size_t)id + 1);
	row = &c->rows[id];
	row->mean[c->side] += value;
	row->present[c->side] = true;
	c->observations[next] = (struct pt_observation){
	    value, (uint32_t)(c->runs[PT_BASE] + c->runs[PT_NEW]), row->last};
	row->last = (uint32_t)++c->nobservations;
	return 0;
}

static int
find_row(struct pt_compare *c, const struct pt_flat *flat,
    const struct pt_flat_row *row, uint32_t *id)
{
	struct row_keys keys = {0};

	for (size_t i = 0; i < c->by->count; i++)
		if (pt_strings_add(&c->names, pt_flat_key(flat, row, i),
			&keys.name[i]) == -1)
			return -1;
	return pt_keys_add(&c->keys, &keys, sizeof(keys), id);
}

static int
observe_run(struct pt_compare *c, const struct pt_flat *flat,
    struct pt_ratio scale, struct pt_error *e)
{
	pt_weight whole = 0;
	uint32_t id;

	for (size_t i = 0; i < flat->count; i++) {
		const struct pt_flat_row *row = &flat->rows[i];
		const pt_weight value = c->total ? row->total : row->self;

		whole += row->self;
		if (!pt_weight_fits(value) || !pt_weight_fits(whole))
			return pt_fatal(e, "a sum overflows 64 bits");
		if (!pt_flat_row_is_empty(row) &&
		    (find_row(c, flat, row, &id) == -1 ||
			observe(c, id, pt_scale(value, scale)) == -1))
			return pt_nomem(e);
	}
	return observe(c, 0, pt_scale(whole, scale)) == -1 ? pt_nomem(e) : 0;
}

static int
add_run(void *compare, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct pt_compare *c = compare;
	struct pt_flat flat = {.by = c->by};
	struct pt_ratio scale;
	int status = -1;

	if (pt_normalize_factor(&c->normalize, s, cells, &scale, e) == 0 &&
	    pt_flat_add(&flat, s, cells, e) == 0)
		status = observe_run(c, &flat, scale, e);
	if (c->normalize.frame != NULL)
		pt_pattern_warn_unmatched(
		    c->normalize.frame, "span", c->choice->diag);
	pt_flat_free(&flat);
	c->merged |= pt_section_get_int(s, PT_ATTR_RUNS, 1) > 1;
	c->runs[c->side]++;
	return status == -1 ? pt_fail_in(e, "%s", pt_section_source(s)) : 0;
}

struct pt_stack_totals_opts
pt_compare_totals_opts(struct pt_compare *c, struct pt_metric_choice *choice)
{
	struct pt_stack_totals_opts opts = pt_by_totals_opts(c->by, choice);

	opts.done = add_run;
	opts.context = c;
	c->choice = choice;
	return opts;
}

int
pt_compare_end(struct pt_compare *c, struct pt_error *e)
{
	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		const struct pt_ratio mean = {1, (pt_weight)c->runs[side]};

		if (c->runs[side] == 0)
			return pt_fatal(e,
			    "the %s side has no run with the metric '%s'",
			    side == PT_BASE ? "base" : "new",
			    pt_buf_cstr(&c->choice->name));
		for (size_t i = 0; i < c->count; i++)
			c->rows[i].mean[side] =
			    pt_scale(c->rows[i].mean[side], mean);
	}
	return 0;
}

void
pt_compare_free(struct pt_compare *c)
{
	pt_normalize_free(&c->normalize);
	pt_strings_free(&c->names);
	pt_keys_free(&c->keys);
	free(c->rows);
	free(c->observations);
}

struct pt_str
pt_compare_key(const struct pt_compare *c, size_t row, size_t i)
{
	if (row == 0)
		return i + 1 == c->by->count ? PT_STR("[whole]") : PT_STR("");
	return pt_strings_get(
	    &c->names, ((const struct row_keys *)c->keys.at)[row].name[i]);
}

void
pt_compare_values(const struct pt_compare *c, size_t row, pt_weight *values)
{
	memset(
	    values, 0, (c->runs[PT_BASE] + c->runs[PT_NEW]) * sizeof(*values));
	for (uint32_t i = c->rows[row].last; i != 0;
	     i = c->observations[i].earlier)
		values[c->observations[i].run] = c->observations[i].value;
}

double
pt_compare_change(const struct pt_compare_row *row)
{
	const pt_weight delta = pt_compare_delta(row);

	if (row->mean[PT_BASE] == 0 && delta != 0)
		return delta > 0 ? INFINITY : -INFINITY;
	return pt_percent(delta, pt_weight_abs(row->mean[PT_BASE]));
}
