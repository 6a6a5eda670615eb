/* The loop finder's candidates, and the choice among them. */
#ifndef PT_MODEL_LOOP_SERIES_H
#define PT_MODEL_LOOP_SERIES_H

#include "model/loop.h"
#include "model/loop_names.h"

/* A series with more spans than this is a loop, and never a wrapper of one. */
#define PT_WRAPPER_MAX_SPANS 16

/* The spans, instants or marks of one name, thread and enclosing series. */
struct pt_loop_series {
	enum pt_loop_kind kind;
	enum pt_name_hint hint;
	uint32_t name, thread, parent; /* a parent's id is below its child's */
	bool is_main_mark, is_whole_match;
	uint64_t spans; /* with those whose start a filter cut off */
	uint64_t count, open_ended; /* starts, and those without a duration */
	double busy;                /* time in them, less that in idle spans */
	int64_t first, last, end;
	/* Varints: the time since the last start, then the duration plus 1. */
	struct pt_buf starts;

	/* Set by pt_loop_series_rank. */
	bool is_wrapper, is_candidate, may_be_main;
	uint32_t namesake; /* the next series that was joined to this one */
	int tier;
	double score;
};

/* Returns the bytes that this took. */
size_t pt_loop_series_add(
    struct pt_loop_series *, int64_t start, int64_t duration, bool count_only);

/* The last of a series of marks only ends a frame. */
static inline uint64_t
pt_loop_series_frames(const struct pt_loop_series *series)
{
	return series->count - (series->open_ended > 0);
}

/*
 * Of the series with ids 1 to count, put those that could be loops in order,
 * the likeliest first, and set how many they are. The order has room for all.
 */
int pt_loop_series_rank(struct pt_loop_series *, uint32_t count,
    const struct pt_section *, bool by_pattern, uint32_t *order, size_t *ranked,
    struct pt_error *);

/* The frames of a ranked series, for pt_loop_settle. */
int pt_loop_series_expand(const struct pt_loop_series *, uint32_t id,
    struct pt_loop *, struct pt_error *);

#endif
