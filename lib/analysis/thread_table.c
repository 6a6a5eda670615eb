#include "analysis/thread_table.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "model/budget.h"

void
pt_thread_table_begin(struct pt_thread_table *r)
{
	pt_ids_free(&r->thread_rows);
	r->earlier = r->count;
}

uint32_t
pt_thread_table_add_name(struct pt_thread_table *r, struct pt_str name)
{
	const uint32_t known = r->names.count;
	uint32_t id = 0;

	r->failed |= pt_strings_add(&r->names, name, &id) == -1;
	if (id > known)
		r->bytes += name.len + sizeof(name) + PT_HASH_ENTRY_BYTES;
	return id;
}

static struct pt_thread_info
describe(struct pt_thread_table *r, const struct pt_section *s, uint32_t thread)
{
	const struct pt_str attrs = pt_string(s, s->threads[thread].attrs);
	const struct pt_str tid = pt_attr_get(attrs, PT_ATTR_TID);
	const struct pt_str pid = pt_attr_get(attrs, PT_ATTR_PID);
	struct pt_thread_info m = {.section = r->sections};

	m.name =
	    pt_thread_table_add_name(r, pt_thread_name(s, thread, &r->scratch));
	m.source = pt_thread_table_add_name(r, pt_cstr(pt_section_source(s)));
	if (tid.p != NULL)
		m.tid = pt_thread_table_add_name(r, tid);
	if (pid.p != NULL)
		m.pid = pt_thread_table_add_name(r, pid);
	r->failed |= r->scratch.failed;
	return m;
}

uint32_t
pt_thread_table_add(
    struct pt_thread_table *r, const struct pt_section *s, uint32_t thread)
{
	uint32_t id, other;

	thread = pt_thread_owner(s, thread);
	if ((id = pt_ids_get(&r->thread_rows, thread)) != 0)
		return id;
	if (PT_GROW_ZERO(r->at, r->cap, (size_t)r->count + 2) == -1) {
		r->failed = true;
		return 0;
	}
	r->sections += r->count == r->earlier;
	r->bytes += sizeof(*r->at);
	id = ++r->count;
	r->at[id] = describe(r, s, thread);
	if ((other = pt_ids_get(&r->latest_by_name, r->at[id].name)) >
	    r->earlier)
		r->at[id].name_is_shared = r->at[other].name_is_shared = true;
	r->failed |= pt_ids_set(&r->latest_by_name, r->at[id].name, id) == -1 ||
	    pt_ids_set(&r->thread_rows, thread, id) == -1;
	return r->failed ? 0 : id;
}

int
pt_thread_table_order(const struct pt_thread_table *r, uint32_t a, uint32_t b)
{
	int order = PT_ORDER(r->at[a].section, r->at[b].section);

	if (order == 0)
		order =
		    pt_thread_table_compare(r, r->at[a].name, r->at[b].name);
	if (order == 0)
		order = pt_thread_table_compare(r, r->at[a].tid, r->at[b].tid);
	return order != 0 ? order : PT_ORDER(a, b);
}

void
pt_thread_table_free(struct pt_thread_table *r)
{
	pt_strings_free(&r->names);
	free(r->at);
	pt_ids_free(&r->thread_rows);
	pt_ids_free(&r->latest_by_name);
	pt_buf_free(&r->scratch);
}
