/*
 * One thread's records as slices: boxes that nest as their stacks do. Formats
 * that draw a timeline store no self time; it is a box's length less its
 * children's. So a layout makes each stack the innermost box for exactly its
 * self weight, and keeps the true times where that allows:
 *
 *  - Whole spans become slices as they are.
 *  - A span whose child was dropped gets shorter, and the rest move up.
 *  - A span with no call of its own adds time to its stack, but no slice.
 *  - A caller that is only a frame gets a slice around each run of its callees.
 *  - Samples follow one another, as in a flame chart.
 */
#ifndef PT_CODEC_TIMELINE_LAYOUT_H
#define PT_CODEC_TIMELINE_LAYOUT_H

#include "io/spill_buf.h"
#include "model/record.h"

/* Times and lengths are within this, 73 years, so that no sum overflows. */
#define PT_LAYOUT_MAX (((int64_t)1 << 61) - 1)

/* What a span stands for, besides its self time. */
enum pt_role {
	PT_ROLE_NONE,
	PT_ROLE_CALL,
	PT_ROLE_MARK, /* an instant that is no call, yet has a slice */
};

/* It is as deep as its stack. */
struct pt_slice {
	int64_t start, end;
	uint32_t node;
	uint32_t labels : 31, mark : 1;
};

/* Set section and spool; the rest starts as zeros. */
struct pt_layout {
	const struct pt_section *section;
	struct pt_spool *spool;

	struct pt_spill_buf slices; /* in order of start, parent first */
	uint64_t count;
	int64_t first, now; /* the extent of the slices, if there are any */
	size_t max_depth;
	uint64_t uncalled; /* slices that are no span's own */
	uint64_t altered;  /* spans whose slice has other times */

	struct pt_layout_span *spans; /* open, as they nest in time */
	struct pt_layout_slice *path; /* open, by depth */
	size_t nspans, spans_cap, depth, path_cap;
	size_t calls; /* in the path */
	bool started, no_memory, too_long;
};

/* Stacks are not empty, and weights not negative. Spans come before samples. */
void pt_layout_span(
    struct pt_layout *, const struct pt_sample *, int64_t self, enum pt_role);
void pt_layout_sample(
    struct pt_layout *, uint32_t node, int64_t time, int64_t length);
/* Close all that is open. */
void pt_layout_close(struct pt_layout *);

int pt_layout_check(const struct pt_layout *, struct pt_error *);
void pt_layout_free(struct pt_layout *);

#endif
