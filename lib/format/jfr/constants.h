/*
 * From the constants of a chunk to the rows of the section: texts, stacks,
 * threads and labels. A value that is absent, null or undefined gives 0, as it
 * does in the JDK. Failures go to the chunk's cursor or to the section.
 */
#ifndef PT_FORMAT_JFR_CONSTANTS_H
#define PT_FORMAT_JFR_CONSTANTS_H

#include "format/jfr/chunk.h"

/* {0} with a chunk is ready. It lasts for all chunks of a recording. */
struct pt_jfr_constants {
	struct pt_jfr_chunk *chunk;
	struct pt_buf text;

	struct pt_keys methods, threads;
	struct pt_jfr_method_frames *method_frames; /* by method */
	struct pt_ids thread_rows;
	struct pt_map label_sets; /* by state and class, plus 1 */
	size_t method_frames_cap;
	/* What is tried before a table is searched. */
	uint32_t likely_method, likely_text;

	/* Whether the chunk is async-profiler's, where Native means C. */
	bool has_c_frames;
	struct pt_jfr_cached_frame *frame_cache;
	uint32_t chunk_number;
	uint64_t
	    unknown_frames; /* how many were met whose method is undefined */

	/* The frames of a stack, and the nodes of the last from its root. */
	uint32_t *frames, *path;
	size_t frames_cap, path_cap, path_len;
};

/* Call this when the chunk's checkpoints have all been read. */
void pt_jfr_begin_constants(struct pt_jfr_constants *);
void pt_jfr_constants_free(struct pt_jfr_constants *);

/* A string of the section, from a string or from a type that wraps one. */
uint32_t pt_jfr_text(struct pt_jfr_constants *, struct pt_jfr_value);
/*
 * The same number for the same class, name and descriptor in any chunk. It is
 * found sooner if it is the likely one, which is an earlier result or 0.
 */
uint32_t pt_jfr_method(
    struct pt_jfr_constants *, struct pt_jfr_value, uint32_t likely);
uint32_t pt_jfr_stack(struct pt_jfr_constants *, struct pt_jfr_value);
uint32_t pt_jfr_thread(struct pt_jfr_constants *, struct pt_jfr_value);
uint32_t pt_jfr_labels(struct pt_jfr_constants *, struct pt_jfr_value state,
    struct pt_jfr_value class);

#endif
