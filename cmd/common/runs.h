/* What pt-diff, pt-trend and pt-report share: their options, and reading the
 * runs. */
#ifndef CMD_COMMON_RUNS_H
#define CMD_COMMON_RUNS_H

#include "analysis/gate.h"
#include "tool.h"

/* The targets of RUNS_FLAGS. Start from RUNS_DEFAULTS. */
struct runs_options {
	struct pt_runs_opts opts;
	struct pt_gate_policy policy;
	const char *keys, *min_delta;
	unsigned per, stat; /* RUNS_NOT_GIVEN, or the place of the word */
	struct pt_by by;
};

#define RUNS_NOT_GIVEN 100

#define RUNS_DEFAULTS \
	{ \
		.policy = {.fail_above = -1, \
		    .alpha = PT_DEFAULT_ALPHA, \
		    .min_share = PT_DEFAULT_MIN_SHARE}, \
		.keys = "function", .per = RUNS_NOT_GIVEN, \
		.stat = RUNS_NOT_GIVEN \
	}

/* clang-format off */
#define RUNS_FLAGS(o) \
    {0, "by", "KEY,...", take_text, &(o).keys, \
	"group rows by these keys of pt-top (function)"}, \
    {0, "total", NULL, take_switch, &(o).opts.total, \
	"compare total, not self"}, \
    {0, "per", "run|frame|second|share", take_choice, &(o).per, \
	"divide each run's numbers by this (run)"}, \
    {0, "frame", "PAT", take_text, &(o).opts.frame, \
	"use this span or mark as the frames"}, \
    {0, "stat", "median|p90|p99|max|mean", take_choice, &(o).stat, \
	"compare this statistic of spans' durations"}, \
    {0, "alpha", "P", take_real, &(o).policy.alpha, \
	"the significance level of the tests (0.05)"}, \
    {0, "min-share", "PCT", take_real, &(o).policy.min_share, \
	"test only rows above this share (0.5)"}, \
    {0, "min-delta", "AMOUNT", take_text, &(o).min_delta, \
	"the least change that counts, such as 2ms or 10"}, \
    {0, "ignore", "PAT", take_text, &(o).opts.ignore, \
	"do not test the rows that match"}, \
    {0, "expect-runs", "N", take_count, &(o).policy.expect_runs, \
	"exit 2 unless each set of runs has this many"}
/* clang-format on */

/* Take the value of --over. */
void runs_choose_points(struct run *, struct runs_options *, const char *over);

/* The operands of each side: BASE NEW, or BASE... --vs NEW... */
struct runs_sides {
	const char *const *at[PT_SIDES];
	size_t count[PT_SIDES];
};

struct runs_sides runs_split_sides(struct run *);

/* Check the options, open the output, and return the sink that fills the table.
 */
struct pt_sink *runs_start(
    struct run *, struct runs_options *, struct pt_runs *);

/* As tool_feed, but the main loop is found before the filter. */
void runs_feed(
    struct run *, struct pt_sink *, const char *const *operands, size_t count);

/* Finish and free the sink. A gate fails here unless all its input was used. */
void runs_finish(struct run *, struct runs_options *, const struct pt_runs *,
    struct pt_sink *);

#endif
