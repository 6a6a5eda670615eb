/*
 * Timelines of records as they come. If the options give both ends of the
 * window, spans and events are laid out at once. Otherwise they wait for the
 * section's end, mostly in $TMPDIR. Only timed samples are kept in memory.
 */
#ifndef PT_ANALYSIS_TIMELINE_SINK_H
#define PT_ANALYSIS_TIMELINE_SINK_H

#include "analysis/timeline.h"

struct pt_timeline_sink_opts {
	/* Its loop is read as each section ends, so it can be filled late. */
	struct pt_timeline_opts layout;
	/*
	 * The window is that of a time filter. It is ignored unless it lies
	 * within the capture's duration, so that a picture has no empty ends.
	 */
	bool window_is_filter;
	const char *metric; /* which timed samples to draw, or NULL */
	/* Called as each section ends. It owns the timeline, even if it fails.
	 */
	int (*done)(void *context, struct pt_timeline *, struct pt_error *);
	void *context;
};

/* A section in which no record has a time is an error. */
struct pt_sink *pt_timeline_sink_new(
    const struct pt_timeline_sink_opts *, struct pt_error *);

#endif
