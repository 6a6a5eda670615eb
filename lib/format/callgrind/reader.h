/*
 * Valgrind's callgrind and cachegrind, Xdebug, and the converters that write
 * the same text. header.c reads the "key: value" lines, and body.c the rest.
 */
#ifndef PT_FORMAT_CALLGRIND_READER_H
#define PT_FORMAT_CALLGRIND_READER_H

#include "codec/callgraph/graph.h"
#include "codec/lines.h"

/* Positions on one line; the format has three kinds. */
#define PT_CALLGRIND_POSITIONS_MAX 8

/* A name as the file gives it. Both are 0 where it is unknown. */
struct pt_callgrind_name {
	uint32_t string; /* of the section, without a level of recursion */
	uint32_t deeper; /* 1 if it had one, as name'2 does */
};

/* What the header lines say. */
struct pt_callgrind_header {
	struct pt_callgrind_event {
		int column;
		int64_t factor;
	} * events;
	size_t nevents, events_cap;
	size_t npositions;
	size_t line_position; /* SIZE_MAX if no position is a line */
	uint32_t thread;
	uint64_t pid;
	struct pt_keys threads;
	enum pt_callgrind_producer {
		PT_BY_UNKNOWN,
		PT_BY_CACHEGRIND,
		PT_BY_CALLGRIND,
		PT_BY_XDEBUG,
		PT_BY_OTHER,
	} producer;
	bool awaits_end; /* the line that the producer writes last is to come */
};

/* Where the next cost line belongs. */
struct pt_callgrind_place {
	uint32_t object, file, function_file; /* strings of the section */
	struct pt_callgrind_name name;
	uint32_t function; /* of the graph; 0 until it is looked up */
	uint64_t positions[PT_CALLGRIND_POSITIONS_MAX];

	/* The next call. */
	struct pt_callgrind_name callee;
	uint32_t callee_object, callee_file;
	bool has_callee_object, has_callee_file;
	bool in_call; /* the next line is its cost */
	int64_t count;
};

struct pt_callgrind {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_callgraph graph;
	struct pt_callgrind_header header;
	struct pt_callgrind_place place;
	bool in_command; /* the last header line was "cmd:" */

	/* The ids of compressed names, which lead to rows of `names`. */
	struct pt_map object_ids, file_ids, function_ids;
	struct pt_keys names;
	struct pt_keys functions; /* their ids are those of the graph */
};

#define pt_callgrind_fail(r, ...) \
	pt_fail_at_line((r)->e, (r)->d->in, __VA_ARGS__)

/* "key: value" */
int pt_callgrind_header_line(
    struct pt_callgrind *, struct pt_str key, struct pt_str value);
/* For a line that lacks its newline: fail if more should follow it. */
int pt_callgrind_check_last_line(struct pt_callgrind *, struct pt_str);
/* At the end of a file's text: fail if it was cut short. */
int pt_callgrind_end_file(struct pt_callgrind *);

/* "key=value" */
int pt_callgrind_name_line(
    struct pt_callgrind *, struct pt_str key, struct pt_str value);
/* Positions, and then costs. */
int pt_callgrind_cost_line(struct pt_callgrind *, struct pt_str);

#endif
