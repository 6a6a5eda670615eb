/* YAJL, turning one piece of a document after another into a batch of items. */
#ifndef PT_CODEC_JSON_PARSER_H
#define PT_CODEC_JSON_PARSER_H

#include "base/arena.h"
#include "codec/json/repair.h"

enum pt_json_kind {
	PT_JSON_NULL,
	PT_JSON_BOOL,
	PT_JSON_NUMBER,
	PT_JSON_STRING,
	PT_JSON_ARRAY,
	PT_JSON_OBJECT,
	PT_JSON_END, /* of an array or object, at the level of its members */
};

struct pt_json_item {
	struct pt_str key;  /* empty in an array */
	struct pt_str text; /* empty for null, an array or an object */
	uint64_t offset;    /* of its last byte, or of its opening bracket */
	uint32_t level;     /* 0 for the document */
	enum pt_json_kind kind;
};

enum pt_json_fault {
	PT_JSON_OK,
	PT_JSON_CUT_SHORT,
	PT_JSON_REFUSED,
};

/* {0} is empty. It can be filled and parsed again. */
struct pt_json_batch {
	/* The caller's to fill, and the parser's to change. No bytes is the end
	 * of the input. */
	struct pt_buf bytes;
	uint64_t offset;

	struct pt_json_item *items;
	size_t count, cap;
	struct pt_arena copies; /* of texts that are not in the bytes */
	size_t unfinished;      /* bytes since there was last an item */
	uint64_t end; /* the offset after the bytes as they were filled */
	struct pt_json_flaws flaws; /* that were repaired, up to here */
	/* What follows the items. The error has no input's name in it. */
	enum pt_json_fault fault;
	struct pt_error error;
};

struct pt_json_parser;

/* NULL if memory runs out. */
struct pt_json_parser *pt_json_parser_new(void);
void pt_json_parser_free(struct pt_json_parser *);

/* After a batch with a fault, later ones get no items. */
void pt_json_parse(struct pt_json_parser *, struct pt_json_batch *);
void pt_json_batch_free(struct pt_json_batch *);

#endif
