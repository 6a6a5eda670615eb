/* Keeping a tool's output from destroying one of its inputs, or feeding it. */
#ifndef PT_SOURCE_OUTPUT_GUARD_H
#define PT_SOURCE_OUTPUT_GUARD_H

#include <stdatomic.h>
#include <sys/types.h>

#include "base/error.h"

struct pt_output_guard {
	/*
	 * The name of the format that the tool writes, or NULL for a report. An
	 * input of this format may be rewritten.
	 */
	const char *format;
	/*
	 * Set when a named input turns out to be the output. Unless the tool
	 * then succeeds, it must write nothing there.
	 */
	atomic_bool is_input;

	bool exists;   /* the output is a regular file already */
	bool in_place; /* it is written as we read, and not replaced at the end
	                */
	dev_t device;
	ino_t inode;
};

/* Note which file the output is. NULL or "-" is standard output. */
void pt_output_guard_init(struct pt_output_guard *, const char *path);

/* Whether the input at this path is the output. A NULL guard says no. */
bool pt_output_guard_matches(const struct pt_output_guard *, const char *path);

/* Fill the error for an input that is the output, and return -1. */
int pt_output_guard_refuse(
    struct pt_output_guard *, const char *name, struct pt_error *);

/* Refuse the input at this path if it is the output. */
int pt_output_guard_check(
    struct pt_output_guard *, const char *path, struct pt_error *);

#endif
