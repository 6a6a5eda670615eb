#include "format/jfr/constants.h"

#include <stdlib.h>

#include "base/limits.h"
#include "codec/native_frame.h"
#include "codec/thread.h"
#include "model/attrs.h"

#define FRAME_CACHE_BITS 15

/* Strings of the section. */
struct method {
	uint32_t class, name, descriptor;
};

/* A method's frame without a line, as Java and as C; name is 0 until used. */
struct pt_jfr_method_frames {
	struct pt_frame java, c;
};

/* The bytes of a stack frame in one chunk, and the frame that they mean. */
struct pt_jfr_cached_frame {
	uint64_t low, high;
	uint32_t chunk_number, frame;
};

struct thread {
	uint64_t name, tid;
};

/* Turns the record under the cursor into an id. */
typedef uint32_t converter(struct pt_jfr_constants *, struct pt_cursor *,
    const struct pt_jfr_type *, unsigned depth);

static uint32_t
out_of_memory(struct pt_jfr_constants *k)
{
	pt_cursor_check(&k->chunk->all, pt_nomem(k->chunk->all.e));
	return 0;
}

/* Convert a value that is a key or is stored in place. */
static inline uint32_t
resolve(struct pt_jfr_constants *k, struct pt_jfr_value v, enum pt_jfr_use use,
    converter *convert, unsigned depth)
{
	struct pt_jfr_constant *constant;
	struct pt_cursor c;
	uint32_t at;

	if (v.field == NULL || v.field->array)
		return 0;
	if (!pt_jfr_is_number(v.field)) {
		c = pt_jfr_cursor_at(k->chunk, v.at);
		return convert(k, &c, v.field->type, depth);
	}
	if (!v.field->pooled ||
	    (at = pt_map_get(&v.field->type->pool, v.number)) == 0)
		return 0;
	constant = &k->chunk->constants[at];
	if (constant->known[use] == 0) {
		c = pt_jfr_cursor_at(k->chunk, constant->at);
		constant->known[use] = convert(k, &c, v.field->type, depth) + 1;
	}
	return constant->known[use] - 1;
}

/* The id of k->text, which is emptied. */
static uint32_t
add_text(struct pt_jfr_constants *k)
{
	struct pt_section *s = k->chunk->d->section;

	if (k->text.failed ||
	    !pt_str_equal(pt_buf_str(&k->text), pt_string(s, k->likely_text)))
		return pt_add_buf(s, &k->text);
	k->text.len = 0;
	return k->likely_text;
}

static uint32_t
convert_text(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	const struct pt_jfr_field pooled = {
	    .type = k->chunk->string_type, .pooled = true};
	struct pt_jfr_value values[PT_JFR_ROLES], inner = {&pooled, {0}};

	if (depth == PT_JFR_MAX_NESTING) {
		pt_cursor_fail(c, 0, "damaged: a string refers to itself");
		return 0;
	}
	if (type->encoding == PT_JFR_STRING) {
		if (!pt_jfr_read_string(c, &k->text, &inner.number))
			return add_text(k);
	} else if (type->nfields == 1) {
		pt_jfr_read_record(k->chunk, c, type, values);
		inner = values[k->chunk->fields[type->first_field].role];
	} else {
		return 0;
	}
	return resolve(k, inner, PT_JFR_AS_TEXT, convert_text, depth + 1);
}

uint32_t
pt_jfr_text(struct pt_jfr_constants *k, struct pt_jfr_value v)
{
	return resolve(k, v, PT_JFR_AS_TEXT, convert_text, 0);
}

/* Its name as stored: java/util/HashMap, or [B. */
static uint32_t
convert_class(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	struct pt_jfr_value values[PT_JFR_ROLES];

	(void)depth;
	pt_jfr_read_record(k->chunk, c, type, values);
	return pt_jfr_text(k, values[PT_JFR_NAME]);
}

static uint32_t
convert_method(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	const uint32_t before = k->methods.count;
	struct pt_jfr_value values[PT_JFR_ROLES];
	struct method method, likely = {0};
	uint32_t id;

	if (k->likely_method != 0)
		likely =
		    ((const struct method *)k->methods.at)[k->likely_method];
	pt_jfr_read_record(k->chunk, c, type, values);
	k->likely_text = likely.class;
	method.class = resolve(
	    k, values[PT_JFR_TYPE], PT_JFR_AS_CLASS, convert_class, depth);
	k->likely_text = likely.name;
	method.name = pt_jfr_text(k, values[PT_JFR_NAME]);
	k->likely_text = likely.descriptor;
	method.descriptor = pt_jfr_text(k, values[PT_JFR_DESCRIPTOR]);
	if (method.class == likely.class && method.name == likely.name &&
	    method.descriptor == likely.descriptor)
		return k->likely_method;
	if (method.name == 0 ||
	    !pt_cursor_check(&k->chunk->all,
		PT_DECODER_GROW(k->chunk->d, k->method_frames,
		    k->method_frames_cap, (size_t)before + 2, c->e)))
		return 0;
	if (pt_keys_add(&k->methods, &method, sizeof(method), &id) == -1)
		return out_of_memory(k);
	if (id > before)
		k->method_frames[id] = (struct pt_jfr_method_frames){0};
	return id;
}

uint32_t
pt_jfr_method(
    struct pt_jfr_constants *k, struct pt_jfr_value v, uint32_t likely)
{
	k->likely_method = likely;
	return resolve(k, v, PT_JFR_AS_METHOD, convert_method, 0);
}

static void
add_dotted(struct pt_buf *to, struct pt_str name)
{
	const size_t start = to->len;

	pt_buf_add(to, name);
	for (size_t i = start; i < to->len; i++)
		if (to->p[i] == '/')
			to->p[i] = '.';
}

static struct pt_frame
frame_of_method(struct pt_jfr_constants *k, struct method m, bool is_c)
{
	struct pt_section *s = k->chunk->d->section;
	struct pt_native_frame native = {.symbol = pt_string(s, m.name)};
	struct pt_frame frame = {0};

	/* Methods share their strings, so this also bounds the work. */
	if (!pt_section_charge(s,
		pt_string(s, m.class).len + native.symbol.len +
		    pt_string(s, m.descriptor).len))
		return frame;
	if (is_c || m.class == 0) {
		uint32_t id;

		if (m.class != 0)
			native.module =
			    pt_add_module(s, (struct pt_module){m.class, 0});
		id = pt_add_native_frame(k->chunk->d, &native);
		return *pt_frame(s, id);
	}
	add_dotted(&k->text, pt_string(s, m.class));
	pt_buf_char(&k->text, '.');
	pt_buf_add(&k->text, native.symbol);
	frame.name = pt_add_buf(s, &k->text);
	if (m.descriptor != 0)
		pt_attr_add(
		    &k->text, PT_ATTR_SIGNATURE, pt_string(s, m.descriptor));
	frame.attrs = pt_add_buf(s, &k->text);
	return frame;
}

static bool
is_c_frame(struct pt_jfr_constants *k, struct pt_jfr_value frame_type)
{
	const struct pt_str name =
	    pt_string(k->chunk->d->section, pt_jfr_text(k, frame_type));

	return pt_str_is(name, "C++") || pt_str_is(name, "Kernel") ||
	    (k->has_c_frames && pt_str_is(name, "Native"));
}

static uint32_t
convert_frame(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	struct pt_section *s = k->chunk->d->section;
	struct pt_jfr_value values[PT_JFR_ROLES];
	struct pt_frame *known, frame;
	uint32_t method;
	bool is_c;

	pt_jfr_read_record(k->chunk, c, type, values);
	(void)depth;
	if ((method = pt_jfr_method(k, values[PT_JFR_METHOD], 0)) == 0) {
		k->unknown_frames++;
		return pt_add_function(s, PT_STR("[unknown]"));
	}
	is_c = is_c_frame(k, values[PT_JFR_TYPE]);
	known =
	    is_c ? &k->method_frames[method].c : &k->method_frames[method].java;
	if (known->name == 0)
		*known = frame_of_method(
		    k, ((const struct method *)k->methods.at)[method], is_c);
	frame = *known;
	frame.line = PT_MAX(pt_jfr_number(values[PT_JFR_LINE]), 0);
	return pt_add_frame(s, frame);
}

/*
 * The length of the frame at p if it is four integers in at most 16 bytes, as
 * nearly all are, and else 0. Its bytes go to the key.
 */
static inline size_t
guess_frame(const uint8_t *p, struct pt_jfr_cached_frame *key)
{
	const uint64_t gather = 0x0002040810204081; /* top bits to top byte */
	const uint64_t low = pt_load64(p), high = pt_load64(p + 8);
	unsigned ends = (unsigned)((~low & PT_JFR_TOP_BITS) * gather >> 56 |
	    (~high & PT_JFR_TOP_BITS) * gather >> 56 << 8);
	pt_uint128 mask;
	size_t length;

	ends &= ends - 1;
	ends &= ends - 1;
	ends &= ends - 1;
	if (ends == 0)
		return 0;
	length = (size_t)__builtin_ctz(ends) + 1;
	mask = ~(pt_uint128)0 >> (128 - 8 * length);
	key->low = low & (uint64_t)mask;
	key->high = high & (uint64_t)(mask >> 64);
	return length;
}

/*
 * A chunk repeats a few thousand frames many times, so look each up by its
 * bytes. A frame is cached only if the guess of its length was right, which
 * makes this safe for any layout.
 */
static inline uint32_t
take_frame(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_field *field)
{
	struct pt_jfr_cached_frame key = {.chunk_number = k->chunk_number};
	const uint8_t *start = c->p;
	uint64_t unknown;
	/* The input has padding, so this may look past the chunk's end. */
	const size_t length = guess_frame(start, &key);
	struct pt_jfr_cached_frame *slot =
	    &k->frame_cache[(key.low ^ key.low >> 29 ^ key.high << 40) *
		    0x9e3779b97f4a7c15 >>
		(64 - FRAME_CACHE_BITS)];

	if (slot->low == key.low && slot->high == key.high &&
	    slot->chunk_number == key.chunk_number && length > 0 &&
	    length <= pt_cursor_left(c)) {
		c->p += length;
		return slot->frame;
	}
	unknown = k->unknown_frames;
	key.frame = convert_frame(k, c, field->type, 0);
	if (length > 0 && c->p == start + length &&
	    k->unknown_frames == unknown)
		*slot = key;
	return key.frame;
}

static uint32_t
take_pooled_frame(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_field *field)
{
	const struct pt_jfr_field one = {.type = field->type, .pooled = true};
	const struct pt_jfr_value v = {&one, {pt_jfr_integer(c, "a frame")}};
	const uint32_t id = resolve(k, v, PT_JFR_AS_FRAME, convert_frame, 0);

	return id != 0 ?
	    id :
	    pt_add_function(k->chunk->d->section, PT_STR("[unknown]"));
}

/* The node for k->frames, leaf first. It often starts as the last stack did. */
static uint32_t
add_stack(struct pt_jfr_constants *k, size_t depth)
{
	struct pt_section *s = k->chunk->d->section;
	const size_t limit = PT_MIN(depth, k->path_len);
	uint32_t node = 0;
	size_t i = 0;

	while (
	    i < limit && s->nodes[k->path[i]].frame == k->frames[depth - 1 - i])
		node = k->path[i++];
	for (; i < depth; i++)
		k->path[i] = node =
		    pt_add_node(s, node, k->frames[depth - 1 - i]);
	k->path_len = depth;
	return node;
}

static uint32_t
convert_stack(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned nesting)
{
	struct pt_decoder *d = k->chunk->d;
	struct pt_jfr_value values[PT_JFR_ROLES];
	const struct pt_jfr_field *field;
	struct pt_cursor list;
	size_t depth;

	(void)nesting;
	pt_jfr_read_record(k->chunk, c, type, values);
	if ((field = values[PT_JFR_FRAMES].field) == NULL || !field->array)
		return 0;
	list = pt_jfr_cursor_at(k->chunk, values[PT_JFR_FRAMES].at);
	if ((depth = pt_jfr_count(&list, "a stack's depth")) > PT_MAX_DEPTH)
		pt_cursor_fail(&list, 0,
		    "a stack is deeper than the limit of %d frames",
		    PT_MAX_DEPTH);
	if (list.failed ||
	    !pt_cursor_check(&list,
		PT_DECODER_GROW(
		    d, k->frames, k->frames_cap, depth + 1, c->e)) ||
	    !pt_cursor_check(&list,
		PT_DECODER_GROW(d, k->path, k->path_cap, depth + 1, c->e)))
		return 0;
	for (size_t i = 0; i < depth; i++)
		k->frames[i] = field->pooled ?
		    take_pooled_frame(k, &list, field) :
		    take_frame(k, &list, field);
	if (pt_jfr_number(values[PT_JFR_TRUNCATED]) != 0)
		k->frames[depth++] =
		    pt_add_function(d->section, PT_STR("[truncated]"));
	return add_stack(k, depth);
}

uint32_t
pt_jfr_stack(struct pt_jfr_constants *k, struct pt_jfr_value v)
{
	return resolve(k, v, PT_JFR_AS_STACK, convert_stack, 0);
}

/* A program may have millions of virtual threads: the unnamed are one row. */
static uint32_t
convert_thread(struct pt_jfr_constants *k, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	struct pt_decoder *d = k->chunk->d;
	struct pt_jfr_value values[PT_JFR_ROLES];
	struct pt_thread_spec spec = {0};
	char room[PT_NUMBER_MAX];
	struct thread thread;
	uint32_t id, row;

	(void)depth;
	pt_jfr_read_record(k->chunk, c, type, values);
	thread.tid = (uint64_t)pt_jfr_number(values[PT_JFR_OS_THREAD_ID]);
	if ((thread.name = pt_jfr_text(k, values[PT_JFR_JAVA_NAME])) == 0)
		thread.name = pt_jfr_text(k, values[PT_JFR_OS_NAME]);
	if (thread.name == 0 && pt_jfr_number(values[PT_JFR_VIRTUAL]) != 0)
		thread = (struct thread){
		    pt_add_string(d->section, PT_STR("[virtual threads]")), 0};
	if (pt_keys_add(&k->threads, &thread, sizeof(thread), &id) == -1)
		return out_of_memory(k);
	if ((row = pt_ids_get(&k->thread_rows, id)) != 0)
		return row;
	spec.name = pt_string(d->section, (uint32_t)thread.name);
	if (thread.tid != 0)
		spec.tid = pt_id_text(room, thread.tid);
	if (!pt_section_charge(d->section, spec.name.len + sizeof(thread)))
		return 0;
	row = pt_decoder_thread(d, spec);
	return pt_ids_set(&k->thread_rows, id, row) == -1 ? out_of_memory(k) :
							    row;
}

uint32_t
pt_jfr_thread(struct pt_jfr_constants *k, struct pt_jfr_value v)
{
	return resolve(k, v, PT_JFR_AS_THREAD, convert_thread, 0);
}

/* Spell a class as Java does: [[B is byte[][]. */
static void
add_java_type(struct pt_buf *to, struct pt_str name)
{
	static const char letters[] = "BCDFIJSZ";
	static const char *const primitives[] = {"byte", "char", "double",
	    "float", "int", "long", "short", "boolean"};
	const char *letter;
	size_t rank = 0;

	while (rank < name.len && name.p[rank] == '[')
		rank++;
	name = pt_str_from(name, rank);
	if (rank > 0 && name.len == 1 &&
	    (letter = memchr(letters, name.p[0], sizeof(letters) - 1)) != NULL)
		name = pt_cstr(primitives[letter - letters]);
	else if (rank > 0 && pt_str_starts(name, "L") && pt_str_ends(name, ";"))
		name = pt_str(name.p + 1, name.len - 2);
	add_dotted(to, name);
	while (rank-- > 0)
		pt_buf_add(to, PT_STR("[]"));
}

uint32_t
pt_jfr_labels(struct pt_jfr_constants *k, struct pt_jfr_value state_value,
    struct pt_jfr_value class_value)
{
	struct pt_decoder *d = k->chunk->d;
	const uint32_t state = pt_jfr_text(k, state_value);
	const uint32_t class =
	    resolve(k, class_value, PT_JFR_AS_CLASS, convert_class, 0);
	uint32_t id = pt_map_get(&k->label_sets, pt_pair(state, class));
	struct pt_str name = pt_string(d->section, state);

	if (id != 0)
		return id - 1;
	if (class != 0) {
		add_java_type(&k->text, pt_string(d->section, class));
		pt_label_add(
		    &d->scratch, PT_STR("class"), pt_buf_str(&k->text));
		k->text.len = 0;
	}
	if (pt_str_starts(name, "STATE_"))
		name = pt_str_from(name, strlen("STATE_"));
	if (state != 0)
		pt_label_add(&d->scratch, PT_STR("state"), name);
	pt_section_charge(d->section, d->scratch.len);
	id = pt_add_labels(d->section, &d->scratch);
	if (k->text.failed ||
	    pt_map_put(&k->label_sets, pt_pair(state, class), id + 1) == -1)
		return out_of_memory(k);
	return id;
}

static bool
has_kernel_frame_type(struct pt_jfr_constants *k, struct pt_jfr_type *type)
{
	const struct pt_jfr_field field = {.type = type, .pooled = true};

	for (size_t i = 0; i < type->pool.size; i++) {
		const struct pt_jfr_value v = {
		    &field, {type->pool.slots[i].key}};

		if (type->pool.slots[i].id != 0 &&
		    pt_str_is(
			pt_string(k->chunk->d->section, pt_jfr_text(k, v)),
			"Kernel"))
			return true;
	}
	return false;
}

void
pt_jfr_begin_constants(struct pt_jfr_constants *k)
{
	k->chunk_number++;
	k->has_c_frames = false;
	for (size_t i = 0; i < k->chunk->ntypes; i++)
		if (pt_str_ends(k->chunk->types[i].name, ".FrameType") &&
		    has_kernel_frame_type(k, &k->chunk->types[i]))
			k->has_c_frames = true;
	if (k->frame_cache == NULL &&
	    (k->frame_cache = calloc((size_t)1 << FRAME_CACHE_BITS,
		 sizeof(*k->frame_cache))) == NULL)
		out_of_memory(k);
}

void
pt_jfr_constants_free(struct pt_jfr_constants *k)
{
	pt_buf_free(&k->text);
	pt_keys_free(&k->methods);
	pt_keys_free(&k->threads);
	pt_ids_free(&k->thread_rows);
	pt_map_free(&k->label_sets);
	free(k->method_frames);
	free(k->frame_cache);
	free(k->frames);
	free(k->path);
}
