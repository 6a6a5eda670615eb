#include "format/firefox/stacks.h"

#include "codec/native_frame.h"
#include "format/firefox/location.h"
#include "model/attrs.h"

static int64_t
value_at(
    const struct pt_firefox_stacks *t, enum pt_firefox_column_id id, size_t row)
{
	return pt_firefox_value(t->columns[id], row);
}

/* The column's value in this row, as an index into a table of `count` rows. */
static int
check_index(const struct pt_firefox_stacks *t, enum pt_firefox_column_id id,
    const struct pt_firefox_column *column, size_t row, const char *table,
    size_t count, uint32_t *index)
{
	const int64_t value = pt_firefox_value(column, row);
	struct pt_firefox_column_name name;

	*index = PT_NO_ROW;
	if (value == PT_FIREFOX_NULL || value == -1)
		return 0;
	if ((uint64_t)value < PT_MIN(count, PT_NO_ROW)) {
		*index = (uint32_t)value;
		return 0;
	}
	name = pt_firefox_column_name(id);
	return pt_fail_at_byte(t->e, t->profile->j.in, column->offset,
	    "%s.%s[%zu] is %" PRId64 ", but %s has %zu row%s", name.table,
	    name.key, row, value, table, count, pt_plural(count));
}

/*
 * Follow a row's index to the table that has the column `to`. Gives PT_NO_ROW
 * for null or -1, and from PT_NO_ROW.
 */
static int
follow(const struct pt_firefox_stacks *t, enum pt_firefox_column_id from,
    size_t row, enum pt_firefox_column_id to, uint32_t *index)
{
	return check_index(t, from, t->columns[from], row,
	    pt_firefox_column_name(to).table, t->columns[to]->count, index);
}

/* The same, for an index that every row must have. */
static int
follow_required(const struct pt_firefox_stacks *t,
    enum pt_firefox_column_id from, size_t row, enum pt_firefox_column_id to,
    uint32_t *index)
{
	struct pt_firefox_column_name name;

	if (follow(t, from, row, to, index) == -1)
		return -1;
	if (*index != PT_NO_ROW)
		return 0;
	name = pt_firefox_column_name(from);
	return pt_fail(t->e, "%s: %s has no %s in row %zu",
	    t->profile->j.in->name, name.table, name.key, row);
}

int
pt_firefox_string(const struct pt_firefox_stacks *t,
    enum pt_firefox_column_id id, size_t row, struct pt_str *text)
{
	uint32_t index;

	if (follow(t, id, row, FF_STRINGS, &index) == -1)
		return -1;
	*text = pt_firefox_text(t->profile, value_at(t, FF_STRINGS, index));
	return 0;
}

uint32_t
pt_firefox_category(const struct pt_firefox_stacks *t, int64_t index)
{
	const int64_t labels = pt_firefox_value(t->categories, (size_t)index);

	return labels == PT_FIREFOX_NULL ? 0 : (uint32_t)labels;
}

/* Add a frame of the library, which may be NULL. */
static uint32_t
add_frame(struct pt_firefox_stacks *t, struct pt_firefox_lib *lib,
    struct pt_native_frame *f)
{
	struct pt_decoder *d = t->profile->j.d;
	struct pt_section *s = d->section;

	if (lib == NULL)
		return pt_add_native_frame(d, f);
	if (lib->module == 0) {
		if (lib->code_id != 0)
			pt_attr_add(&t->name, PT_ATTR_BUILD_ID,
			    pt_string(s, lib->code_id));
		pt_attr_add_int(&t->name, PT_ATTR_RELATIVE, 1);
		if (t->profile->symbolicated)
			pt_attr_add(&t->name, PT_ATTR_HAS, PT_STR("functions"));
		lib->module = pt_add_module(s,
		    (struct pt_module){lib->path != 0 ? lib->path : lib->name,
			pt_add_buf(s, &t->name)});
	}
	f->module = lib->module;
	if (f->symbol.len > 0 || !pt_str_starts(pt_string(s, lib->name), "["))
		return pt_add_native_frame(d, f);
	/* The kernel and its modules go by their names, not by their paths. */
	pt_buf_printf(&t->name, "[%s]", pt_string(s, lib->name).p);
	return pt_add_frame(s,
	    (struct pt_frame){.name = pt_add_buf(s, &t->name),
		.module = f->module,
		.address = f->address});
}

/* A frame of the Gecko layout that is an address in its process. */
static uint32_t
add_address(struct pt_firefox_stacks *t, uint64_t address, bool is_leaf)
{
	const uint32_t at = pt_ranges_find(&t->libs->by_address, address);
	struct pt_firefox_lib *lib = at == 0 ? NULL : &t->libs->at[at - 1];
	struct pt_native_frame f = {.address = address};

	if (lib != NULL)
		f.address -= lib->start - lib->offset;
	/* Only the processed layout has moved return addresses into the call.
	 */
	if (!is_leaf && f.address > 0)
		f.address--;
	return add_frame(t, lib, &f);
}

static int
add_gecko_frame(
    struct pt_firefox_stacks *t, uint32_t row, bool is_leaf, uint32_t *frame)
{
	struct pt_section *s = t->profile->j.d->section;
	const int64_t line = value_at(t, FF_FRAME_LINE, row);
	struct pt_firefox_location l;
	struct pt_native_frame f;
	struct pt_str text;
	uint64_t address;

	if (pt_firefox_string(t, FF_FRAME_LOCATION, row, &text) == -1)
		return -1;
	if (pt_firefox_parse_address(text, &address)) {
		*frame = add_address(t, address, is_leaf);
		return 0;
	}
	l = pt_firefox_parse_location(text);
	f = (struct pt_native_frame){.symbol = l.function, .file = l.file};
	/* A label's line is one of Firefox's own source, and has no file. */
	if (l.file.len > 0)
		f.line = line > 0 ? line : l.line;
	if (l.library.len > 0)
		f.module = pt_add_module(
		    s, (struct pt_module){.path = pt_add_string(s, l.library)});
	if (l.is_script) {
		pt_buf_add(&t->name, PT_STR("(root scope) "));
		pt_buf_add(&t->name, l.file);
		f.symbol = pt_string(s, pt_add_buf(s, &t->name));
	}
	*frame = add_frame(t, NULL, &f);
	return 0;
}

/* A frame names its library itself, or in older files through its function. */
static int
find_lib(const struct pt_firefox_stacks *t, uint32_t frame, uint32_t func,
    struct pt_firefox_lib **lib)
{
	enum pt_firefox_column_id id = FF_FRAME_LIB;
	size_t row = frame;
	uint32_t index;

	if (t->columns[FF_FRAME_LIB]->count == 0) {
		/* Old writers left this column short, so any row is valid. */
		id = FF_RESOURCE_LIB;
		row = (size_t)value_at(t, FF_FUNC_RESOURCE, func);
	}
	if (check_index(t, id, t->columns[id], row, "libs", t->libs->count,
		&index) == -1)
		return -1;
	*lib = index == PT_NO_ROW ? NULL : &t->libs->at[index];
	return 0;
}

static int
find_file(const struct pt_firefox_stacks *t, uint32_t func, struct pt_str *file)
{
	uint32_t source;

	if (t->columns[FF_FUNC_SOURCE]->count == 0)
		return pt_firefox_string(t, FF_FUNC_FILE, func, file);
	if (follow(t, FF_FUNC_SOURCE, func, FF_SOURCE_FILE, &source) == -1)
		return -1;
	return pt_firefox_string(t, FF_SOURCE_FILE, source, file);
}

static int
add_processed_frame(struct pt_firefox_stacks *t, uint32_t row, uint32_t *frame)
{
	const int64_t address = value_at(t, FF_FRAME_ADDRESS, row);
	struct pt_native_frame f = {.line = value_at(t, FF_FRAME_LINE, row),
	    .inlined = value_at(t, FF_FRAME_INLINE_DEPTH, row) > 0};
	struct pt_firefox_lib *lib;
	uint64_t named_address;
	uint32_t func;

	if (follow_required(t, FF_FRAME_FUNC, row, FF_FUNC_NAME, &func) == -1 ||
	    pt_firefox_string(t, FF_FUNC_NAME, func, &f.symbol) == -1 ||
	    find_file(t, func, &f.file) == -1 ||
	    find_lib(t, row, func, &lib) == -1)
		return -1;
	if (f.line <= 0)
		f.line = value_at(t, FF_FUNC_LINE, func);
	if (f.line < 0 || f.file.len == 0)
		f.line = 0;
	if (pt_firefox_parse_address(f.symbol, &named_address)) {
		f.symbol = PT_STR("");
		/* A name may have an absolute address, unlike the column. */
		f.address = lib == NULL ? named_address : 0;
	}
	if (address >= 0)
		f.address = (uint64_t)address;
	*frame = add_frame(t, lib, &f);
	return 0;
}

static bool
is_gecko(const struct pt_firefox_stacks *t)
{
	return t->columns[FF_FRAME_LOCATION]->count > 0;
}

/* Extend the node by the frame in this row of stackTable. */
static int
extend(struct pt_firefox_stacks *t, uint32_t row, bool is_leaf, uint32_t *node)
{
	uint32_t index, frame;

	if (follow_required(t, FF_STACK_FRAME, row,
		is_gecko(t) ? FF_FRAME_LOCATION : FF_FRAME_FUNC, &index) == -1)
		return -1;
	if ((frame = pt_map_get(&t->frames, pt_pair(index, is_leaf))) == 0) {
		if ((is_gecko(t) ?
			    add_gecko_frame(t, index, is_leaf, &frame) :
			    add_processed_frame(t, index, &frame)) == -1 ||
		    pt_decoder_check(t->profile->j.d, t->e) == -1)
			return -1;
		if (pt_map_put(&t->frames, pt_pair(index, is_leaf), frame) ==
		    -1)
			return pt_nomem(t->e);
	}
	*node = pt_add_node(t->profile->j.d->section, *node, frame);
	return 0;
}

static int
refuse_caller(void *stacks, uint32_t row, uint32_t parent)
{
	const struct pt_firefox_stacks *t = stacks;

	(void)parent;
	return pt_fail_at_byte(t->e, t->profile->j.in,
	    t->columns[FF_STACK_FRAME]->offset,
	    "stackTable: the caller of row %" PRIu32 " is not an earlier row",
	    row);
}

static int
find_caller(void *stacks, uint32_t row, uint32_t *parent)
{
	const struct pt_firefox_stacks *t = stacks;
	const bool is_offset = t->columns[FF_STACK_PREFIX_OFFSET]->count > 0;
	const struct pt_firefox_column *column =
	    t->columns[is_offset ? FF_STACK_PREFIX_OFFSET : FF_STACK_PREFIX];
	const int64_t value = pt_firefox_value(column, row);

	*parent = PT_NO_ROW;
	if (row >= column->count)
		return pt_fail(t->e,
		    "%s: stackTable has no prefix in row %" PRIu32,
		    t->profile->j.in->name, row);
	if (value == PT_FIREFOX_NULL || value == (is_offset ? 0 : -1))
		return 0;
	if (value < 0 || value > row)
		return refuse_caller(stacks, row, PT_NO_ROW);
	*parent = (uint32_t)(is_offset ? row - value : value);
	return 0;
}

/* A frame without a category has that of its caller. */
static int
add_call(void *stacks, uint32_t row, uint32_t *node)
{
	struct pt_firefox_stacks *t = stacks;
	uint32_t labels, parent;

	if (extend(t, row, false, node) == -1 ||
	    find_caller(t, row, &parent) == -1)
		return -1;
	labels = pt_firefox_category(t,
	    value_at(t, FF_FRAME_CATEGORY,
		(size_t)value_at(t, FF_STACK_FRAME, row)));
	if (labels == 0)
		labels = pt_ids_get(&t->labels, parent);
	return pt_ids_set(&t->labels, row, labels) == -1 ? pt_nomem(t->e) : 0;
}

int
pt_firefox_sample_stack(struct pt_firefox_stacks *t,
    const struct pt_firefox_column *stack, size_t row, struct pt_sample *sample)
{
	uint32_t index;

	if (check_index(t, FF_SAMPLE_STACK, stack, row, "stackTable",
		t->columns[FF_STACK_FRAME]->count, &index) == -1 ||
	    pt_parents_stack(&t->parents, index, &sample->node) == -1)
		return -1;
	sample->labels = pt_ids_get(&t->labels, index);
	if (!is_gecko(t) ||
	    pt_node_frame(t->profile->j.d->section, sample->node)->address == 0)
		return 0;
	/* The innermost address is exact, and not a return address. */
	sample->node = t->profile->j.d->section->nodes[sample->node].caller;
	return extend(t, index, true, &sample->node);
}

void
pt_firefox_stacks_open(struct pt_firefox_stacks *t,
    struct pt_firefox_profile *p, struct pt_firefox_thread *thread,
    struct pt_error *e)
{
	static const struct pt_parent_ops ops = {
	    find_caller, add_call, refuse_caller};
	struct pt_firefox_process *process =
	    &p->processes[thread != NULL ? thread->process : 0];

	*t = (struct pt_firefox_stacks){.profile = p,
	    .e = e,
	    .libs = &process->libs,
	    .categories = process->categories.count > 0 ?
		&process->categories :
		&p->processes[0].categories,
	    .parents = {.ops = &ops, .context = t, .d = p->j.d, .e = e}};
	if (thread != NULL && thread->libs.count > 0)
		t->libs = &thread->libs;
	for (int id = 0; id < FF_COLUMNS; id++)
		t->columns[id] =
		    thread != NULL && thread->tables.columns[id].count > 0 ?
		    &thread->tables.columns[id] :
		    &p->shared.columns[id];
}

void
pt_firefox_stacks_close(struct pt_firefox_stacks *t)
{
	pt_parents_free(&t->parents);
	pt_map_free(&t->frames);
	pt_ids_free(&t->labels);
	pt_buf_free(&t->name);
}
