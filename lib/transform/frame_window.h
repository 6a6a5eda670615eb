/* The stage that finds when one frame of the main loop ran: --frame-no. */
#ifndef PT_TRANSFORM_FRAME_WINDOW_H
#define PT_TRANSFORM_FRAME_WINDOW_H

#include "model/loop_finder.h"
#include "transform/windows.h"

/* Frame numbers count from 0. These are the other values. */
#define PT_NO_FRAME (-1)
#define PT_WORST_FRAME (-2)

struct pt_frame_window {
	int64_t number;
	struct pt_loop_finder *finder;
	struct pt_windows windows;
	size_t most_frames; /* of any capture's main loop */
	bool found;         /* some capture has the frame */
};

/*
 * It holds each section's records until its end, and then passes them all on
 * with the windows settled, for a clip stage. The frame window is borrowed.
 */
struct pt_sink *pt_frame_window_stage(
    struct pt_frame_window *, struct pt_sink *next, struct pt_error *);

/* If no capture had the frame, say why and return true. */
bool pt_frame_window_warn(
    const struct pt_frame_window *, const struct pt_diag *);

#endif
