/*
 * Frame marks: a capture's own record of where each turn of a loop starts. A
 * mark is a bookmark of no thread, with the attr kind=frame, whose text names
 * its series. A series' marks come in order of time, before or after the spans.
 */
#ifndef PT_MODEL_FRAME_MARK_H
#define PT_MODEL_FRAME_MARK_H

#include "model/record.h"

struct pt_frame_mark {
	struct pt_str series;
	int64_t time;
	/* PT_NO_TIME if the frame runs to the next mark of its series. */
	int64_t duration;
	bool is_main; /* the series is the program's main loop */
};

/* The mark as an event, whose attrs replace the buffer's contents. */
struct pt_event pt_frame_mark_event(
    const struct pt_frame_mark *, struct pt_buf *attrs);

/* Whether the event is a frame mark. If so, fill the mark unless it is NULL. */
bool pt_event_is_frame_mark(const struct pt_event *, struct pt_frame_mark *);

#endif
