/*
 * The analyses of the captures under the current query. Each is made when it
 * is first asked for, by the code that makes the reports, and then kept.
 */
#ifndef PT_VIEW_RESULTS_H
#define PT_VIEW_RESULTS_H

#include "analysis/flat_order.h"
#include "analysis/listing.h"
#include "analysis/runs.h"
#include "analysis/tree_outline.h"
#include "model/capture.h"
#include "view/query.h"
#include "view/tree_job.h"

/* With so many nodes, a capture's results take long enough to be noticed. */
#define PT_MANY_NODES 300000

/* A function, as pt-top gives it or, with a base, as pt-diff does. */
struct pt_results_row {
	struct pt_str name, module;
	pt_weight self, total;
	int64_t calls;
	pt_weight median[PT_SIDES];
	bool present[PT_SIDES];
};

struct pt_results_table {
	enum pt_flat_sort sort;
	struct pt_results_row *rows;
	size_t count;
	struct pt_results_row whole; /* only with a base */
	struct pt_runs runs;         /* the same */
};

struct pt_tree_shape {
	bool by_thread, inverted, with_base;
};

struct pt_results_tree {
	struct pt_tree_shape shape;
	struct pt_tree tree;
	struct pt_outline outline;
	struct pt_metric_choice choice[PT_SIDES];
	struct pt_sample_rates rates;
};

struct pt_results_listing {
	struct pt_listing listing;
	struct pt_metric_choice choice;
};

/* Set the first group, which is borrowed; the rest starts as zeros. */
struct pt_results {
	struct pt_capture *captures[PT_SIDES]; /* the base may be NULL */
	const struct pt_query *query;
	const char *metric; /* unless the query chooses one; or NULL */
	const struct pt_diag *diag;

	/* After pt_results_start: the new side's functions and their calls. */
	struct pt_by by;
	struct pt_flat flat;
	struct pt_results_tree *calls; /* see pt_results_await_calls */
	struct pt_tree_job job;

	struct pt_results_table *table;
	struct pt_results_tree *trees[2][2][2]; /* by shape */
	struct pt_results_listing *listing;
};

/* Forget all results, as when the query has changed, and make the first. */
int pt_results_start(struct pt_results *, struct pt_error *);
void pt_results_free(struct pt_results *);

/*
 * The tree of calls may be built in the background, and until then only its
 * choice can be read. Returns 1 if it is ready, 0 if not yet, or -1.
 */
int pt_results_await_calls(struct pt_results *, bool wait, struct pt_error *);

/* Each gives NULL on failure. A table lasts until another order is asked for.
 */
const struct pt_results_table *pt_results_table(
    struct pt_results *, enum pt_flat_sort, struct pt_error *);
struct pt_results_tree *pt_results_tree(
    struct pt_results *, struct pt_tree_shape, struct pt_error *);
const struct pt_results_listing *pt_results_listing(
    struct pt_results *, struct pt_error *);

/* Fill a table whose key is the thread, from the whole of the new side. */
int pt_results_threads(
    const struct pt_results *, struct pt_flat *, struct pt_error *);

/* Whether the calls of a row are worth a column. */
static inline bool
pt_results_show_calls(const struct pt_results *r)
{
	return pt_flat_shows_calls(&r->flat, &r->calls->choice[PT_NEW]);
}

/* The metric, and what a heading says of the new side. */
static inline const struct pt_metric_choice *
pt_results_choice(const struct pt_results *r)
{
	return &r->calls->choice[PT_NEW];
}

static inline bool
pt_results_have_base(const struct pt_results *r)
{
	return r->captures[PT_BASE] != NULL;
}

#endif
