#include "model/loop.h"

#include <stdlib.h>

/* Fewer frames than this have no pace to speak of. */
#define PACE_FRAMES 4

/* The medians of the time from start to start, and from end to start. */
struct pace {
	int64_t period, gap;
};

static int64_t
period_of(const struct pt_loop_frame *frame)
{
	return pt_time_between(frame->start, frame[1].start);
}

static int64_t
gap_after(const struct pt_loop_frame *frame)
{
	return pt_time_between(frame->duration, period_of(frame));
}

static int
compare_starts(const void *left, const void *right)
{
	const struct pt_loop_frame *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return PT_ORDER(a->duration, b->duration);
}

static void
sort_frames(struct pt_loop *loop)
{
	for (size_t i = 1; i < loop->count; i++)
		if (loop->frames[i].start < loop->frames[i - 1].start) {
			qsort(loop->frames, loop->count, sizeof(*loop->frames),
			    compare_starts);
			return;
		}
}

/* The last mark only ends a frame, and a repeated mark starts none. */
static void
run_to_next_marks(struct pt_loop *loop, int64_t since, int64_t until)
{
	size_t kept = 0;

	for (size_t i = 0; i < loop->count; i++) {
		struct pt_loop_frame frame = loop->frames[i];

		if (frame.duration == PT_NO_TIME) {
			if (i + 1 == loop->count ||
			    (frame.duration = period_of(&loop->frames[i])) == 0)
				continue;
		}
		if (frame.start < since || frame.start >= until)
			continue;
		frame.duration =
		    PT_MIN(frame.duration, pt_time_between(frame.start, until));
		loop->frames[kept++] = frame;
	}
	loop->count = kept;
}

/* The lower median of a measure of all frames but the last, a byte a pass. */
static int64_t
median_of(const struct pt_loop *loop,
    int64_t (*measure)(const struct pt_loop_frame *))
{
	size_t rank = (loop->count - 2) / 2;
	uint64_t found = 0, bits = 0;

	for (size_t i = 0; i + 1 < loop->count; i++)
		bits |= (uint64_t)measure(&loop->frames[i]);
	for (int shift = 56; shift >= 0; shift -= 8) {
		size_t sizes[256] = {0}, byte = 0;

		if (bits >> shift == 0)
			continue;
		for (size_t i = 0; i + 1 < loop->count; i++) {
			const uint64_t value =
			    (uint64_t)measure(&loop->frames[i]) >> shift;

			sizes[value & 0xff] += value >> 8 == found;
		}
		while (rank >= sizes[byte])
			rank -= sizes[byte++];
		found = found << 8 | byte;
	}
	return (int64_t)found;
}

/*
 * A loop is steady if two frames in three start on the beat, as under vsync,
 * or follow the frame before at once, as in a loop that runs flat out. And
 * it must seldom start late: a loop that often does is waiting for another.
 */
static bool
is_steady(const struct pt_loop *loop, struct pace pace)
{
	const int64_t slack = pace.period / 4;
	size_t on_beat = 0, at_once = 0, late = 0;

	for (size_t i = 0; i + 1 < loop->count; i++) {
		on_beat +=
		    llabs(period_of(&loop->frames[i]) - pace.period) <= slack;
		at_once += gap_after(&loop->frames[i]) <= slack;
		late += gap_after(&loop->frames[i]) - pace.gap > slack;
	}
	return loop->count >= PACE_FRAMES && pace.period > 0 &&
	    late <= PT_MAX(2, loop->count / 10) &&
	    3 * PT_MAX(on_beat, at_once) >= 2 * (loop->count - 1);
}

/* A gap counts if it is so much longer than usual that a frame was lost. */
static void
count_long_gaps(struct pt_loop *loop, struct pace pace)
{
	for (size_t i = 0; i + 1 < loop->count; i++) {
		struct pt_loop_frame *frame = &loop->frames[i];
		const int64_t gap = gap_after(frame);

		if (gap - pace.gap > pace.period) {
			frame->gap = gap;
			frame->duration += gap;
		}
	}
}

void
pt_loop_settle(struct pt_loop *loop, int64_t since, int64_t until)
{
	const struct pt_loop_frame *last;
	struct pace pace = {0};

	sort_frames(loop);
	run_to_next_marks(loop, since, until);
	if (loop->count == 0)
		return;
	if (loop->count > 1)
		pace = (struct pace){
		    median_of(loop, period_of), median_of(loop, gap_after)};
	if (is_steady(loop, pace))
		count_long_gaps(loop, pace);
	for (size_t i = 1; i < loop->count; i++)
		if (loop->frames[i].duration >
		    loop->frames[loop->worst].duration)
			loop->worst = i;
	last = &loop->frames[loop->count - 1];
	if (__builtin_add_overflow(
		last->start + last->duration, pace.gap, &loop->end))
		loop->end = INT64_MAX;
}

void
pt_loop_free(struct pt_loop *loop)
{
	free(loop->frames);
	*loop = (struct pt_loop){0};
}

size_t
pt_loop_search(const struct pt_loop *loop, int64_t time)
{
	size_t low = 0, high = loop->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (pt_loop_turn_end(loop, middle) > time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

int
pt_loop_charge(struct pt_section *s, size_t bytes, struct pt_error *e)
{
	pt_section_charge(s, bytes);
	if (pt_section_check(s, e) == 0)
		return 0;
	e->fatal = true;
	return pt_fail_in(e, "%s", pt_section_source(s));
}
