/* A union of stretches of time, however many, in fixed memory. */
#ifndef PT_TRANSFORM_WINDOWS_H
#define PT_TRANSFORM_WINDOWS_H

#include "io/spool.h"

/* From start up to, but without, end. */
struct pt_window {
	int64_t start, end;
};

/* {0} is empty. Add windows, call pt_windows_settle, then seek. */
struct pt_windows {
	struct pt_spool spool;
	struct pt_window *fresh; /* not yet sorted into a run in the spool */
	size_t nfresh, fresh_cap;
	uint64_t *run_ends;
	size_t nruns, runs_cap;
};

/* A place among settled windows; {0} is none yet. */
struct pt_window_cursor {
	struct pt_window window; /* past the last one, empty at INT64_MAX */
	int64_t floor;           /* the end of the one before */
	uint64_t index;
};

/* In any order. They may overlap. */
int pt_windows_add(struct pt_windows *, struct pt_window, struct pt_error *);

/* Sort them, and join those that overlap or touch. */
int pt_windows_settle(struct pt_windows *, struct pt_error *);

void pt_windows_search(
    struct pt_windows *, struct pt_window_cursor *, int64_t time);

/*
 * Move to the first window that ends after the time. A failure shows at
 * pt_spool_check.
 */
static inline void
pt_windows_seek(struct pt_windows *w, struct pt_window_cursor *c, int64_t time)
{
	if (time < c->floor || time >= c->window.end)
		pt_windows_search(w, c, time);
}

/* Leaves it empty and ready for use. */
void pt_windows_free(struct pt_windows *);

#endif
