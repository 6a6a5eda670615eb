/*
 * The main loop of each run. A filter may remove the spans that are the frames,
 * and then what is left would pass for the loop. So this is a stage that goes
 * before the filter, and the frames are trimmed to the filter's window later.
 */
#ifndef PT_ANALYSIS_RUNS_FRAMES_H
#define PT_ANALYSIS_RUNS_FRAMES_H

#include "model/loop_finder.h"

/* A sink that passes everything on to next, and is freed as one. */
struct pt_runs_frames {
	struct pt_sink sink;
	struct pt_sink *next;
	struct pt_loop_finder *finder;
	bool named; /* a pattern says what the frames are */

	/* For the current section. */
	bool timed;   /* some sample has a time */
	bool thinned; /* an earlier tool's filter may have removed the loop */
	const struct pt_loop *loop; /* after pt_runs_frames_end */
};

struct pt_runs_frames *pt_runs_frames_new(
    const struct pt_loop_opts *, struct pt_sink *next, struct pt_error *);

/* The sink after the filter calls this at the section's end. */
int pt_runs_frames_end(
    struct pt_runs_frames *, struct pt_section *, struct pt_error *);

/* Fail if an earlier filter may have left this to pass for the main loop. */
int pt_runs_frames_check(const struct pt_runs_frames *,
    const struct pt_section *, struct pt_str name, struct pt_error *);

#endif
