#include "symbol/stage.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/native_frame.h"
#include "model/attrs.h"
#include "symbol/elf_file.h"
#include "symbol/symbolizer.h"

/* How a frame is used, which for perf script's text decides its address. */
enum role {
	CALLER,
	LEAF,
	ALONE, /* the only frame of its stack */
	ROLES
};

enum change {
	KEEP,
	NAME,
	DROP,
};

/* Of pprof's mappings, only a made-up one is this long. */
#define MAPPING_MAX ((uint64_t)1 << 62)

/* The state for one section. */
struct naming {
	struct pt_decoder d; /* only for adding frames, and for warnings */
	struct pt_symbolizer *symbolizer;
	bool is_perf_text;
	uint32_t frames_seen;
	struct pt_ids changes; /* by frame; empty while there are none */
	struct pt_map
	    modules; /* by module and base, ids of the symbolizer plus 1 */
	/* By frame: where `lists` has a count and then its new frames. */
	struct pt_ids named[ROLES];
	uint32_t *lists;
	size_t nlists, lists_cap;
	struct pt_ids callers, leaves; /* by node, the new node plus 1 */
	struct pt_ids path;
};

struct stage {
	struct pt_sink sink;
	struct pt_sink_ops ops;
	struct pt_sink *next;
	struct pt_input *in;
	const struct pt_decode_opts *opts;
	bool names; /* false if it only drops inlined calls */
	struct naming n;
};

static void
remember(struct naming *n, struct pt_ids *ids, uint32_t id, uint32_t value)
{
	if (pt_ids_set(ids, id, value) == -1)
		n->d.section->fault = PT_SECTION_NO_MEMORY;
}

static bool
lacks_name(struct naming *n, const struct pt_frame *f)
{
	const struct pt_section *s = n->d.section;
	struct pt_str name, path;
	bool lacks;

	if (f->module == 0 || f->address == 0 || f->line != 0)
		return false;
	name = pt_string(s, f->name);
	path = pt_string(s, pt_module(s, f->module)->path);
	if ((name.len > 0 && *name.p != '[') || *path.p == '[')
		return false;
	pt_name_by_module(&n->d.scratch, path);
	lacks = name.len == 0 || pt_str_equal(name, pt_buf_str(&n->d.scratch));
	n->d.scratch.len = 0;
	return lacks;
}

static bool
user_asked(const struct pt_decode_opts *opts)
{
	return opts->nsymbol_paths > 0 || opts->names.text.len > 0;
}

/* Whether the profiler has searched for the names of the frame's module. */
static bool
was_searched(const struct pt_section *s, const struct pt_frame *f)
{
	const struct pt_str attrs =
	    pt_string(s, pt_module(s, f->module)->attrs);

	return pt_attr_int(attrs, PT_ATTR_RELATIVE, 0) != 0 &&
	    pt_str_is(pt_attr_get(attrs, PT_ATTR_HAS), "functions");
}

static void
survey_new_frames(struct stage *st)
{
	struct naming *n = &st->n;
	const struct pt_section *s = n->d.section;

	while (n->frames_seen < s->frames.count) {
		const struct pt_frame *f = pt_frame(s, ++n->frames_seen);

		if (st->opts->no_inline && f->attrs != 0 &&
		    pt_attr_int(pt_string(s, f->attrs), PT_ATTR_INLINE, 0) != 0)
			remember(n, &n->changes, n->frames_seen, DROP);
		else if (st->names && lacks_name(n, f) &&
		    (user_asked(st->opts) || !was_searched(s, f)))
			remember(n, &n->changes, n->frames_seen, NAME);
	}
}

/* Go's own kind of id, and any other that is not an ELF build id, is none. */
static void
copy_build_id(char *to, struct pt_str id)
{
	*to = '\0';
	for (size_t i = 0; i < id.len; i++)
		if (i == PT_BUILD_ID_MAX || !isxdigit((unsigned char)id.p[i]))
			return;
	for (size_t i = 0; i < id.len; i++)
		to[i] = (char)tolower((unsigned char)id.p[i]);
	to[id.len] = '\0';
}

/* Describe the frame's module, and turn its address into one to look up. */
static void
locate(const struct naming *n, const struct pt_frame *f, enum role role,
    struct pt_module_spec *spec, uint64_t *address)
{
	const struct pt_section *s = n->d.section;
	const struct pt_module *module = pt_module(s, f->module);
	const struct pt_str attrs = pt_string(s, module->attrs);
	const uint64_t start = pt_attr_uint(attrs, PT_ATTR_START, 0);
	const uint64_t size = pt_attr_uint(attrs, PT_ATTR_LIMIT, 0) - start;

	spec->path = pt_string(s, module->path).p;
	*address = f->address - (n->is_perf_text && role == CALLER);
	if (pt_is_jit_map(pt_cstr(spec->path))) {
		spec->kind = PT_MODULE_JIT;
	} else if (pt_attr_int(attrs, PT_ATTR_RELATIVE, 0) != 0) {
		spec->base = PT_IMAGE_OFFSET;
	} else if (start != 0 || (size != 0 && size < MAPPING_MAX)) {
		spec->mapping_offset = pt_attr_uint(attrs, PT_ATTR_OFFSET, 0);
		spec->mapping_size = size;
		*address += spec->mapping_offset - start;
	} else if (n->is_perf_text) {
		/* It prints file offsets in call chains, and else addresses. */
		spec->base =
		    role == ALONE ? PT_ADDRESS_OR_OFFSET : PT_FILE_OFFSET;
	} else {
		spec->base = PT_ELF_ADDRESS;
	}
}

static struct pt_address
address_of(struct naming *n, const struct pt_frame *f, enum role role)
{
	struct pt_section *s = n->d.section;
	char build_id[PT_BUILD_ID_MAX + 1];
	struct pt_module_spec spec = {
	    .build_id = build_id, .kernel_release = "", .kernel_symbol = ""};
	struct pt_address a = {.is_leaf = role != CALLER, .shown = f->address};
	uint64_t key;

	locate(n, f, role, &spec, &a.lookup);
	key = pt_pair(f->module, spec.base);
	if (pt_map_get(&n->modules, key) == 0) {
		copy_build_id(build_id,
		    pt_attr_get(pt_string(s, pt_module(s, f->module)->attrs),
			PT_ATTR_BUILD_ID));
		if (pt_map_put(&n->modules, key,
			pt_symbolizer_module(n->symbolizer, &spec, f->module) +
			    1) == -1) {
			s->fault = PT_SECTION_NO_MEMORY;
			return a;
		}
	}
	a.module = pt_map_get(&n->modules, key) - 1;
	return a;
}

/* The count of the frames that replace this one, followed by them; or NULL. */
static const uint32_t *
name_frame(struct naming *n, uint32_t frame, enum role role)
{
	uint32_t at = pt_ids_get(&n->named[role], frame);
	struct pt_section *s = n->d.section;

	if (at == 0) {
		const struct pt_frame f = *pt_frame(s, frame);
		size_t count;

		at = (uint32_t)PT_MAX(n->nlists, 1);
		if (PT_GROW(n->lists, n->lists_cap,
			(size_t)at + 1 + PT_MAX_INLINED) == -1) {
			s->fault = PT_SECTION_NO_MEMORY;
			return NULL;
		}
		count = pt_symbolizer_frames(
		    n->symbolizer, address_of(n, &f, role), n->lists + at + 1);
		n->lists[at] = (uint32_t)count;
		n->nlists = at + 1 + count;
		remember(n, &n->named[role], frame, at);
	}
	return n->lists[at] > 0 ? n->lists + at : NULL;
}

/* Add what stands for the old node's own frame under the new caller. */
static uint32_t
extend(struct naming *n, uint32_t caller, uint32_t old, enum role role)
{
	struct pt_section *s = n->d.section;
	const uint32_t frame = s->nodes[old].frame;
	const enum change change = pt_ids_get(&n->changes, frame);
	const uint32_t *list =
	    change == NAME ? name_frame(n, frame, role) : NULL;
	uint32_t node = caller;

	if (change == DROP && caller != 0)
		return caller;
	if (list == NULL)
		node = pt_add_node(s, node, frame);
	for (uint32_t i = 1; list != NULL && i <= list[0]; i++)
		node = pt_add_node(s, node, list[i]);
	if (node != old)
		pt_set_node_attrs(s, node, pt_map_get(&s->node_attrs, old));
	return node;
}

static uint32_t
rename_callers(struct naming *n, uint32_t node)
{
	const struct pt_section *s = n->d.section;
	uint32_t depth = 0, renamed;

	for (; node != 0 && pt_ids_get(&n->callers, node) == 0;
	     node = s->nodes[node].caller)
		remember(n, &n->path, depth++, node);
	renamed = node == 0 ? 0 : pt_ids_get(&n->callers, node) - 1;
	while (depth > 0 && s->fault == PT_SECTION_OK) {
		node = pt_ids_get(&n->path, --depth);
		renamed = extend(n, renamed, node, CALLER);
		remember(n, &n->callers, node, renamed + 1);
	}
	return renamed;
}

static uint32_t
rename_stack(struct naming *n, uint32_t node)
{
	const uint32_t caller = n->d.section->nodes[node].caller;
	uint32_t renamed = pt_ids_get(&n->leaves, node);

	if (node == 0 || renamed != 0)
		return node == 0 ? 0 : renamed - 1;
	renamed = extend(
	    n, rename_callers(n, caller), node, caller == 0 ? ALONE : LEAF);
	remember(n, &n->leaves, node, renamed + 1);
	return renamed;
}

static void
forget_stacks(struct naming *n)
{
	pt_ids_free(&n->callers);
	pt_ids_free(&n->leaves);
}

static void
forget_section(struct naming *n)
{
	forget_stacks(n);
	pt_symbolizer_free(n->symbolizer);
	pt_ids_free(&n->d.demangled);
	pt_buf_free(&n->d.scratch);
	pt_ids_free(&n->changes);
	pt_map_free(&n->modules);
	for (size_t i = 0; i < ROLES; i++)
		pt_ids_free(&n->named[i]);
	free(n->lists);
	pt_ids_free(&n->path);
	*n = (struct naming){0};
}

static int
stage_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct stage *st = (struct stage *)sink;

	forget_section(&st->n);
	st->n.d =
	    (struct pt_decoder){.in = st->in, .opts = st->opts, .section = s};
	st->n.is_perf_text =
	    pt_str_is(pt_section_get(s, PT_ATTR_FORMAT), "perf");
	return pt_sink_begin(st->next, s, e);
}

static int
stage_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct stage *st = (struct stage *)sink;
	struct naming *n = &st->n;

	survey_new_frames(st);
	if (n->changes.cap > 0) {
		if (n->symbolizer == NULL &&
		    (n->symbolizer = pt_symbolizer_new(&n->d, e)) == NULL)
			return -1;
		s->summed = false;
		for (size_t i = 0; i < count; i++)
			samples[i].node = rename_stack(n, samples[i].node);
		if (pt_decoder_check(&n->d, e) == -1)
			return -1;
	}
	return pt_sink_samples(st->next, s, samples, count, e);
}

static int
stage_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	return pt_sink_event(((struct stage *)sink)->next, s, event, e);
}

static int
stage_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct stage *st = (struct stage *)sink;

	if (st->n.symbolizer != NULL)
		pt_symbolizer_warn(st->n.symbolizer);
	forget_section(&st->n);
	return pt_sink_end(st->next, s, e);
}

static int
stage_forget_nodes(
    struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct stage *st = (struct stage *)sink;

	forget_stacks(&st->n);
	return st->next->ops->forget_nodes(st->next, s, e);
}

/*
 * perf script and the tool that wrote a stream have searched their machine, and
 * warned of what was missing. So those two are named only on request.
 */
static bool
wants_names(const struct pt_format *format, const struct pt_decode_opts *opts)
{
	if (strcmp(format->name, "perf") == 0 ||
	    strcmp(format->name, "pts") == 0)
		return user_asked(opts);
	return true;
}

int
pt_decode_and_name(const struct pt_format *format, struct pt_input *in,
    const struct pt_decode_opts *opts, struct pt_str labels,
    struct pt_sink *sink, struct pt_error *e)
{
	struct stage st = {
	    .ops = {.begin = stage_begin,
		.samples = stage_samples,
		.end = stage_end,
		.accepts_equal_frames = sink->ops->accepts_equal_frames},
	    .next = sink,
	    .in = in,
	    .opts = opts,
	    .names = wants_names(format, opts)};
	int status;

	for (size_t i = 0; i < opts->nsymbol_paths; i++)
		if (access(opts->symbol_paths[i], R_OK) == -1)
			return pt_fatal(e, "--symbols %s: %s",
			    opts->symbol_paths[i], strerror(errno));
	if (format->names_addresses || (!st.names && !opts->no_inline))
		return pt_decode(format, in, opts, labels, sink, e);
	if (sink->ops->event != NULL)
		st.ops.event = stage_event;
	if (sink->ops->forget_nodes != NULL)
		st.ops.forget_nodes = stage_forget_nodes;
	st.sink = *sink; /* for what it ignores */
	st.sink.ops = &st.ops;
	status = pt_decode(format, in, opts, labels, &st.sink, e);
	forget_section(&st.n);
	return status;
}
