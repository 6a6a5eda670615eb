/*
 * One chunk of a Java Flight Recorder file, in memory. A chunk describes its
 * own types, and has its own constants and clock; none of them carry over to
 * the next. All failures go to the cursor `all`.
 */
#ifndef PT_FORMAT_JFR_CHUNK_H
#define PT_FORMAT_JFR_CHUNK_H

#include "codec/cursor.h"
#include "codec/decoder.h"

#define PT_JFR_HEADER_SIZE 68

/* In a word of integers, the bits that say that another byte follows. */
#define PT_JFR_TOP_BITS 0x8080808080808080

/* How deep metadata, values and references to text may nest. Real ones use 5.
 */
#define PT_JFR_MAX_NESTING 32

/* How many constants ahead a loop over them prefetches a key. */
#define PT_JFR_KEYS_AHEAD 16

/* The ids of the two types of event that the metadata does not describe. */
enum {
	PT_JFR_METADATA,
	PT_JFR_CHECKPOINT
};

/* The fields that pt uses, whatever type has them. metadata.c has the names. */
enum pt_jfr_role {
	PT_JFR_UNUSED,
	/* Of events. */
	PT_JFR_START_TIME,
	PT_JFR_STACK_TRACE,
	PT_JFR_THREAD,
	PT_JFR_STATE,
	PT_JFR_CLASS,
	PT_JFR_DURATION,
	PT_JFR_WEIGHT,
	PT_JFR_TLAB_SIZE,
	PT_JFR_SIZE,
	PT_JFR_ID,
	PT_JFR_VALUE,
	/* Of constants. */
	PT_JFR_NAME,
	PT_JFR_TRUNCATED,
	PT_JFR_FRAMES,
	PT_JFR_METHOD,
	PT_JFR_LINE,
	PT_JFR_TYPE,
	PT_JFR_DESCRIPTOR,
	PT_JFR_JAVA_NAME,
	PT_JFR_OS_NAME,
	PT_JFR_OS_THREAD_ID,
	PT_JFR_VIRTUAL,
	PT_JFR_ROLES
};

enum pt_jfr_encoding {
	PT_JFR_STRUCT,
	PT_JFR_LONG,
	PT_JFR_INT,
	PT_JFR_BYTE,
	PT_JFR_FLOAT,
	PT_JFR_DOUBLE,
	PT_JFR_STRING,
};

struct pt_jfr_field {
	struct pt_jfr_type *type; /* NULL if the metadata lacks it */
	uint64_t type_id;
	enum pt_jfr_role role;
	bool pooled; /* the value is the key of a constant */
	bool array;
};

struct pt_jfr_type {
	uint64_t id;
	struct pt_str name;
	enum pt_jfr_encoding encoding;
	size_t first_field, nfields;
	bool only_integers; /* every field is one integer or key */
	struct pt_map pool; /* from keys to constants */

	/* For events.c. */
	const struct pt_jfr_event *event;
	uint64_t nevents;
};

/* What a constant can be turned into. Each is worked out at most once. */
enum pt_jfr_use {
	PT_JFR_AS_TEXT,
	PT_JFR_AS_CLASS,
	PT_JFR_AS_METHOD,
	PT_JFR_AS_FRAME,
	PT_JFR_AS_STACK,
	PT_JFR_AS_THREAD,
	PT_JFR_USES
};

struct pt_jfr_constant {
	const struct pt_jfr_type *type;
	uint64_t key;
	const uint8_t *at;
	size_t size;
	uint32_t known[PT_JFR_USES]; /* an id plus 1, or 0 */
};

struct pt_jfr_chunk {
	struct pt_decoder *d;
	struct pt_cursor all;    /* stays at the header, unless it fails */
	int64_t start, duration; /* nanoseconds; the start counts from 1970 */
	uint64_t start_ticks, frequency;

	/* These keep their memory from one chunk to the next. */
	struct pt_jfr_type *types;
	struct pt_jfr_field *fields;
	struct pt_jfr_constant *constants; /* from 1 */
	size_t ntypes, nfields, nconstants;
	size_t types_cap, fields_cap, constants_cap;
	struct pt_map type_ids; /* to indexes of types, plus 1 */
	struct pt_jfr_type *string_type;
	struct pt_buf metadata; /* the bytes that the types came from */
	bool same_types;        /* as in the chunk before */
	struct pt_buf words;    /* the strings of the metadata, end to end */
	size_t *word_ends, nwords, word_ends_cap;
};

/* A field of one record. All zeros if the record's type has no such field. */
struct pt_jfr_value {
	const struct pt_jfr_field *field;
	union {
		uint64_t number;   /* an integer, a byte or a key */
		const uint8_t *at; /* where any other value starts */
	};
};

/* metadata.c: replace the chunk's types with those of this event. */
void pt_jfr_read_metadata(struct pt_jfr_chunk *, struct pt_cursor *event);
void pt_jfr_forget_types(struct pt_jfr_chunk *);

/* values.c */
uint64_t pt_jfr_long_integer(struct pt_cursor *, const char *what);
/*
 * Read a string, and append it as UTF-8 unless the buffer is NULL. Returns
 * true, and sets *key, if it is a reference to the pool of strings instead.
 */
bool pt_jfr_read_string(struct pt_cursor *, struct pt_buf *, uint64_t *key);
/* Read a record, and keep each field in the value for its role. */
void pt_jfr_read_record(const struct pt_jfr_chunk *, struct pt_cursor *,
    const struct pt_jfr_type *, struct pt_jfr_value[PT_JFR_ROLES]);
/* Note where each constant of this event is. */
void pt_jfr_read_checkpoint(struct pt_jfr_chunk *, struct pt_cursor *event);

/* Seven bits a byte, lowest first, except that a ninth byte has eight. */
static inline uint64_t
pt_jfr_integer(struct pt_cursor *c, const char *what)
{
	if (c->p != c->end && *c->p < 0x80)
		return *c->p++;
	return pt_jfr_long_integer(c, what);
}

/* The length of a list whose items take at least a byte each. */
static inline size_t
pt_jfr_count(struct pt_cursor *c, const char *what)
{
	return pt_cursor_count(c, pt_jfr_integer(c, what), 1, what);
}

/* A cursor from this place in the chunk to its end. */
static inline struct pt_cursor
pt_jfr_cursor_at(struct pt_jfr_chunk *chunk, const uint8_t *at)
{
	struct pt_cursor c = chunk->all;

	c.parent = &chunk->all;
	if (!c.failed)
		c.p = at;
	return c;
}

/* Take the next event from c. The result starts after its size and type. */
static inline struct pt_cursor
pt_jfr_next_event(struct pt_cursor *c, uint64_t *type)
{
	const uint8_t *start = c->p;
	const uint64_t size = pt_jfr_integer(c, "an event's size");
	const size_t used = (size_t)(c->p - start);
	struct pt_cursor event;

	if (size <= used)
		pt_cursor_fail(
		    c, used, "damaged: an event's size is %" PRIu64, size);
	event = pt_cursor_part(c, size - used, "an event");
	*type = pt_jfr_integer(&event, "an event's type");
	return event;
}

static inline struct pt_jfr_type *
pt_jfr_find_type(const struct pt_jfr_chunk *chunk, uint64_t id)
{
	const uint32_t at = pt_map_get(&chunk->type_ids, id);

	return at != 0 ? &chunk->types[at - 1] : NULL;
}

/* Whether the value is in `number`. The field's type must be known. */
static inline bool
pt_jfr_is_number(const struct pt_jfr_field *field)
{
	return !field->array &&
	    (field->pooled || field->type->encoding == PT_JFR_LONG ||
		field->type->encoding == PT_JFR_INT ||
		field->type->encoding == PT_JFR_BYTE);
}

/* The value as a signed number, or 0 if it is absent or something else. */
static inline int64_t
pt_jfr_number(struct pt_jfr_value v)
{
	if (v.field == NULL || v.field->pooled || !pt_jfr_is_number(v.field))
		return 0;
	return v.field->type->encoding == PT_JFR_INT ? (int32_t)v.number :
						       (int64_t)v.number;
}

#endif
