#include "codec/callgraph/graph.h"

#include <stdlib.h>

/* What making stacks needs for each function and each site, roughly. */
#define BYTES_FOR_STACKS 96

int
pt_callgraph_metric(struct pt_callgraph *g, struct pt_str name,
    struct pt_str unit, struct pt_error *e)
{
	if (PT_GROW_ZERO(g->metrics, g->metrics_cap, g->nmetrics + 1) == -1)
		return pt_nomem(e);
	if (pt_decoder_metric(g->d, name, unit, e) == -1)
		return -1;
	return (int)g->nmetrics++;
}

uint32_t
pt_callgraph_function(
    struct pt_callgraph *g, uint32_t frame, uint32_t thread, struct pt_error *e)
{
	pt_section_charge(g->d->section, BYTES_FOR_STACKS);
	if (pt_decoder_check(g->d, e) == -1 ||
	    PT_DECODER_GROW(g->d, g->functions, g->functions_cap,
		(size_t)g->nfunctions + 2, e) == -1)
		return 0;
	g->functions[++g->nfunctions] =
	    (struct pt_graph_function){frame, thread, 0};
	return g->nfunctions;
}

uint32_t
pt_callgraph_site(
    struct pt_callgraph *g, struct pt_graph_site site, struct pt_error *e)
{
	const uint32_t known = g->sites.count;
	uint32_t id;

	if (pt_keys_add(&g->sites, &site, sizeof(site), &id) == -1) {
		pt_nomem(e);
		return 0;
	}
	if (id <= known)
		return id;
	pt_section_charge(g->d->section, BYTES_FOR_STACKS);
	return pt_decoder_check(g->d, e) == -1 ? 0 : id;
}

static int
add_checked(
    struct pt_callgraph *g, int64_t *sum, int64_t value, struct pt_error *e)
{
	const struct pt_input *in = g->d->in;
	int64_t result;

	if (!__builtin_add_overflow(*sum, value, &result)) {
		*sum = result;
		return 0;
	}
	if (in->line > 0)
		return pt_fail_at_line(e, in, "a sum overflows 64 bits");
	return pt_fail_at_byte(
	    e, in, pt_input_offset(in), "a sum overflows 64 bits");
}

int
pt_callgraph_add(struct pt_callgraph *g, struct pt_graph_sums *sums,
    uint32_t id, int64_t value, struct pt_error *e)
{
	const size_t before = sums->cap;

	if (value == 0)
		return 0;
	if (id >= before) {
		if (PT_GROW_ZERO(sums->at, sums->cap, (size_t)id + 1) == -1)
			return pt_nomem(e);
		pt_section_charge(
		    g->d->section, (sums->cap - before) * sizeof(*sums->at));
		if (pt_decoder_check(g->d, e) == -1)
			return -1;
	}
	return add_checked(g, &sums->at[id], value, e);
}

int
pt_callgraph_add_calls(struct pt_callgraph *g, uint32_t function, int64_t calls,
    struct pt_error *e)
{
	return add_checked(g, &g->functions[function].calls, calls, e);
}

void
pt_callgraph_free(struct pt_callgraph *g)
{
	for (size_t i = 0; i < g->nmetrics; i++) {
		free(g->metrics[i].costs.at);
		free(g->metrics[i].totals.at);
	}
	free(g->metrics);
	free(g->counts.at);
	free(g->functions);
	pt_keys_free(&g->sites);
}
