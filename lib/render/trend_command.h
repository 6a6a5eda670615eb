/* The pt-diff command that compares the two sides of a change. */
#ifndef PT_RENDER_TREND_COMMAND_H
#define PT_RENDER_TREND_COMMAND_H

#include "analysis/trend.h"
#include "io/paths.h"

/* How the trend's captures were named. All of it is borrowed. */
struct pt_trend_inputs {
	const char *const *operands;
	size_t count;
	const struct pt_paths *paths; /* the same, with their folders opened */
	/* Words for a shell: the options that read, and those that compare. */
	struct pt_str reading, comparing;
};

/* Append it as a line, or nothing if the input was a pipe and so is gone. */
void pt_trend_command(struct pt_buf *, const struct pt_trend *,
    const struct pt_trend_change *, const struct pt_trend_inputs *);

#endif
