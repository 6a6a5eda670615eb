#include "codec/callgraph/groups.h"

#include <stdlib.h>

/* List the ids from 1 to count by their owners. Owner 0 leaves an id out. */
static int
make_lists(struct pt_id_lists *lists, const uint32_t *owner_of, uint32_t count,
    uint32_t nowners)
{
	uint32_t *starts = calloc((size_t)nowners + 3, sizeof(*starts));

	lists->starts = starts;
	lists->ids = calloc((size_t)count + 1, sizeof(*lists->ids));
	if (starts == NULL || lists->ids == NULL)
		return -1;
	for (uint32_t id = 1; id <= count; id++)
		starts[owner_of[id] + 2]++;
	for (uint32_t owner = 0; owner <= nowners; owner++)
		starts[owner + 2] += starts[owner + 1];
	for (uint32_t id = 1; id <= count; id++)
		lists->ids[starts[owner_of[id] + 1]++] = id;
	return 0;
}

static int
list_sites(
    struct pt_id_lists *lists, const struct pt_callgraph *g, bool by_callee)
{
	uint32_t *owners = calloc((size_t)g->sites.count + 1, sizeof(*owners));
	int status;

	if (owners == NULL)
		return -1;
	for (uint32_t id = 1; id <= g->sites.count; id++) {
		const struct pt_graph_site *site = pt_graph_site(g, id);

		if (site->callee != site->function)
			owners[id] = by_callee ? site->callee : site->function;
	}
	status = make_lists(lists, owners, g->sites.count, g->nfunctions);
	free(owners);
	return status;
}

/* A function's state in Tarjan's algorithm. Both stacks are linked lists. */
struct visit {
	uint32_t order, lowest;
	uint32_t next_site; /* an index of its list of sites */
	uint32_t caller;    /* below it on the path of the search */
	uint32_t below;     /* below it among those that have no group yet */
};

struct search {
	struct pt_graph_groups *groups;
	struct visit *visits;
	uint32_t visited, waiting;
};

static uint32_t
enter(struct search *s, uint32_t function, uint32_t caller)
{
	s->visited++;
	s->visits[function] =
	    (struct visit){s->visited, s->visited, 0, caller, s->waiting};
	s->waiting = function;
	return function;
}

static uint32_t
leave(struct search *s, uint32_t function)
{
	const struct visit *v = &s->visits[function];
	struct visit *caller = &s->visits[v->caller];

	if (v->lowest == v->order) {
		s->groups->count++;
		for (; s->waiting != v->below;
		     s->waiting = s->visits[s->waiting].below)
			s->groups->group_of[s->waiting] = s->groups->count;
	}
	caller->lowest = PT_MIN(caller->lowest, v->lowest);
	return v->caller;
}

static void
search_from(struct search *s, const struct pt_callgraph *g, uint32_t root)
{
	for (uint32_t function = enter(s, root, 0); function != 0;) {
		const struct pt_id_list sites =
		    pt_id_list(&s->groups->sites, function);
		struct visit *v = &s->visits[function];
		uint32_t callee;

		if (v->next_site == sites.count) {
			function = leave(s, function);
			continue;
		}
		callee = pt_graph_site(g, sites.at[v->next_site++])->callee;
		if (callee == 0 || s->groups->group_of[callee] != 0)
			continue;
		if (s->visits[callee].order == 0)
			function = enter(s, callee, function);
		else
			v->lowest = PT_MIN(v->lowest, s->visits[callee].order);
	}
}

static int
find_groups(struct pt_graph_groups *groups, const struct pt_callgraph *g)
{
	const size_t n = (size_t)g->nfunctions + 1;
	struct search s = {.groups = groups};

	if ((groups->group_of = calloc(n, sizeof(uint32_t))) == NULL ||
	    (s.visits = calloc(n, sizeof(*s.visits))) == NULL)
		return -1;
	for (uint32_t function = 1; function < n; function++)
		if (s.visits[function].order == 0)
			search_from(&s, g, function);
	free(s.visits);
	return make_lists(
	    &groups->members, groups->group_of, g->nfunctions, groups->count);
}

int
pt_graph_groups_find(struct pt_graph_groups *groups,
    const struct pt_callgraph *g, struct pt_error *e)
{
	if (list_sites(&groups->sites, g, false) == -1 ||
	    list_sites(&groups->callers, g, true) == -1 ||
	    find_groups(groups, g) == -1)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= g->sites.count; id++) {
		const struct pt_graph_site *site = pt_graph_site(g, id);

		if (pt_is_inner_call(groups, site) &&
		    pt_map_put(&groups->inner_calls,
			pt_pair(site->function, site->callee), id) == -1)
			return pt_nomem(e);
	}
	return 0;
}

static void
free_lists(struct pt_id_lists *lists)
{
	free(lists->starts);
	free(lists->ids);
}

void
pt_graph_groups_free(struct pt_graph_groups *groups)
{
	free_lists(&groups->sites);
	free_lists(&groups->callers);
	free_lists(&groups->members);
	free(groups->group_of);
	pt_map_free(&groups->inner_calls);
}
