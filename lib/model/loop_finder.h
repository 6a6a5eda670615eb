/*
 * Finding a capture's main loop, which is the same in every tool. It is the
 * capture's frame marks if it has any. Otherwise it is the span that repeats at
 * the top level, or inside spans that wrap it, and that looks most like a frame
 * by its name, its thread and its busy time. A pattern overrides both.
 *
 * For each section: begin, all its samples and events, then end. The finder
 * keeps about 6 bytes for each possible frame, and charges the section for it.
 */
#ifndef PT_MODEL_LOOP_FINDER_H
#define PT_MODEL_LOOP_FINDER_H

#include "model/loop.h"

struct pt_loop_opts {
	const char *frame;      /* --frame, borrowed; or NULL */
	unsigned pattern_flags; /* as for pt_pattern_new */
	/* Without a pattern, a loop that a filter recorded is the main loop. */
	bool takes_record;
	bool count_only; /* keep no frames: only pt_loop_finder_info works */
};

/* One of the section's loops. */
struct pt_loop_info {
	enum pt_loop_kind kind;
	uint32_t name, thread;
	uint64_t count; /* of frames */
	bool is_idle;   /* by its name; only a pattern makes it the main loop */
};

struct pt_loop_finder;

struct pt_loop_finder *pt_loop_finder_new(
    const struct pt_loop_opts *, struct pt_error *);
void pt_loop_finder_free(struct pt_loop_finder *);

void pt_loop_finder_begin(struct pt_loop_finder *);
int pt_loop_finder_samples(struct pt_loop_finder *, struct pt_section *,
    const struct pt_sample *, size_t count, struct pt_error *);
int pt_loop_finder_event(struct pt_loop_finder *, struct pt_section *,
    const struct pt_event *, struct pt_error *);

/*
 * Choose. Returns the main loop, whose count is 0 if there is none, or NULL on
 * failure. It lasts until the next begin.
 */
const struct pt_loop *pt_loop_finder_end(
    struct pt_loop_finder *, struct pt_section *, struct pt_error *);

/* After end: whether the main loop is one that a filter recorded. */
bool pt_loop_finder_took_record(const struct pt_loop_finder *);

/*
 * After end: all series that could be loops, on any thread, the likeliest
 * first. A main loop that was not recorded has index 0.
 */
size_t pt_loop_finder_count(const struct pt_loop_finder *);
struct pt_loop_info pt_loop_finder_info(
    const struct pt_loop_finder *, size_t index);
/* Fill a loop, which the caller frees. */
int pt_loop_finder_get(const struct pt_loop_finder *, size_t index,
    struct pt_loop *, struct pt_error *);

/* After all sections: if the pattern matched nothing, warn and return true. */
bool pt_loop_finder_warn_unmatched(
    const struct pt_loop_finder *, const struct pt_diag *);

#endif
