/* Summing a frame's pieces by call path. */
#ifndef PT_ANALYSIS_FRAMETIME_PATHS_H
#define PT_ANALYSIS_FRAMETIME_PATHS_H

#include "analysis/frametime.h"

/* In a loop of marks, the time in which its thread was in no span. */
#define PT_OUTSIDE_SPANS "[outside spans]"

/* What a path has in the current frame. */
struct pt_path_sum {
	pt_weight self;
	int64_t from, to; /* the first start and the last end */
	uint32_t next;    /* of the paths that the frame has used */
	bool listed;
};

/* Set the first group; the rest starts as zeros. */
struct pt_path_sums {
	struct pt_frametimes *frames; /* which gets the paths */
	struct pt_section *section;
	const struct pt_loop *loop;
	uint32_t base; /* how many paths the earlier sections have */

	struct pt_path_sum *sums; /* by a path's id less the base */
	size_t sums_cap;
	uint32_t first;        /* of the paths that the frame has used */
	struct pt_map callees; /* a path and a name to a path */
	struct pt_known_node {
		uint32_t above, under, path;
	} * known; /* by node: its path, if it is below a node and a path */
	struct pt_ids trail;
	/* The stack and the path of the current frame's own span, once seen. */
	uint32_t root, root_path;
	pt_weight in_frame, in_gap;
};

/* Add those of a frame's pieces that are of the loop's thread. */
int pt_path_sums_add(struct pt_path_sums *, size_t frame,
    const struct pt_piece *, size_t count, struct pt_error *);
/* After all of them, add the time that no span accounts for. */
int pt_path_sums_complete(
    struct pt_path_sums *, size_t frame, struct pt_error *);
/* Start on the next frame. */
void pt_path_sums_clear(struct pt_path_sums *);
void pt_path_sums_free(struct pt_path_sums *);

static inline struct pt_path_sum *
pt_path_sum(const struct pt_path_sums *p, uint32_t path)
{
	return &p->sums[path - p->base];
}

/* Append the path's names, outermost first, that are below `above` (or 0). */
void pt_call_path_spell(const struct pt_frametimes *, uint32_t path,
    uint32_t above, struct pt_str separator, struct pt_buf *);

#endif
