#include "format/perfdata/simpleperf.h"

#include <stdlib.h>

#include "codec/wire.h"

/* About what a symbol takes in a table, beside its name. */
#define SYMBOL_COST 96

enum file_type {
	TYPE_KERNEL,
	TYPE_KERNEL_MODULE,
	TYPE_ELF,
	TYPE_DEX,
	TYPE_SYMBOL_MAP,
};

/* The fields of a file's message, and of a symbol's. */
enum {
	FILE_PATH = 1,
	FILE_TYPE,
	FILE_LOWEST_ADDRESS,
	FILE_SYMBOL,
	FILE_ELF = 6,
	FILE_KERNEL_MODULE,
};
enum {
	SYMBOL_ADDRESS = 1,
	SYMBOL_SIZE,
	SYMBOL_NAME,
};

struct description {
	struct pt_str path;
	uint64_t type, lowest_address;
	uint64_t offset; /* of that address; all ones if it is unknown */
};

void
pt_simpleperf_read_meta(
    struct pt_simpleperf *sp, struct pt_section *s, struct pt_cursor *c)
{
	struct pt_str rest = pt_cursor_bytes(c, pt_cursor_left(c), "meta info");
	struct pt_str key, value;

	sp->is_producer = true;
	while (pt_str_split(&rest, '\0', &key) &&
	    pt_str_split(&rest, '\0', &value))
		if (pt_str_is(key, "event_type_info"))
			sp->event_types = pt_add_string(s, value);
		else if (pt_str_is(key, "simpleperf_version"))
			pt_section_set(s, PT_ATTR_FORMAT_VERSION, value);
}

struct pt_str
pt_simpleperf_event_name(const struct pt_simpleperf *sp,
    const struct pt_section *s, uint32_t type, uint64_t config)
{
	struct pt_str rest = pt_string(s, sp->event_types), line, name, field;
	uint64_t number;

	while (pt_str_split(&rest, '\n', &line))
		if (pt_str_split(&line, ',', &name) &&
		    pt_str_split(&line, ',', &field) &&
		    pt_parse_uint(field, &number) && number == type &&
		    pt_str_split(&line, ',', &field) &&
		    pt_parse_uint(field, &number) && number == config)
			return name;
	return PT_STR("");
}

static struct pt_simpleperf_file *
add_file(struct pt_simpleperf *sp, struct pt_decoder *d,
    const struct description *about, struct pt_error *e)
{
	const bool is_linked =
	    about->type == TYPE_ELF || about->type == TYPE_KERNEL_MODULE;
	const bool has_offset = about->offset != UINT64_MAX;
	struct pt_simpleperf_file *file;

	pt_section_charge(d->section, sizeof(*file));
	if (pt_decoder_check(d, e) == -1 ||
	    PT_DECODER_GROW(d, sp->files, sp->files_cap, sp->nfiles + 1, e) ==
		-1)
		return NULL;
	if ((file = calloc(1, sizeof(*file))) == NULL)
		return pt_nomem(e), NULL;
	sp->files[sp->nfiles++] = file;
	if (pt_ids_set(&sp->file_of_path,
		pt_add_string(d->section, about->path),
		(uint32_t)sp->nfiles) == -1)
		return pt_nomem(e), NULL;
	if (about->type == TYPE_KERNEL || about->type == TYPE_SYMBOL_MAP ||
	    (about->type == TYPE_KERNEL_MODULE && about->offset == 0 &&
		about->lowest_address == 0))
		file->order = PT_BY_ADDRESS;
	else if (is_linked)
		file->shift =
		    (has_offset ? about->offset : 0) - about->lowest_address;
	if (file->order != PT_BY_ADDRESS && is_linked &&
	    (!has_offset || about->type == TYPE_KERNEL_MODULE))
		file->order = PT_BY_MAPPING_OFFSET;
	return file;
}

static void
add_symbol(struct pt_decoder *d, struct pt_simpleperf_file *file,
    uint64_t address, uint64_t size, struct pt_str name)
{
	if (pt_section_charge(d->section, name.len + SYMBOL_COST))
		pt_symbols_add(
		    &file->symbols, address + file->shift, size, name);
}

static struct pt_str
take_terminated(struct pt_cursor *c, const char *what)
{
	const size_t len = strnlen((const char *)c->p, pt_cursor_left(c));
	const char *text = (const char *)pt_cursor_take(c, len + 1, what);

	return text == NULL ? PT_STR("") : pt_str(text, len);
}

/* With no file, only step over the symbols. */
static void
take_old_symbols(
    struct pt_decoder *d, struct pt_cursor *c, struct pt_simpleperf_file *file)
{
	const uint32_t count = pt_cursor_u32(c, "the number of symbols");

	for (uint32_t i = 0; i < count && !c->failed; i++) {
		const uint64_t address = pt_cursor_u64(c, "a symbol");
		const uint32_t size = pt_cursor_u32(c, "a symbol");
		const struct pt_str name = take_terminated(c, "a symbol");

		if (file != NULL)
			add_symbol(d, file, address, size, name);
	}
}

static int
read_old_file(
    struct pt_simpleperf *sp, struct pt_decoder *d, struct pt_cursor *c)
{
	struct description about = {
	    .path = take_terminated(c, "a file's path")};
	struct pt_simpleperf_file *file;
	struct pt_cursor symbols;

	about.type = pt_cursor_u32(c, "a file's type");
	about.lowest_address = pt_cursor_u64(c, "a file's address");
	symbols = *c;
	take_old_symbols(d, c, NULL);
	about.offset = about.type == TYPE_ELF ? UINT64_MAX : 0;
	if (about.type != TYPE_DEX && pt_cursor_left(c) >= 8)
		about.offset = pt_cursor_u64(c, "a file's offset");
	if (c->failed || (file = add_file(sp, d, &about, c->e)) == NULL)
		return -1;
	take_old_symbols(d, &symbols, file);
	pt_ranges_finish(&file->symbols.ranges);
	return 0;
}

static bool
describe_file(struct pt_str message, struct description *about)
{
	struct pt_wire w = pt_wire(message), inner;
	struct pt_wire_field f;
	uint64_t fields[2] = {0};

	while (pt_wire_next(&w, &f))
		if (f.number == FILE_PATH) {
			about->path = f.bytes;
		} else if (f.number == FILE_TYPE) {
			about->type = f.value;
		} else if (f.number == FILE_LOWEST_ADDRESS) {
			about->lowest_address = f.value;
		} else if (f.number == FILE_ELF ||
		    f.number == FILE_KERNEL_MODULE) {
			inner = pt_wire(f.bytes);
			if (!pt_wire_numbers(&inner, fields, PT_COUNT(fields)))
				return false;
			about->offset = fields[1];
		}
	return w.fault == PT_WIRE_OK;
}

static void
read_symbol(struct pt_decoder *d, struct pt_simpleperf_file *file,
    struct pt_str message)
{
	struct pt_wire w = pt_wire(message);
	struct pt_str name = PT_STR("");
	uint64_t address = 0, size = 0;
	struct pt_wire_field f;

	while (pt_wire_next(&w, &f))
		if (f.number == SYMBOL_ADDRESS)
			address = f.value;
		else if (f.number == SYMBOL_SIZE)
			size = f.value;
		else if (f.number == SYMBOL_NAME)
			name = f.bytes;
	add_symbol(d, file, address, size, name);
}

static int
read_file(struct pt_simpleperf *sp, struct pt_decoder *d, struct pt_cursor *c)
{
	const struct pt_str message =
	    pt_cursor_bytes(c, pt_cursor_left(c), "a file");
	struct description about = {.path = PT_STR("")};
	struct pt_wire w = pt_wire(message);
	struct pt_simpleperf_file *file;
	struct pt_wire_field f;

	if (!describe_file(message, &about))
		return pt_cursor_fail(c, message.len,
		    "damaged: a file's symbols are not valid protobuf");
	if (c->failed || (file = add_file(sp, d, &about, c->e)) == NULL)
		return -1;
	while (pt_wire_next(&w, &f))
		if (f.number == FILE_SYMBOL)
			read_symbol(d, file, f.bytes);
	pt_ranges_finish(&file->symbols.ranges);
	return 0;
}

int
pt_simpleperf_read_files(struct pt_simpleperf *sp, struct pt_decoder *d,
    struct pt_cursor *c, bool old_layout)
{
	sp->is_producer = true;
	while (pt_cursor_left(c) > 0) {
		struct pt_cursor file = pt_cursor_part(
		    c, pt_cursor_u32(c, "a file's length"), "a file's symbols");

		if ((old_layout ? read_old_file : read_file)(sp, d, &file) ==
		    -1)
			return -1;
	}
	return pt_decoder_check(d, c->e);
}

void
pt_simpleperf_free(struct pt_simpleperf *sp)
{
	for (size_t i = 0; i < sp->nfiles; i++) {
		pt_symbols_free(&sp->files[i]->symbols);
		free(sp->files[i]);
	}
	free(sp->files);
	pt_ids_free(&sp->file_of_path);
}
