/*
 * What usually goes on beside a loop, in one section: other threads' work,
 * waits and counters. Against that, it finds what was unusual in a slow frame.
 *
 * Call in this order: event while reading; start; pieces and end_frame for a
 * pass over all frames; settle; and explain for any frames.
 */
#ifndef PT_ANALYSIS_FRAMETIME_BACKGROUND_H
#define PT_ANALYSIS_FRAMETIME_BACKGROUND_H

#include "analysis/frametime.h"

/* The span that a frame is blamed on. */
struct pt_blamed {
	int64_t from, to, frame_end;
	const struct pt_piece *others; /* the frame's pieces of other threads */
	size_t nothers;
};

struct pt_background;

struct pt_background *pt_background_new(struct pt_error *);
void pt_background_free(struct pt_background *);

int pt_background_event(struct pt_background *, struct pt_section *,
    const struct pt_event *, struct pt_error *);

/* Both are borrowed from here on. */
void pt_background_start(
    struct pt_background *, struct pt_section *, const struct pt_loop *);
int pt_background_pieces(struct pt_background *, size_t frame,
    const struct pt_piece *, size_t count, struct pt_error *);
int pt_background_end_frame(
    struct pt_background *, size_t frame, struct pt_error *);
int pt_background_settle(struct pt_background *, struct pt_error *);

/* Append to the meanwhile rows: work, then waits, then counters. */
int pt_background_explain(struct pt_background *, const struct pt_blamed *,
    struct pt_frametimes *, struct pt_error *);

#endif
