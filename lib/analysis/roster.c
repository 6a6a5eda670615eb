#include "analysis/roster.h"

#include <stdlib.h>

#include "model/attrs.h"

void
pt_roster_begin(struct pt_roster *r)
{
	pt_ids_free(&r->members);
	r->earlier = r->count;
}

uint32_t
pt_roster_add_name(struct pt_roster *r, struct pt_str name)
{
	uint32_t id = 0;

	r->failed |= pt_strings_add(&r->names, name, &id) == -1;
	return id;
}

static struct pt_member
describe(struct pt_roster *r, const struct pt_section *s, uint32_t thread)
{
	const struct pt_str attrs = pt_string(s, s->threads[thread].attrs);
	const struct pt_str tid = pt_attr_get(attrs, "tid");
	struct pt_member m = {.section = r->sections};

	m.name = pt_roster_add_name(r, pt_thread_name(s, thread, &r->scratch));
	m.source = pt_roster_add_name(r, pt_cstr(pt_section_source(s)));
	if (tid.p != NULL)
		m.tid = pt_roster_add_name(r, tid);
	r->failed |= r->scratch.failed;
	return m;
}

uint32_t
pt_roster_member(
    struct pt_roster *r, const struct pt_section *s, uint32_t thread)
{
	uint32_t id = pt_ids_get(&r->members, thread), other;

	if (id != 0)
		return id;
	if (PT_GROW_ZERO(r->at, r->cap, (size_t)r->count + 2) == -1) {
		r->failed = true;
		return 0;
	}
	r->sections += r->count == r->earlier;
	id = ++r->count;
	r->at[id] = describe(r, s, thread);
	if ((other = pt_ids_get(&r->bearers, r->at[id].name)) > r->earlier)
		r->at[id].namesake = r->at[other].namesake = true;
	r->failed |= pt_ids_set(&r->bearers, r->at[id].name, id) == -1 ||
	    pt_ids_set(&r->members, thread, id) == -1;
	return r->failed ? 0 : id;
}

int
pt_roster_order(const struct pt_roster *r, uint32_t a, uint32_t b)
{
	int order = PT_ORDER(r->at[a].section, r->at[b].section);

	if (order == 0)
		order = pt_roster_compare(r, r->at[a].name, r->at[b].name);
	if (order == 0)
		order = pt_roster_compare(r, r->at[a].tid, r->at[b].tid);
	return order != 0 ? order : PT_ORDER(a, b);
}

void
pt_roster_free(struct pt_roster *r)
{
	pt_strings_free(&r->names);
	free(r->at);
	pt_ids_free(&r->members);
	pt_ids_free(&r->bearers);
	pt_buf_free(&r->scratch);
}
