/*
 * A loop and its frames. Here a frame is one turn of a program's loop, not a
 * stack frame. model/loop_finder.h finds a capture's loops.
 */
#ifndef PT_MODEL_LOOP_H
#define PT_MODEL_LOOP_H

#include "model/record.h"

/* What reports call a gap that counts toward the frame before it. */
#define PT_BETWEEN_FRAMES "[between frames]"

/* The time from one moment to another, or 0 if that is not later. */
static inline int64_t
pt_time_between(int64_t from, int64_t to)
{
	int64_t time;

	if (to <= from)
		return 0;
	return __builtin_sub_overflow(to, from, &time) ? INT64_MAX : time;
}

/* Its window is from start up to, but without, start + duration. */
struct pt_loop_frame {
	int64_t start, duration;
	int64_t gap; /* the last part of the duration, after its span ended */
};

/* {0} has no frames. */
struct pt_loop {
	enum pt_loop_kind {
		PT_LOOP_OF_SPANS,
		PT_LOOP_OF_INSTANTS, /* or of bookmarks */
		PT_LOOP_OF_MARKS,
	} kind;
	uint32_t name; /* a string of the section */
	/* Marks have no thread, so they get the one most like a main thread. */
	uint32_t thread;
	struct pt_loop_frame *frames; /* in order; the index is the number */
	size_t count;
	size_t worst; /* the first of the longest frames */
	int64_t end;  /* see pt_loop_turn_end */
};

/*
 * For the finder: put the frames in order, run those whose duration is
 * PT_NO_TIME to the next, keep those that start from since up to until (marks
 * outlive time filters), count long gaps, and set the other members.
 */
void pt_loop_settle(struct pt_loop *, int64_t since, int64_t until);
void pt_loop_free(struct pt_loop *);

/*
 * Where threads are cut: work belongs to a frame until the next frame starts.
 * The last frame is given the usual gap.
 */
static inline int64_t
pt_loop_turn_end(const struct pt_loop *loop, size_t frame)
{
	return frame + 1 < loop->count ? loop->frames[frame + 1].start :
					 loop->end;
}

/* The first frame whose turn ends after the time, or the count if none does. */
size_t pt_loop_search(const struct pt_loop *, int64_t time);

/* Count memory against the section's limit. Passing it is a fatal error. */
int pt_loop_charge(struct pt_section *, size_t bytes, struct pt_error *);

#endif
