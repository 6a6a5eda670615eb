/*
 * The layout of a timeline: a window of one section, cut into a fixed number of
 * cells across, with rows down. Its size follows the width, not the capture.
 *
 * There are two ways to get one, which give the same boxes. The sink in
 * analysis/timeline_sink.h takes records as they come, in fixed memory.
 * analysis/timeline_index.h lays out any window of a capture in memory, in a
 * few milliseconds.
 */
#ifndef PT_ANALYSIS_TIMELINE_H
#define PT_ANALYSIS_TIMELINE_H

#include "model/loop.h"

#define PT_TIMELINE_MAX_CELLS 10000

struct pt_timeline_opts {
	/* The window. PT_NO_TIME stands for the capture's start or end. */
	int64_t since, until;
	uint32_t cells;
	uint32_t depth; /* the most lanes of one track, or 0 for all */
	/* The main loop, for the row of frames. It is borrowed, or NULL. */
	const struct pt_loop *loop;
	/* For an index: keep the lanes that are empty in this window. */
	bool keep_empty;
};

/* What filters by stack make of a section's stacks. */
struct pt_stack_map {
	struct pt_section
	    *section;        /* a filtered copy, which has the new nodes */
	struct pt_ids nodes; /* the new node plus 1, or 0 if it is dropped */
};

/* Change the node, or return false if it is dropped. The map may be NULL. */
static inline bool
pt_stack_map_apply(const struct pt_stack_map *map, uint32_t *node)
{
	if (map == NULL)
		return true;
	*node = pt_ids_get(&map->nodes, *node) - 1;
	return *node != UINT32_MAX;
}

/*
 * A box is one span, wait, frame or run of equal stacks that is at least a cell
 * long. A mark is one cell, and sums up all that was shorter, or has no length.
 */
struct pt_timeline_box {
	uint32_t first, cells;
	bool is_mark;
	/*
	 * Of the box, or of the longest thing in the mark: its stack, the
	 * number of a frame, or the id of a text. See pt_timeline_box_name.
	 */
	uint32_t id;
	int64_t start, end; /* these may lie outside the window */
	uint64_t count;
	union {
		struct {
			/* Durations within the window. */
			int64_t busy, longest;
		};
		struct {
			double min, max, last; /* in a row of a counter */
		};
	};
};

struct pt_timeline_row {
	/* A thread's rows come in this order, spans and samples by track. */
	enum pt_timeline_kind {
		PT_ROW_FRAMES,
		PT_ROW_BOOKMARKS,
		PT_ROW_SPANS,
		PT_ROW_SAMPLES,
		PT_ROW_WAITS,
		PT_ROW_COUNTER,
		PT_ROW_TEXTS, /* a counter whose values are not single numbers
		               */
	} kind;
	uint32_t thread; /* see pt_thread_owner; 0 for frames */
	uint32_t track;  /* the thread id that the spans or samples have */
	uint32_t lane;   /* 0 for the outermost */
	uint32_t deeper; /* on a track's last lane: how many were left out */
	uint32_t name;   /* of a counter: a stack that ends in it */
	/* Of a counter: the value in force at the start, or NaN; its range. */
	double before, min, max;
	struct pt_timeline_box *boxes; /* from left to right, with no overlap */
	size_t count;

	size_t cap;
	int64_t before_time;
};

struct pt_timeline {
	struct pt_section *section; /* held, for the names */
	int64_t since, until;       /* since is before until */
	uint32_t cells;
	/*
	 * The frames, then what has no thread, then the main loop's thread,
	 * then the other threads by name.
	 */
	struct pt_timeline_row *rows;
	size_t count;
	/* The main loop's name, its worst frame, and a usual frame's time. */
	uint32_t loop_name, worst_frame;
	int64_t usual_frame;
	size_t more_tracks, more_counters; /* that pt_timeline_trim left out */
	struct pt_strings texts;
};

void pt_timeline_free(struct pt_timeline *);

/* Where a time lies, from 0 to the number of cells. */
static inline double
pt_timeline_position(const struct pt_timeline *t, int64_t time)
{
	if (time >= t->until)
		return t->cells;
	return (double)pt_time_between(t->since, time) * t->cells /
	    (double)pt_time_between(t->since, t->until);
}

/* When a cell starts. The cell after the last starts as the window ends. */
int64_t pt_timeline_time(const struct pt_timeline *, uint32_t cell);

/* The box or mark that covers the cell, or NULL. */
const struct pt_timeline_box *pt_timeline_box_at(
    const struct pt_timeline_row *, uint32_t cell);

/* Add what one box or mark holds to another, which keeps its cells. */
void pt_timeline_merge(
    struct pt_timeline_box *to, const struct pt_timeline_box *from);

/* A function, the loop's name, a text, a counter's name, or "waiting". */
struct pt_str pt_timeline_box_name(const struct pt_timeline *,
    const struct pt_timeline_row *, const struct pt_timeline_box *);

#endif
