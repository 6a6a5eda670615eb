#include "view/results.h"

#include <stdlib.h>

#include "analysis/compare.h"
#include "analysis/runs_read.h"
#include "analysis/tree_sides.h"
#include "view/replay.h"

static const char *
metric_of(const struct pt_results *r)
{
	const struct pt_query_step *step =
	    pt_query_latest(r->query, PT_QUERY_METRIC);

	return step == NULL ? r->metric : step->text;
}

static struct pt_metric_choice
new_choice(const struct pt_results *r)
{
	return (struct pt_metric_choice){
	    .wanted = metric_of(r), .diag = r->diag};
}

/* Sum one side's stacks. Without a query, nothing is filtered. */
static int
sum_stacks(const struct pt_results *r, enum pt_side side,
    const struct pt_query *query, struct pt_stack_totals_opts opts,
    struct pt_error *e)
{
	struct pt_sink *totals = pt_stack_totals_new(&opts, e);
	int status = totals == NULL ?
	    -1 :
	    pt_query_replay(query, r->captures[side], totals, e);

	if (status == 0)
		status = pt_sink_finish(totals, e);
	pt_sink_free(totals);
	return status;
}

static void
free_tree(struct pt_results_tree *t)
{
	if (t == NULL)
		return;
	pt_outline_free(&t->outline);
	pt_tree_free(&t->tree);
	for (enum pt_side side = 0; side < PT_SIDES; side++)
		pt_metric_choice_free(&t->choice[side]);
	pt_sample_rates_free(&t->rates);
	free(t);
}

/* The flat table and the first tree share one pass over the capture. */
struct first_pass {
	struct pt_results *results;
	struct pt_stack_totals_opts tree;
};

static int
feed_both(void *context, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct first_pass *pass = context;
	struct pt_results *r = pass->results;

	if (pt_flat_add(&r->flat, s, cells, e) == -1)
		return -1;
	if (r->captures[PT_NEW]->count == 1 && s->nnodes >= PT_MANY_NODES)
		return pt_tree_job_take(&r->job, pass->tree, s, cells, e);
	return pass->tree.done(pass->tree.context, s, cells, e);
}

static int
feed_tree(struct pt_results *r, struct pt_results_tree *t, enum pt_side side,
    struct pt_error *e)
{
	struct first_pass pass = {
	    r, pt_tree_totals_opts(&t->tree, &t->choice[side])};
	struct pt_stack_totals_opts opts = pass.tree;

	if (r->calls == NULL) {
		opts.done = feed_both;
		opts.context = &pass;
	}
	t->tree.side = side;
	return sum_stacks(r, side, r->query, opts, e);
}

static int
fill_tree(struct pt_results *r, struct pt_results_tree *t, struct pt_error *e)
{
	const bool with_base = t->shape.with_base;

	t->choice[PT_NEW] = t->choice[PT_BASE] = new_choice(r);
	t->tree = (struct pt_tree){.by_thread = t->shape.by_thread,
	    .inverted = t->shape.inverted,
	    .rates = with_base ? &t->rates : NULL};
	if ((with_base && feed_tree(r, t, PT_BASE, e) == -1) ||
	    feed_tree(r, t, PT_NEW, e) == -1 ||
	    (with_base &&
		pt_tree_match_sides(&t->tree, &t->choice[PT_BASE],
		    &t->choice[PT_NEW], false, e) == -1))
		return -1;
	if (r->job.tree == &t->tree) {
		pt_tree_job_start(&r->job);
		return 0;
	}
	if (pt_tree_finish(&t->tree, e) == -1)
		return -1;
	return pt_outline_init(&t->outline, &t->tree, e);
}

int
pt_results_await_calls(struct pt_results *r, bool wait, struct pt_error *e)
{
	int ready;

	if (r->job.tree == NULL)
		return 1;
	if ((ready = pt_tree_job_check(&r->job, wait, e)) != 1)
		return ready;
	if (pt_outline_init(&r->calls->outline, &r->calls->tree, e) == -1)
		return -1;
	pt_tree_job_free(&r->job);
	return 1;
}

struct pt_results_tree *
pt_results_tree(
    struct pt_results *r, struct pt_tree_shape shape, struct pt_error *e)
{
	struct pt_results_tree **kept =
	    &r->trees[shape.by_thread][shape.inverted][shape.with_base];
	struct pt_results_tree *t;

	if (*kept != NULL)
		return *kept == r->calls &&
			pt_results_await_calls(r, true, e) == -1 ?
		    NULL :
		    *kept;
	if ((t = calloc(1, sizeof(*t))) == NULL) {
		pt_nomem(e);
		return NULL;
	}
	t->shape = shape;
	if (fill_tree(r, t, e) == 0)
		return *kept = t;
	free_tree(t);
	return NULL;
}

static int
list_functions(
    const struct pt_results *r, struct pt_results_table *t, struct pt_error *e)
{
	struct pt_flat_order order = {.flat = &r->flat, .sort = t->sort};
	int status = pt_flat_order_make(&order, e);

	if (status == 0 &&
	    (t->rows = calloc(order.nrows + 1, sizeof(*t->rows))) == NULL)
		status = pt_nomem(e);
	for (; status == 0 && t->count < order.nrows; t->count++) {
		const struct pt_flat_row *row = order.rows[t->count];

		t->rows[t->count] = (struct pt_results_row){
		    .name = pt_flat_key(&r->flat, row, 0),
		    .module = pt_flat_module(&r->flat, row),
		    .self = row->self,
		    .total = row->total,
		    .calls = row->calls};
	}
	pt_flat_order_free(&order);
	return status;
}

static int
read_runs(
    const struct pt_results *r, struct pt_results_table *t, struct pt_error *e)
{
	const struct pt_runs_opts opts = {.by = &r->by,
	    .total = t->sort == PT_SORT_TOTAL,
	    .stat = PT_STAT_NONE,
	    .metric = metric_of(r),
	    .diag = r->diag};
	struct pt_sink *sink;
	int status = 0;

	if (pt_runs_init(&t->runs, &opts, e) == -1 ||
	    (sink = pt_runs_sink(&t->runs, e)) == NULL)
		return -1;
	for (enum pt_side side = PT_SIDES; status == 0 && side-- > 0;) {
		t->runs.group = side;
		status = pt_query_replay(r->query, r->captures[side], sink, e);
	}
	if (status == 0)
		status = pt_sink_finish(sink, e);
	pt_sink_free(sink);
	return status;
}

static struct pt_results_row
compared_row(const struct pt_compare *c, size_t i)
{
	struct pt_results_row row = {.name = pt_runs_key(c->runs, i, 0)};

	for (enum pt_side side = 0; side < PT_SIDES; side++) {
		row.median[side] = c->rows[i].median[side];
		row.present[side] = c->rows[i].present[side];
	}
	return row;
}

static int
list_changes(
    const struct pt_results *r, struct pt_results_table *t, struct pt_error *e)
{
	struct pt_compare compare = {.runs = &t->runs};
	uint32_t *order = NULL;
	int status = -1;

	if (read_runs(r, t, e) == 0 && pt_compare_sides(&compare, e) == 0 &&
	    (order = pt_compare_order(&compare, e)) != NULL) {
		t->whole = compared_row(&compare, PT_WHOLE_ROW);
		t->rows = calloc(compare.count, sizeof(*t->rows));
		status = t->rows == NULL ? pt_nomem(e) : 0;
	}
	for (; status == 0 && t->count + 1 < compare.count; t->count++)
		t->rows[t->count] = compared_row(&compare, order[t->count]);
	free(order);
	pt_compare_free(&compare);
	return status;
}

static void
forget_table(struct pt_results *r)
{
	if (r->table == NULL)
		return;
	pt_runs_free(&r->table->runs);
	free(r->table->rows);
	free(r->table);
	r->table = NULL;
}

const struct pt_results_table *
pt_results_table(
    struct pt_results *r, enum pt_flat_sort sort, struct pt_error *e)
{
	if (r->table != NULL && r->table->sort == sort)
		return r->table;
	forget_table(r);
	if ((r->table = calloc(1, sizeof(*r->table))) == NULL) {
		pt_nomem(e);
		return NULL;
	}
	r->table->sort = sort;
	if ((pt_results_have_base(r) ? list_changes(r, r->table, e) :
				       list_functions(r, r->table, e)) == -1)
		forget_table(r);
	return r->table;
}

static int
fill_listing(const struct pt_results *r, struct pt_results_listing *l,
    struct pt_error *e)
{
	struct pt_stack_totals_opts opts;
	struct pt_sink *totals;
	int status = 0;

	l->choice = new_choice(r);
	l->listing.has_base = pt_results_have_base(r);
	opts = pt_listing_totals_opts(&l->listing, &l->choice);
	opts.needs_lines = false; /* the view says so itself */
	if ((totals = pt_stack_totals_new(&opts, e)) == NULL)
		return -1;
	for (enum pt_side side = PT_SIDES; status == 0 && side-- > 0;) {
		l->listing.side = side;
		if (r->captures[side] != NULL)
			status = pt_query_replay(
			    r->query, r->captures[side], totals, e);
	}
	if (status == 0)
		status = pt_sink_finish(totals, e);
	pt_sink_free(totals);
	return status == -1 ? -1 : pt_listing_end(&l->listing, e);
}

static void
forget_listing(struct pt_results *r)
{
	if (r->listing == NULL)
		return;
	pt_listing_free(&r->listing->listing);
	pt_metric_choice_free(&r->listing->choice);
	free(r->listing);
	r->listing = NULL;
}

const struct pt_results_listing *
pt_results_listing(struct pt_results *r, struct pt_error *e)
{
	if (r->listing != NULL)
		return r->listing;
	if ((r->listing = calloc(1, sizeof(*r->listing))) == NULL)
		pt_nomem(e);
	else if (fill_listing(r, r->listing, e) == -1)
		forget_listing(r);
	return r->listing;
}

int
pt_results_threads(
    const struct pt_results *r, struct pt_flat *threads, struct pt_error *e)
{
	struct pt_metric_choice choice = new_choice(r);
	const int status = sum_stacks(
	    r, PT_NEW, NULL, pt_flat_totals_opts(threads, &choice), e);

	pt_metric_choice_free(&choice);
	return status;
}

int
pt_results_start(struct pt_results *r, struct pt_error *e)
{
	pt_results_free(r);
	if (pt_by_parse(&r->by, "function", e) == -1)
		return -1;
	r->flat.by = &r->by;
	r->calls = pt_results_tree(r, (struct pt_tree_shape){0}, e);
	return r->calls == NULL ? -1 : 0;
}

void
pt_results_free(struct pt_results *r)
{
	pt_tree_job_free(&r->job);
	forget_table(r);
	forget_listing(r);
	for (unsigned shape = 0; shape < 8; shape++) {
		struct pt_results_tree **kept =
		    &r->trees[shape & 1][shape >> 1 & 1][shape >> 2];

		free_tree(*kept);
		*kept = NULL;
	}
	r->calls = NULL;
	pt_flat_free(&r->flat);
	r->flat = (struct pt_flat){0};
}
