/*
 * The pass before YAJL, which makes valid JSON of what profilers really write:
 *
 *  - In strings: lone backslashes, control bytes and half surrogate pairs.
 *  - nan and inf in their several spellings, which become null.
 *  - A comma before a closing bracket. This is so common that it is not
 * counted.
 */
#ifndef PT_CODEC_JSON_REPAIR_H
#define PT_CODEC_JSON_REPAIR_H

#include <stdint.h>

#include "base/buf.h"

enum pt_json_flaw {
	PT_JSON_LONE_BACKSLASH,
	PT_JSON_CONTROL_BYTE,
	PT_JSON_HALF_SURROGATE,
	PT_JSON_NOT_A_NUMBER,
	PT_JSON_FLAWS,
};

struct pt_json_flaws {
	uint64_t counts[PT_JSON_FLAWS];
	uint64_t first; /* the offset of the first, if any */
	bool any;
};

/* {0} is ready. */
struct pt_json_repair {
	struct pt_json_flaws flaws; /* of all pieces so far */
	/* The end of the last piece, if it may be part of a longer token. */
	struct pt_buf held;
	struct pt_buf out;
	/* Where the current piece changed in length, in order. */
	struct pt_json_shift {
		size_t repaired, original; /* two indexes of the same byte */
	} * shifts;
	size_t nshifts, shifts_cap;
};

/*
 * Repair the next piece in place, and move *offset to where it now starts in
 * the input. It gains what was held back before it, and loses any token that is
 * unfinished at its end. Returns -1 if memory runs out.
 */
int pt_json_repair(struct pt_json_repair *, struct pt_buf *, uint64_t *offset);

/* The index that a byte of the current piece had before it was repaired. */
size_t pt_json_original_index(const struct pt_json_repair *, size_t);

/* Describe the flaws, as in "2 lone backslashes, 1 control byte". */
void pt_json_describe_flaws(const struct pt_json_flaws *, struct pt_buf *);

void pt_json_repair_free(struct pt_json_repair *);

#endif
