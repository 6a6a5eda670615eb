/* Matching the modules, frames, threads and labels of a merge's inputs. */
#ifndef PT_TRANSFORM_MERGE_MATCH_H
#define PT_TRANSFORM_MERGE_MATCH_H

#include "model/import.h"
#include "transform/merge.h"

/*
 * Until pt_merge_match_finish, the merged section's modules and frames may hold
 * only what they are matched by. Failure is remembered by that section.
 */
struct pt_merge_match {
	struct pt_import import;
	const struct pt_merge_opts *opts;
	struct pt_buf text;

	/* By the merged section's ids. */
	struct pt_merge_match_module *modules;
	struct pt_frame *frames;
	size_t modules_cap, frames_cap;
	struct pt_ids threads_by_name;

	/* By the input's ids. */
	struct pt_merge_match_address *placements;
	size_t placements_cap;
	struct pt_ids found_frames;
};

void pt_merge_match_open(struct pt_merge_match *, const struct pt_merge_opts *,
    struct pt_section *merged);
void pt_merge_match_close(struct pt_merge_match *);

/* Turn to another input. */
void pt_merge_match_begin(struct pt_merge_match *, const struct pt_section *);

/* Change the ids in the input's samples to those of the merged section. */
void pt_merge_match_samples(
    struct pt_merge_match *, struct pt_sample *, size_t count);

/* Fill in the rest of each row. Nothing can be matched after this. */
void pt_merge_match_finish(struct pt_merge_match *);

#endif
