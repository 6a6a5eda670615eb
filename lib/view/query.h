/*
 * What the user has narrowed the capture to, as a list of steps. The filters
 * that the viewer runs and the pipeline that it shows are both made from it.
 */
#ifndef PT_VIEW_QUERY_H
#define PT_VIEW_QUERY_H

#include "transform/filter_opts.h"

struct pt_query_step {
	enum pt_query_kind {
		/* Each of these applies to what the earlier ones left. */
		PT_QUERY_FOCUS,
		PT_QUERY_EXCLUDE,
		PT_QUERY_HIDE,
		PT_QUERY_EXCLUDE_THREAD,
		/* These replace what earlier actions chose. */
		PT_QUERY_THREAD, /* without a text, all threads */
		PT_QUERY_WINDOW,
		PT_QUERY_METRIC,
	} kind;
	const char *text;     /* a pattern that is exact, or a metric */
	int64_t since, until; /* either may be PT_NO_TIME */
	size_t action;        /* steps that share one are undone together */
};

/* {0} is the whole capture. */
struct pt_query {
	struct pt_query_step *steps;
	size_t count, cap;
	size_t nactions;

	struct pt_strings texts;
};

/* The options of filters, first to last. {0} is none. */
struct pt_query_filters {
	struct pt_filter_opts *at;
	size_t count, cap;
};

/* Start an action, to which the steps that are added next belong. */
void pt_query_begin(struct pt_query *);
/* The name is as the capture has it; its p is NULL for all threads. */
int pt_query_add(
    struct pt_query *, enum pt_query_kind, struct pt_str, struct pt_error *);
int pt_query_add_window(
    struct pt_query *, int64_t since, int64_t until, struct pt_error *);
/* Remove the last action. There must be one. */
void pt_query_undo(struct pt_query *);
void pt_query_free(struct pt_query *);

/* The latest step of a kind, or NULL. */
const struct pt_query_step *pt_query_latest(
    const struct pt_query *, enum pt_query_kind);

/* Whether the last step on stacks focused on this function. */
bool pt_query_is_focused(const struct pt_query *, struct pt_str name);
bool pt_query_keeps_thread(const struct pt_query *, struct pt_str name);

/*
 * Append the query to the filters. An option joins the last filter wherever
 * that gives the same result as another filter would.
 */
int pt_query_filters_add(
    struct pt_query_filters *, const struct pt_query *, struct pt_error *);
/* Append a copy of one filter, or with NULL an empty one. */
int pt_query_filters_start(struct pt_query_filters *,
    const struct pt_filter_opts *, struct pt_error *);
void pt_query_filters_free(struct pt_query_filters *);

#endif
