#include "codec/wire.h"

/* More than any message of numbers has. */
#define FIELDS_MAX 16

bool
pt_wire_numbers(struct pt_wire *message, uint64_t *fields, size_t count)
{
	struct pt_wire w = *message; /* a copy can stay in registers */
	struct pt_wire_field f;

	memset(fields, 0, count * sizeof(*fields));
	while (pt_wire_next(&w, &f)) {
		if (f.number == 0 || f.number >= count)
			continue;
		if (!pt_wire_expect(&w, &f, PT_WIRE_VARINT))
			break;
		fields[f.number] = f.value;
	}
	*message = w;
	return w.fault == PT_WIRE_OK;
}

const char *
pt_wire_cause(enum pt_wire_fault fault)
{
	static const char *const causes[] = {
	    [PT_WIRE_OK] = "is valid",
	    [PT_WIRE_CUT_SHORT] = "is cut short",
	    [PT_WIRE_LONG_VARINT] = "has a number of more than ten bytes",
	    [PT_WIRE_BAD_KEY] = "has a field of no known wire type",
	    [PT_WIRE_WRONG_TYPE] = "has a field of the wrong wire type",
	};

	return causes[fault];
}

static char *
put_field(char *p, size_t field, enum pt_wire_type type, uint64_t value)
{
	return pt_wire_put_varint(
	    pt_wire_put_varint(p, field << 3 | type), value);
}

static void
add_field(struct pt_buf *b, unsigned field, enum pt_wire_type type, uint64_t n)
{
	char *room = pt_buf_reserve(b, 2 * PT_VARINT_MAX);

	if (room != NULL)
		b->len += (size_t)(put_field(room, field, type, n) - room);
}

void
pt_wire_add_number(struct pt_buf *b, unsigned field, uint64_t value)
{
	if (value != 0)
		add_field(b, field, PT_WIRE_VARINT, value);
}

void
pt_wire_add_bytes(struct pt_buf *b, unsigned field, struct pt_str bytes)
{
	add_field(b, field, PT_WIRE_BYTES, bytes.len);
	pt_buf_add(b, bytes);
}

void
pt_wire_add_numbers(
    struct pt_buf *b, unsigned field, const uint64_t *fields, size_t count)
{
	char message[FIELDS_MAX * (1 + PT_VARINT_MAX)], *p = message;

	for (size_t i = 1; i < count; i++)
		if (fields[i] != 0)
			p = put_field(p, i, PT_WIRE_VARINT, fields[i]);
	pt_wire_add_bytes(b, field, pt_str(message, (size_t)(p - message)));
}

void
pt_wire_add_message(struct pt_buf *b, unsigned field, struct pt_buf *message)
{
	pt_wire_add_bytes(b, field, pt_buf_str(message));
	b->failed |= message->failed;
	message->len = 0;
}
