#include "codec/callgraph/flow.h"

#include <stdlib.h>

#include "codec/callgraph/split.h"

/* The weight of those sites of the list that are not calls within a group. */
static pt_uint128
outer_weight(const struct pt_flow *f, struct pt_id_list sites)
{
	pt_uint128 sum = 0;

	for (size_t i = 0; i < sites.count; i++)
		if (!pt_is_inner_call(
			f->groups, pt_graph_site(f->graph, sites.at[i])))
			sum += (uint64_t)f->weights[sites.at[i]];
	return sum;
}

/* Scale the calls into the group, which weigh `from`, down to exactly `to`. */
static void
scale_calls(
    struct pt_flow *f, struct pt_id_list members, pt_uint128 from, int64_t to)
{
	for (size_t m = 0; m < members.count; m++) {
		const struct pt_id_list calls =
		    pt_id_list(&f->groups->callers, members.at[m]);

		for (size_t i = 0; i < calls.count; i++) {
			int64_t *weight = &f->weights[calls.at[i]], scaled;

			if (pt_is_inner_call(f->groups,
				pt_graph_site(f->graph, calls.at[i])))
				continue;
			scaled = pt_proportion(to, *weight, from);
			from -= (uint64_t)*weight;
			to -= scaled;
			*weight = scaled;
		}
	}
}

pt_weight
pt_flow_unexplained(const struct pt_flow *f, uint32_t function)
{
	return (pt_weight)pt_graph_sum(&f->metric->totals, function) -
	    f->functions[function].inflow;
}

/* The groups that this one calls are balanced, so no flow exceeds f->sum. */
static void
balance_group(struct pt_flow *f, struct pt_id_list members)
{
	const struct pt_graph_groups *groups = f->groups;
	uint32_t root = members.at[0];
	pt_uint128 in = 0;
	int64_t out = 0;

	for (size_t i = 0; i < members.count; i++) {
		const uint32_t id = members.at[i];

		f->functions[id] = (struct pt_function_flow){
		    .outflow = (int64_t)outer_weight(
			f, pt_id_list(&groups->sites, id))};
		out += f->functions[id].outflow;
		in += outer_weight(f, pt_id_list(&groups->callers, id));
	}
	if (in > (pt_uint128)out)
		scale_calls(f, members, in, out);
	for (size_t i = 0; i < members.count; i++) {
		const uint32_t id = members.at[i];

		f->functions[id].inflow =
		    (int64_t)outer_weight(f, pt_id_list(&groups->callers, id));
		out -= f->functions[id].inflow;
		if (pt_flow_unexplained(f, id) > pt_flow_unexplained(f, root))
			root = id;
	}
	f->functions[root].root = out;
	f->functions[root].inflow += out;
}

int
pt_flow_balance(struct pt_flow *f, size_t metric, struct pt_error *e)
{
	const struct pt_callgraph *g = f->graph;
	const struct pt_section *s = g->d->section;

	if (f->weights == NULL) {
		f->weights =
		    calloc((size_t)g->sites.count + 1, sizeof(*f->weights));
		f->functions =
		    calloc((size_t)g->nfunctions + 1, sizeof(*f->functions));
	}
	if (f->weights == NULL || f->functions == NULL)
		return pt_nomem(e);
	f->metric = &g->metrics[metric];
	f->sum = 0;
	for (uint32_t id = 1; id <= g->sites.count; id++) {
		f->weights[id] = PT_MAX(pt_graph_sum(&f->metric->costs, id), 0);
		if (pt_graph_site(g, id)->callee == 0 &&
		    __builtin_add_overflow(f->sum, f->weights[id], &f->sum))
			return pt_fail(e, "%s: the sum of %s overflows 64 bits",
			    g->d->in->name,
			    pt_string(s, s->metrics[metric].name).p);
	}
	for (uint32_t group = 1; group <= f->groups->count; group++)
		balance_group(f, pt_id_list(&f->groups->members, group));
	return 0;
}

void
pt_flow_free(struct pt_flow *f)
{
	free(f->weights);
	free(f->functions);
}
