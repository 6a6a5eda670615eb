/* The frames of one section's main loop, and why the worst were slow. */
#ifndef PT_VIEW_FRAMES_H
#define PT_VIEW_FRAMES_H

#include <pthread.h>
#include <stdatomic.h>

#include "analysis/frametime.h"
#include "model/capture.h"

/* So many of the worst frames are explained. */
#define PT_EXPLAINED_FRAMES 100

/* Set the first three members; the rest starts as zeros. */
struct pt_view_frames {
	const struct pt_capture *capture;
	size_t section;
	struct pt_loop_opts opts;

	struct pt_loop loop;    /* its name is 0 */
	struct pt_sink *finder; /* which owns the frames */
	uint32_t
	    *by_duration; /* the frames' numbers plus 1, the longest first */

	/* Explaining takes about as long as reading, so a thread does it. */
	enum pt_explaining {
		PT_EXPLAINING_NOT_STARTED,
		PT_EXPLAINING_RUNS,
		PT_EXPLAINING_DONE,
	} explaining;
	/* When it is done: the result, or NULL and an error. */
	struct pt_frametimes *worst;
	struct pt_error error;

	pthread_t thread;
	atomic_bool finished, cancelled;
};

int pt_view_frames_find(
    struct pt_view_frames *, const struct pt_diag *, struct pt_error *);
void pt_view_frames_free(struct pt_view_frames *);

/* Start explaining, unless that has been started. */
void pt_view_frames_explain(struct pt_view_frames *);
/* See whether explaining is done, or wait until it is. */
void pt_view_frames_check(struct pt_view_frames *, bool wait);

/* The explanation of a frame, or NULL if there is none yet. */
const struct pt_frametime *pt_view_frames_why(
    const struct pt_view_frames *, size_t number);

#endif
