/* Reading the values of a chunk, by the layouts in its metadata. */
#include "codec/code_units.h"
#include "format/jfr/chunk.h"

#define EACH_BYTE 0x0101010101010101u

enum string_kind {
	STRING_NULL,
	STRING_EMPTY,
	STRING_POOLED,
	STRING_UTF8,
	STRING_UTF16,
	STRING_LATIN1,
};

/* An integer that ends within the next eight bytes, without a branch on where.
 */
static inline uint64_t
integer_in_word(struct pt_cursor *c)
{
	const uint64_t word = pt_load64(c->p), ends = ~word & PT_JFR_TOP_BITS;
	uint64_t x = word & (ends ^ (ends - 1)) & ~PT_JFR_TOP_BITS;

	c->p += __builtin_ctzll(ends) / 8 + 1;
	x = (x & 0x007f007f007f007f) | (x & 0x7f007f007f007f00) >> 1;
	x = (x & 0x00003fff00003fff) | (x & 0x3fff00003fff0000) >> 2;
	return (x & 0x000000000fffffff) | (x & 0x0fffffff00000000) >> 4;
}

uint64_t
pt_jfr_long_integer(struct pt_cursor *c, const char *what)
{
	const uint8_t *p = c->p;
	uint64_t value = 0;

	if (c->end - p >= 8 && (~pt_load64(p) & PT_JFR_TOP_BITS) != 0)
		return integer_in_word(c);
	for (unsigned shift = 0; p != c->end; shift += 7) {
		const uint64_t byte = *p++;

		if (byte < 0x80 || shift == 56) {
			c->p = p;
			return value | byte << shift;
		}
		value |= (byte & 0x7f) << shift;
	}
	pt_cursor_take(c, pt_cursor_left(c) + 1, what);
	return 0;
}

/*
 * Most of a recording is the integers of stack frames, so count their last
 * bytes a word at a time. An integer of nine bytes has no such mark, and is
 * read the usual way.
 */
static void
skip_integers(struct pt_cursor *c, size_t count)
{
	for (; count > 0 && !c->failed; count--) {
		const uint8_t *p = c->p;
		unsigned unfinished = 0; /* bytes of an integer before p */

		for (; c->end - p >= 8; p += 8) {
			const uint64_t ends = ~pt_load64(p) & PT_JFR_TOP_BITS;
			/* Each byte has the number of ends up to it. */
			const uint64_t sums = (ends >> 7) * EACH_BYTE;

			if (ends == 0 ||
			    unfinished + (unsigned)__builtin_ctzll(ends) / 8 >=
				8)
				break;
			if (sums >> 56 >= count) {
				const uint64_t enough =
				    (sums + (0x80 - count) * EACH_BYTE) &
				    PT_JFR_TOP_BITS;

				c->p = p + __builtin_ctzll(enough) / 8 + 1;
				return;
			}
			count -= sums >> 56;
			unfinished = (unsigned)__builtin_clzll(ends) / 8;
		}
		c->p = p - unfinished;
		pt_jfr_integer(c, "a number");
	}
}

/* The JVM's UTF-8 has C0 80 for NUL, and three bytes for each surrogate. */
static void
add_modified_utf8(struct pt_buf *to, struct pt_str text)
{
	const uint8_t *p = (const uint8_t *)text.p;
	size_t done = 0;
	const bool plain = memchr(p, 0xed, text.len) == NULL &&
	    memchr(p, 0xc0, text.len) == NULL;

	for (size_t i = 0; !plain && i + 1 < text.len; i++) {
		const bool is_nul = p[i] == 0xc0 && p[i + 1] == 0x80;

		if (!is_nul &&
		    (p[i] != 0xed || i + 2 == text.len || p[i + 1] >> 4 != 0xb))
			continue;
		pt_buf_add(to, pt_str(p + done, i - done));
		pt_add_code_unit(to,
		    is_nul ? 0 :
			     (uint16_t)(0xd000 | (p[i + 1] & 0x3f) << 6 |
				 (p[i + 2] & 0x3f)));
		i += is_nul ? 1 : 2;
		done = i + 1;
	}
	pt_buf_add(to, pt_str_from(text, done));
}

bool
pt_jfr_read_string(struct pt_cursor *c, struct pt_buf *to, uint64_t *key)
{
	const uint8_t kind = pt_cursor_u8(c, "a string");
	struct pt_str bytes;
	size_t length;

	if (kind > STRING_LATIN1)
		pt_cursor_fail(c, 1,
		    "damaged: a string has the unknown encoding %d", kind);
	if (kind == STRING_POOLED)
		*key = pt_jfr_integer(c, "a string's key");
	if (kind <= STRING_POOLED)
		return kind == STRING_POOLED;
	length = pt_jfr_count(c, "a string's length");
	if (kind == STRING_UTF16) {
		for (size_t i = 0; to != NULL && i < length; i++)
			pt_add_code_unit(
			    to, (uint16_t)pt_jfr_integer(c, "a string"));
		skip_integers(c, to == NULL ? length : 0);
		return false;
	}
	bytes = pt_cursor_bytes(c, length, "a string");
	if (to != NULL && kind == STRING_UTF8)
		add_modified_utf8(to, bytes);
	else if (to != NULL)
		for (size_t i = 0; i < bytes.len; i++)
			pt_add_code_unit(to, (uint8_t)bytes.p[i]);
	return false;
}

static void skip_field(const struct pt_jfr_chunk *, struct pt_cursor *,
    const struct pt_jfr_field *, unsigned depth);

/* Every value takes a byte or more, so the work follows the bytes. */
static void
skip_value(const struct pt_jfr_chunk *chunk, struct pt_cursor *c,
    const struct pt_jfr_type *type, unsigned depth)
{
	uint64_t key;

	switch (type->encoding) {
	case PT_JFR_LONG:
	case PT_JFR_INT:
		pt_jfr_integer(c, "a number");
		break;
	case PT_JFR_BYTE:
		pt_cursor_take(c, 1, "a byte");
		break;
	case PT_JFR_FLOAT:
		pt_cursor_take(c, 4, "a float");
		break;
	case PT_JFR_DOUBLE:
		pt_cursor_take(c, 8, "a double");
		break;
	case PT_JFR_STRING:
		pt_jfr_read_string(c, NULL, &key);
		break;
	case PT_JFR_STRUCT:
		if (depth > 0 && type->nfields == 0)
			pt_cursor_fail(c, 0,
			    "damaged: the type %.*s has no fields",
			    PT_STR_ARG(type->name));
		if (depth == PT_JFR_MAX_NESTING)
			pt_cursor_fail(c, 0,
			    "damaged: values of the type %.*s nest more than %d deep",
			    PT_STR_ARG(type->name), PT_JFR_MAX_NESTING);
		for (size_t i = 0; i < type->nfields && !c->failed; i++)
			skip_field(chunk, c,
			    &chunk->fields[type->first_field + i], depth + 1);
		break;
	}
}

static bool
has_type(struct pt_cursor *c, const struct pt_jfr_field *field)
{
	if (field->type == NULL)
		pt_cursor_fail(c, 0,
		    "damaged: a field has the type %" PRIu64
		    ", which the metadata lacks",
		    field->type_id);
	return field->type != NULL;
}

static void
skip_field(const struct pt_jfr_chunk *chunk, struct pt_cursor *c,
    const struct pt_jfr_field *field, unsigned depth)
{
	size_t count = field->array ? pt_jfr_count(c, "an array's length") : 1;

	if (!field->array && field->pooled)
		pt_jfr_integer(c, "a number");
	else if (field->pooled)
		skip_integers(c, count);
	else if (!has_type(c, field))
		return;
	else if (field->type->only_integers)
		skip_integers(c, count * field->type->nfields);
	else
		for (; count > 0 && !c->failed; count--)
			skip_value(chunk, c, field->type, depth);
}

void
pt_jfr_read_record(const struct pt_jfr_chunk *chunk, struct pt_cursor *c,
    const struct pt_jfr_type *type, struct pt_jfr_value values[PT_JFR_ROLES])
{
	/* A memset of this size becomes an instruction that is slow to start.
	 */
#pragma GCC unroll 32
	for (size_t i = 0; i < PT_JFR_ROLES; i++)
		values[i] = (struct pt_jfr_value){0};
	for (size_t i = 0; i < type->nfields && !c->failed; i++) {
		const struct pt_jfr_field *field =
		    &chunk->fields[type->first_field + i];
		struct pt_jfr_value value = {field, .at = c->p};

		if (field->type == NULL || !pt_jfr_is_number(field))
			skip_field(chunk, c, field, 1);
		else if (!field->pooled && field->type->encoding == PT_JFR_BYTE)
			value.number = pt_cursor_u8(c, "a field");
		else
			value.number = pt_jfr_integer(c, "a field");
		if (field->type != NULL)
			values[field->role] = value;
	}
}

static int
add_constant(struct pt_jfr_chunk *chunk, const struct pt_jfr_type *type,
    uint64_t key, struct pt_str bytes)
{
	const size_t id = chunk->nconstants + 1, cap = chunk->constants_cap;

	if (PT_DECODER_GROW(chunk->d, chunk->constants, chunk->constants_cap,
		id + 1, chunk->all.e) == -1)
		return -1;
	if (chunk->constants_cap > cap)
		pt_section_charge(chunk->d->section,
		    (chunk->constants_cap - cap) * sizeof(*type->pool.slots));
	if (id > UINT32_MAX)
		return pt_nomem(chunk->all.e);
	chunk->constants[id] = (struct pt_jfr_constant){.type = type,
	    .key = key,
	    .at = (const uint8_t *)bytes.p,
	    .size = bytes.len};
	chunk->nconstants = id;
	return 0;
}

/* Make the constants from this one on known by their keys. */
static int
index_constants(struct pt_jfr_chunk *chunk, struct pt_map *pool, size_t id)
{
	for (; id <= chunk->nconstants; id++) {
		if (id + PT_JFR_KEYS_AHEAD <= chunk->nconstants)
			pt_map_prefetch(
			    pool, chunk->constants[id + PT_JFR_KEYS_AHEAD].key);
		if (pt_map_put(pool, chunk->constants[id].key, (uint32_t)id) ==
		    -1)
			return pt_nomem(chunk->all.e);
	}
	return 0;
}

static void
read_pool(struct pt_jfr_chunk *chunk, struct pt_cursor *c)
{
	const uint64_t id = pt_jfr_integer(c, "a constant pool's type");
	struct pt_jfr_type *type = pt_jfr_find_type(chunk, id);
	size_t count = pt_jfr_count(c, "a count of constants");
	const size_t first = chunk->nconstants + 1;

	if (type == NULL && count > 0) {
		pt_cursor_fail(c, 0,
		    "damaged: a constant pool has the type %" PRIu64
		    ", which the metadata lacks",
		    id);
		return;
	}
	for (; count > 0 && !c->failed; count--) {
		const uint64_t key = pt_jfr_integer(c, "a constant's key");
		const uint8_t *at = c->p;

		skip_value(chunk, c, type, 0);
		if (!c->failed)
			pt_cursor_check(c,
			    add_constant(chunk, type, key,
				pt_str(at, (size_t)(c->p - at))));
	}
	if (type != NULL && !c->failed)
		pt_cursor_check(c, index_constants(chunk, &type->pool, first));
}

void
pt_jfr_read_checkpoint(struct pt_jfr_chunk *chunk, struct pt_cursor *event)
{
	/* Its time, its duration, and the distance to the one before. */
	skip_integers(event, 3);
	pt_cursor_take(event, 1, "a checkpoint's flags");
	for (size_t n = pt_jfr_count(event, "a count of constant pools");
	     n > 0 && !event->failed; n--)
		read_pool(chunk, event);
}
