#include "format/json/json.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "base/limits.h"

/* A piece and its items stay in a core's cache. */
#define PIECE_BYTES ((size_t)8 << 10)

/* YAJL copies a long token twice, into buffers that grow by doubling. */
#define MEMORY_PER_TOKEN_BYTE 16

/* The current item while there is none. */
static const struct pt_json_item nothing = {.key = {"", 0}, .text = {"", 0}};

/* Returns 0, with which a callback stops YAJL. */
static int
run_out_of_memory(struct pt_json *j)
{
	pt_nomem(&j->later_error);
	j->later = PT_JSON_REFUSED;
	return 0;
}

/* Text with escapes, or from two pieces, is in a buffer that YAJL reuses. */
static inline bool
keep(struct pt_json *j, struct pt_str *text)
{
	if ((uintptr_t)text->p - (uintptr_t)j->piece.p < j->piece.len)
		return true;
	return (text->p = pt_arena_copy(&j->copies, *text)) != NULL;
}

static inline int
add(struct pt_json *j, enum pt_json_kind kind, struct pt_str text)
{
	if (PT_GROW(j->items, j->cap, j->count + 1) == -1)
		return run_out_of_memory(j);
	j->items[j->count++] = (struct pt_json_item){j->key, text,
	    j->piece_offset + yajl_get_bytes_consumed(j->parser) - 1, j->level,
	    kind};
	j->key = nothing.key;
	return 1;
}

static int
on_null(void *j)
{
	return add(j, PT_JSON_NULL, nothing.text);
}

static int
on_bool(void *j, int value)
{
	return add(j, PT_JSON_BOOL, value ? PT_STR("true") : PT_STR("false"));
}

static int
on_number(void *j, const char *p, size_t len)
{
	struct pt_str text = pt_str(p, len);

	return keep(j, &text) ? add(j, PT_JSON_NUMBER, text) :
				run_out_of_memory(j);
}

static int
on_string(void *j, const unsigned char *p, size_t len)
{
	struct pt_str text = pt_str(p, len);

	return keep(j, &text) ? add(j, PT_JSON_STRING, text) :
				run_out_of_memory(j);
}

static int
on_key(void *context, const unsigned char *p, size_t len)
{
	struct pt_json *j = context;

	j->key = pt_str(p, len);
	return keep(j, &j->key) ? 1 : run_out_of_memory(j);
}

static int
descend(struct pt_json *j, enum pt_json_kind kind)
{
	if (!add(j, kind, nothing.text))
		return 0;
	if (++j->level <= PT_MAX_JSON_DEPTH)
		return 1;
	pt_fail_at_byte(&j->later_error, j->in, j->items[j->count - 1].offset,
	    "JSON is nested deeper than the limit of %d levels",
	    PT_MAX_JSON_DEPTH);
	j->later = PT_JSON_REFUSED;
	return 0;
}

static int
on_object(void *j)
{
	return descend(j, PT_JSON_OBJECT);
}

static int
on_array(void *j)
{
	return descend(j, PT_JSON_ARRAY);
}

static int
on_end(void *context)
{
	struct pt_json *j = context;
	int status = add(j, PT_JSON_END, nothing.text);

	j->level--;
	return status;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_bool,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

/* YAJL says "parse error: CAUSE.\n", and stops at the wrong byte or after. */
static void
note_malformed(struct pt_json *j)
{
	unsigned char *message = yajl_get_error(j->parser, 0, NULL, 0);
	const char *cause = message != NULL ? (char *)message : "";
	size_t used = yajl_get_bytes_consumed(j->parser);

	if (strstr(cause, ": ") != NULL)
		cause = strstr(cause, ": ") + 2;
	if (pt_str_starts(pt_cstr(cause), "trailing garbage"))
		cause = "more text follows the document";
	j->in->p += used > 0 ? used - 1 : 0;
	pt_fail_at_byte(&j->later_error, j->in, pt_input_offset(j->in),
	    "invalid JSON: %.*s", (int)strcspn(cause, ".\n"), cause);
	j->later = PT_JSON_MALFORMED;
	yajl_free_error(j->parser, message);
}

/* Every document that pt reads ends in a bracket, so no token is held back. */
static void
note_end(struct pt_json *j)
{
	j->ended = true;
	if (j->level == 0 && yajl_complete_parse(j->parser) == yajl_status_ok)
		return;
	pt_fail_at_byte(&j->later_error, j->in, pt_input_offset(j->in),
	    "cut short: the JSON is incomplete");
	j->later = PT_JSON_CUT_SHORT;
}

/* Free the batch's texts, but for a key whose value is still to come. */
static bool
drop_batch(struct pt_json *j)
{
	if (j->key.len == 0) {
		j->key = nothing.key;
	} else if (j->key.p != j->held_key.p) {
		j->held_key.len = 0;
		pt_buf_add(&j->held_key, j->key);
		j->key = pt_buf_str(&j->held_key);
	}
	pt_arena_free(&j->copies);
	j->next = j->count = 0;
	return !j->held_key.failed;
}

/*
 * YAJL scans an unfinished token from its start with each piece, so the pieces
 * grow with the token to keep the work linear.
 */
static void
feed(struct pt_json *j)
{
	struct pt_input *in = j->in;
	const size_t want = PT_MAX(PIECE_BYTES, j->token_bytes / 8);
	yajl_status status;

	j->piece = pt_input_peek(in, want);
	j->piece_offset = pt_input_offset(in);
	if (j->piece.len == 0) {
		if (pt_input_fill(in, 1, &j->later_error) == -1)
			j->later = PT_JSON_REFUSED;
		else
			note_end(j);
		return;
	}
	status = yajl_parse(
	    j->parser, (const unsigned char *)j->piece.p, j->piece.len);
	if (status == yajl_status_error)
		note_malformed(j);
	if (status != yajl_status_ok)
		return;
	in->p += j->piece.len;
	j->token_bytes = j->count > 0 ? 0 : j->token_bytes + j->piece.len;
	if (j->token_bytes > j->max_token) {
		pt_fail_at_byte(&j->later_error, in,
		    pt_input_offset(in) - j->token_bytes,
		    "a JSON value is too long for the memory limit; raise it with --max-memory");
		j->later = PT_JSON_REFUSED;
	}
}

bool
pt_json_refill(struct pt_json *j)
{
	j->item = &nothing;
	if (j->fault != PT_JSON_SOUND ||
	    (j->d != NULL && !pt_json_check(j, pt_decoder_check(j->d, j->e))))
		return false;
	do {
		if (j->later != PT_JSON_SOUND) {
			j->fault = j->later;
			*j->e = j->later_error;
			return false;
		}
		if (j->ended)
			return false;
		if (drop_batch(j))
			feed(j);
		else
			run_out_of_memory(j);
	} while (j->count == 0);
	return true;
}

void
pt_json_open_input(struct pt_json *j, struct pt_input *in, size_t max_memory,
    struct pt_error *e)
{
	*j = (struct pt_json){.item = &nothing,
	    .e = e,
	    .in = in,
	    .max_token = max_memory / MEMORY_PER_TOKEN_BYTE};
	if ((j->parser = yajl_alloc(&callbacks, NULL, j)) == NULL) {
		pt_json_check(j, pt_nomem(e));
		return;
	}
	/* A name that is not UTF-8 is no reason to refuse a capture. */
	yajl_config(j->parser, yajl_dont_validate_strings, 1);
	pt_json_next(j, 0);
}

void
pt_json_open(struct pt_json *j, struct pt_decoder *d, struct pt_error *e)
{
	pt_json_open_input(j, d->in, d->opts->max_memory, e);
	j->d = d;
}

int
pt_json_finish(struct pt_json *j)
{
	pt_json_next(j, 0);
	return j->fault == PT_JSON_SOUND ? 0 : -1;
}

void
pt_json_close(struct pt_json *j)
{
	if (j->parser != NULL)
		yajl_free(j->parser);
	free(j->items);
	pt_arena_free(&j->copies);
	pt_buf_free(&j->held_key);
}

bool
pt_json_check(struct pt_json *j, int status)
{
	if (status == -1) {
		j->fault = PT_JSON_REFUSED;
		j->next = j->count;
	}
	return j->fault == PT_JSON_SOUND;
}

bool
pt_json_may_salvage(const struct pt_json *j)
{
	return j->d->opts->keep_going && !j->e->fatal &&
	    j->d->section->fault == PT_SECTION_SOUND;
}

void
pt_json_fail(struct pt_json *j, const char *format, ...)
{
	struct pt_buf text = {0};
	va_list args;

	if (j->fault != PT_JSON_SOUND)
		return;
	va_start(args, format);
	pt_buf_vprintf(&text, format, args);
	va_end(args);
	pt_json_check(j,
	    pt_fail_at_byte(
		j->e, j->in, j->item->offset, "%s", pt_buf_cstr(&text)));
	pt_buf_free(&text);
}

void
pt_json_expected(struct pt_json *j, const char *what)
{
	static const char *const kinds[] = {
	    "null", "", "", "the string ", "an array", "an object", "nothing"};
	const struct pt_json_item *item = j->item;
	const char *quote = item->kind == PT_JSON_STRING ? "\"" : "";

	pt_json_fail(j, "%.*s%sexpected %s, found %s%s%.*s%s",
	    PT_STR_ARG(item->key), item->key.len > 0 ? ": " : "", what,
	    kinds[item->kind], quote, PT_STR_ARG(item->text), quote);
}

int64_t
pt_json_int(struct pt_json *j)
{
	int64_t n;
	pt_weight w;

	if (pt_parse_int(j->item->text, &n))
		return n;
	/* Some writers know only floating point, and say 7.0 or 1e3. */
	if (pt_parse_weight(j->item->text, &w) && w % PT_WEIGHT_ONE == 0)
		return pt_weight_whole(w);
	pt_json_expected(j, "a 64-bit integer");
	return 0;
}

bool
pt_json_parse_time(struct pt_str text, int64_t *time)
{
	pt_weight w;

	if (!pt_parse_scaled(text, 3, &w) ||
	    pt_weight_abs(w) > PT_JSON_MAX_TIME)
		return false;
	*time = (int64_t)w;
	return true;
}

int64_t
pt_json_time(struct pt_json *j)
{
	int64_t time = 0;

	if (!pt_json_parse_time(j->item->text, &time))
		pt_json_expected(j, "microseconds, at most 146 years of them");
	return time;
}

struct pt_str
pt_json_skip_space(struct pt_str s)
{
	while (s.len > 0 &&
	    (*s.p == ' ' || *s.p == '\t' || *s.p == '\r' || *s.p == '\n'))
		s = pt_str_from(s, 1);
	return s;
}
