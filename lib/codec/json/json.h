/*
 * JSON, pulled an item at a time from YAJL's streaming parser:
 *
 *	uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
 *
 *	while (pt_json_next(j, level))
 *		if (pt_json_at(j, "id"))
 *			id = pt_json_int(j);
 *
 * What is not entered is skipped. The first failure fills the error and ends
 * every loop, so a reader looks at `fault` only before it acts on what it read.
 * Common flaws are repaired: see repair.h.
 * Strings may hold any bytes, and numbers stay text, so none loses a digit.
 */
#ifndef PT_CODEC_JSON_JSON_H
#define PT_CODEC_JSON_JSON_H

#include "codec/decoder.h"
#include "codec/json/feed.h"

/*
 * The largest time, about 146 years. The sum of two such times fits in 64 bits.
 */
#define PT_JSON_MAX_TIME (INT64_MAX / 2)

struct pt_json {
	const struct pt_json_item *item; /* lasts until the next pt_json_next */
	enum pt_json_fault fault;
	struct pt_decoder *d;
	struct pt_error *e;

	struct pt_input *in;
	struct pt_json_feed *feed;
	struct pt_json_flaws flaws;
	const struct pt_json_item *next, *end; /* the rest of the batch */
};

/* Each stops at the document's first item, or fails. Close it either way. */
void pt_json_open(struct pt_json *, struct pt_decoder *, struct pt_error *);
void pt_json_open_input(
    struct pt_json *, struct pt_input *, size_t max_memory, struct pt_error *);
/* Read to the end of the input, where only space may follow the document. */
int pt_json_finish(struct pt_json *);
/* This gives the one warning of what had to be repaired. */
void pt_json_close(struct pt_json *);

/* Refuse the input at the current item, unless it has failed already. */
void pt_json_fail(struct pt_json *, const char *format, ...) PT_PRINTF(2, 3);
/* Fail with a message that says what the current item should be. */
void pt_json_expected(struct pt_json *, const char *what);
/* Take the status of a call that fills j->e; true if all is well. */
bool pt_json_check(struct pt_json *, int status);

/* After a failure: whether --keep-going can use what was read before it. */
bool pt_json_may_salvage(const struct pt_json *);

/* PT_DECODER_GROW, with its status passed to pt_json_check. */
#define PT_JSON_GROW(j, items, cap, need) \
	((need) <= (cap) || \
	    ((j)->fault == PT_JSON_OK && \
		pt_json_check( \
		    j, PT_DECODER_GROW((j)->d, items, cap, need, (j)->e))))

/* These give 0 on failure. They take digits in a string too. */
int64_t pt_json_int(struct pt_json *);
/* Microseconds as nanoseconds, within PT_JSON_MAX_TIME. */
int64_t pt_json_time(struct pt_json *);
/* The same, without failing. */
bool pt_json_parse_time(struct pt_str, int64_t *);

/* For pt_json_next: make the next batch, or return false. */
bool pt_json_refill(struct pt_json *);

#define PT_JSON_NO_LEVEL UINT32_MAX

/* The level of the current item's members. null has none; other kinds fail. */
static inline uint32_t
pt_json_enter(struct pt_json *j, enum pt_json_kind kind)
{
	if (j->item->kind == kind)
		return j->item->level + 1;
	if (j->item->kind != PT_JSON_NULL)
		pt_json_expected(
		    j, kind == PT_JSON_ARRAY ? "an array" : "an object");
	return PT_JSON_NO_LEVEL;
}

/* Move to the next member at this level; false after the last, or a failure. */
static inline bool
pt_json_next(struct pt_json *j, uint32_t level)
{
	if (level == PT_JSON_NO_LEVEL)
		return false;
	while (j->next != j->end || pt_json_refill(j)) {
		const struct pt_json_item *item = j->next++;

		if (item->level == level) {
			j->item = item;
			return item->kind != PT_JSON_END;
		}
	}
	return false;
}

static inline bool
pt_json_is(const struct pt_json *j, enum pt_json_kind kind)
{
	return j->item->kind == kind;
}

/* Whether the current item has this key, and is not null. */
#define pt_json_at(j, literal) \
	((j)->item->key.len == sizeof(literal) - 1 && \
	    memcmp((j)->item->key.p, literal, sizeof(literal) - 1) == 0 && \
	    !pt_json_is(j, PT_JSON_NULL))

/* The current item's text as a string of the section. */
static inline uint32_t
pt_json_string(const struct pt_json *j)
{
	return pt_add_string(j->d->section, j->item->text);
}

#endif
