#include <stdlib.h>

#include "base/limits.h"
#include "codec/demangle.h"
#include "codec/native_frame.h"
#include "format/pprof/drop.h"
#include "format/pprof/reader.h"
#include "model/attrs.h"

/* About what an id costs in a map. */
#define SPARSE_BYTES 48

struct function {
	uint32_t name, file, attrs;
	uint32_t inline_attrs; /* 0 until needed */
	uint32_t mark;         /* 0 or PT_PPROF_DROPPED */
};

struct mapping {
	uint32_t module;
	uint32_t placeholder; /* 0 until needed */
};

struct tables {
	struct pt_pprof_reader *r;
	struct pt_section *s;
	struct pt_pprof_index mapping_ids, function_ids;
	struct mapping *mappings;
	struct function *functions;
	struct pt_pprof_list lines;
};

/* Zeroed rows for the list's messages, after row 0; or NULL. */
static void *
new_table(
    struct pt_pprof_reader *r, const struct pt_pprof_list *list, size_t size)
{
	void *rows = NULL;

	if (!pt_section_charge(r->d->section, (list->count + 1) * size))
		pt_decoder_check(r->d, r->e);
	else if ((rows = calloc(list->count + 1, size)) == NULL)
		pt_nomem(r->e);
	return rows;
}

static int
define_sparse(struct pt_pprof_reader *r, struct pt_pprof_index *index,
    uint64_t id, struct pt_str message, const char *what)
{
	if (id == 0)
		return pt_pprof_fail(r, message.p, "%s has the id 0", what);
	if (pt_pprof_find(index, id) != 0)
		return pt_pprof_fail(r, message.p,
		    "%s repeats the id %" PRIu64
		    "; is more than one profile concatenated here?",
		    what, id);
	pt_section_charge(r->d->section, SPARSE_BYTES);
	if (pt_map_put(&index->sparse, id, ++index->count) == -1)
		return pt_nomem(r->e);
	return pt_decoder_check(r->d, r->e);
}

/* Give the next row this id. */
static inline int
define(struct pt_pprof_reader *r, struct pt_pprof_index *index, uint64_t id,
    struct pt_str message, const char *what)
{
	if (index->dense != index->count || id != (uint64_t)index->count + 1)
		return define_sparse(r, index, id, message, what);
	index->dense = ++index->count;
	return 0;
}

static uint32_t
module_attrs(struct tables *t, const uint64_t *m)
{
	struct pt_str build_id = pt_pprof_text(t->r, m[MAPPING_BUILD_ID]);
	struct pt_buf *text = &t->r->text;
	const char *comma = "";

	if (build_id.len > 0)
		pt_attr_add(text, PT_ATTR_BUILD_ID, build_id);
	if ((m[MAPPING_START] | m[MAPPING_LIMIT] | m[MAPPING_OFFSET]) != 0) {
		pt_attr_add_hex(text, PT_ATTR_START, m[MAPPING_START]);
		pt_attr_add_hex(text, PT_ATTR_LIMIT, m[MAPPING_LIMIT]);
		pt_attr_add_hex(text, PT_ATTR_OFFSET, m[MAPPING_OFFSET]);
	}
	pt_attr_add(text, PT_ATTR_HAS, PT_STR(""));
	for (unsigned i = MAPPING_HAS_FUNCTIONS; i < MAPPING_FIELDS; i++) {
		if (m[i] == 0)
			continue;
		pt_buf_printf(text, "%s%s", comma, pt_pprof_has_word(i));
		comma = ",";
	}
	return pt_add_buf(t->s, pt_pprof_spelled(t->r));
}

/* The first mapping is the program, even if no sample is in it. */
static void
note_program(struct tables *t, const uint64_t *m)
{
	struct pt_str build_id = pt_pprof_text(t->r, m[MAPPING_BUILD_ID]);

	pt_section_set(
	    t->s, PT_ATTR_PROGRAM, pt_pprof_text(t->r, m[MAPPING_FILE]));
	if (build_id.len > 0)
		pt_section_set(t->s, PT_ATTR_BUILD_ID, build_id);
}

static int
read_mappings(struct tables *t)
{
	struct pt_pprof_reader *r = t->r;
	const struct pt_pprof_list *list = &r->lists[PROFILE_MAPPING];
	uint64_t m[MAPPING_FIELDS];

	if ((t->mappings = new_table(r, list, sizeof(*t->mappings))) == NULL)
		return -1;
	for (size_t i = 0; i < list->count; i++) {
		struct pt_module module;

		if (pt_pprof_numbers(r, list->at[i], "a mapping", m,
			MAPPING_FIELDS,
			1 << MAPPING_FILE | 1 << MAPPING_BUILD_ID) == -1 ||
		    define(r, &t->mapping_ids, m[MAPPING_ID], list->at[i],
			"a mapping") == -1)
			return -1;
		if (i == 0)
			note_program(t, m);
		module.path = pt_pprof_string(r, m[MAPPING_FILE]);
		module.attrs = module_attrs(t, m);
		t->mappings[i + 1] =
		    (struct mapping){.module = pt_add_module(t->s, module)};
		if (pt_decoder_check(r->d, r->e) == -1)
			return -1;
	}
	return 0;
}

/* The id of the string at an index, demangled. */
static uint32_t
symbol(struct tables *t, uint64_t index)
{
	struct pt_str text = pt_pprof_text(t->r, index);

	if (!pt_looks_mangled(text) || text.len > PT_MAX_MANGLED)
		return pt_pprof_string(t->r, index);
	return pt_add_symbol(t->r->d, text);
}

/* Nearly every function has one, and it needs no escaping. */
static void
add_start_line(struct pt_buf *attrs, int64_t line)
{
	static const char key[] = PT_ATTR_START_LINE "=";
	char *room = pt_buf_reserve(attrs, sizeof(key) + PT_NUMBER_MAX);

	if (room != NULL)
		attrs->len +=
		    (size_t)(pt_put_int(mempcpy(room, key, strlen(key)), line) -
			room);
}

static struct function
make_function(struct tables *t, const uint64_t *m)
{
	struct pt_pprof_reader *r = t->r;
	uint64_t system = m[FUNCTION_SYSTEM_NAME];
	struct function f = {.name = symbol(t, m[FUNCTION_NAME])};
	uint32_t system_name;

	if (pt_pprof_text(r, system).len == 0)
		system = m[FUNCTION_NAME];
	system_name = pt_pprof_string(r, system);
	if (f.name == 0)
		f.name = symbol(t, system);
	f.file = pt_pprof_string(r, m[FUNCTION_FILE]);
	if (m[FUNCTION_START_LINE] != 0)
		add_start_line(&r->text, (int64_t)m[FUNCTION_START_LINE]);
	if (system_name != f.name)
		pt_attr_add(
		    &r->text, PT_ATTR_SYSTEM_NAME, pt_pprof_text(r, system));
	f.attrs = pt_add_buf(t->s, pt_pprof_spelled(r));
	if (r->drop != NULL &&
	    pt_pprof_drop_marks(r->drop, f.name,
		pt_pprof_text(r, m[FUNCTION_NAME]).len == 0 ||
		    pt_pprof_string(r, m[FUNCTION_NAME]) == system_name))
		f.mark = PT_PPROF_DROPPED;
	return f;
}

/* Pyroscope's .NET profiler left out all ids, meaning 1, 2, 3... */
static int
read_functions(struct tables *t)
{
	const unsigned strings =
	    1 << FUNCTION_NAME | 1 << FUNCTION_SYSTEM_NAME | 1 << FUNCTION_FILE;
	struct pt_pprof_reader *r = t->r;
	const struct pt_pprof_list *list = &r->lists[PROFILE_FUNCTION];
	uint64_t m[FUNCTION_FIELDS];
	bool repair = false;

	if ((t->functions = new_table(r, list, sizeof(*t->functions))) == NULL)
		return -1;
	for (size_t i = 0; i < list->count; i++) {
		if (pt_pprof_numbers(r, list->at[i], "a function", m,
			FUNCTION_FIELDS, strings) == -1)
			return -1;
		repair |= i == 0 && m[FUNCTION_ID] == 0;
		if (repair && m[FUNCTION_ID] != 0)
			return pt_pprof_fail(
			    r, list->at[0].p, "a function has the id 0");
		if (define(r, &t->function_ids, repair ? i + 1 : m[FUNCTION_ID],
			list->at[i], "a function") == -1)
			return -1;
		t->functions[i + 1] = make_function(t, m);
		if (t->s->fault != PT_SECTION_OK)
			return pt_decoder_check(r->d, r->e);
	}
	if (repair)
		pt_decoder_warn(r->d,
		    "all function ids are 0; numbered the functions in order");
	return 0;
}

static uint32_t
placeholder(struct tables *t, struct mapping *m)
{
	if (m->placeholder == 0) {
		pt_name_by_module(&t->r->text,
		    pt_string(t->s, pt_module(t->s, m->module)->path));
		m->placeholder = pt_add_buf(t->s, pt_pprof_spelled(t->r));
	}
	return m->placeholder;
}

static uint32_t
frame_attrs(struct tables *t, struct function *f, bool inlined, uint64_t column,
    bool folded)
{
	const bool usual = column == 0 && !folded;
	struct pt_buf *text = &t->r->text;
	uint32_t attrs;

	if (usual && (!inlined || f->inline_attrs != 0))
		return inlined ? f->inline_attrs : f->attrs;
	pt_attrs_append(text, pt_string(t->s, f->attrs));
	if (inlined)
		pt_attrs_append(text, PT_STR(PT_ATTR_INLINE "=1"));
	if (column != 0)
		pt_attr_add_int(text, PT_ATTR_COLUMN, (int64_t)column);
	if (folded)
		pt_attrs_append(text, PT_STR(PT_ATTR_FOLDED "=1"));
	attrs = pt_add_buf(t->s, pt_pprof_spelled(t->r));
	if (usual)
		f->inline_attrs = attrs;
	return attrs;
}

/* Fill in the location's numbers, and t->lines. */
static int
parse_location(struct tables *t, struct pt_str message, uint64_t *location)
{
	struct pt_pprof_list *lines = &t->lines;
	struct pt_wire w = pt_wire(message);
	struct pt_wire_field f;

	lines->count = 0;
	while (pt_wire_next(&w, &f)) {
		if (f.number == 0 || f.number >= LOCATION_FIELDS)
			continue;
		if (!pt_wire_expect(&w, &f,
			f.number == LOCATION_LINE ? PT_WIRE_BYTES :
						    PT_WIRE_VARINT))
			break;
		location[f.number] = f.value;
		if (f.number != LOCATION_LINE)
			continue;
		if (pt_pprof_append(t->r, lines, f.bytes) == -1)
			return -1;
	}
	return pt_pprof_check(t->r, w, "a location");
}

/* Set *out to the frame that is depth steps inside the outermost. */
static int
make_frame(
    struct tables *t, const uint64_t *location, size_t depth, uint32_t *out)
{
	struct mapping *mapping = &t->mappings[pt_pprof_find(
	    &t->mapping_ids, location[LOCATION_MAPPING])];
	struct function *f = t->functions;
	uint64_t line[LINE_FIELDS] = {0};
	struct pt_frame frame;

	if (t->lines.count > 0) {
		struct pt_str message = t->lines.at[t->lines.count - 1 - depth];

		if (pt_pprof_numbers(
			t->r, message, "a line", line, LINE_FIELDS, 0) == -1)
			return -1;
		f += pt_pprof_find(&t->function_ids, line[LINE_FUNCTION]);
		if (f == t->functions)
			return pt_pprof_fail(t->r, message.p,
			    "a line names function %" PRIu64
			    ", which is missing",
			    line[LINE_FUNCTION]);
	}
	frame.name = f->name != 0 ? f->name : placeholder(t, mapping);
	frame.module = mapping->module;
	frame.file = f->file;
	frame.attrs = frame_attrs(t, f, depth > 0, line[LINE_COLUMN],
	    depth == 0 && location[LOCATION_FOLDED] != 0);
	frame.line = (int64_t)line[LINE_NUMBER];
	frame.address = location[LOCATION_ADDRESS];
	/*
	 * Locations seldom repeat, so intern the frame only if the sink needs
	 * that.
	 */
	*out = t->r->d->sink->ops->accepts_equal_frames ?
	    pt_append_frame(t->s, frame) :
	    pt_add_frame(t->s, frame);
	*out |= f->mark;
	return *out == f->mark ? pt_decoder_check(t->r->d, t->r->e) : 0;
}

static int
read_locations(struct tables *t)
{
	struct pt_pprof_reader *r = t->r;
	const struct pt_pprof_list *list = &r->lists[PROFILE_LOCATION];

	if (PT_PPROF_GROW(r, r->ends, r->ends_cap, list->count + 1) == -1 ||
	    PT_PPROF_GROW(r, r->frames, r->frames_cap, list->count) == -1)
		return -1;
	/* Some locations have inlined calls too. */
	pt_expect_frames(t->s, list->count + list->count / 2);
	r->ends[0] = 0;
	for (size_t i = 0; i < list->count; i++) {
		uint64_t location[LOCATION_FIELDS] = {0};
		size_t first = r->ends[i], count;

		if (parse_location(t, list->at[i], location) == -1 ||
		    define(r, &r->locations, location[LOCATION_ID], list->at[i],
			"a location") == -1)
			return -1;
		count = PT_MAX(t->lines.count, 1);
		if (first + count > INT32_MAX)
			return pt_nomem(r->e);
		if (PT_PPROF_GROW(r, r->frames, r->frames_cap, first + count) ==
		    -1)
			return -1;
		for (size_t depth = 0; depth < count; depth++)
			if (make_frame(t, location, depth,
				&r->frames[first + depth]) == -1)
				return -1;
		r->ends[i + 1] = (uint32_t)(first + count);
	}
	return 0;
}

int
pt_pprof_read_tables(struct pt_pprof_reader *r)
{
	struct tables t = {.r = r, .s = r->d->section};
	int status = 0;

	if (read_mappings(&t) == -1 || read_functions(&t) == -1 ||
	    read_locations(&t) == -1)
		status = -1;
	pt_map_free(&t.mapping_ids.sparse);
	pt_map_free(&t.function_ids.sparse);
	free(t.mappings);
	free(t.functions);
	free(t.lines.at);
	return status;
}
