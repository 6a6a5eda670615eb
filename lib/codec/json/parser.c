#include "codec/json/parser.h"

#include <inttypes.h>
#include <setjmp.h>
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
	struct pt_json_repair repair;
	jmp_buf no_memory;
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

/* The offset in the input of one of the bytes that YAJL has. */
static inline uint64_t
offset_of(const struct pt_json_parser *p, size_t index)
{
	if (p->repair.nshifts > 0)
		index = pt_json_original_index(&p->repair, index);
	return p->offset + index;
}

static inline int
add(struct pt_json_parser *p, enum pt_json_kind kind, struct pt_str text)
{
	struct pt_json_batch *b = p->batch;
	const uint64_t offset =
	    offset_of(p, yajl_get_bytes_consumed(p->yajl) - 1);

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

/* YAJL never checks for NULL, so its allocator must not return that. */
static void *
reallocate(void *parser, void *old, size_t size)
{
	void *p = realloc(old, size);

	if (p == NULL)
		longjmp(((struct pt_json_parser *)parser)->no_memory, 1);
	return p;
}

static void *
allocate(void *parser, size_t size)
{
	return reallocate(parser, NULL, size);
}

static void
release(void *parser, void *p)
{
	(void)parser;
	free(p);
}

static void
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
	yajl_alloc_funcs allocator = {allocate, reallocate, release, p};

	p->yajl = yajl_alloc(&callbacks, &allocator, p);
	/* A name that is not UTF-8 is no reason to refuse a capture. */
	yajl_config(p->yajl, yajl_dont_validate_strings, 1);
}

/* YAJL says "parse error: CAUSE.\n", and stops at the wrong byte or after. */
static void
report_error(struct pt_json_parser *p)
{
	unsigned char *message = yajl_get_error(p->yajl, 0, NULL, 0);
	const char *colon = strchr((char *)message, ':');
	const char *cause = colon != NULL ? colon + 2 : "";
	const size_t used = yajl_get_bytes_consumed(p->yajl);

	refuse(p, PT_JSON_REFUSED, offset_of(p, used > 0 ? used - 1 : 0),
	    "invalid JSON: %.*s", (int)strcspn(cause, ".\n"), cause);
	yajl_free_error(p->yajl, message);
}

static void
parse_bytes(struct pt_json_parser *p)
{
	struct pt_json_batch *b = p->batch;
	const struct pt_str bytes = pt_buf_str(&b->bytes);

	p->offset = b->offset;
	/* A key must outlast its own batch if its value is in a later one. */
	p->key = pt_buf_str(&p->held_key);
	if (!keep(p, &p->key))
		run_out_of_memory(p);
	else if (yajl_parse(p->yajl, (const unsigned char *)bytes.p,
		     bytes.len) == yajl_status_error)
		report_error(p);
	p->held_key.len = 0;
	if (b->fault == PT_JSON_OK)
		pt_buf_add(&p->held_key, p->key);
	if (p->held_key.failed)
		run_out_of_memory(p);
	p->key = PT_STR("");
}

static void
parse_end(struct pt_json_parser *p)
{
	struct pt_json_batch *b = p->batch;

	/* Stray text after the document, or after an event, is no cut. */
	if (p->repair.held.len > 0 &&
	    (p->level == 0 || (p->level == 1 && *p->repair.held.p != '"'))) {
		pt_buf_free(&b->bytes);
		b->bytes = p->repair.held;
		b->offset -= b->bytes.len;
		p->repair.held = (struct pt_buf){0};
		p->repair.nshifts = 0;
		parse_bytes(p);
	}
	if (b->fault == PT_JSON_OK &&
	    (p->level > 0 || yajl_complete_parse(p->yajl) != yajl_status_ok))
		refuse(p, PT_JSON_CUT_SHORT, b->end,
		    "cut short: the JSON is incomplete");
}

static void
parse_batch(struct pt_json_parser *p)
{
	struct pt_json_batch *b = p->batch;

	if (setjmp(p->no_memory) != 0) {
		run_out_of_memory(p);
		return;
	}
	if (p->yajl == NULL)
		start_yajl(p);
	if (b->bytes.len == 0)
		parse_end(p);
	else if (pt_json_repair(&p->repair, &b->bytes, &b->offset) == -1)
		run_out_of_memory(p);
	else if (b->bytes.len > 0)
		parse_bytes(p);
}

void
pt_json_parse(struct pt_json_parser *p, struct pt_json_batch *b)
{
	const size_t size = b->bytes.len;

	pt_arena_free(&b->copies);
	b->count = 0;
	b->end = b->offset + size;
	b->fault = PT_JSON_OK;
	if (p->stopped)
		return;
	p->batch = b;
	parse_batch(p);
	p->unfinished = b->count > 0 ? 0 : p->unfinished + size;
	b->unfinished = p->unfinished;
	b->flaws = p->repair.flaws;
	p->stopped = b->fault != PT_JSON_OK;
}

struct pt_json_parser *
pt_json_parser_new(void)
{
	return calloc(1, sizeof(struct pt_json_parser));
}

void
pt_json_parser_free(struct pt_json_parser *p)
{
	if (p == NULL)
		return;
	if (p->yajl != NULL)
		yajl_free(p->yajl);
	pt_json_repair_free(&p->repair);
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
