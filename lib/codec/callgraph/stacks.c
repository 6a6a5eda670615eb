/*
 * Weight flows from callers to callees, one metric at a time. A context is a
 * stack from which a function is called, with a weight. A function's contexts
 * are split over its sites: what its own lines get are records, and what a
 * call gets is a context of the callee.
 */
#include "codec/callgraph/stacks.h"

#include <stdlib.h>

#include "codec/callgraph/cycle.h"
#include "codec/callgraph/records.h"

/* A share below this fraction of the capture is not placed in proportion. */
#define GRAINS 10000

/* A total that is off by more than this part of the capture gets a warning. */
#define TOLERATED_PARTS 100

struct context {
	int64_t weight;
	uint32_t node; /* the stack of the caller, or 0 */
	uint32_t
	    site; /* the call that made it, if that is from another group */
	uint32_t next; /* of the same function */
};

struct function_state {
	uint32_t entering; /* its list of contexts from outside its group */
	uint32_t leaving;  /* in a cycle, its list of those that leave by it */
	/* Its heaviest context, for the values that belong to no other. */
	uint32_t home;
	int64_t home_weight;
	bool has_home;
	int64_t calls_placed;
};

struct estimate {
	const struct pt_callgraph *g;
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_graph_groups groups;
	struct pt_flow flow;
	struct pt_cycle cycle;
	struct pt_split split;
	struct pt_graph_records records;

	bool is_whole; /* the file was read to its end */
	uint32_t column;
	int calls_column; /* -1 unless calls are placed along with this metric
	                   */
	struct function_state *functions;
	/* By site: the weight of the contexts that have had their calls. */
	int64_t *weight_counted;
	struct context *contexts; /* from 1 */
	uint32_t ncontexts;
	/* By path of a cycle: its caller's stack under the latest context. */
	struct path_state {
		uint32_t context, node;
	} * paths;
	uint32_t *todo; /* a stack of paths, or a queue of functions */
	size_t contexts_cap, paths_cap, todo_cap;
};

static void
offer_home(struct estimate *x, uint32_t function, uint32_t node, int64_t weight)
{
	struct function_state *f = &x->functions[function];

	if (f->has_home && f->home_weight >= weight)
		return;
	f->has_home = true;
	f->home = node;
	f->home_weight = weight;
}

static int
add_context(struct estimate *x, uint32_t *list, struct context context)
{
	if (pt_decoder_check(x->d, x->e) == -1 ||
	    PT_DECODER_GROW(x->d, x->contexts, x->contexts_cap,
		(size_t)x->ncontexts + 2, x->e) == -1)
		return -1;
	context.next = *list;
	*list = ++x->ncontexts;
	x->contexts[*list] = context;
	return 0;
}

/* Record a value at a site, called from the stack `caller`. */
static int
record(struct estimate *x, const struct pt_graph_site *site, uint32_t caller,
    uint32_t column, int64_t value)
{
	if (value == 0)
		return 0;
	return pt_graph_records_add(&x->records, x->d,
	    (struct pt_graph_record){value,
		x->g->functions[site->function].thread,
		pt_add_node(x->d->section, caller, site->frame), column},
	    x->e);
}

/* Calls are counted on the first of the function's lines. */
static int
record_calls(
    struct estimate *x, uint32_t function, uint32_t caller, int64_t calls)
{
	const struct pt_graph_function *f = &x->g->functions[function];
	const struct pt_id_list sites = pt_id_list(&x->groups.sites, function);
	const struct pt_graph_site start = {function,
	    sites.count > 0 ? pt_graph_site(x->g, sites.at[0])->frame :
			      f->frame,
	    0};
	int64_t *placed = &x->functions[function].calls_placed;

	calls = PT_MIN(calls, f->calls - *placed);
	*placed += calls;
	return record(x, &start, caller, (uint32_t)x->calls_column, calls);
}

/* Give the context its part of the count of the call that made it. */
static int
count_calls(struct estimate *x, uint32_t function, const struct context *c)
{
	const int64_t count = pt_graph_sum(&x->g->counts, c->site),
		      whole = x->flow.weights[c->site],
		      after = whole - x->weight_counted[c->site];

	/* Rounding the rest down gives the heaviest context the first call. */
	x->weight_counted[c->site] += c->weight;
	return record_calls(x, function, c->node,
	    pt_proportion(count, after, (pt_uint128)whole) -
		pt_proportion(count, after - c->weight, (pt_uint128)whole));
}

/* Split a list of the function's contexts over the targets that are set. */
static int
split_contexts(struct estimate *x, uint32_t function, uint32_t list)
{
	struct pt_weighted_ids *sources = &x->split.sources;

	for (uint32_t id = list; id != 0; id = x->contexts[id].next)
		if (pt_weighted_add(
			x->d, sources, id, x->contexts[id].weight, x->e) == -1)
			return -1;
	pt_weighted_sort(sources);
	for (size_t i = 0; i < sources->count; i++) {
		const struct context *c = &x->contexts[sources->at[i].id];

		offer_home(x, function, c->node, c->weight);
		if (x->calls_column != -1 && c->site != 0 &&
		    count_calls(x, function, c) == -1)
			return -1;
	}
	return pt_split_run(&x->split, x->e);
}

static int
split_over_sites(struct estimate *x, uint32_t function, uint32_t list)
{
	const struct pt_id_list sites = pt_id_list(&x->groups.sites, function);

	for (size_t i = 0; i < sites.count; i++)
		if (!pt_is_inner_call(
			&x->groups, pt_graph_site(x->g, sites.at[i])) &&
		    pt_weighted_add(x->d, &x->split.targets, sites.at[i],
			x->flow.weights[sites.at[i]], x->e) == -1)
			return -1;
	if (split_contexts(x, function, list) == -1)
		return -1;
	for (size_t i = 0; i < x->split.nshares; i++) {
		const struct pt_split_share *share = &x->split.shares[i];
		const struct pt_graph_site *site =
		    pt_graph_site(x->g, share->target);
		const uint32_t caller = x->contexts[share->source].node;
		int status;

		if (site->callee == 0)
			status =
			    record(x, site, caller, x->column, share->weight);
		else
			status = add_context(x,
			    &x->functions[site->callee].entering,
			    (struct context){share->weight,
				pt_add_node(x->d->section, caller, site->frame),
				share->target, 0});
		if (status == -1)
			return -1;
	}
	return 0;
}

/* The stack that calls the path's last function, if it starts in the context.
 */
static uint32_t
follow_path(struct estimate *x, const struct pt_split_share *share)
{
	const struct pt_cycle_path *paths = x->cycle.paths;
	uint32_t id = share->target, node;
	size_t depth = 0;

	for (; paths[id].before != 0 && x->paths[id].context != share->source;
	     id = paths[id].before)
		x->todo[depth++] = id;
	node = paths[id].before == 0 ? x->contexts[share->source].node :
				       x->paths[id].node;
	while (depth > 0) {
		const struct pt_cycle_path *path = &paths[x->todo[--depth]];
		const uint32_t caller = paths[path->before].function;

		node = pt_add_node(x->d->section, node,
		    path->site != 0 ? pt_graph_site(x->g, path->site)->frame :
				      x->g->functions[caller].frame);
		x->paths[x->todo[depth]] =
		    (struct path_state){share->source, node};
		offer_home(x, path->function, node, share->weight);
	}
	return node;
}

static int
split_over_paths(struct estimate *x, uint32_t entry)
{
	const struct pt_cycle_path *paths = x->cycle.paths;

	for (uint32_t id = x->cycle.lists[entry].same_entry; id != 0;
	     id = paths[id].next_same_entry)
		if (pt_weighted_add(x->d, &x->split.targets, id,
			paths[id].weight, x->e) == -1)
			return -1;
	if (split_contexts(x, entry, x->functions[entry].entering) == -1)
		return -1;
	for (size_t i = 0; i < x->split.nshares; i++) {
		const struct pt_split_share *share = &x->split.shares[i];
		const struct context context = {
		    .weight = share->weight, .node = follow_path(x, share)};

		if (add_context(x,
			&x->functions[paths[share->target].exit].leaving,
			context) == -1)
			return -1;
	}
	return 0;
}

static int
pass_through_cycle(struct estimate *x, struct pt_id_list members)
{
	size_t n;

	if (pt_cycle_lay_paths(&x->cycle, members, x->e) == -1)
		return -1;
	n = (size_t)x->cycle.npaths + 1;
	if (PT_DECODER_GROW(x->d, x->paths, x->paths_cap, n, x->e) == -1 ||
	    PT_DECODER_GROW(x->d, x->todo, x->todo_cap, n, x->e) == -1)
		return -1;
	memset(x->paths, 0, n * sizeof(*x->paths));
	for (size_t i = 0; i < members.count; i++)
		if (split_over_paths(x, members.at[i]) == -1)
			return -1;
	for (size_t i = 0; i < members.count; i++)
		if (split_over_sites(x, members.at[i],
			x->functions[members.at[i]].leaving) == -1)
			return -1;
	return 0;
}

static int
pass_through_group(struct estimate *x, struct pt_id_list members)
{
	for (size_t i = 0; i < members.count; i++) {
		const struct context root = {
		    .weight = x->flow.functions[members.at[i]].root};

		if (root.weight > 0 &&
		    add_context(
			x, &x->functions[members.at[i]].entering, root) == -1)
			return -1;
	}
	if (members.count > 1)
		return pass_through_cycle(x, members);
	return split_over_sites(
	    x, members.at[0], x->functions[members.at[0]].entering);
}

/* Give a home to each function without one that this one leads to. */
static void
house_callees(struct estimate *x, uint32_t function)
{
	size_t count = 1;

	x->todo[0] = function;
	for (size_t next = 0; next < count; next++) {
		const uint32_t home = x->functions[x->todo[next]].home;
		const struct pt_id_list sites =
		    pt_id_list(&x->groups.sites, x->todo[next]);

		for (size_t i = 0; i < sites.count; i++) {
			const struct pt_graph_site *site =
			    pt_graph_site(x->g, sites.at[i]);

			if (site->callee == 0 ||
			    x->functions[site->callee].has_home)
				continue;
			offer_home(x, site->callee,
			    pt_add_node(x->d->section, home, site->frame), 0);
			x->todo[count++] = site->callee;
		}
	}
}

/* A function with no weight goes under a caller, or else starts a stack. */
static int
house_weightless(struct estimate *x)
{
	if (PT_DECODER_GROW(
		x->d, x->todo, x->todo_cap, x->g->nfunctions, x->e) == -1)
		return -1;
	for (uint32_t id = 1; id <= x->g->nfunctions; id++)
		if (x->functions[id].has_home)
			house_callees(x, id);
	for (uint32_t group = x->groups.count; group > 0; group--) {
		const uint32_t id = pt_id_list(&x->groups.members, group).at[0];

		offer_home(x, id, 0, 0);
		house_callees(x, id);
	}
	return 0;
}

/* Record what did not flow: the other calls, and self costs below zero. */
static int
record_the_rest(struct estimate *x)
{
	if (house_weightless(x) == -1)
		return -1;
	for (uint32_t id = 1; x->calls_column != -1 && id <= x->g->nfunctions;
	     id++)
		if (record_calls(x, id, x->functions[id].home, INT64_MAX) == -1)
			return -1;
	for (uint32_t id = 1; id <= x->g->sites.count; id++) {
		const struct pt_graph_site *site = pt_graph_site(x->g, id);
		const int64_t cost = pt_graph_sum(&x->flow.metric->costs, id);

		if (site->callee == 0 && cost < 0 &&
		    record(x, site, x->functions[site->function].home,
			x->column, cost) == -1)
			return -1;
	}
	return pt_decoder_check(x->d, x->e);
}

/* Outside a cycle, a function's total is what flows into it. */
static void
check_totals(const struct estimate *x)
{
	const struct pt_section *s = x->d->section;
	uint32_t worst = 0;
	pt_weight most = x->flow.sum / TOLERATED_PARTS;

	for (uint32_t group = 1; group <= x->groups.count; group++) {
		const struct pt_id_list members =
		    pt_id_list(&x->groups.members, group);
		const pt_weight error =
		    pt_weight_abs(pt_flow_unexplained(&x->flow, members.at[0]));

		if (members.count == 1 && error > most) {
			most = error;
			worst = members.at[0];
		}
	}
	if (worst != 0 && x->flow.sum > 0)
		pt_decoder_warn(x->d,
		    "the file's own numbers do not add up, so some totals differ from those that it states, such as by %.1f%% of the capture for %.200s",
		    100 * (double)most / (double)x->flow.sum,
		    pt_string(
			s, pt_frame(s, x->g->functions[worst].frame)->name)
			.p);
}

static int
estimate_metric(struct estimate *x)
{
	if (pt_flow_balance(&x->flow, x->column, x->e) == -1)
		return -1;
	if (x->column == 0 && x->is_whole)
		check_totals(x);
	x->split.grain = PT_MAX(x->flow.sum / GRAINS, 1);
	x->ncontexts = 0;
	memset(x->functions, 0,
	    ((size_t)x->g->nfunctions + 1) * sizeof(*x->functions));
	for (uint32_t group = x->groups.count; group > 0; group--)
		if (pass_through_group(
			x, pt_id_list(&x->groups.members, group)) == -1)
			return -1;
	return record_the_rest(x);
}

/* Mark the section, and add the metric "calls" unless the file has its own. */
static int
describe(struct estimate *x)
{
	const struct pt_callgraph *g = x->g;
	bool has_calls = false, has_counts = false;

	for (uint32_t id = 1; id <= g->sites.count; id++)
		has_calls |= pt_graph_site(g, id)->callee != 0;
	for (uint32_t id = 1; id <= g->nfunctions; id++)
		has_counts |= g->functions[id].calls > 0;
	if (has_calls)
		pt_section_set_int(x->d->section, PT_ATTR_ESTIMATED, 1);
	if (!has_counts || pt_find_metric(x->d->section, PT_STR("calls")) != -1)
		return 0;
	x->calls_column =
	    pt_decoder_metric(x->d, PT_STR("calls"), PT_STR("count"), x->e);
	return x->calls_column == -1 ? -1 : 0;
}

static int
estimate(struct estimate *x)
{
	const struct pt_callgraph *g = x->g;

	x->functions = calloc((size_t)g->nfunctions + 1, sizeof(*x->functions));
	x->weight_counted =
	    calloc((size_t)g->sites.count + 1, sizeof(*x->weight_counted));
	if (x->functions == NULL || x->weight_counted == NULL)
		return pt_nomem(x->e);
	if (describe(x) == -1 ||
	    pt_graph_groups_find(&x->groups, g, x->e) == -1)
		return -1;
	for (x->column = 0; x->column < g->nmetrics; x->column++) {
		/* A metric that is 0 throughout has nothing to place. */
		if ((x->column == 0 || g->metrics[x->column].costs.cap > 0) &&
		    estimate_metric(x) == -1)
			return -1;
		x->calls_column = -1;
	}
	return pt_graph_records_push(&x->records, x->d, x->e);
}

int
pt_callgraph_push(
    const struct pt_callgraph *g, int read_status, struct pt_error *e)
{
	struct pt_error own;
	struct estimate x = {.g = g,
	    .d = g->d,
	    .e = &own,
	    .flow = {.graph = g, .groups = &x.groups},
	    .cycle = {.flow = &x.flow},
	    .split = {.d = g->d},
	    .is_whole = read_status != -1,
	    .calls_column = -1};
	int status;

	if (read_status == -1 && (e->fatal || !g->d->opts->keep_going))
		return -1;
	if ((status = estimate(&x)) == -1 && (read_status != -1 || own.fatal))
		*e = own;
	pt_graph_groups_free(&x.groups);
	pt_flow_free(&x.flow);
	pt_cycle_free(&x.cycle);
	pt_split_free(&x.split);
	free(x.records.at);
	free(x.functions);
	free(x.weight_counted);
	free(x.contexts);
	free(x.paths);
	free(x.todo);
	return read_status == -1 ? -1 : status;
}
