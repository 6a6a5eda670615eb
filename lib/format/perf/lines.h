/*
 * Finding lines and hashing those that may be frames, which is half the work of
 * reading. For a large file, other processors do it ahead of the reader.
 */
#ifndef PT_FORMAT_PERF_LINES_H
#define PT_FORMAT_PERF_LINES_H

#include "io/input.h"

/* The most lines in one call of a pt_perf_line_user. */
#define PT_PERF_LINES_MAX 32

struct pt_perf_line {
	struct pt_str text; /* without its LF */
	uint64_t key;       /* pt_perf_key if it starts with a tab, else 0 */
};

struct pt_perf_line_user {
	int (*use)(void *context, const struct pt_perf_line *, size_t count,
	    struct pt_error *);
	void *context;
};

/* Pass on all lines of the text, which ends in an LF. */
int pt_perf_pass_lines(
    const struct pt_perf_line_user *, struct pt_str, struct pt_error *);

/*
 * If the input is a large file, consume and pass on most of its lines. At least
 * the last line is left.
 */
int pt_perf_pass_file(
    const struct pt_perf_line_user *, struct pt_input *, struct pt_error *);

#endif
