#include "codec/json/parser.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "base/array.h"
#include "base/limits.h"

struct pt_json_parser {
	yajl_handle yajl;
	struct pt_json_batch *batch;
	uint64_t offset;   /* of the bytes that YAJL has */
	struct pt_str key; /* for the item to come */
	struct pt_buf held_key;
	uint32_t level;
	enum pt_json_kind outermost[2]; /* of the open arrays and objects */
	size_t unfinished;
	bool stopped;
};

#define refuse(p, kind, at, ...) \
	(pt_fail(&(p)->batch->error, __VA_ARGS__), \
	    pt_fail_in(&(p)->batch->error, "byte %" PRIu64, (uint64_t)(at)), \
	    (p)->batch->fault = (kind))

/* Returns 0, with which a callback stops YAJL. */
static int
run_out_of_memory(struct pt_json_parser *p)
{
	pt_nomem(&p->batch->error);
	p->batch->fault = PT_JSON_REFUSED;
	return 0;
}

/* Text with escapes, or from two pieces, is in a buffer that YAJL reuses. */
static inline bool
keep(struct pt_json_parser *p, struct pt_str *text)
{
	struct pt_json_batch *b = p->batch;

	if ((uintptr_t)text->p - (uintptr_t)b->bytes.p < b->bytes.len)
		return true;
	return (text->p = pt_arena_copy(&b->copies, *text)) != NULL;
}

static inline int
add(struct pt_json_parser *p, enum pt_json_kind kind, struct pt_str text)
{
	struct pt_json_batch *b = p->batch;
	const uint64_t offset =
	    p->offset + yajl_get_bytes_consumed(p->yajl) - 1;

	if (PT_GROW(b->items, b->cap, b->count + 1) == -1)
		return run_out_of_memory(p);
	b->items[b->count++] =
	    (struct pt_json_item){p->key, text, offset, p->level, kind};
	p->key = PT_STR("");
	return 1;
}

static inline int
add_text(struct pt_json_parser *p, enum pt_json_kind kind, struct pt_str text)
{
	return keep(p, &text) ? add(p, kind, text) : run_out_of_memory(p);
}

static int
on_null(void *p)
{
	return add(p, PT_JSON_NULL, PT_STR(""));
}

static int
on_bool(void *p, int value)
{
	return add(p, PT_JSON_BOOL, value ? PT_STR("true") : PT_STR("false"));
}

static int
on_number(void *p, const char *text, size_t len)
{
	return add_text(p, PT_JSON_NUMBER, pt_str(text, len));
}

static int
on_string(void *p, const unsigned char *text, size_t len)
{
	return add_text(p, PT_JSON_STRING, pt_str(text, len));
}

static int
on_key(void *parser, const unsigned char *text, size_t len)
{
	struct pt_json_parser *p = parser;

	p->key = pt_str(text, len);
	return keep(p, &p->key) ? 1 : run_out_of_memory(p);
}

static int
descend(struct pt_json_parser *p, enum pt_json_kind kind)
{
	if (!add(p, kind, PT_STR("")))
		return 0;
	if (p->level < PT_COUNT(p->outermost))
		p->outermost[p->level] = kind;
	if (++p->level <= PT_MAX_JSON_DEPTH)
		return 1;
	refuse(p, PT_JSON_REFUSED, p->batch->items[p->batch->count - 1].offset,
	    "JSON is nested deeper than the limit of %d levels",
	    PT_MAX_JSON_DEPTH);
	return 0;
}

static int
on_object(void *p)
{
	return descend(p, PT_JSON_OBJECT);
}

static int
on_array(void *p)
{
	return descend(p, PT_JSON_ARRAY);
}

static int
on_end(void *parser)
{
	struct pt_json_parser *p = parser;
	const int status = add(p, PT_JSON_END, PT_STR(""));

	p->level--;
	return status;
}

static bool
start_yajl(struct pt_json_parser *p)
{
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

	if ((p->yajl = yajl_alloc(&callbacks, NULL, p)) == NULL)
		return false;
	/* A name that is not UTF-8 is no reason to refuse a capture. */
	yajl_config(p->yajl, yajl_dont_validate_strings, 1);
	return true;
}

static yajl_status
feed(struct pt_json_parser *p, struct pt_str text)
{
	return yajl_parse(p->yajl, (const unsigned char *)text.p, text.len);
}

/*
 * Many tracers put a comma after every event, including the last. YAJL cannot
 * continue after that, so start a new parser at the same position in the
 * outermost array.
 */
static bool
pass_last_comma(struct pt_json_parser *p)
{
	const size_t count = p->batch->count;
	const bool bare = p->outermost[0] == PT_JSON_ARRAY;

	if (p->level != (bare ? 1 : 2) ||
	    p->outermost[p->level - 1] != PT_JSON_ARRAY)
		return false;
	yajl_free(p->yajl);
	p->level = 0;
	if (!start_yajl(p))
		return run_out_of_memory(p);
	feed(p, bare ? PT_STR("[") : PT_STR("{\"\":["));
	p->batch->count = count;
	return p->batch->fault == PT_JSON_OK;
}

/* Plainer words than YAJL's for the common mistakes. */
static const char *
explain(const char *cause, struct pt_str rest)
{
	if (strcmp(cause, "trailing garbage") == 0)
		return "more text follows the document";
	if (pt_str_starts(rest, "NaN") || pt_str_starts(rest, "Infinity") ||
	    pt_str_starts(rest, "-Infinity"))
		return "NaN and Infinity are not numbers in JSON; put null in their place";
	return cause;
}

/* YAJL says "parse error: CAUSE.\n", and stops at the wrong byte or after. */
static void
handle_error(struct pt_json_parser *p, struct pt_str *rest)
{
	unsigned char *message = yajl_get_error(p->yajl, 0, NULL, 0);
	const char *colon =
	    message != NULL ? strchr((char *)message, ':') : NULL;
	const size_t used = yajl_get_bytes_consumed(p->yajl);
	const size_t at = used > 0 ? used - 1 : 0;
	char cause[128];

	snprintf(cause, sizeof(cause), "%s", colon != NULL ? colon + 2 : "");
	yajl_free_error(p->yajl, message);
	cause[strcspn(cause, ".\n")] = '\0';
	*rest = pt_str_from(*rest, at);
	p->offset += at;
	if (pt_str_starts(pt_cstr(cause), "unallowed token") &&
	    pt_str_starts(*rest, "]") && pass_last_comma(p))
		return;
	if (p->batch->fault == PT_JSON_OK)
		refuse(p, PT_JSON_REFUSED, p->offset, "invalid JSON: %s",
		    explain(cause, *rest));
}

static void
parse_bytes(struct pt_json_parser *p)
{
	struct pt_json_batch *b = p->batch;
	struct pt_str rest = pt_buf_str(&b->bytes);

	/* A key must outlast its own batch if its value is in a later one. */
	p->key = pt_buf_str(&p->held_key);
	if (!keep(p, &p->key))
		run_out_of_memory(p);
	while (b->fault == PT_JSON_OK && feed(p, rest) == yajl_status_error)
		handle_error(p, &rest);
	p->held_key.len = 0;
	if (b->fault == PT_JSON_OK)
		pt_buf_add(&p->held_key, p->key);
	if (p->held_key.failed)
		run_out_of_memory(p);
	p->key = PT_STR("");
}

void
pt_json_parse(struct pt_json_parser *p, struct pt_json_batch *b)
{
	pt_arena_free(&b->copies);
	b->count = 0;
	b->fault = PT_JSON_OK;
	if (p->stopped)
		return;
	p->batch = b;
	p->offset = b->offset;
	if (b->bytes.len > 0)
		parse_bytes(p);
	else if (p->level > 0 || yajl_complete_parse(p->yajl) != yajl_status_ok)
		refuse(p, PT_JSON_CUT_SHORT, b->offset,
		    "cut short: the JSON is incomplete");
	p->unfinished = b->count > 0 ? 0 : p->unfinished + b->bytes.len;
	b->unfinished = p->unfinished;
	p->stopped = b->fault != PT_JSON_OK;
}

struct pt_json_parser *
pt_json_parser_new(void)
{
	struct pt_json_parser *p = calloc(1, sizeof(*p));

	if (p != NULL && start_yajl(p))
		return p;
	free(p);
	return NULL;
}

void
pt_json_parser_free(struct pt_json_parser *p)
{
	if (p == NULL)
		return;
	if (p->yajl != NULL)
		yajl_free(p->yajl);
	pt_buf_free(&p->held_key);
	free(p);
}

void
pt_json_batch_free(struct pt_json_batch *b)
{
	pt_buf_free(&b->bytes);
	free(b->items);
	pt_arena_free(&b->copies);
}
