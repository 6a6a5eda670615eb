/* Making a timeline's rows and boxes. The sink and the index share this. */
#ifndef PT_ANALYSIS_TIMELINE_BUILD_H
#define PT_ANALYSIS_TIMELINE_BUILD_H

#include "analysis/timeline.h"
#include "model/capture.h"
#include "model/nest.h"

/* Like a FILE it remembers failure, until pt_timeline_build_end. */
struct pt_timeline_builder {
	struct pt_timeline *timeline;
	struct pt_timeline_opts opts;
	int64_t cell_time; /* what is shorter than this goes into a mark */

	size_t rows_cap, bytes;
	/* For each kind: a thread and a lane or a name, to an index plus 1. */
	struct pt_map rows[PT_ROW_TEXTS + 1];
	struct pt_timeline_row nowhere;
	bool failed;
};

/*
 * Where the options leave the window open, it is what time filters kept of the
 * section, or else from start to end, the extent of its records.
 */
int pt_timeline_build_begin(struct pt_timeline_builder *, struct pt_section *,
    const struct pt_timeline_opts *, int64_t start, int64_t end,
    struct pt_error *);

/* Add the frames and sort the rows. The caller owns the result. */
struct pt_timeline *pt_timeline_build_end(
    struct pt_timeline_builder *, struct pt_error *);

/* Release the builder, with its timeline unless pt_timeline_build_end took it.
 */
void pt_timeline_build_free(struct pt_timeline_builder *);

/* Whether any of it is in the window. An instant at the very end is. */
static inline bool
pt_timeline_shows(const struct pt_timeline *t, int64_t start, int64_t end)
{
	return start == end ? start >= t->since && start <= t->until :
			      end > t->since && start < t->until;
}

static inline uint32_t
pt_timeline_cell(const struct pt_timeline *t, int64_t time)
{
	const uint32_t cell = (uint32_t)pt_timeline_position(t, time);

	return PT_MIN(cell, t->cells - 1);
}

/*
 * A track's lane of spans or samples, or NULL if it is past the depth. The
 * pointer lasts until another row is added.
 */
struct pt_timeline_row *pt_timeline_lane(struct pt_timeline_builder *,
    enum pt_timeline_kind, uint32_t track, uint32_t lane);

/* Add one thing that the window shows, as a box or to a mark. */
void pt_timeline_add(struct pt_timeline_builder *, struct pt_timeline_row *,
    uint32_t id, int64_t start, int64_t end);

/* A mark in the cell of this time, to sum things in. */
static inline struct pt_timeline_box
pt_timeline_empty_mark(const struct pt_timeline *t, int64_t start)
{
	return (struct pt_timeline_box){.first = pt_timeline_cell(t, start),
	    .cells = 1,
	    .is_mark = true,
	    .start = start,
	    .longest = -1};
}

/* Add a mark that has been summed already. */
void pt_timeline_add_mark(struct pt_timeline_builder *,
    struct pt_timeline_row *, const struct pt_timeline_box *);

/* The row of the counter that a stack ends in. It lasts as a lane does. */
struct pt_timeline_row *pt_timeline_counter(struct pt_timeline_builder *,
    enum pt_timeline_kind, uint32_t thread, uint32_t node);

/* Add a counter's value from any time up to the end of the window. */
void pt_timeline_add_value(struct pt_timeline_builder *,
    struct pt_timeline_row *, int64_t time, double value);

/* A counter's value if that is a single finite number, and otherwise NaN. */
double pt_timeline_event_value(const struct pt_event *);

/* Add an event for which pt_event_is_timed holds, with that number. */
void pt_timeline_add_event(
    struct pt_timeline_builder *, const struct pt_event *, double number);

/* The error for a section in which no record has a time. */
int pt_timeline_fail_untimed(const struct pt_section *, struct pt_error *);

/* The open spans of one track. {0} has none. */
struct pt_timeline_nest {
	struct pt_timeline_open {
		int64_t start, end;
		uint32_t node;
	} * open;
	size_t depth, cap;
};

static inline bool
pt_timeline_holds(const struct pt_timeline_open *open,
    const struct pt_section *s, const struct pt_sample *span)
{
	return span->time >= open->start &&
	    pt_span_holds(s, open->node, open->end, span);
}

/*
 * A span without its own frame has the stack of the span that holds it or, if
 * that is NULL, a stack that says so.
 */
static inline bool
pt_timeline_is_hidden(const struct pt_timeline_open *holder,
    const struct pt_section *s, uint32_t node)
{
	return holder != NULL ? holder->node == node :
				pt_str_is(pt_node_name(s, node), "[hidden]");
}

#define PT_LANE_NO_MEMORY (-1)
#define PT_LANE_HIDDEN (-2) /* a filter has removed the span's own frame */

/* The lane of a track's next span, or one of the two values above. */
int64_t pt_timeline_nest(struct pt_timeline_nest *, const struct pt_section *,
    const struct pt_sample *span);

#endif
