#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "codec/parents.h"
#include "codec/thread.h"
#include "format/ptrace/layout.h"
#include "model/attrs.h"

struct function {
	struct pt_frame frame; /* no address; no name until it is read */
	uint64_t base;
};

/* Records are read when a sample first uses them, and remembered by index. */
struct reader {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_ptrace_layout file;
	struct pt_parents frames;
	uint32_t *modules, *threads;
	struct function *functions;
	struct pt_map code_sent;
	struct pt_buf attrs, line;
};

#define DAMAGED(r, field, ...) \
	pt_fail_at_byte( \
	    (r)->e, (r)->d->in, (field) - (r)->file.bytes, __VA_ARGS__)

static const uint8_t *
record(const struct reader *r, enum pt_ptrace_table table, uint32_t index)
{
	return r->file.tables[table].at + index * r->file.tables[table].size;
}

static inline int
get_index(const struct reader *r, const uint8_t *field,
    enum pt_ptrace_table table, uint32_t *index)
{
	static const char *const names[] = {
	    "sample", "frame", "function", "module", "thread"};
	const uint32_t count = r->file.tables[table].count;

	*index = pt_load32(field);
	if (*index < count || *index == PT_PTRACE_NONE)
		return 0;
	return DAMAGED(r, field,
	    "there is no %s %" PRId32 ": the trace has %" PRIu32, names[table],
	    (int32_t)*index, count);
}

static int
get_string(const struct reader *r, const uint8_t *field, size_t room,
    struct pt_str *text)
{
	*text = pt_str(field + 2, pt_load16(field));
	if (text->len > room - 2)
		return DAMAGED(r, field,
		    "a name of %zu bytes is in a field that holds %zu",
		    text->len, room - 2);
	return 0;
}

/* Milliseconds as nanoseconds, or PT_NO_TIME if they are no such number. */
static int64_t
get_time(const uint8_t *field)
{
	const uint64_t bits = pt_load64(field);
	double ms;

	memcpy(&ms, &bits, sizeof(ms));
	return fabs(ms) < 9e12 ? llrint(ms * 1e6) : PT_NO_TIME;
}

/* The GUID and age of a PDB, as symbol servers spell them. */
static void
add_build_id(struct reader *r, const uint8_t *guid, uint32_t age)
{
	pt_buf_printf(&r->line, "%08" PRIX32 "%04X%04X%016" PRIX64 "%" PRIX32,
	    pt_load32(guid), pt_load16(guid + 4), pt_load16(guid + 6),
	    __builtin_bswap64(pt_load64(guid + 8)), age);
	pt_attr_add(&r->attrs, PT_ATTR_BUILD_ID, pt_buf_str(&r->line));
	r->attrs.failed |= r->line.failed;
	r->line.len = 0;
}

static void
add_unless_zero(struct reader *r, const char *key, uint64_t n)
{
	if (n != 0)
		pt_attr_add_hex(&r->attrs, key, n);
}

static int
read_module(struct reader *r, uint32_t index)
{
	const uint8_t *p = record(r, PT_PTRACE_MODULES, index), *guid;
	struct pt_section *s = r->d->section;
	struct pt_str path, pdb;
	struct pt_module module;
	bool identified;

	if (get_string(r, p, PT_PTRACE_LONG_STRING, &path) == -1 ||
	    get_string(r, p + PT_PTRACE_MODULE_PDB, PT_PTRACE_SHORT_STRING,
		&pdb) == -1)
		return -1;
	if (r->file.tables[PT_PTRACE_MODULES].size == PT_PTRACE_MODULE_SIZE) {
		add_unless_zero(
		    r, PT_ATTR_START, pt_load64(p + PT_PTRACE_MODULE_START));
		add_unless_zero(
		    r, PT_ATTR_LIMIT, pt_load64(p + PT_PTRACE_MODULE_LIMIT));
	} else {
		p -= PT_PTRACE_MODULE_GUID - PT_PTRACE_MODULE_START;
	}
	guid = p + PT_PTRACE_MODULE_GUID;
	identified = (pt_load64(guid) | pt_load64(guid + 8) |
			 pt_load32(p + PT_PTRACE_MODULE_AGE)) != 0;
	if (identified)
		add_build_id(r, guid, pt_load32(p + PT_PTRACE_MODULE_AGE));
	if (identified || pdb.len > 0)
		pt_attr_add(&r->attrs, PT_ATTR_PDB, pdb);
	add_unless_zero(
	    r, PT_ATTR_CHECKSUM, pt_load32(p + PT_PTRACE_MODULE_CHECKSUM));
	if (p[PT_PTRACE_MODULE_MANAGED] != 0)
		pt_attr_add_int(&r->attrs, PT_ATTR_MANAGED, 1);
	module.path = pt_add_string(s, path);
	module.attrs = pt_add_buf(s, &r->attrs);
	r->modules[index] = pt_add_module(s, module);
	return 0;
}

/* The line "code HASH BYTES", once for all the functions that have them. */
static int
send_code(struct reader *r, uint64_t hash, struct pt_str code)
{
	static const char digits[] = "0123456789abcdef";
	struct pt_event event = {
	    .kind = PT_EXTRA, .time = PT_NO_TIME, .duration = PT_NO_TIME};

	if (!pt_decoder_wants_events(r->d) ||
	    pt_map_get(&r->code_sent, hash) != 0)
		return 0;
	pt_buf_printf(&r->line, "code\t0x%" PRIx64 "\t", hash);
	for (size_t i = 0; i < code.len; i++) {
		pt_buf_char(&r->line, digits[(uint8_t)code.p[i] >> 4]);
		pt_buf_char(&r->line, digits[code.p[i] & 15]);
	}
	if (r->line.failed || pt_map_put(&r->code_sent, hash, 1) == -1)
		return pt_nomem(r->e);
	event.text = pt_buf_str(&r->line);
	r->line.len = 0;
	return pt_decoder_event(r->d, &event, r->e);
}

static int
read_code(struct reader *r, const uint8_t *function)
{
	const struct pt_ptrace_extent *blob = &r->file.tables[PT_PTRACE_CODE];
	const uint8_t *field = function + PT_PTRACE_FUNCTION_CODE;
	const uint32_t length = pt_load32(function + PT_PTRACE_FUNCTION_LENGTH);
	const uint32_t offset = pt_load32(field);
	uint64_t hash;

	if (length != 0)
		pt_attr_add_int(&r->attrs, PT_ATTR_CODE_SIZE, (int32_t)length);
	if (blob->count == 0 || offset == PT_PTRACE_NONE || length == 0)
		return 0;
	if (offset > blob->count || length > blob->count - offset ||
	    length > PT_MAX_LINE / 4)
		return DAMAGED(r, field,
		    "a function's %" PRId32 " bytes of code at %" PRId32
		    " are too many, or not among the trace's %" PRIu32,
		    (int32_t)length, (int32_t)offset, blob->count);
	/* Any number of functions may claim the same bytes. */
	if (!pt_section_charge(r->d->section, length))
		return pt_decoder_check(r->d, r->e);
	hash = pt_hash(blob->at + offset, length);
	pt_attr_add_hex(&r->attrs, PT_ATTR_CODE, hash);
	return send_code(r, hash, pt_str(blob->at + offset, length));
}

static int
get_function_name(const struct reader *r, uint32_t index, struct pt_str *name)
{
	*name = PT_STR("");
	if (index != PT_PTRACE_NONE &&
	    get_string(r,
		record(r, PT_PTRACE_FUNCTIONS, index) + PT_PTRACE_FUNCTION_NAME,
		PT_PTRACE_LONG_STRING, name) == -1)
		return -1;
	if (name->len == 0)
		*name = PT_STR("[unknown]");
	return 0;
}

static int
read_function(struct reader *r, uint32_t index, struct function *f)
{
	struct pt_str name;
	const uint8_t *p;
	uint32_t module;

	if (get_function_name(r, index, &name) == -1)
		return -1;
	f->frame.name = pt_add_string(r->d->section, name);
	if (index == PT_PTRACE_NONE)
		return 0;
	p = record(r, PT_PTRACE_FUNCTIONS, index);
	if (get_index(r, p, PT_PTRACE_MODULES, &module) == -1)
		return -1;
	if (module != PT_PTRACE_NONE) {
		if (r->modules[module] == 0 && read_module(r, module) == -1)
			return -1;
		f->frame.module = r->modules[module];
	}
	if (read_code(r, p) == -1)
		return -1;
	f->frame.attrs = pt_add_buf(r->d->section, &r->attrs);
	f->base = pt_load64(p + PT_PTRACE_FUNCTION_BASE);
	return 0;
}

/* Extend *node by a call of the function that the field names. */
static int
add_call(
    struct reader *r, const uint8_t *field, uint64_t address, uint32_t *node)
{
	struct pt_section *s = r->d->section;
	struct pt_frame frame;
	struct function *f;
	uint32_t index;

	if (get_index(r, field, PT_PTRACE_FUNCTIONS, &index) == -1)
		return -1;
	/* The first is for "none". */
	f = &r->functions[(uint32_t)(index + 1)];
	if (f->frame.name == 0 && read_function(r, index, f) == -1)
		return -1;
	frame = f->frame;
	frame.address = address;
	/* An offset, unlike the base, is the same wherever a module loads. */
	if (f->base != 0) {
		pt_attrs_append(&r->attrs, pt_string(s, frame.attrs));
		pt_attr_add_int(&r->attrs, PT_ATTR_CODE_OFFSET,
		    (int64_t)(address - f->base));
		frame.attrs = pt_add_buf(s, &r->attrs);
	}
	*node = pt_add_node(s, *node, pt_add_frame(s, frame));
	return pt_decoder_check(r->d, r->e);
}

_Static_assert(PT_PTRACE_NONE == PT_NO_ROW, "a root's caller is no row");

static int
find_caller(void *r, uint32_t frame, uint32_t *caller)
{
	return get_index(r,
	    record(r, PT_PTRACE_FRAMES, frame) + PT_PTRACE_FRAME_CALLER,
	    PT_PTRACE_FRAMES, caller);
}

static int
add_frame(void *r, uint32_t frame, uint32_t *node)
{
	const uint8_t *p = record(r, PT_PTRACE_FRAMES, frame);

	return add_call(r, p + PT_PTRACE_FRAME_FUNCTION, pt_load64(p), node);
}

static int
refuse_cycle(void *reader, uint32_t frame, uint32_t caller)
{
	const struct reader *r = reader;

	return DAMAGED(r,
	    record(r, PT_PTRACE_FRAMES, frame) + PT_PTRACE_FRAME_CALLER,
	    "frame %" PRIu32 " is among its own callers", caller);
}

static int
read_thread(struct reader *r, uint32_t index)
{
	char tid[PT_NUMBER_MAX];
	/* Threads may share a name and have no id, so the index serves as one.
	 */
	struct pt_thread_spec thread = {.tid = pt_id_text(tid, index)};

	if (get_string(r, record(r, PT_PTRACE_THREADS, index),
		PT_PTRACE_SHORT_STRING, &thread.name) == -1)
		return -1;
	r->threads[index] = pt_decoder_thread(r->d, thread);
	return 0;
}

/*
 * Gather attrs if a sample's own address or function differs from its innermost
 * frame's.
 */
static int
note_differences(
    struct reader *r, const uint8_t *sample, uint32_t leaf, uint32_t node)
{
	const uint8_t *frame = record(r, PT_PTRACE_FRAMES, leaf);
	const uint64_t address = pt_load64(sample + PT_PTRACE_SAMPLE_ADDRESS);
	struct pt_str name;
	uint32_t function;

	if (get_index(r, sample + PT_PTRACE_SAMPLE_FUNCTION,
		PT_PTRACE_FUNCTIONS, &function) == -1)
		return -1;
	if (address != pt_load64(frame))
		pt_attr_add_hex(&r->attrs, PT_ATTR_SAMPLED_ADDRESS, address);
	if (function == pt_load32(frame + PT_PTRACE_FRAME_FUNCTION))
		return 0;
	if (get_function_name(r, function, &name) == -1)
		return -1;
	if (!pt_str_equal(name, pt_node_name(r->d->section, node)))
		pt_attr_add(&r->attrs, PT_ATTR_SAMPLED_FUNCTION, name);
	return 0;
}

static int
read_sample(struct reader *r, const uint8_t *p)
{
	uint32_t leaf, thread, node = 0;
	struct pt_sample *sample;

	if (get_index(r, p, PT_PTRACE_FRAMES, &leaf) == -1 ||
	    get_index(r, p + PT_PTRACE_SAMPLE_THREAD, PT_PTRACE_THREADS,
		&thread) == -1 ||
	    (thread != PT_PTRACE_NONE && r->threads[thread] == 0 &&
		read_thread(r, thread) == -1))
		return -1;
	if (leaf == PT_PTRACE_NONE) {
		if (add_call(r, p + PT_PTRACE_SAMPLE_FUNCTION,
			pt_load64(p + PT_PTRACE_SAMPLE_ADDRESS), &node) == -1)
			return -1;
	} else {
		if (pt_parents_stack(&r->frames, leaf, &node) == -1 ||
		    note_differences(r, p, leaf, node) == -1)
			return -1;
	}
	sample = pt_decoder_sample(r->d);
	sample->node = node;
	sample->thread = thread == PT_PTRACE_NONE ? 0 : r->threads[thread];
	sample->time = get_time(p + PT_PTRACE_SAMPLE_TIME);
	sample->values[0] = PT_WEIGHT_ONE;
	if (r->attrs.len > 0)
		sample->attrs = pt_buf_cstr(&r->attrs);
	r->attrs.len = 0;
	return r->attrs.failed ? pt_nomem(r->e) : pt_decoder_push(r->d, r->e);
}

/* The nanoseconds from one tick to another; false if they overflow. */
static bool
time_between(int64_t from, int64_t to, int64_t *ns)
{
	return !__builtin_sub_overflow(to, from, ns) &&
	    !__builtin_mul_overflow(*ns, PT_PTRACE_TICK, ns);
}

static void
describe_session(struct pt_section *s, const uint8_t *p)
{
	const int64_t start = (int64_t)pt_load64(p + PT_PTRACE_SESSION_START);
	const int64_t end = (int64_t)pt_load64(p + PT_PTRACE_SESSION_END);
	int64_t ns;

	if (time_between(PT_PTRACE_1970, start, &ns)) {
		pt_section_set_int(s, PT_ATTR_START, ns);
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	}
	if (time_between(start, end, &ns) && ns > 0)
		pt_section_set_int(s, PT_ATTR_DURATION, ns);
	if ((ns = get_time(p)) > 0) {
		pt_section_set_int(s, PT_ATTR_PERIOD, ns);
		pt_section_set(s, PT_ATTR_PERIOD_TYPE, PT_STR("cpu"));
		pt_section_set(s, PT_ATTR_PERIOD_UNIT, PT_STR("nanoseconds"));
	}
}

/* The table is known to be in the file, and its memo is much smaller. */
static void *
new_memo(const struct reader *r, enum pt_ptrace_table table, size_t size)
{
	const size_t count = (size_t)r->file.tables[table].count + 1;

	pt_section_charge(r->d->section, count * size);
	return calloc(count, size);
}

static int
read_trace(struct reader *r)
{
	struct pt_decoder *d = r->d;

	if (pt_ptrace_load(d, &r->file, r->e) == -1)
		return -1;
	pt_section_set_int(d->section, PT_ATTR_FORMAT_VERSION, r->file.version);
	if (r->file.session != NULL)
		describe_session(d->section, r->file.session);
	r->functions = new_memo(r, PT_PTRACE_FUNCTIONS, sizeof(*r->functions));
	r->modules = new_memo(r, PT_PTRACE_MODULES, sizeof(*r->modules));
	r->threads = new_memo(r, PT_PTRACE_THREADS, sizeof(*r->threads));
	if (r->functions == NULL || r->modules == NULL || r->threads == NULL)
		return pt_nomem(r->e);
	if (pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), r->e) ==
	    -1)
		return -1;
	for (uint32_t i = 0; i < r->file.tables[PT_PTRACE_SAMPLES].count; i++)
		if (read_sample(r, record(r, PT_PTRACE_SAMPLES, i)) == -1)
			return -1;
	return 0;
}

int
pt_ptrace_decode(struct pt_decoder *d, struct pt_error *e)
{
	static const struct pt_parent_ops ops = {
	    find_caller, add_frame, refuse_cycle};
	struct reader r = {.d = d,
	    .e = e,
	    .frames = {.ops = &ops, .context = &r, .d = d, .e = e}};
	const int status = read_trace(&r);

	pt_parents_free(&r.frames);
	free(r.functions);
	free(r.modules);
	free(r.threads);
	pt_map_free(&r.code_sent);
	pt_buf_free(&r.attrs);
	pt_buf_free(&r.line);
	return status;
}
