/* From the nodes of a pt_v8 to stacks. */
#include "codec/v8/v8.h"
#include "model/attrs.h"

static uint32_t
find(const struct pt_v8 *v8, int64_t id)
{
	return pt_map_get(&v8->by_id, (uint64_t)id);
}

static uint32_t
unknown_stack(struct pt_section *s)
{
	return pt_add_node(s, 0, pt_add_function(s, PT_STR("[unknown]")));
}

static uint32_t
anonymous_name(struct pt_v8 *v8, const struct pt_v8_node *node)
{
	struct pt_section *s = v8->j->d->section;
	const struct pt_str url = pt_string(s, node->url);
	const char *slash = memrchr(url.p, '/', url.len);

	pt_buf_add(&v8->name, PT_STR("(anonymous"));
	if (url.len > 0) {
		pt_buf_char(&v8->name, ' ');
		pt_buf_add(&v8->name,
		    pt_str_from(
			url, slash != NULL ? (size_t)(slash + 1 - url.p) : 0));
		pt_buf_printf(&v8->name, ":%" PRId64, node->line);
	}
	pt_buf_char(&v8->name, ')');
	return pt_add_buf(s, &v8->name);
}

/* Minified code has many functions with the same name on one line. */
static int
compare_columns(struct pt_v8 *v8)
{
	const uint32_t differ = UINT32_MAX;
	struct pt_keys functions = {0};
	struct pt_ids columns = {0}, function_of = {0};
	bool failed = false;

	v8->compared_columns = true;
	for (uint32_t i = 0; i < v8->count.nodes && !failed; i++) {
		const struct pt_v8_node *node = &v8->nodes[i];
		const int64_t key[] = {node->name, node->url, node->line};
		uint32_t id = 0, seen;

		if (node->column == 0 || node->url == 0)
			continue;
		failed = pt_keys_add(&functions, key, sizeof(key), &id) == -1;
		seen = pt_ids_get(&columns, id);
		failed = failed || pt_ids_set(&function_of, i, id) == -1 ||
		    pt_ids_set(&columns, id,
			seen == 0 || seen == node->column ? node->column :
							    differ) == -1;
	}
	for (uint32_t i = 0; i < v8->count.nodes; i++)
		v8->nodes[i].ambiguous =
		    pt_ids_get(&columns, pt_ids_get(&function_of, i)) == differ;
	pt_keys_free(&functions);
	pt_ids_free(&columns);
	pt_ids_free(&function_of);
	return failed ? pt_nomem(v8->j->e) : 0;
}

static uint32_t
stack_of(struct pt_v8 *v8, const struct pt_v8_node *node, uint32_t caller)
{
	struct pt_section *s = v8->j->d->section;
	struct pt_frame frame = {
	    .name = node->name, .file = node->url, .line = node->line};

	if (node->parent == 0 && pt_str_is(pt_string(s, node->name), "(root)"))
		return 0;
	if (node->parent == 0 && node->parent_id != PT_V8_NO_ID)
		caller = unknown_stack(s);
	if (frame.name == 0)
		frame.name = anonymous_name(v8, node);
	if (node->ambiguous) {
		pt_attr_add_uint(&v8->name, PT_ATTR_START_COLUMN, node->column);
		frame.attrs = pt_add_buf(s, &v8->name);
	}
	return pt_add_node(s, caller, pt_add_frame(s, frame));
}

static int
find_parent(void *context, uint32_t row, uint32_t *parent)
{
	const struct pt_v8 *v8 = context;
	struct pt_v8_node *node = &v8->nodes[row];

	if (node->parent_id != PT_V8_NO_ID && find(v8, node->parent_id) != 0)
		node->parent = find(v8, node->parent_id);
	*parent = node->parent == 0 ? PT_NO_ROW : node->parent - 1;
	return 0;
}

static int
add_call(void *context, uint32_t row, uint32_t *stack)
{
	struct pt_v8 *v8 = context;

	*stack = v8->nodes[row].stack = stack_of(v8, &v8->nodes[row], *stack);
	return 0;
}

static int
refuse_cycle(void *context, uint32_t row, uint32_t parent)
{
	const struct pt_v8 *v8 = context;

	(void)row;
	return pt_fail(v8->j->e,
	    "%s: the call tree has a cycle: node %" PRId64
	    " is its own ancestor",
	    v8->j->d->in->name, v8->nodes[parent].id);
}

static int
index_nodes(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	for (size_t i = part->from.nodes; i < part->to.nodes; i++)
		if (v8->nodes[i].id != PT_V8_NO_ID &&
		    pt_map_put(&v8->by_id, (uint64_t)v8->nodes[i].id,
			(uint32_t)i + 1) == -1)
			return pt_nomem(v8->j->e);
	return 0;
}

static void
adopt_children(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	for (size_t i = part->from.edges; i < part->to.edges; i++) {
		const uint32_t child = find(v8, v8->edges[i].child_id);

		if (child != 0)
			v8->nodes[child - 1].parent = v8->edges[i].parent;
	}
}

int
pt_v8_link(struct pt_v8 *v8, struct pt_v8_profile profile)
{
	static const struct pt_parent_ops ops = {
	    find_parent, add_call, refuse_cycle};
	const struct pt_v8_part *part, *end = profile.parts + profile.nparts;
	uint32_t stack;

	v8->parents.ops = &ops;
	v8->parents.context = v8;
	v8->parents.d = v8->j->d;
	v8->parents.e = v8->j->e;
	if (!v8->compared_columns && compare_columns(v8) == -1)
		return -1;
	pt_map_free(&v8->by_id);
	for (part = profile.parts; part < end; part++)
		if (index_nodes(v8, part) == -1)
			return -1;
	for (part = profile.parts; part < end; part++)
		adopt_children(v8, part);
	for (part = profile.parts; part < end; part++)
		for (size_t i = part->from.nodes; i < part->to.nodes; i++)
			if (pt_parents_stack(
				&v8->parents, (uint32_t)i, &stack) == -1)
				return -1;
	return 0;
}

uint32_t
pt_v8_stack(struct pt_v8 *v8, int64_t id)
{
	const uint32_t at = find(v8, id);

	return at != 0 ? v8->nodes[at - 1].stack :
			 unknown_stack(v8->j->d->section);
}

uint32_t
pt_v8_stack_at_line(
    struct pt_v8 *v8, const struct pt_v8_node *node, int64_t line)
{
	struct pt_section *s = v8->j->d->section;
	const uint64_t key = pt_pair(node->stack, (uint32_t)line);
	struct pt_frame frame = *pt_node_frame(s, node->stack);
	uint32_t stack;

	if (node->stack == 0 || line <= 0 || line > UINT32_MAX ||
	    line == frame.line)
		return node->stack;
	if ((stack = pt_map_get(&v8->by_line, key)) != 0)
		return stack;
	pt_attr_add_int(&v8->name, PT_ATTR_START_LINE, frame.line);
	frame.attrs = pt_add_buf(s, &v8->name);
	frame.line = line;
	stack = pt_add_node(
	    s, s->nodes[node->stack].caller, pt_add_frame(s, frame));
	/* If caching fails, this is only slower. */
	if (stack != 0)
		pt_map_put(&v8->by_line, key, stack);
	return stack;
}
