#include "model/section.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"
#include "model/attrs.h"

/* About what a row costs in the index of its table. */
#define INDEX_BYTES 32

/* A larger table spends little of its time on growing. */
#define EXPECTED_MAX 16384

struct pt_section *
pt_section_new(size_t max_bytes, struct pt_error *e)
{
	struct pt_section *s = calloc(1, sizeof(*s));

	if (s != NULL) {
		s->holders = 1;
		s->max_bytes = max_bytes;
		s->modules.at = calloc(1, sizeof(struct pt_module));
		s->frames.at = calloc(1, sizeof(struct pt_frame));
		s->nodes = calloc(1, sizeof(*s->nodes));
		s->threads = calloc(1, sizeof(*s->threads));
		if (s->modules.at != NULL && s->frames.at != NULL &&
		    s->nodes != NULL && s->threads != NULL)
			return s;
	}
	pt_section_free(s);
	pt_nomem(e);
	return NULL;
}

struct pt_section *
pt_section_hold(struct pt_section *s)
{
	s->holders++;
	return s;
}

void
pt_section_free(struct pt_section *s)
{
	if (s == NULL || --s->holders > 0)
		return;
	pt_strings_free(&s->strings);
	pt_strings_free(&s->labels);
	pt_keys_free(&s->modules);
	pt_keys_free(&s->frames);
	pt_map_free(&s->node_attrs);
	pt_map_free(&s->later_callees);
	pt_ids_free(&s->owners);
	pt_map_free(&s->owner_by_key);
	pt_map_free(&s->track_owner_by_key);
	free(s->nodes);
	free(s->threads);
	free(s->metrics);
	free(s->attrs);
	free(s);
}

int
pt_section_check(const struct pt_section *s, struct pt_error *e)
{
	switch (s->fault) {
	case PT_SECTION_OK:
		break;
	case PT_SECTION_NO_MEMORY:
		return pt_nomem(e);
	case PT_SECTION_TOO_LARGE:
		return pt_fail(e,
		    "needs more than the memory limit of %s; raise it with --max-memory",
		    pt_human(
			(pt_weight)s->max_bytes * PT_WEIGHT_ONE, PT_UNIT_BYTES)
			.text);
	case PT_SECTION_LONG_NAME:
		return pt_fail(e, "a name is longer than the limit of %zu MiB",
		    PT_MAX_NAME >> 20);
	case PT_SECTION_DEEP_STACK:
		return pt_fail(e,
		    "a stack is deeper than the limit of %d frames",
		    PT_MAX_DEPTH);
	case PT_SECTION_MANY_METRICS:
		return pt_fail(
		    e, "more metrics than the limit of %d", PT_MAX_METRICS);
	case PT_SECTION_MANY_ATTRS:
		return pt_fail(
		    e, "more attrs than the limit of %d", PT_MAX_SECTION_ATTRS);
	}
	return 0;
}

/* Keep the first fault, and give the id "none". */
static uint32_t
fault(struct pt_section *s, enum pt_section_fault cause)
{
	if (s->fault == PT_SECTION_OK)
		s->fault = cause;
	return 0;
}

bool
pt_section_charge_and_measure(struct pt_section *s, size_t bytes)
{
	if (bytes > s->max_bytes - s->bytes ||
	    pt_memory_is_over(s->bytes, s->bytes + bytes, s->max_bytes))
		fault(s, PT_SECTION_TOO_LARGE);
	else
		s->bytes += bytes;
	return s->fault == PT_SECTION_OK;
}

static uint32_t
add_text(struct pt_section *s, struct pt_strings *set, struct pt_str text)
{
	uint32_t before = set->count, id;

	if (text.len > PT_MAX_NAME)
		return fault(s, PT_SECTION_LONG_NAME);
	if (s->fault != PT_SECTION_OK || pt_strings_add(set, text, &id) == -1)
		return fault(s, PT_SECTION_NO_MEMORY);
	if (id > before)
		pt_section_charge(s, text.len + sizeof(text) + INDEX_BYTES);
	return id;
}

static uint32_t
take_text(struct pt_section *s, struct pt_strings *set, struct pt_buf *b)
{
	uint32_t id = b->failed ? fault(s, PT_SECTION_NO_MEMORY) :
				  add_text(s, set, pt_buf_str(b));

	b->len = 0;
	return id;
}

uint32_t
pt_add_string(struct pt_section *s, struct pt_str text)
{
	return add_text(s, &s->strings, text);
}

uint32_t
pt_add_buf(struct pt_section *s, struct pt_buf *b)
{
	return take_text(s, &s->strings, b);
}

uint32_t
pt_add_labels(struct pt_section *s, struct pt_buf *b)
{
	return take_text(s, &s->labels, b);
}

static uint32_t
add_row(struct pt_section *s, struct pt_keys *set, const void *row, size_t size)
{
	uint32_t before = set->count, id;

	if (s->fault != PT_SECTION_OK || pt_keys_add(set, row, size, &id) == -1)
		return fault(s, PT_SECTION_NO_MEMORY);
	if (id > before)
		pt_section_charge(s, size + INDEX_BYTES);
	return id;
}

uint32_t
pt_add_module(struct pt_section *s, struct pt_module module)
{
	return add_row(s, &s->modules, &module, sizeof(module));
}

uint32_t
pt_add_frame(struct pt_section *s, struct pt_frame frame)
{
	return add_row(s, &s->frames, &frame, sizeof(frame));
}

void
pt_expect_frames(struct pt_section *s, size_t count)
{
	struct pt_keys *set = &s->frames;

	count = set->count + PT_MIN(count, EXPECTED_MAX);
	if (count > set->cap)
		pt_array_grow(
		    &set->at, &set->cap, count, sizeof(struct pt_frame), 0);
}

uint32_t
pt_append_frame(struct pt_section *s, struct pt_frame frame)
{
	struct pt_keys *set = &s->frames;
	const size_t id = (size_t)set->count + 1;

	if (!pt_section_charge(s, sizeof(frame) + INDEX_BYTES))
		return 0;
	if (id == INT32_MAX ||
	    (id >= set->cap &&
		pt_array_grow(&set->at, &set->cap, id + 1, sizeof(frame), 0) ==
		    -1))
		return fault(s, PT_SECTION_NO_MEMORY);
	((struct pt_frame *)set->at)[id] = frame;
	return ++set->count;
}

uint32_t
pt_add_function(struct pt_section *s, struct pt_str name)
{
	return pt_add_frame(
	    s, (struct pt_frame){.name = pt_add_string(s, name)});
}

uint32_t
pt_add_new_node(struct pt_section *s, uint32_t caller, uint32_t frame)
{
	bool first = s->nodes[caller].first_callee == 0;
	uint32_t depth = s->nodes[caller].depth + 1, id = s->nnodes + 1;

	if (depth > PT_MAX_DEPTH)
		return fault(s, PT_SECTION_DEEP_STACK);
	if (!pt_section_charge(
		s, sizeof(*s->nodes) + (first ? 0 : INDEX_BYTES)))
		return 0;
	if (id == INT32_MAX ||
	    PT_GROW(s->nodes, s->nodes_cap, (size_t)id + 1) == -1 ||
	    (!first &&
		pt_map_put(&s->later_callees, pt_pair(caller, frame), id) ==
		    -1))
		return fault(s, PT_SECTION_NO_MEMORY);
	if (first)
		s->nodes[caller].first_callee = id;
	s->nodes[id] = (struct pt_node){caller, frame, depth, 0};
	return s->nnodes = id;
}

uint32_t
pt_add_chain(struct pt_section *s, const uint32_t *frames, size_t count)
{
	const size_t last = s->nnodes + count;
	uint32_t id = s->nnodes, depth = s->nodes[id].depth;
	struct pt_node *nodes;

	if (depth + count > PT_MAX_DEPTH)
		return fault(s, PT_SECTION_DEEP_STACK);
	if (!pt_section_charge(s, count * sizeof(*s->nodes)))
		return 0;
	if (last >= INT32_MAX ||
	    PT_GROW(s->nodes, s->nodes_cap, last + 1) == -1)
		return fault(s, PT_SECTION_NO_MEMORY);
	for (nodes = s->nodes; id < last; id++) {
		nodes[id].first_callee = id + 1;
		nodes[id + 1] = (struct pt_node){id, *frames++, ++depth, 0};
	}
	return s->nnodes = id;
}

void
pt_forget_nodes(struct pt_section *s)
{
	struct pt_map *later = &s->later_callees;

	s->bytes -= s->nnodes * sizeof(*s->nodes) + later->count * INDEX_BYTES;
	s->nodes[0].first_callee = s->nnodes = 0;
	if (later->count > 0)
		memset(later->slots, 0, later->size * sizeof(*later->slots));
	later->count = 0;
	pt_map_free(&s->node_attrs);
}

void
pt_set_node_attrs(struct pt_section *s, uint32_t node, uint32_t attrs)
{
	if (attrs != 0 && pt_map_put(&s->node_attrs, node, attrs) == -1)
		fault(s, PT_SECTION_NO_MEMORY);
}

bool
pt_thread_is_track(const struct pt_section *s, uint32_t thread)
{
	return pt_attr_get(
		   pt_string(s, s->threads[thread].attrs), PT_ATTR_TRACK)
		   .p != NULL;
}

bool
pt_thread_is_async(const struct pt_section *s, uint32_t thread)
{
	return pt_attr_int(pt_string(s, s->threads[thread].attrs),
		   PT_ATTR_ASYNC, 0) != 0;
}

/* The id of a list of attrs without those that tell a thread's tracks apart. */
static uint32_t
without_track(struct pt_section *s, uint32_t attrs)
{
	struct pt_str rest = pt_string(s, attrs);
	struct pt_buf text = {0};
	struct pt_attr attr;

	while (pt_attr_next(&rest, &attr))
		if (!pt_str_is(attr.key, PT_ATTR_TRACK) &&
		    !pt_str_is(attr.key, PT_ATTR_ASYNC))
			pt_attrs_append(&text, attr.whole);
	attrs = pt_add_buf(s, &text);
	pt_buf_free(&text);
	return attrs;
}

/*
 * A track may be added before its thread, as in a filtered stream, and then it
 * is the owner. Two alike threads that are not tracks stay apart.
 */
static int
find_owner(struct pt_section *s, uint32_t id)
{
	const struct pt_thread thread = s->threads[id];
	const bool is_track = pt_thread_is_track(s, id);
	const uint64_t key = pt_pair(thread.name,
	    is_track ? without_track(s, thread.attrs) : thread.attrs);
	uint32_t owner = pt_map_get(&s->owner_by_key, key);

	if (!is_track) {
		/* Only the first such thread joins the tracks before it. */
		owner =
		    owner != 0 ? 0 : pt_map_get(&s->track_owner_by_key, key);
		if (pt_map_put(
			&s->owner_by_key, key, owner != 0 ? owner : id) == -1)
			return -1;
	} else if (owner == 0 &&
	    (owner = pt_map_get(&s->track_owner_by_key, key)) == 0) {
		return pt_map_put(&s->track_owner_by_key, key, id);
	}
	return owner == 0 ? 0 : pt_ids_set(&s->owners, id, owner);
}

uint32_t
pt_add_thread(struct pt_section *s, struct pt_thread thread)
{
	if (!pt_section_charge(s, sizeof(thread) + INDEX_BYTES))
		return 0;
	if (s->nthreads == INT32_MAX ||
	    PT_GROW(s->threads, s->threads_cap, (size_t)s->nthreads + 2) == -1)
		return fault(s, PT_SECTION_NO_MEMORY);
	s->threads[++s->nthreads] = thread;
	if (find_owner(s, s->nthreads) == -1)
		return fault(s, PT_SECTION_NO_MEMORY);
	return s->nthreads;
}

int
pt_add_metric(struct pt_section *s, struct pt_str name, struct pt_str unit)
{
	struct pt_metric m = {.name = pt_add_string(s, name)};
	int64_t factor;

	m.unit = pt_add_string(s, unit);
	m.kind = pt_unit_parse(unit, &factor);
	if (s->nmetrics == PT_MAX_METRICS)
		fault(s, PT_SECTION_MANY_METRICS);
	if (PT_GROW(s->metrics, s->metrics_cap, s->nmetrics + 1) == -1)
		fault(s, PT_SECTION_NO_MEMORY);
	if (s->fault != PT_SECTION_OK)
		return -1;
	s->metrics[s->nmetrics] = m;
	return (int)s->nmetrics++;
}

int
pt_find_metric(const struct pt_section *s, struct pt_str name)
{
	for (size_t i = 0; i < s->nmetrics; i++)
		if (pt_str_equal(pt_string(s, s->metrics[i].name), name))
			return (int)i;
	return -1;
}

struct pt_str
pt_default_metric(const struct pt_section *s)
{
	struct pt_str name = pt_section_get(s, PT_ATTR_DEFAULT);

	if (name.p == NULL && s->nmetrics > 0)
		return pt_string(s, s->metrics[0].name);
	return name;
}

struct pt_str
pt_section_get(const struct pt_section *s, const char *key)
{
	for (size_t i = 0; i < s->nattrs; i++)
		if (pt_str_is(pt_string(s, s->attrs[i].key), key))
			return pt_string(s, s->attrs[i].value);
	return pt_str(NULL, 0);
}

int64_t
pt_section_get_int(
    const struct pt_section *s, const char *key, int64_t fallback)
{
	int64_t n;

	return pt_parse_int(pt_section_get(s, key), &n) ? n : fallback;
}

void
pt_section_put(struct pt_section *s, struct pt_str key, struct pt_str value)
{
	struct pt_section_attr attr = {.key = pt_add_string(s, key)};
	size_t i = 0;

	attr.value = pt_add_string(s, value);
	while (i < s->nattrs && s->attrs[i].key != attr.key)
		i++;
	if (i == PT_MAX_SECTION_ATTRS)
		fault(s, PT_SECTION_MANY_ATTRS);
	if (PT_GROW(s->attrs, s->attrs_cap, i + 1) == -1)
		fault(s, PT_SECTION_NO_MEMORY);
	if (s->fault != PT_SECTION_OK)
		return;
	s->attrs[i] = attr;
	s->nattrs = PT_MAX(s->nattrs, i + 1);
}

void
pt_section_set(struct pt_section *s, const char *key, struct pt_str value)
{
	pt_section_put(s, pt_cstr(key), value);
}

void
pt_section_set_int(struct pt_section *s, const char *key, int64_t n)
{
	char text[PT_NUMBER_MAX];

	pt_section_set(
	    s, key, pt_str(text, (size_t)(pt_put_int(text, n) - text)));
}

int64_t
pt_section_runs(const struct pt_section *s)
{
	const int64_t runs = pt_section_get_int(s, PT_ATTR_RUNS, 1);

	return runs < 0 ? 1 : runs;
}

int64_t
pt_section_time(const struct pt_section *s)
{
	const int64_t time = pt_section_get_int(
	    s, PT_ATTR_WINDOW, pt_section_get_int(s, PT_ATTR_DURATION, 0));

	return PT_MAX(time, 0);
}

const char *
pt_section_source(const struct pt_section *s)
{
	struct pt_str source = pt_section_get(s, PT_ATTR_SOURCE);

	return source.p != NULL ? source.p : "the capture";
}

struct pt_str
pt_thread_name(
    const struct pt_section *s, uint32_t thread, struct pt_buf *scratch)
{
	const struct pt_thread *t = &s->threads[thread];
	struct pt_str tid = pt_attr_get(pt_string(s, t->attrs), PT_ATTR_TID);

	if (t->name != 0)
		return pt_string(s, t->name);
	if (tid.p == NULL)
		return thread == 0 ? PT_STR("[no thread]") :
				     PT_STR("[unnamed thread]");
	scratch->len = 0;
	pt_buf_printf(scratch, "[thread %.*s]", PT_STR_ARG(tid));
	return pt_buf_str(scratch);
}
