#include "format/ptrace/tables.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"

/*
 * A thread keeps its original index, padded with empty threads, only up to
 * this.
 */
#define MAX_KEPT_PLACE 4096

#define GUID_DIGITS 32

/* These refer to rows from 1, so that less 1 they are the file's indices. */
struct frame {
	uint64_t address;
	uint32_t function, caller, depth, unused;
};

struct function {
	uint64_t base;
	uint32_t name, module, length, code;
};

static void
set(struct pt_ptrace_tables *t, struct pt_ids *ids, uint32_t id, uint32_t value)
{
	t->failed |= pt_ids_set(ids, id, value) == -1;
}

void
pt_ptrace_keep_code(struct pt_ptrace_tables *t, struct pt_str line)
{
	struct pt_str kind, key, digits;
	uint64_t hash, byte;
	uint32_t code = 0;

	if (!pt_str_split(&line, '\t', &kind) || !pt_str_is(kind, "code") ||
	    !pt_str_split(&line, '\t', &key) || !pt_parse_hex(key, &hash) ||
	    !pt_str_split(&line, '\t', &digits))
		return;
	t->scratch.len = 0;
	for (size_t i = 0; i + 1 < digits.len; i += 2) {
		if (!pt_parse_hex(pt_str(digits.p + i, 2), &byte))
			return;
		pt_buf_char(&t->scratch, (char)byte);
	}
	t->failed |=
	    pt_strings_add(&t->codes, pt_buf_str(&t->scratch), &code) == -1 ||
	    (code != 0 && pt_map_put(&t->code_of, hash, code) == -1);
}

/* 1 + the offset of the function's code in the blob, or 0. */
static uint32_t
use_code(struct pt_ptrace_tables *t, struct pt_str attrs, uint32_t length)
{
	const uint32_t code =
	    pt_map_get(&t->code_of, pt_attr_uint(attrs, PT_ATTR_CODE, 0));
	const struct pt_str bytes = pt_strings_get(&t->codes, code);

	if (code == 0 || bytes.len != length || t->blob.len > INT32_MAX)
		return 0;
	if (pt_ids_get(&t->code_at, code) == 0) {
		set(t, &t->code_at, code, (uint32_t)t->blob.len + 1);
		pt_buf_add(&t->blob, bytes);
	}
	return pt_ids_get(&t->code_at, code);
}

static uint32_t
use_module(struct pt_ptrace_tables *t, uint32_t module)
{
	if (module != 0 && pt_ids_get(&t->module_of, module) == 0) {
		const uint32_t row = (uint32_t)++t->counts[PT_PTRACE_MODULES];

		set(t, &t->module_of, module, row);
		set(t, &t->modules, row, module);
	}
	return pt_ids_get(&t->module_of, module);
}

/* One of which nothing is known is "none", row 0. */
static uint32_t
add_function(struct pt_ptrace_tables *t, struct function f)
{
	const uint32_t name = f.name;
	uint32_t row = 0;

	if (pt_str_is(pt_string(t->section, name), "[unknown]"))
		f.name = 0;
	if ((f.base | f.name | f.module | f.length) != 0)
		t->failed |=
		    pt_keys_add(&t->functions, &f, sizeof(f), &row) == -1;
	if (f.name != 0 && pt_ids_get(&t->function_named, name) == 0)
		set(t, &t->function_named, name, row);
	return row;
}

static uint32_t
use_function(struct pt_ptrace_tables *t, uint32_t frame)
{
	const struct pt_frame *from = pt_frame(t->section, frame);
	const struct pt_str attrs = pt_string(t->section, from->attrs);
	struct function f = {.name = from->name};
	int64_t offset;

	if (pt_ids_get(&t->function_of, frame) == 0) {
		if (pt_parse_int(
			pt_attr_get(attrs, PT_ATTR_CODE_OFFSET), &offset))
			f.base = from->address - (uint64_t)offset;
		f.module = use_module(t, from->module);
		f.length = (uint32_t)pt_attr_int(attrs, PT_ATTR_CODE_SIZE, 0);
		f.code = use_code(t, attrs, f.length);
		set(t, &t->function_of, frame, add_function(t, f) + 1);
	}
	return pt_ids_get(&t->function_of, frame) - 1;
}

uint32_t
pt_ptrace_use_name(struct pt_ptrace_tables *t, uint32_t string)
{
	const uint32_t row = pt_ids_get(&t->function_named, string);

	return (row != 0 ? row :
			   add_function(t, (struct function){.name = string})) -
	    1;
}

void
pt_ptrace_use_stack(struct pt_ptrace_tables *t, uint32_t node)
{
	const struct pt_section *s = t->section;
	uint32_t row, missing = 0;

	while ((row = pt_ids_get(&t->frame_of, node)) == 0 && node != 0) {
		set(t, &t->path, missing++, node);
		node = s->nodes[node].caller;
	}
	while (missing > 0 && !t->failed) {
		const struct pt_node *n =
		    &s->nodes[node = t->path.at[--missing]];
		const struct frame frame = {pt_frame(s, n->frame)->address,
		    use_function(t, n->frame), row, n->depth, 0};

		t->failed |=
		    pt_keys_add(&t->frames, &frame, sizeof(frame), &row) == -1;
		set(t, &t->frame_of, node, row);
	}
}

void
pt_ptrace_use_thread(struct pt_ptrace_tables *t, uint32_t thread)
{
	set(t, &t->thread_of, thread, thread != 0);
}

static bool
is_from_ptrace(const struct pt_section *s)
{
	return pt_str_is(pt_section_get(s, PT_ATTR_FORMAT), "ptrace");
}

static uint64_t
tid_of(const struct pt_section *s, uint32_t thread)
{
	return pt_attr_uint(
	    pt_string(s, s->threads[thread].attrs), PT_ATTR_TID, UINT64_MAX);
}

/* A trace's own threads keep their indexes, and others fill the gaps. */
static void
place_threads(struct pt_ptrace_tables *t)
{
	const struct pt_section *s = t->section;
	uint32_t spare = 1;

	for (uint32_t i = 1; i <= s->nthreads && is_from_ptrace(s); i++)
		if (pt_ids_get(&t->thread_of, i) != 0 &&
		    tid_of(s, i) < MAX_KEPT_PLACE &&
		    pt_ids_get(&t->threads, (uint32_t)tid_of(s, i) + 1) == 0)
			set(t, &t->threads, (uint32_t)tid_of(s, i) + 1, i);
	for (uint32_t i = 1; i <= s->nthreads; i++) {
		uint32_t row = (uint32_t)tid_of(s, i) + 1;

		if (pt_ids_get(&t->thread_of, i) == 0)
			continue;
		if (pt_ids_get(&t->threads, row) != i) {
			while (pt_ids_get(&t->threads, spare) != 0)
				spare++;
			set(t, &t->threads, row = spare, i);
		}
		t->thread_of.at[i] = row;
		t->counts[PT_PTRACE_THREADS] =
		    PT_MAX(t->counts[PT_PTRACE_THREADS], row);
	}
}

/* The viewer goes level by level. This leaves the rows in order in t->path. */
static void
sort_frames(struct pt_ptrace_tables *t)
{
	const struct frame *frames = t->frames.at;
	struct pt_ids next = {0}; /* by depth */
	uint32_t before = 0;

	for (uint32_t row = 1; row <= t->frames.count; row++)
		set(t, &next, frames[row].depth,
		    pt_ids_get(&next, frames[row].depth) + 1);
	for (size_t depth = 0; depth < next.cap; depth++) {
		before += next.at[depth];
		next.at[depth] = before - next.at[depth];
	}
	set(t, &t->index_of, 0, PT_PTRACE_NONE);
	for (uint32_t row = 1; row <= t->frames.count && !t->failed; row++) {
		const uint32_t index = pt_ids_get(&next, frames[row].depth);

		set(t, &next, frames[row].depth, index + 1);
		set(t, &t->index_of, row, index);
		set(t, &t->path, index, row);
	}
	pt_ids_free(&next);
}

int
pt_ptrace_settle(struct pt_ptrace_tables *t, struct pt_error *e)
{
	place_threads(t);
	sort_frames(t);
	t->counts[PT_PTRACE_FRAMES] = t->frames.count;
	t->counts[PT_PTRACE_FUNCTIONS] = t->functions.count;
	t->counts[PT_PTRACE_CODE] = t->blob.len;
	return t->failed || t->blob.failed || t->scratch.failed ? pt_nomem(e) :
								  0;
}

void
pt_ptrace_place_sample(const struct pt_ptrace_tables *t, uint32_t node,
    uint32_t thread, char *record)
{
	const uint32_t row = t->frame_of.at[node];
	const struct frame *frame = (const struct frame *)t->frames.at + row;

	pt_store32(record, t->index_of.at[row]);
	pt_store32(record + PT_PTRACE_SAMPLE_FUNCTION, frame->function - 1);
	pt_store64(record + PT_PTRACE_SAMPLE_ADDRESS, frame->address);
	pt_store32(
	    record + PT_PTRACE_SAMPLE_THREAD, t->thread_of.at[thread] - 1);
}

/* Unity's strings keep a byte for a NUL. */
static void
put_string(
    struct pt_ptrace_tables *t, char *field, size_t room, struct pt_str text)
{
	const struct pt_str part = pt_utf8_cut(text, room - 3);

	t->cut += part.len < text.len;
	pt_store16(field, (uint16_t)part.len);
	memcpy(field + 2, part.p, part.len);
}

static void
put_frame(struct pt_ptrace_tables *t, uint32_t row, char *p)
{
	const struct frame *f =
	    (const struct frame *)t->frames.at + t->path.at[row - 1];

	pt_store64(p, f->address);
	pt_store32(p + PT_PTRACE_FRAME_FUNCTION, f->function - 1);
	pt_store32(p + PT_PTRACE_FRAME_CALLER, t->index_of.at[f->caller]);
	pt_store32(p + PT_PTRACE_FRAME_DEPTH, f->depth);
}

static void
put_function(struct pt_ptrace_tables *t, uint32_t row, char *p)
{
	const struct function *f =
	    (const struct function *)t->functions.at + row;

	pt_store32(p, f->module - 1);
	put_string(t, p + PT_PTRACE_FUNCTION_NAME, PT_PTRACE_LONG_STRING,
	    pt_string(t->section, f->name));
	pt_store64(p + PT_PTRACE_FUNCTION_BASE, f->base);
	pt_store32(p + PT_PTRACE_FUNCTION_LENGTH, f->length);
	pt_store32(p + PT_PTRACE_FUNCTION_CODE, f->code - 1);
}

static void
put_build_id(char *module, struct pt_str id)
{
	char *guid = module + PT_PTRACE_MODULE_GUID;
	uint64_t high, low, age;

	if (id.len <= GUID_DIGITS ||
	    !pt_parse_hex(pt_str(id.p, GUID_DIGITS / 2), &high) ||
	    !pt_parse_hex(
		pt_str(id.p + GUID_DIGITS / 2, GUID_DIGITS / 2), &low) ||
	    !pt_parse_hex(pt_str_from(id, GUID_DIGITS), &age))
		return;
	pt_store32(guid, (uint32_t)(high >> 32));
	pt_store16(guid + 4, (uint16_t)(high >> 16));
	pt_store16(guid + 6, (uint16_t)high);
	pt_store64(guid + 8, __builtin_bswap64(low));
	pt_store32(module + PT_PTRACE_MODULE_AGE, (uint32_t)age);
}

static void
put_module(struct pt_ptrace_tables *t, uint32_t row, char *p)
{
	const struct pt_module *m = pt_module(t->section, t->modules.at[row]);
	const struct pt_str attrs = pt_string(t->section, m->attrs);
	const struct pt_str pdb = pt_attr_get(attrs, PT_ATTR_PDB);

	put_string(t, p, PT_PTRACE_LONG_STRING, pt_string(t->section, m->path));
	/* Without a PDB, a build id is no GUID. */
	if (pdb.p != NULL) {
		put_string(t, p + PT_PTRACE_MODULE_PDB, PT_PTRACE_SHORT_STRING,
		    pt_unescape(&t->scratch, pdb));
		put_build_id(p, pt_attr_get(attrs, PT_ATTR_BUILD_ID));
	}
	pt_store64(
	    p + PT_PTRACE_MODULE_START, pt_attr_uint(attrs, PT_ATTR_START, 0));
	pt_store64(
	    p + PT_PTRACE_MODULE_LIMIT, pt_attr_uint(attrs, PT_ATTR_LIMIT, 0));
	pt_store32(p + PT_PTRACE_MODULE_CHECKSUM,
	    (uint32_t)pt_attr_uint(attrs, PT_ATTR_CHECKSUM, 0));
	p[PT_PTRACE_MODULE_MANAGED] =
	    (char)(pt_attr_int(attrs, PT_ATTR_MANAGED, 0) != 0);
}

/* A nameless thread whose index is not its tid is named after the tid. */
static void
put_thread(struct pt_ptrace_tables *t, uint32_t row, char *p)
{
	const struct pt_section *s = t->section;
	const uint32_t thread = pt_ids_get(&t->threads, row);

	if (thread != 0 &&
	    (s->threads[thread].name != 0 || tid_of(s, thread) != row - 1))
		put_string(t, p, PT_PTRACE_SHORT_STRING,
		    pt_thread_name(s, thread, &t->scratch));
}

void
pt_ptrace_write_tables(struct pt_ptrace_tables *t, struct pt_output *out)
{
	static void (*const put[])(struct pt_ptrace_tables *, uint32_t,
	    char *) = {NULL, put_frame, put_function, put_module, put_thread};

	for (unsigned table = PT_PTRACE_FRAMES; table < PT_PTRACE_CODE;
	     table++) {
		const size_t size = pt_ptrace_record_size(table);

		for (uint32_t row = 1; row <= t->counts[table]; row++) {
			put[table](t, row,
			    memset(pt_output_reserve(out, size), 0, size));
			out->p += size;
		}
	}
	t->blob.failed |= t->scratch.failed;
	pt_output_drain(out, &t->blob);
}

void
pt_ptrace_tables_free(struct pt_ptrace_tables *t)
{
	struct pt_ids *const memos[] = {&t->frame_of, &t->function_of,
	    &t->function_named, &t->module_of, &t->modules, &t->thread_of,
	    &t->threads, &t->path, &t->index_of, &t->code_at};

	for (size_t i = 0; i < PT_COUNT(memos); i++)
		pt_ids_free(memos[i]);
	pt_keys_free(&t->frames);
	pt_keys_free(&t->functions);
	pt_strings_free(&t->codes);
	pt_map_free(&t->code_of);
	pt_buf_free(&t->blob);
	pt_buf_free(&t->scratch);
}
