/*
 * Cutting all threads at a loop's frames. The frames are known only once a
 * section has ended, so the cutter keeps its timed samples, in about 10 bytes
 * each and mostly in $TMPDIR, and then gives them back frame by frame.
 */
#ifndef PT_MODEL_LOOP_CUTTER_H
#define PT_MODEL_LOOP_CUTTER_H

#include "model/loop.h"

/* A sample, or the part of a span that lies in one frame's turn. */
struct pt_piece {
	/*
	 * If the metric is a time, a span's weight goes to the frames in which
	 * the span ran with no callee. Any other goes to the frame of its
	 * start.
	 */
	pt_weight self;
	int64_t start, duration; /* the duration of a sample is 0 */
	uint32_t node, labels;
	uint32_t thread; /* may be a track: see pt_thread_owner */
	bool is_span;
	bool is_call; /* a call starts here */
};

struct pt_cut_ops {
	/*
	 * Some of a frame's pieces. A track's pieces come together, in order of
	 * start, callers first.
	 */
	int (*pieces)(void *context, size_t frame, const struct pt_piece *,
	    size_t count, struct pt_error *);
	/* Called for every frame in order, after all its pieces. */
	int (*end_frame)(void *context, size_t frame, struct pt_error *);
};

struct pt_loop_cutter;

struct pt_loop_cutter *pt_loop_cutter_new(struct pt_error *);
void pt_loop_cutter_free(struct pt_loop_cutter *);

/* Forget the previous section. */
void pt_loop_cutter_begin(struct pt_loop_cutter *);

/* Keep the samples that have a time, weighed by a column, or by 0 if it is -1.
 */
int pt_loop_cutter_samples(struct pt_loop_cutter *, struct pt_section *,
    const struct pt_sample *, size_t count, int column, struct pt_error *);

/*
 * Give the pieces of every frame. What lies before the first frame or after
 * the last is left out. This may be called again.
 */
int pt_loop_cutter_cut(struct pt_loop_cutter *, const struct pt_loop *,
    const struct pt_cut_ops *, void *context, struct pt_error *);

#endif
