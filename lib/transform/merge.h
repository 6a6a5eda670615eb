/* Many captures as one section of summed samples. */
#ifndef PT_TRANSFORM_MERGE_H
#define PT_TRANSFORM_MERGE_H

#include "source/source.h"

/* What makes two frames the same. */
enum pt_merge_by {
	PT_MERGE_BY_ADDRESS,
	PT_MERGE_BY_LINE,
	PT_MERGE_BY_FUNCTION,
};

struct pt_merge_opts {
	enum pt_merge_by by;
	bool drop_threads, drop_labels;
	size_t max_memory;
};

/*
 * Merging in stages gives the same bytes as merging at once, which lets threads
 * share the work.
 */
struct pt_merge;

/* The options must outlive it. */
struct pt_merge *pt_merge_new(const struct pt_merge_opts *, struct pt_error *);
void pt_merge_free(struct pt_merge *);

/* Where its inputs are pushed. It lasts as long as the merge. */
struct pt_sink *pt_merge_sink(struct pt_merge *);

/*
 * Read the paths into it, in order, on up to so many threads. Unless the filter
 * is NULL, each thread reads through a fork of it.
 */
int pt_merge_read(struct pt_merge *, const struct pt_source_opts *,
    const struct pt_paths *, struct pt_sink *filter, unsigned jobs,
    struct pt_source_count *, struct pt_error *);

/* Mark the merge as lacking part of its input. */
void pt_merge_mark_incomplete(struct pt_merge *);

/* Warn if the inputs' default metrics differ, since only the first's stays. */
void pt_merge_warn_defaults(const struct pt_merge *, const struct pt_diag *);

/*
 * After either of these, the merge that was read can only be freed. If `later`
 * is in the middle of a section, begin that section again in the first merge
 * and continue there.
 */
int pt_merge_absorb(
    struct pt_merge *, struct pt_merge *later, struct pt_error *);
/* Push the section to the sink, and finish that. */
int pt_merge_write(struct pt_merge *, struct pt_sink *, struct pt_error *);

const struct pt_merge_opts *pt_merge_opts_of(const struct pt_merge *);
/* What it counts against its memory limit. */
size_t pt_merge_bytes(const struct pt_merge *);

#endif
