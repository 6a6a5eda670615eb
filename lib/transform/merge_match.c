#include "transform/merge_match.h"

#include <stdlib.h>

#include "format/pprof/threads.h"
#include "model/attrs.h"

/* How many frames are made ready, to be looked up one right after another. */
#define FRAMES_AHEAD 128

/* A merged module. It stays where the first input had it. */
struct pt_merge_match_module {
	struct pt_module row; /* without the attrs of its address range */
	uint64_t base;        /* the address of offset 0 */
	uint64_t low, high;   /* the offsets that any input mapped */
};

/* Where a module of the input goes. */
struct pt_merge_match_address {
	uint32_t module;
	bool used;      /* so the merged module has taken account of it */
	uint64_t shift; /* to add to its addresses */
};

static uint32_t
no_memory(struct pt_merge_match *m)
{
	m->import.to->fault = PT_SECTION_NO_MEMORY;
	return 0;
}

static uint32_t
remember(
    struct pt_merge_match *m, struct pt_ids *memo, uint32_t id, uint32_t value)
{
	return pt_ids_set(memo, id, value) == -1 ? no_memory(m) : value;
}

/* The items of the list whose keys the test does not pick, in m->text. */
static struct pt_buf *
without(
    struct pt_merge_match *m, struct pt_str list, bool (*test)(struct pt_str))
{
	struct pt_attr attr;

	m->text.len = 0;
	while (pt_attr_next(&list, &attr))
		if (!test(attr.key))
			pt_attrs_append(&m->text, attr.whole);
	return &m->text;
}

static bool
is_place(struct pt_str key)
{
	return pt_str_is(key, PT_ATTR_START) || pt_str_is(key, PT_ATTR_LIMIT) ||
	    pt_str_is(key, PT_ATTR_OFFSET);
}

/* The attrs of one string of the merged section that another has too. */
static uint32_t
common_attrs(struct pt_merge_match *m, uint32_t first, uint32_t second)
{
	struct pt_section *to = m->import.to;
	struct pt_strings items = {0};
	struct pt_str list = pt_string(to, second);
	struct pt_attr attr;
	uint32_t id;

	if (first == second || first == 0)
		return first;
	while (pt_attr_next(&list, &attr))
		if (pt_strings_add(&items, attr.whole, &id) == -1)
			no_memory(m);
	m->text.len = 0;
	for (list = pt_string(to, first); pt_attr_next(&list, &attr);)
		if (pt_strings_find(&items, attr.whole) != 0)
			pt_attrs_append(&m->text, attr.whole);
	pt_strings_free(&items);
	return pt_add_buf(to, &m->text);
}

/* The input's module, without its address range. */
static struct pt_module
unplaced(struct pt_merge_match *m, const struct pt_module *module)
{
	struct pt_str attrs = pt_string(m->import.from, module->attrs);
	struct pt_module row = {pt_import_string(&m->import, module->path), 0};

	row.attrs = pt_add_buf(m->import.to, without(m, attrs, is_place));
	return row;
}

/* What a module is matched by. Its attrs are just a string. */
static struct pt_module
identity(struct pt_merge_match *m, const struct pt_module *module,
    uint32_t (*id_of)(struct pt_section *, struct pt_str))
{
	struct pt_str path = pt_string(m->import.from, module->path);
	struct pt_str attrs = pt_string(m->import.from, module->attrs);
	struct pt_str build = pt_attr_get(attrs, PT_ATTR_BUILD_ID);
	struct pt_module key;

	if (build.len == 0)
		build = pt_attr_get(attrs, PT_ATTR_MVID);
	if (build.len > 0)
		path = pt_str_basename(path);
	else if (path.len == 0 || pt_str_is(path, "//anon"))
		build =
		    pt_attr_get(attrs, PT_ATTR_START); /* memory, not a file */
	key.path = id_of(m->import.to, path);
	key.attrs = id_of(m->import.to, build);
	return key;
}

/* The address of the module's offset 0. */
static uint64_t
base_of(struct pt_str attrs)
{
	return pt_attr_uint(attrs, PT_ATTR_START, 0) -
	    pt_attr_uint(attrs, PT_ATTR_OFFSET, 0);
}

static struct pt_merge_match_address
place_by_offset(struct pt_merge_match *m, const struct pt_module *module)
{
	struct pt_section *to = m->import.to;
	struct pt_str attrs = pt_string(m->import.from, module->attrs);
	uint64_t limit = pt_attr_uint(attrs, PT_ATTR_LIMIT, 0);
	struct pt_merge_match_module new = {.row = unplaced(m, module)}, *known;
	uint32_t before = to->modules.count, id;

	new.low = pt_attr_uint(attrs, PT_ATTR_OFFSET, 0);
	new.base = base_of(attrs);
	new.high = limit == 0 ? 0 : limit - new.base;
	if (PT_GROW(m->modules, m->modules_cap, (size_t)before + 2) == -1)
		no_memory(m);
	if ((id = pt_add_module(to, identity(m, module, pt_add_string))) == 0)
		return (struct pt_merge_match_address){0};
	known = &m->modules[id];
	if (id > before)
		*known = new;
	known->row.attrs = common_attrs(m, known->row.attrs, new.row.attrs);
	known->low = PT_MIN(known->low, new.low);
	known->high = PT_MAX(known->high, new.high);
	return (struct pt_merge_match_address){
	    id, true, known->base - new.base};
}

static struct pt_merge_match_address
placement_of(struct pt_merge_match *m, uint32_t id)
{
	const struct pt_module *module = pt_module(m->import.from, id);
	struct pt_merge_match_address *p;

	if (id == 0 ||
	    PT_GROW_ZERO(m->placements, m->placements_cap, (size_t)id + 1) ==
		-1)
		return (struct pt_merge_match_address){
		    .module = id == 0 ? 0 : no_memory(m)};
	p = &m->placements[id];
	if (!p->used && m->opts->by == PT_MERGE_BY_ADDRESS)
		*p = place_by_offset(m, module);
	else if (p->module == 0)
		p->module = pt_add_module(m->import.to, unplaced(m, module));
	return *p;
}

static struct pt_frame
moved_frame(struct pt_merge_match *m, uint32_t id)
{
	struct pt_import *im = &m->import;
	struct pt_frame f = *pt_frame(im->from, id);
	struct pt_merge_match_address placement = placement_of(m, f.module);

	f.name = pt_import_string(im, f.name);
	f.file = pt_import_string(im, f.file);
	f.attrs = pt_import_string(im, f.attrs);
	f.module = placement.module;
	f.address += f.address != 0 ? placement.shift : 0;
	return f;
}

static uint32_t
match_address(struct pt_import *im, uint32_t id)
{
	struct pt_merge_match *m = PT_OWNER(im, struct pt_merge_match, import);
	const uint32_t found = pt_ids_get(&m->found_frames, id);
	const uint32_t module = pt_frame(im->from, id)->module;

	if (found == 0)
		return pt_add_frame(im->to, moved_frame(m, id));
	/* look_ahead has made room for the modules of the frames that it found.
	 */
	if (module != 0 && !m->placements[module].used)
		placement_of(m, module);
	return found;
}

/* An id that no string has, if this one is absent. */
static uint32_t
find_string(struct pt_section *s, struct pt_str text)
{
	uint32_t id = pt_strings_find(&s->strings, text);

	return id == 0 && text.len > 0 ? UINT32_MAX : id;
}

static void
find_modules(struct pt_merge_match *m)
{
	const struct pt_section *from = m->import.from;

	for (uint32_t id = 1; id <= from->modules.count; id++) {
		const struct pt_module *module = pt_module(from, id);
		struct pt_module key = identity(m, module, find_string);
		struct pt_merge_match_address *p = &m->placements[id];

		p->module =
		    pt_keys_find(&m->import.to->modules, &key, sizeof(key));
		if (p->module != 0)
			p->shift = m->modules[p->module].base -
			    base_of(pt_string(from, module->attrs));
	}
}

/* The frame as the merge would store it, or one that matches nothing there. */
static struct pt_frame
frame_to_find(const struct pt_merge_match *m, const struct pt_frame *f)
{
	const uint32_t *strings = m->import.strings.at;
	const struct pt_merge_match_address *p = &m->placements[f->module];
	struct pt_frame moved = {strings[f->name], p->module, strings[f->file],
	    strings[f->attrs], f->line,
	    f->address != 0 ? f->address + p->shift : 0};

	if (!moved.name != !f->name || !moved.module != !f->module ||
	    !moved.file != !f->file || !moved.attrs != !f->attrs)
		moved.name = UINT32_MAX;
	return moved;
}

static void
find_frames(struct pt_merge_match *m)
{
	const struct pt_section *from = m->import.from;
	struct pt_frame moved[FRAMES_AHEAD];

	for (uint32_t id = 1; id <= from->frames.count; id += FRAMES_AHEAD) {
		uint32_t count =
		    PT_MIN(from->frames.count + 1 - id, FRAMES_AHEAD);

		for (uint32_t i = 0; i < count; i++)
			moved[i] = frame_to_find(m, pt_frame(from, id + i));
		pt_keys_find_all(&m->import.to->frames, moved, sizeof(*moved),
		    count, m->found_frames.at + id);
	}
}

/*
 * Look up the input's rows in the merge, adding nothing. The lookups are
 * batched so that their cache misses overlap.
 */
static void
look_ahead(struct pt_merge_match *m)
{
	struct pt_import *im = &m->import;
	const struct pt_section *from = im->from;

	remember(m, &im->strings, from->strings.count, 0);
	remember(m, &im->frames, from->frames.count, 0);
	remember(m, &m->found_frames, from->frames.count, 0);
	if (PT_GROW_ZERO(m->placements, m->placements_cap,
		(size_t)from->modules.count + 1) == -1)
		no_memory(m);
	if (im->to->fault != PT_SECTION_OK)
		return;
	pt_strings_find_all(&im->to->strings, &from->strings, im->strings.at);
	if (m->opts->by == PT_MERGE_BY_ADDRESS) {
		find_modules(m);
		find_frames(m);
	}
}

/* Two builds of a module have only its base name in common. */
static uint32_t
common_module(struct pt_section *s, uint32_t first, uint32_t second)
{
	struct pt_str a = pt_string(s, pt_module(s, first)->path);
	struct pt_str b = pt_string(s, pt_module(s, second)->path);

	if (first == second)
		return first;
	a = pt_str_basename(a);
	if (a.len == 0 || !pt_str_equal(a, pt_str_basename(b)))
		return 0;
	return pt_add_module(s, (struct pt_module){pt_add_string(s, a), 0});
}

/* Attrs that place a frame more finely than a line or a function does. */
static bool
is_finer_than_line(struct pt_str key)
{
	return pt_str_is(key, PT_ATTR_COLUMN) ||
	    pt_str_is(key, PT_ATTR_CODE_OFFSET) ||
	    pt_str_is(key, PT_ATTR_INLINE);
}

/* Beyond what it is matched by, a frame keeps what all inputs agree on. */
static uint32_t
match_name(struct pt_import *im, uint32_t input_id)
{
	struct pt_merge_match *m = PT_OWNER(im, struct pt_merge_match, import);
	const bool by_line = m->opts->by == PT_MERGE_BY_LINE;
	struct pt_frame f = moved_frame(m, input_id), key = {.name = f.name};
	uint32_t before = im->to->frames.count, id;
	struct pt_frame *known;

	key.file = by_line ? f.file : 0;
	key.line = f.line = by_line ? f.line : 0;
	f.address = 0;
	f.attrs = pt_add_buf(
	    im->to, without(m, pt_string(im->to, f.attrs), is_finer_than_line));
	if (PT_GROW(m->frames, m->frames_cap, (size_t)before + 2) == -1)
		no_memory(m);
	if ((id = pt_add_frame(im->to, key)) == 0)
		return 0;
	known = &m->frames[id];
	if (id > before)
		*known = f;
	known->module = common_module(im->to, known->module, f.module);
	known->file = known->file == f.file ? f.file : 0;
	known->attrs = common_attrs(m, known->attrs, f.attrs);
	return id;
}

/* A merge has no times, so the tracks of a thread are that thread. */
static uint32_t
attrs_without_track(struct pt_merge_match *m, struct pt_str list)
{
	struct pt_attr attr;

	m->text.len = 0;
	while (pt_attr_next(&list, &attr))
		if (!pt_str_is(attr.key, PT_ATTR_TRACK) &&
		    !pt_str_is(attr.key, PT_ATTR_ASYNC))
			pt_attrs_append(&m->text, attr.whole);
	return pt_add_buf(m->import.to, &m->text);
}

static uint32_t
match_thread(struct pt_merge_match *m, uint32_t input_id)
{
	struct pt_import *im = &m->import;
	struct pt_thread t = im->from->threads[input_id];
	uint32_t id = pt_ids_get(&im->threads, input_id), name;

	if (id != 0 || input_id == 0)
		return id;
	name =
	    pt_add_string(im->to, pt_thread_name(im->from, input_id, &m->text));
	t.name = pt_import_string(im, t.name);
	t.attrs = attrs_without_track(m, pt_string(im->from, t.attrs));
	if ((id = pt_ids_get(&m->threads_by_name, name)) == 0)
		id = remember(
		    m, &m->threads_by_name, name, pt_add_thread(im->to, t));
	else
		im->to->threads[id].attrs =
		    common_attrs(m, im->to->threads[id].attrs, t.attrs);
	return remember(m, &im->threads, input_id, id);
}

/* The values of a key that repeats stay in their order. */
static int
by_key(const void *left, const void *right)
{
	const struct pt_attr *a = left, *b = right;
	int order = pt_str_compare(a->key, b->key);

	if (order != 0)
		return order;
	return (a->whole.p > b->whole.p) - (a->whole.p < b->whole.p);
}

/* Profilers write one set in many orders, so it is sorted. */
static uint32_t
add_sorted_labels(struct pt_merge_match *m, struct pt_str list)
{
	struct pt_attr label, *labels = NULL;
	size_t count = 0, cap = 0;

	while (pt_attr_next(&list, &label)) {
		if (m->opts->drop_threads && pt_is_thread_label(label.key))
			continue;
		if (PT_GROW(labels, cap, count + 1) == -1)
			no_memory(m);
		else
			labels[count++] = label;
	}
	if (count > 1)
		qsort(labels, count, sizeof(*labels), by_key);
	m->text.len = 0;
	for (size_t i = 0; i < count; i++)
		pt_attrs_append(&m->text, labels[i].whole);
	free(labels);
	return pt_add_labels(m->import.to, &m->text);
}

/* The memo holds one more than the id, since a set may become empty. */
static uint32_t
match_labels(struct pt_merge_match *m, uint32_t input_id)
{
	struct pt_import *im = &m->import;
	uint32_t id = pt_ids_get(&im->labels, input_id);

	if (id != 0 || input_id == 0)
		return id - (id != 0);
	id = add_sorted_labels(m, pt_labels(im->from, input_id));
	remember(m, &im->labels, input_id, id + 1);
	return id;
}

void
pt_merge_match_samples(
    struct pt_merge_match *m, struct pt_sample *samples, size_t count)
{
	pt_import_stacks(&m->import, samples, count);
	for (struct pt_sample *r = samples; r < samples + count; r++) {
		r->thread =
		    m->opts->drop_threads ? 0 : match_thread(m, r->thread);
		r->labels =
		    m->opts->drop_labels ? 0 : match_labels(m, r->labels);
	}
}

static struct pt_module
whole_module(
    struct pt_merge_match *m, const struct pt_merge_match_module *module)
{
	struct pt_section *to = m->import.to;

	m->text.len = 0;
	pt_attrs_append(&m->text, pt_string(to, module->row.attrs));
	if ((module->base | module->low | module->high) != 0) {
		pt_attr_add_hex(
		    &m->text, PT_ATTR_START, module->base + module->low);
		if (module->high != 0)
			pt_attr_add_hex(&m->text, PT_ATTR_LIMIT,
			    module->base + module->high);
		pt_attr_add_hex(&m->text, PT_ATTR_OFFSET, module->low);
	}
	return (struct pt_module){module->row.path, pt_add_buf(to, &m->text)};
}

/*
 * This is the only place where rows change, before any other sink has seen
 * them. The indexes no longer find them, which at worst adds an equal row.
 */
void
pt_merge_match_finish(struct pt_merge_match *m)
{
	struct pt_section *to = m->import.to;
	struct pt_module *modules = to->modules.at;
	struct pt_frame *frames = to->frames.at;

	if (to->fault != PT_SECTION_OK)
		return;
	if (m->opts->by == PT_MERGE_BY_ADDRESS)
		for (uint32_t id = 1; id <= to->modules.count; id++)
			modules[id] = whole_module(m, &m->modules[id]);
	else
		for (uint32_t id = 1; id <= to->frames.count; id++)
			frames[id] = m->frames[id];
}

void
pt_merge_match_begin(struct pt_merge_match *m, const struct pt_section *input)
{
	pt_import_free(&m->import);
	m->import.from = input;
	free(m->placements);
	m->placements = NULL;
	m->placements_cap = 0;
	pt_ids_free(&m->found_frames);
	if (input != NULL && m->import.to->frames.count > 0)
		look_ahead(m);
}

void
pt_merge_match_open(struct pt_merge_match *m, const struct pt_merge_opts *opts,
    struct pt_section *merged)
{
	*m = (struct pt_merge_match){.opts = opts, .import.to = merged};
	m->import.map_frame =
	    opts->by == PT_MERGE_BY_ADDRESS ? match_address : match_name;
}

void
pt_merge_match_close(struct pt_merge_match *m)
{
	pt_merge_match_begin(m, NULL);
	pt_buf_free(&m->text);
	pt_ids_free(&m->threads_by_name);
	free(m->modules);
	free(m->frames);
}
