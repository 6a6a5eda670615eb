/* pt-filter's transform: the stages that its options call for, in order. */
#ifndef PT_TRANSFORM_FILTER_H
#define PT_TRANSFORM_FILTER_H

#include "transform/filter_opts.h"

/*
 * The options must outlive the sink. It declines events if the next sink does,
 * so that readers need not make them. At finish it calls pt_filter_warn.
 */
struct pt_sink *pt_filter_new(
    const struct pt_filter_opts *, struct pt_sink *next, struct pt_error *);

/* Send the sections that follow to another sink. */
void pt_filter_redirect(struct pt_sink *filter, struct pt_sink *next);

/*
 * A filter serves one thread. pt_filter_fork makes another with the same
 * options, and pt_filter_join adds what that has matched to the first and frees
 * it. Calls of pt_filter_join on one filter must not overlap.
 */
struct pt_sink *pt_filter_fork(
    const struct pt_sink *filter, struct pt_sink *next, struct pt_error *);
void pt_filter_join(struct pt_sink *filter, struct pt_sink *fork);

/* Warn, once, of patterns that matched nothing, or that nothing is left. */
void pt_filter_warn(struct pt_sink *filter);

/* Whether each pattern has matched something. */
bool pt_filter_all_matched(const struct pt_sink *filter);

/*
 * Whether any selected record remains. After selecting by label, stack or
 * duration, only samples count.
 */
bool pt_filter_left_any(const struct pt_sink *filter);

#endif
