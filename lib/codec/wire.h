/* The protobuf wire format, as far as profile.proto needs it. */
#ifndef PT_CODEC_WIRE_H
#define PT_CODEC_WIRE_H

#include <stdint.h>

#include "base/buf.h"
#include "base/varint.h"

#define PT_VARINT_MAX 10

enum pt_wire_type {
	PT_WIRE_VARINT = 0,
	PT_WIRE_FIXED64 = 1,
	PT_WIRE_BYTES = 2,
	PT_WIRE_FIXED32 = 5,
};

enum pt_wire_fault {
	PT_WIRE_OK,
	PT_WIRE_CUT_SHORT,
	PT_WIRE_LONG_VARINT,
	PT_WIRE_BAD_KEY,
	PT_WIRE_WRONG_TYPE,
};

/* What is left of a message. After a fault, p is where that is. */
struct pt_wire {
	const uint8_t *p, *end;
	enum pt_wire_fault fault;
};

struct pt_wire_field {
	const uint8_t *start;
	uint64_t number;
	enum pt_wire_type type;
	uint64_t value;      /* of a varint */
	struct pt_str bytes; /* what follows the key and any length */
};

static inline struct pt_wire
pt_wire(struct pt_str message)
{
	const uint8_t *p = (const uint8_t *)message.p;

	return (struct pt_wire){p, p + message.len, PT_WIRE_OK};
}

/* Returns false, as do all below after a fault. */
static inline bool
pt_wire_fail(struct pt_wire *w, const uint8_t *at, enum pt_wire_fault fault)
{
	w->p = at;
	w->fault = fault;
	return false;
}

static inline __attribute__((always_inline)) bool
pt_wire_varint(struct pt_wire *w, uint64_t *value)
{
	const uint8_t *p = w->p;

	/*
	 * Most varints have one or two bytes, unpredictably, so avoid a branch.
	 */
	if (w->end - p >= 2 && (p[0] & p[1]) < 0x80) {
		const unsigned more = p[0] >> 7;

		*value = (p[0] & 0x7fU) | ((unsigned)p[1] << 7 & -more);
		w->p += 1 + more;
		return true;
	}
	*value = 0;
	for (unsigned shift = 0; shift < 64; shift += 7) {
		if (p == w->end)
			return pt_wire_fail(w, w->p, PT_WIRE_CUT_SHORT);
		*value |= (uint64_t)(*p & 0x7f) << shift;
		if (*p++ < 0x80) {
			w->p = p;
			return true;
		}
	}
	return pt_wire_fail(w, w->p, PT_WIRE_LONG_VARINT);
}

/* The next field; false at the end too. */
static inline __attribute__((always_inline)) bool
pt_wire_next(struct pt_wire *w, struct pt_wire_field *f)
{
	uint64_t key;

	f->start = w->p;
	if (w->p == w->end)
		return false;
	if (*w->p < 0x80)
		key = *w->p++;
	else if (!pt_wire_varint(w, &key))
		return false;
	f->number = key >> 3;
	f->type = (enum pt_wire_type)(key & 7);
	f->bytes.p = (const char *)w->p;
	if (f->type == PT_WIRE_VARINT || f->type == PT_WIRE_BYTES) {
		if (!pt_wire_varint(w, &f->value))
			return false;
	} else if (f->type == PT_WIRE_FIXED64 || f->type == PT_WIRE_FIXED32) {
		f->value = f->type == PT_WIRE_FIXED64 ? 8 : 4;
	} else {
		return pt_wire_fail(w, f->start, PT_WIRE_BAD_KEY);
	}
	if (f->type == PT_WIRE_VARINT) {
		f->bytes.len = (size_t)((const char *)w->p - f->bytes.p);
		return true;
	}
	if (f->value > (size_t)(w->end - w->p))
		return pt_wire_fail(w, f->start, PT_WIRE_CUT_SHORT);
	f->bytes = pt_str(w->p, f->value);
	w->p += f->value;
	return true;
}

static inline bool
pt_wire_expect(
    struct pt_wire *w, const struct pt_wire_field *f, enum pt_wire_type type)
{
	return f->type == type || pt_wire_fail(w, f->start, PT_WIRE_WRONG_TYPE);
}

/* For repeated integers: either way, the field's bytes are a run of them. */
static inline bool
pt_wire_expect_list(struct pt_wire *w, const struct pt_wire_field *f)
{
	return f->type == PT_WIRE_BYTES || pt_wire_expect(w, f, PT_WIRE_VARINT);
}

/* Read a message whose fields below count are all varints, by their number. */
bool pt_wire_numbers(struct pt_wire *, uint64_t *fields, size_t count);

/*
 * The same, but quicker, if the fields are in order and none is repeated or
 * unknown. Otherwise it returns false, and sets no fault.
 */
static inline __attribute__((always_inline)) bool
pt_wire_ordered_numbers(struct pt_wire w, uint64_t *fields, size_t count)
{
	fields[0] = 0;
#pragma GCC unroll 8
	for (size_t number = 1; number < count; number++) {
		fields[number] = 0;
		if (w.p == w.end || *w.p != (number << 3 | PT_WIRE_VARINT))
			continue;
		w.p++;
		if (!pt_wire_varint(&w, &fields[number]))
			return false;
	}
	return w.p == w.end;
}

const char *pt_wire_cause(enum pt_wire_fault);

/* Returns the end of what it wrote. */
static inline char *
pt_wire_put_varint(char *p, uint64_t value)
{
	return pt_varint_put(p, value);
}

/* Each appends a field. A number that is 0 is left out, which means 0. */
void pt_wire_add_number(struct pt_buf *, unsigned field, uint64_t);
void pt_wire_add_bytes(struct pt_buf *, unsigned field, struct pt_str);
/* A message that pt_wire_numbers reads. */
void pt_wire_add_numbers(
    struct pt_buf *, unsigned field, const uint64_t *fields, size_t count);
/* The contents of the second buffer, and its failure. This empties it. */
void pt_wire_add_message(struct pt_buf *, unsigned field, struct pt_buf *);

#endif
