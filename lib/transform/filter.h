/* pt-filter's transform: the stages that its options call for, in order. */
#ifndef PT_TRANSFORM_FILTER_H
#define PT_TRANSFORM_FILTER_H

#include "model/record.h"
#include "transform/match.h"

/* The options that take patterns. */
enum pt_filter_option {
	PT_FILTER_DURING,
	PT_FILTER_THREAD,
	PT_FILTER_EXCLUDE_THREAD,
	PT_FILTER_LABEL,
	PT_FILTER_EXCLUDE_LABEL,
	PT_FILTER_EXCLUDE,
	PT_FILTER_MODULE,
	PT_FILTER_FILE,
	PT_FILTER_EXCLUDE_MODULE,
	PT_FILTER_FUNCTION,
	PT_FILTER_HIDE,
	PT_FILTER_HIDE_MODULE,
	PT_FILTER_ONLY_MODULE,
	PT_FILTER_PRUNE,
	PT_FILTER_OPTIONS
};

/* Start from PT_FILTER_NOTHING. pt-filter(1) says what each does. */
struct pt_filter_opts {
	struct pt_texts patterns[PT_FILTER_OPTIONS], renames;
	unsigned pattern_flags;
	int64_t since, until, slower_than; /* or PT_NO_TIME */
	uint64_t max_depth;                /* or 0 */
	bool keep_callers, collapse_recursion, simplify;
	struct pt_str description; /* for the attr "filter", unless empty */
	const struct pt_diag *diag;
};

#define PT_FILTER_NOTHING \
	{ \
		.since = PT_NO_TIME, .until = PT_NO_TIME, \
		.slower_than = PT_NO_TIME \
	}

/*
 * The options must outlive the sink. At finish it warns of patterns that
 * matched nothing.
 */
struct pt_sink *pt_filter_new(
    const struct pt_filter_opts *, struct pt_sink *next, struct pt_error *);

/*
 * Whether any selected record remains. After selecting by label, stack or
 * duration, only samples count.
 */
bool pt_filter_left_any(const struct pt_sink *filter);

#endif
