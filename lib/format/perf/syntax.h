/*
 * The lines of perf script. A record starts with a head line, whose columns
 * depend on -F and on the version. Names may hold anything, so a head is parsed
 * outward from its most distinctive column. Each parser takes a line without
 * trailing blanks.
 */
#ifndef PT_FORMAT_PERF_SYNTAX_H
#define PT_FORMAT_PERF_SYNTAX_H

#include <stdint.h>

#include "base/str.h"

/* The longest name that Linux gives a thread. */
#define PT_PERF_COMMAND_MAX 15

/* The columns by which a head line can be known. */
enum {
	PT_PERF_IDS = 1,
	PT_PERF_TIME = 2,
	PT_PERF_EVENT = 4,
	PT_PERF_SHAPES = 8
};

/* What a single line leaves ambiguous, and a survey of many lines decides. */
struct pt_perf_layout {
	unsigned shape;   /* the columns of most heads */
	bool no_ids;      /* a number after the command is part of it */
	bool lone_number; /* an unpadded number before the event is no period */
	bool no_heads;    /* records have nothing but frames */
};

/* A column that is absent has no length. */
struct pt_perf_head {
	struct pt_str thread; /* the command and the ids together */
	struct pt_str command, pid, tid, cpu, time, period, event;
	struct pt_str rest; /* with the blanks before it */
	unsigned shape;
	bool padded_ids;
	bool side_band; /* PERF_RECORD_..., which is no sample */
};

struct pt_perf_frame {
	uint64_t address;
	struct pt_str symbol, module;
	bool inlined;
	bool marked; /* it has a module or an offset, so it must be a frame */
};

struct pt_perf_source {
	struct pt_str file;
	int64_t line;
	bool inlined;
};

/* Every line parses as a head, if only as a command: check its shape. */
void pt_perf_parse_head(
    struct pt_str, const struct pt_perf_layout *, struct pt_perf_head *);
/* Whether only a head can have these columns, whatever the layout. */
bool pt_perf_head_is_sure(const struct pt_perf_head *);
bool pt_perf_parse_time(struct pt_str, int64_t *nanoseconds);

bool pt_perf_parse_frame(struct pt_str, struct pt_perf_frame *);
/* The frame in the rest of a head, if it has one. */
bool pt_perf_parse_rest(struct pt_str, struct pt_perf_frame *);
/* What -F +srcline puts after a frame. */
bool pt_perf_parse_source(struct pt_str, struct pt_perf_source *);
/* What may follow the last frame: registers, branches, page sizes and so on. */
bool pt_perf_is_trailer(struct pt_str);

/*
 * The start of the first address column, which is the blanks before a number
 * that perf padded as one, or NULL.
 */
const char *pt_perf_find_address(struct pt_str);

#endif
