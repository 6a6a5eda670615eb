#include "analysis/tree_sides.h"

#include "analysis/normalize.h"

static void
choose_event(struct pt_metric_choice *choice, const struct pt_sample_rates *r)
{
	choice->kind = r->kind;
	choice->name.len = 0;
	pt_buf_add(&choice->name, pt_buf_str(&r->event));
}

int
pt_tree_match_sides(struct pt_tree *t, struct pt_metric_choice *base,
    struct pt_metric_choice *now, bool per_run, struct pt_error *e)
{
	const int rates_differ = pt_sample_rates_check(t->rates, now, e);

	if (rates_differ == -1)
		return -1;
	if (rates_differ) {
		pt_tree_weigh_by_event(t);
		choose_event(base, t->rates);
		choose_event(now, t->rates);
	}
	for (uint32_t i = 1; per_run && i <= t->nstacks; i++) {
		const uint64_t runs =
		    (i <= t->nbase_stacks ? base : now)->overview.runs;

		t->stacks[i].weight = pt_scale(
		    t->stacks[i].weight, (struct pt_ratio){1, PT_MAX(runs, 1)});
	}
	return 0;
}
