#include "format/pprof/write_tables.h"

#include <stdlib.h>

#include "base/text.h"
#include "codec/demangle.h"
#include "codec/native_frame.h"
#include "codec/wire.h"
#include "format/pprof/pprof.h"
#include "model/attrs.h"

struct pt_pprof_frame {
	uint32_t location; /* that holds it alone, or 0 */
	enum {
		UNSEEN,
		CALLED,
		INLINED
	} kind;
};

struct pt_pprof_mapping {
	uint32_t module;
	unsigned has; /* a bit for each MAPPING_HAS_ flag that its locations
	                 justify */
};

static uint32_t
append_string(struct pt_pprof_tables *c, struct pt_str text)
{
	c->valid.len = 0;
	pt_repair_utf8(&c->valid, text);
	c->repaired += c->valid.len != text.len;
	c->failed |= c->valid.failed;
	pt_wire_add_bytes(&c->strings, PROFILE_STRING, pt_buf_str(&c->valid));
	return c->nstrings++;
}

static uint32_t
string_index(struct pt_pprof_tables *c, uint32_t id)
{
	uint32_t index = pt_ids_get(&c->string_ids, id);

	if (index == 0 && id != 0) {
		index = append_string(c, pt_string(c->section, id));
		c->failed |= pt_ids_set(&c->string_ids, id, index) == -1;
	}
	return index;
}

uint32_t
pt_pprof_tables_text(struct pt_pprof_tables *c, struct pt_str text)
{
	return string_index(c, pt_add_string(c->section, text));
}

uint32_t
pt_pprof_tables_value(struct pt_pprof_tables *c, struct pt_str text)
{
	if (text.len > 0)
		return pt_pprof_tables_text(c, text);
	if (c->second_empty == 0)
		c->second_empty = append_string(c, text);
	return c->second_empty;
}

static uint32_t
attr_index(struct pt_pprof_tables *c, struct pt_str attrs, const char *key)
{
	struct pt_str value = pt_attr_get(attrs, key);

	if (value.len == 0)
		return 0;
	return pt_pprof_tables_text(c, pt_unescape(&c->text, value));
}

static uint32_t
function_id(struct pt_pprof_tables *c, const struct pt_frame *f)
{
	struct pt_str attrs = pt_string(c->section, f->attrs);
	uint32_t known = c->function_ids.count, id;
	uint64_t m[FUNCTION_FIELDS] = {0};

	m[FUNCTION_NAME] = f->name != 0 ?
	    string_index(c, f->name) :
	    pt_pprof_tables_text(c, PT_STR("[unknown]"));
	m[FUNCTION_SYSTEM_NAME] = attr_index(c, attrs, PT_ATTR_SYSTEM_NAME);
	/*
	 * pprof demangles a name that equals its system name, which is right
	 * only for mangled ones.
	 */
	if (m[FUNCTION_SYSTEM_NAME] == 0 &&
	    pt_looks_mangled(pt_string(c->section, f->name)))
		m[FUNCTION_SYSTEM_NAME] = m[FUNCTION_NAME];
	m[FUNCTION_FILE] = string_index(c, f->file);
	m[FUNCTION_START_LINE] =
	    (uint64_t)pt_attr_int(attrs, PT_ATTR_START_LINE, 0);
	c->failed |= pt_keys_add(&c->function_ids, m, sizeof(m), &id) == -1;
	m[FUNCTION_ID] = id;
	if (id > known)
		pt_wire_add_numbers(
		    &c->functions, PROFILE_FUNCTION, m, FUNCTION_FIELDS);
	return id;
}

static uint32_t
mapping_id(struct pt_pprof_tables *c, uint32_t module, unsigned has)
{
	uint32_t id = pt_ids_get(&c->mapping_ids, module);

	if (module == 0)
		return 0;
	if (id == 0) {
		id = c->nmappings + 1;
		if (PT_GROW(c->mappings, c->mappings_cap, id) == -1 ||
		    pt_ids_set(&c->mapping_ids, module, id) == -1) {
			c->failed = true;
			return 0;
		}
		c->mappings[c->nmappings++] =
		    (struct pt_pprof_mapping){.module = module};
	}
	c->mappings[id - 1].has |= has;
	return id;
}

/* Such a frame is written without a line, so that pprof can still name it. */
static bool
is_bare_address(struct pt_pprof_tables *c, const struct pt_frame *f)
{
	const struct pt_section *s = c->section;

	if (f->address == 0 || f->file != 0 || f->line != 0 ||
	    pt_attr_get(pt_string(s, f->attrs), PT_ATTR_SYSTEM_NAME).p !=
		NULL ||
	    pt_attr_get(pt_string(s, f->attrs), PT_ATTR_START_LINE).p != NULL)
		return false;
	c->text.len = 0;
	pt_name_by_module(
	    &c->text, pt_string(s, pt_module(s, f->module)->path));
	return pt_str_equal(pt_buf_str(&c->text), pt_string(s, f->name));
}

/* Returns the MAPPING_HAS_ bits that the line justifies. */
static unsigned
add_line(struct pt_pprof_tables *c, const struct pt_frame *f)
{
	uint64_t line[LINE_FIELDS] = {0};

	line[LINE_FUNCTION] = function_id(c, f);
	line[LINE_NUMBER] = (uint64_t)f->line;
	line[LINE_COLUMN] = (uint64_t)pt_attr_int(
	    pt_string(c->section, f->attrs), PT_ATTR_COLUMN, 0);
	pt_wire_add_numbers(&c->message, LOCATION_LINE, line, LINE_FIELDS);
	return 1U << MAPPING_HAS_FUNCTIONS |
	    (f->file != 0 ? 1U << MAPPING_HAS_FILES : 0) |
	    (f->line != 0 ? 1U << MAPPING_HAS_LINES : 0);
}

/* A location of the frames from the node out to, and with, outer. */
static uint32_t
add_location(struct pt_pprof_tables *c, uint32_t node, uint32_t outer)
{
	const struct pt_section *s = c->section;
	const struct pt_frame *f = pt_node_frame(s, outer);
	unsigned has = node != outer ? 1U << MAPPING_HAS_INLINES : 0;

	pt_wire_add_number(&c->message, LOCATION_ID, ++c->nlocations);
	pt_wire_add_number(
	    &c->message, LOCATION_MAPPING, mapping_id(c, f->module, 0));
	pt_wire_add_number(&c->message, LOCATION_ADDRESS, f->address);
	if (node != outer || !is_bare_address(c, f))
		for (; node != s->nodes[outer].caller;
		     node = s->nodes[node].caller)
			has |= add_line(c, pt_node_frame(s, node));
	pt_wire_add_number(&c->message, LOCATION_FOLDED,
	    pt_attr_int(pt_string(s, f->attrs), PT_ATTR_FOLDED, 0) != 0);
	pt_wire_add_message(&c->locations, PROFILE_LOCATION, &c->message);
	mapping_id(c, f->module, has);
	return c->nlocations;
}

/* A filter may have taken away the caller that the frame was inlined in. */
static inline bool
shares_location(struct pt_pprof_tables *c, const struct pt_node *node)
{
	const struct pt_section *s = c->section;
	const struct pt_frame *f = pt_frame(s, node->frame), *caller;
	struct pt_pprof_frame *known = &c->frames[node->frame];

	if (known->kind == UNSEEN)
		known->kind =
		    pt_attr_int(pt_string(s, f->attrs), PT_ATTR_INLINE, 0) ?
		    INLINED :
		    CALLED;
	if (known->kind == CALLED || node->caller == 0)
		return false;
	caller = pt_node_frame(s, node->caller);
	return caller->address == f->address && caller->module == f->module;
}

/* A run is a number for a list of frames: here, one frame longer. */
static uint32_t
extend_run(struct pt_pprof_tables *c, uint32_t run, uint32_t frame)
{
	uint32_t id = pt_map_get(&c->runs, pt_pair(run, frame));

	if (id == 0) {
		id = (uint32_t)c->runs.count + 1;
		c->failed |=
		    pt_map_put(&c->runs, pt_pair(run, frame), id) == -1;
	}
	return id;
}

/* The location that ends in *node, which moves on to the location's caller. */
static inline uint32_t
find_location(struct pt_pprof_tables *c, uint32_t *node)
{
	const struct pt_node *nodes = c->section->nodes;
	uint32_t inner = *node, outer = inner, run = 0, id;

	for (; shares_location(c, &nodes[outer]); outer = nodes[outer].caller)
		run = extend_run(c, run, nodes[outer].frame);
	*node = nodes[outer].caller;
	if (run == 0) {
		struct pt_pprof_frame *known = &c->frames[nodes[outer].frame];

		if (known->location == 0)
			known->location = add_location(c, inner, outer);
		return known->location;
	}
	run = extend_run(c, run, nodes[outer].frame);
	if ((id = pt_ids_get(&c->run_locations, run)) == 0) {
		id = add_location(c, inner, outer);
		c->failed |= pt_ids_set(&c->run_locations, run, id) == -1;
	}
	return id;
}

void
pt_pprof_tables_stack(
    struct pt_pprof_tables *c, uint32_t node, struct pt_buf *b)
{
	char *room = pt_buf_reserve(
	    b, (size_t)c->section->nodes[node].depth * PT_VARINT_MAX + 1);
	char *p = room;

	if (room == NULL)
		return;
	while (node != 0)
		p = pt_wire_put_varint(p, find_location(c, &node));
	b->len += (size_t)(p - room);
}

static bool
is_program(const struct pt_section *s, uint32_t module)
{
	const struct pt_module *m = pt_module(s, module);
	struct pt_str program = pt_section_get(s, PT_ATTR_PROGRAM);

	return program.p != NULL &&
	    pt_str_equal(program, pt_string(s, m->path));
}

static void
add_mapping(struct pt_pprof_tables *c, uint32_t id, struct pt_buf *out)
{
	const struct pt_pprof_mapping *mapping = &c->mappings[id - 1];
	const struct pt_module *module = pt_module(c->section, mapping->module);
	struct pt_str attrs = pt_string(c->section, module->attrs);
	struct pt_str has = pt_attr_get(attrs, PT_ATTR_HAS);
	uint64_t m[MAPPING_FIELDS] = {[MAPPING_ID] = id};

	m[MAPPING_START] = pt_attr_uint(attrs, PT_ATTR_START, 0);
	m[MAPPING_LIMIT] = pt_attr_uint(attrs, PT_ATTR_LIMIT, 0);
	m[MAPPING_OFFSET] = pt_attr_uint(attrs, PT_ATTR_OFFSET, 0);
	m[MAPPING_FILE] = string_index(c, module->path);
	m[MAPPING_BUILD_ID] = attr_index(c, attrs, PT_ATTR_BUILD_ID);
	for (unsigned i = MAPPING_HAS_FUNCTIONS; i < MAPPING_FIELDS; i++)
		m[i] = has.p == NULL ?
		    mapping->has >> i & 1 :
		    pt_str_find(has, pt_cstr(pt_pprof_has_word(i))) != NULL;
	pt_wire_add_numbers(out, PROFILE_MAPPING, m, MAPPING_FIELDS);
}

/* The id of the program's mapping, made if no sample is in it; or 0. */
static uint32_t
program_id(struct pt_pprof_tables *c)
{
	struct pt_section *s = c->section;
	struct pt_str program = pt_section_get(s, PT_ATTR_PROGRAM);
	struct pt_str build_id = pt_section_get(s, PT_ATTR_BUILD_ID);
	struct pt_module module;

	if (program.p == NULL)
		return 0;
	for (uint32_t id = 1; id <= c->nmappings; id++)
		if (is_program(s, c->mappings[id - 1].module))
			return id;
	c->text.len = 0;
	if (build_id.p != NULL)
		pt_attr_add(&c->text, PT_ATTR_BUILD_ID, build_id);
	module.path = pt_add_string(s, program);
	module.attrs = pt_add_buf(s, &c->text);
	return mapping_id(
	    c, pt_add_module(s, module), 1U << MAPPING_HAS_FUNCTIONS);
}

static void
move(struct pt_buf *out, struct pt_buf *table)
{
	pt_buf_add(out, pt_buf_str(table));
	out->failed |= table->failed;
	pt_buf_free(table);
}

int
pt_pprof_tables_write(struct pt_pprof_tables *c, struct pt_buf *out)
{
	uint32_t first = program_id(c);

	if (first != 0)
		add_mapping(c, first, out);
	for (uint32_t id = 1; id <= c->nmappings; id++)
		if (id != first)
			add_mapping(c, id, out);
	move(out, &c->locations);
	move(out, &c->functions);
	move(out, &c->strings);
	return c->failed || c->text.failed || out->failed ? -1 : 0;
}

int
pt_pprof_tables_open(struct pt_pprof_tables *c)
{
	append_string(c, PT_STR(""));
	c->frames =
	    calloc((size_t)c->section->frames.count + 1, sizeof(*c->frames));
	return c->frames == NULL ? -1 : 0;
}

void
pt_pprof_tables_close(struct pt_pprof_tables *c)
{
	pt_buf_free(&c->strings);
	pt_buf_free(&c->functions);
	pt_buf_free(&c->locations);
	pt_buf_free(&c->message);
	pt_buf_free(&c->text);
	pt_buf_free(&c->valid);
	pt_ids_free(&c->string_ids);
	pt_ids_free(&c->mapping_ids);
	pt_ids_free(&c->run_locations);
	pt_keys_free(&c->function_ids);
	pt_map_free(&c->runs);
	free(c->frames);
	free(c->mappings);
}
