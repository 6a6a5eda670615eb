#include "format/pstats/marshal.h"

#include <stdlib.h>

#include "base/limits.h"

#define LONG_DIGIT_BITS 15

static bool
append(struct pt_marshal *m, struct pt_marshal_table *table,
    struct pt_marshal_object object)
{
	if (m->cursor.failed ||
	    !pt_cursor_check(&m->cursor,
		PT_DECODER_GROW(m->d, table->at, table->cap, table->count + 1,
		    m->cursor.e)))
		return false;
	table->at[table->count++] = object;
	return true;
}

static struct pt_marshal_object
integer(int64_t value)
{
	return (struct pt_marshal_object){PT_MARSHAL_INTEGER, .integer = value};
}

/* A signed count of digits, and the digits with the lowest first. */
static struct pt_marshal_object
read_long(struct pt_cursor *c)
{
	const int64_t size = (int32_t)pt_cursor_u32(c, "an integer's length");
	pt_uint128 value = 0;

	for (int64_t i = 0; i < PT_MIN(llabs(size), 5); i++)
		value |= (pt_uint128)pt_cursor_u16(c, "an integer")
		    << (i * LONG_DIGIT_BITS);
	if (llabs(size) > 5 || value > INT64_MAX) {
		pt_cursor_set_error(c, 0, "an integer overflows 64 bits");
		return integer(0);
	}
	return integer(size < 0 ? -(int64_t)value : (int64_t)value);
}

static struct pt_marshal_object
read_real(struct pt_cursor *c)
{
	const uint64_t bits = pt_cursor_u64(c, "a number");
	struct pt_marshal_object object = {.kind = PT_MARSHAL_REAL};

	memcpy(&object.real, &bits, sizeof(bits));
	return object;
}

static struct pt_marshal_object
read_string(struct pt_marshal *m, size_t length_size)
{
	struct pt_cursor *c = &m->cursor;
	const size_t len = pt_cursor_uint(c, length_size, "a string's length");

	if (len > PT_MAX_NAME)
		pt_cursor_set_error(c, length_size,
		    "a string of %zu bytes is longer than the limit of %zu",
		    len, PT_MAX_NAME);
	return (struct pt_marshal_object){PT_MARSHAL_STRING,
	    .string = pt_add_string(
		m->d->section, pt_cursor_bytes(c, len, "a string"))};
}

static struct pt_marshal_object
read_reference(struct pt_cursor *c, const struct pt_marshal_table *table)
{
	const uint32_t index = pt_cursor_u32(c, "a reference");

	if (index < table->count &&
	    table->at[index].kind != PT_MARSHAL_UNFINISHED)
		return table->at[index];
	pt_cursor_set_error(
	    c, 4, "reference %" PRIu32 " is to no usable object", index);
	return integer(0);
}

/* Anything but a tuple, whose type byte has been read. */
static struct pt_marshal_object
read_simple(struct pt_marshal *m, int type)
{
	struct pt_cursor *c = &m->cursor;
	struct pt_marshal_object string;

	switch (type) {
	case '{':
		return (struct pt_marshal_object){.kind = PT_MARSHAL_DICT};
	case '0':
		return (struct pt_marshal_object){.kind = PT_MARSHAL_END};
	case 'i':
		return integer((int32_t)pt_cursor_u32(c, "an integer"));
	case 'I':
		return integer((int64_t)pt_cursor_u64(c, "an integer"));
	case 'l':
		return read_long(c);
	case 'g':
		return read_real(c);
	case 'z':
	case 'Z':
		return read_string(m, 1);
	case 'a':
	case 'A':
	case 's':
	case 'u':
		return read_string(m, 4);
	case 't':
		string = read_string(m, 4);
		append(m, &m->interned, string);
		return string;
	case 'r':
		return read_reference(c, &m->referred);
	case 'R':
		return read_reference(c, &m->interned);
	case 'c':
		pt_cursor_set_error(c, 1,
		    "a code object, as python -m profile writes; record with python -m cProfile");
		return integer(0);
	default:
		pt_cursor_set_error(
		    c, 1, "a profile has no object of type 0x%02x", type);
		return integer(0);
	}
}

/* An object's place among the referred ones is taken before its parts'. */
static size_t
reserve_place(struct pt_marshal *m, int type_byte)
{
	if ((type_byte & PT_MARSHAL_REFERRED) == 0 ||
	    !append(m, &m->referred, (struct pt_marshal_object){0}))
		return SIZE_MAX;
	return m->referred.count - 1;
}

static struct pt_marshal_object
read_item(struct pt_marshal *m, int type_byte)
{
	const size_t place = reserve_place(m, type_byte);
	const struct pt_marshal_object object =
	    read_simple(m, type_byte & ~PT_MARSHAL_REFERRED);

	if (place != SIZE_MAX && object.kind != PT_MARSHAL_DICT)
		m->referred.at[place] = object;
	return object;
}

struct pt_marshal_object
pt_marshal_next(struct pt_marshal *m)
{
	struct pt_cursor *c = &m->cursor;
	const int type_byte = pt_cursor_u8(c, "an object's type");
	const int type = type_byte & ~PT_MARSHAL_REFERRED;
	const size_t count_size = type == ')' ? 1 : 4;
	struct pt_marshal_object tuple = {
	    PT_MARSHAL_TUPLE, .first = (uint32_t)m->objects.count};
	struct pt_marshal_object item = {0};
	size_t place;

	if (type != ')' && type != '(')
		return read_item(m, type_byte);
	place = reserve_place(m, type_byte);
	tuple.count =
	    (uint32_t)pt_cursor_uint(c, count_size, "a tuple's length");
	if (tuple.count > PT_MARSHAL_TUPLE_MAX)
		pt_cursor_set_error(c, count_size,
		    "a profile has no tuple of %" PRIu32 " items", tuple.count);
	for (uint32_t i = 0; i < tuple.count && !c->failed; i++) {
		item = read_item(m, pt_cursor_u8(c, "an object's type"));
		append(m, &m->objects, item);
	}
	if (c->failed)
		return integer(0);
	if (place != SIZE_MAX && item.kind != PT_MARSHAL_DICT)
		m->referred.at[place] = tuple;
	return tuple;
}

void
pt_marshal_free(struct pt_marshal *m)
{
	free(m->objects.at);
	free(m->referred.at);
	free(m->interned.at);
}
