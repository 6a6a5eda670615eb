/*
 * Each entry starts a path. The members are then placed, heaviest first: each
 * is appended to paths that lack it until it has its total, and becomes the
 * exit of the first of them until it has its outflow. A path is closed once it
 * has an exit, but lighter members may still be appended to it.
 */
#include "codec/callgraph/cycle.h"

#include <stdlib.h>

/*
 * How many useless paths one search may visit. This keeps the time linear in
 * a group of many thousands, and only affects which callers a member gets.
 */
#define SEARCH_LIMIT 1024

/* The placing of one member. */
struct placing {
	struct pt_cycle *c;
	uint32_t function;
	uint32_t newest;  /* later paths have the member already */
	int64_t missing;  /* of its total */
	int64_t to_close; /* of its outflow */
	bool closed;      /* which kind of path is being taken */
	size_t visits_left;
	struct pt_error *e;
};

static struct pt_decoder *
decoder_of(const struct pt_cycle *c)
{
	return c->flow->graph->d;
}

static int
enqueue(struct pt_cycle *c, uint32_t path, struct pt_error *e)
{
	struct pt_cycle_queue *q =
	    c->paths[path].exit != 0 ? &c->closed : &c->open;

	if (c->paths[path].weight == 0)
		return 0;
	if (PT_DECODER_GROW(decoder_of(c), q->at, q->cap, q->count + 1, e) ==
	    -1)
		return -1;
	q->at[q->count++] = path;
	return 0;
}

/* Add the path as c->npaths. Without a site, any that fits is used. */
static int
add_path(struct pt_cycle *c, struct pt_cycle_path path, struct pt_error *e)
{
	const uint32_t id = c->npaths + 1;

	if (PT_DECODER_GROW(
		decoder_of(c), c->paths, c->paths_cap, (size_t)id + 1, e) == -1)
		return -1;
	path.entry = path.function;
	if (path.before != 0) {
		struct pt_cycle_path *before = &c->paths[path.before];

		path.entry = before->entry;
		path.next_sibling = before->first_longer;
		before->first_longer = id;
		if (path.site == 0)
			path.site = pt_map_get(&c->flow->groups->inner_calls,
			    pt_pair(before->function, path.function));
	}
	path.next_same_end = c->lists[path.function].same_end;
	c->lists[path.function].same_end = id;
	c->paths[c->npaths = id] = path;
	return enqueue(c, id, e);
}

static bool
can_take(const struct placing *p, uint32_t id)
{
	const struct pt_cycle_path *path = &p->c->paths[id];

	return id <= p->newest && path->weight > 0 &&
	    path->entry != p->function && (path->exit != 0) == p->closed;
}

/*
 * Append the member to this much of a path. If a site is given and the path
 * does not end in that caller, the caller is repeated first.
 */
static int
append(struct placing *p, uint32_t id, int64_t weight, uint32_t site)
{
	struct pt_cycle *c = p->c;
	const int64_t closing = p->closed ? 0 : PT_MIN(weight, p->to_close);
	const uint32_t caller =
	    site != 0 ? pt_graph_site(c->flow->graph, site)->function : 0;
	struct pt_cycle_path kept = {.weight = weight - closing,
	    .before = id,
	    .function = p->function,
	    .site = site,
	    .exit = c->paths[id].exit};
	struct pt_cycle_path closed;

	c->paths[id].weight -= weight;
	p->missing -= weight;
	p->to_close -= closing;
	if (caller != 0 && caller != c->paths[id].function) {
		const struct pt_cycle_path repeat = {
		    .before = id, .function = caller};

		if (add_path(c, repeat, p->e) == -1)
			return -1;
		kept.before = c->npaths;
	}
	closed = kept;
	closed.weight = closing;
	closed.exit = p->function;
	if (closed.weight > 0 && add_path(c, closed, p->e) == -1)
		return -1;
	return kept.weight > 0 ? add_path(c, kept, p->e) : 0;
}

/* The next path that starts with top, in depth-first order; 0 at the end. */
static uint32_t
next_longer(const struct pt_cycle *c, uint32_t id, uint32_t top)
{
	if (c->paths[id].first_longer != 0)
		return c->paths[id].first_longer;
	while (id != top && c->paths[id].next_sibling == 0)
		id = c->paths[id].before;
	return id == top ? 0 : c->paths[id].next_sibling;
}

static bool
goes_on(const struct placing *p, int64_t allowed)
{
	return p->missing > 0 && allowed > 0 && p->visits_left > 0;
}

/* Take up to *allowed from paths that end in the site's caller, or hold it. */
static int
take_from_caller(
    struct placing *p, uint32_t site, int64_t *allowed, bool anywhere)
{
	struct pt_cycle *c = p->c;
	const uint32_t caller = pt_graph_site(c->flow->graph, site)->function;

	for (uint32_t top = c->lists[caller].same_end;
	     top != 0 && goes_on(p, *allowed);
	     top = c->paths[top].next_same_end) {
		for (uint32_t id = top; id != 0 && goes_on(p, *allowed);
		     id = anywhere ? next_longer(c, id, top) : 0) {
			int64_t weight = PT_MIN(p->missing, *allowed);

			if (!can_take(p, id)) {
				p->visits_left--;
				continue;
			}
			weight = PT_MIN(weight, c->paths[id].weight);
			*allowed -= weight;
			if (append(p, id, weight, site) == -1)
				return -1;
		}
	}
	return 0;
}

static int
take_from_callers(struct placing *p, bool anywhere, bool within_cost)
{
	struct pt_weighted_ids *calls = &p->c->calls;

	p->visits_left = SEARCH_LIMIT;
	for (size_t i = 0; i < calls->count; i++) {
		int64_t any = INT64_MAX;

		if (take_from_caller(p, calls->at[i].id,
			within_cost ? &calls->at[i].weight : &any,
			anywhere) == -1)
			return -1;
	}
	return 0;
}

/* The oldest paths go first, which keeps all of them short. */
static int
take_from_any(struct placing *p)
{
	struct pt_cycle *c = p->c;
	struct pt_cycle_queue *q = p->closed ? &c->closed : &c->open;

	for (const size_t end = q->count; p->missing > 0 && q->first < end;) {
		const uint32_t id = q->at[q->first++];
		const int64_t weight = PT_MIN(p->missing, c->paths[id].weight);

		if ((can_take(p, id) && append(p, id, weight, 0) == -1) ||
		    enqueue(c, id, p->e) == -1)
			return -1;
	}
	return 0;
}

/* Take paths of one kind, those that the file makes most likely first. */
static int
take(struct placing *p, bool closed)
{
	p->closed = closed;
	if (take_from_callers(p, false, true) == -1 ||
	    take_from_callers(p, true, true) == -1 ||
	    take_from_callers(p, true, false) == -1)
		return -1;
	return take_from_any(p);
}

static int
place(struct pt_cycle *c, struct pt_weighted_id member, struct pt_error *e)
{
	const struct pt_flow *f = c->flow;
	const struct pt_function_flow *flow = &f->functions[member.id];
	const struct pt_id_list calls =
	    pt_id_list(&f->groups->callers, member.id);
	struct placing p = {.c = c,
	    .function = member.id,
	    .newest = c->npaths,
	    .missing = member.weight - flow->inflow,
	    .to_close = PT_MAX(flow->outflow - flow->inflow, 0),
	    .e = e};

	c->calls.count = 0;
	for (size_t i = 0; i < calls.count; i++)
		if (pt_is_inner_call(
			f->groups, pt_graph_site(f->graph, calls.at[i])) &&
		    pt_weighted_add(decoder_of(c), &c->calls, calls.at[i],
			f->weights[calls.at[i]], e) == -1)
			return -1;
	pt_weighted_sort(&c->calls);
	return take(&p, false) == -1 ? -1 : take(&p, true);
}

/* Start the member's own paths, and list it with the total that it must get. */
static int
add_member(struct pt_cycle *c, uint32_t function, int64_t group_weight,
    struct pt_error *e)
{
	const struct pt_function_flow *flow = &c->flow->functions[function];
	const struct pt_cycle_path closed = {.function = function,
	    .weight = PT_MIN(flow->inflow, flow->outflow),
	    .exit = function};
	const struct pt_cycle_path open = {
	    .function = function, .weight = flow->inflow - closed.weight};
	const int64_t stated = pt_graph_sum(&c->flow->metric->totals, function);
	const int64_t least = PT_MAX(flow->inflow, flow->outflow);

	c->lists[function] = (struct pt_cycle_lists){0};
	if ((closed.weight > 0 && add_path(c, closed, e) == -1) ||
	    (open.weight > 0 && add_path(c, open, e) == -1))
		return -1;
	return pt_weighted_add(decoder_of(c), &c->members, function,
	    PT_MIN(PT_MAX(stated, least), group_weight), e);
}

/* Make each path end at its exit, and list it under its entry. */
static int
finish_paths(struct pt_cycle *c, struct pt_error *e)
{
	for (uint32_t id = 1; id <= c->npaths; id++) {
		struct pt_cycle_path *path = &c->paths[id];
		const struct pt_cycle_path longer = {.weight = path->weight,
		    .before = id,
		    .function = path->exit,
		    .exit = path->exit};

		if (path->weight == 0)
			continue;
		if (path->function == path->exit) {
			path->next_same_entry =
			    c->lists[path->entry].same_entry;
			c->lists[path->entry].same_entry = id;
			continue;
		}
		path->weight = 0;
		if (add_path(c, longer, e) == -1)
			return -1;
	}
	return 0;
}

int
pt_cycle_lay_paths(
    struct pt_cycle *c, struct pt_id_list members, struct pt_error *e)
{
	const size_t nlists = (size_t)c->flow->graph->nfunctions + 1;
	int64_t weight = 0;

	if (c->lists == NULL &&
	    (c->lists = calloc(nlists, sizeof(*c->lists))) == NULL)
		return pt_nomem(e);
	c->npaths = 0;
	c->members.count = 0;
	c->open.first = c->open.count = c->closed.first = c->closed.count = 0;
	for (size_t i = 0; i < members.count; i++)
		weight += c->flow->functions[members.at[i]].inflow;
	for (size_t i = 0; i < members.count; i++)
		if (add_member(c, members.at[i], weight, e) == -1)
			return -1;
	pt_weighted_sort(&c->members);
	for (size_t i = 0; i < c->members.count; i++)
		if (place(c, c->members.at[i], e) == -1)
			return -1;
	return finish_paths(c, e);
}

void
pt_cycle_free(struct pt_cycle *c)
{
	free(c->paths);
	free(c->lists);
	free(c->members.at);
	free(c->calls.at);
	free(c->open.at);
	free(c->closed.at);
}
