/* The part of Python's marshal encoding that profiles use. */
#ifndef PT_FORMAT_PSTATS_MARSHAL_H
#define PT_FORMAT_PSTATS_MARSHAL_H

#include "codec/cursor.h"
#include "codec/decoder.h"

/* Set in a type byte if the object may be referred to later. */
#define PT_MARSHAL_REFERRED 0x80

/* No tuple in a profile is longer. */
#define PT_MARSHAL_TUPLE_MAX 5

struct pt_marshal_object {
	enum pt_marshal_kind {
		PT_MARSHAL_UNFINISHED,
		PT_MARSHAL_INTEGER,
		PT_MARSHAL_REAL,
		PT_MARSHAL_STRING,
		PT_MARSHAL_TUPLE,
		PT_MARSHAL_DICT, /* only its start: the items follow */
		PT_MARSHAL_END,  /* of a dictionary */
	} kind;
	uint32_t count; /* of a tuple's items */
	union {
		int64_t integer;
		double real;
		uint32_t string; /* of the section */
		uint32_t first;  /* a tuple's first item, in `objects` */
	};
};

/* Set d and cursor; the rest starts as zeros. */
struct pt_marshal {
	struct pt_decoder *d;
	struct pt_cursor cursor;
	struct pt_marshal_table {
		struct pt_marshal_object *at;
		size_t count, cap;
	} objects, referred, interned;
};

/*
 * Read the next object. Dictionaries are not built: reading stops after their
 * first byte, so in a tuple one can only be the last item. A reference to a
 * dictionary is an error. Failure is in the cursor.
 */
struct pt_marshal_object pt_marshal_next(struct pt_marshal *);
void pt_marshal_free(struct pt_marshal *);

static inline struct pt_marshal_object
pt_marshal_item(
    const struct pt_marshal *m, struct pt_marshal_object tuple, uint32_t i)
{
	return m->objects.at[tuple.first + i];
}

#endif
