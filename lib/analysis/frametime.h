/*
 * Frame times, and why the worst frames were slow. This is all data: the
 * reports in render/ only lay it out.
 */
#ifndef PT_ANALYSIS_FRAMETIME_H
#define PT_ANALYSIS_FRAMETIME_H

#include "analysis/series.h"
#include "analysis/span_input.h"
#include "analysis/thread_table.h"

/* Every name below is an id in the thread table. */

/* One loop of one capture. Its frames are compared only with each other. */
struct pt_frametime_loop {
	enum pt_loop_kind kind;
	uint32_t thread_row, name;
	uint32_t
	    input; /* the name of the file or member that it was read from */
	bool is_main;
	struct pt_summary times;
	uint64_t over_budget;
	/* For a sparkline: the longest frame of each stretch of the run. */
	int64_t *outline;
	size_t steps;
};

/* A stack of function names, from a frame's own span down. */
struct pt_call_path {
	int64_t median; /* of its self weight over all frames of its loop */
	uint32_t caller, name;
};

/* The self weight of a path in one frame. There may be millions. */
struct pt_frametime_part {
	int64_t self;
	uint32_t path;
} __attribute__((packed, aligned(4)));

/* Something unusual that went on during the span that a frame is blamed on. */
struct pt_meanwhile {
	enum pt_meanwhile_kind {
		PT_MEANWHILE_WORK, /* another thread's time in a function */
		PT_MEANWHILE_WAIT, /* the name, if any, is what ran instead */
		PT_MEANWHILE_COUNTER, /* a value far from the usual one */
	} kind;
	uint32_t thread_row, name;
	double value, usual; /* in nanoseconds, but for a counter */
};

struct pt_frametime {
	int64_t start, duration;
	uint64_t number; /* in its loop, as --frame-no takes it */
	/* Its parts are the paths above their median, the largest excess first.
	 */
	size_t first_part, first_meanwhile;
	uint32_t nparts, nmeanwhile;
	uint32_t loop;
};

/* A cause of slow frames that comes back at a regular interval. */
struct pt_recurrence {
	uint32_t loop;
	uint32_t path;  /* the outermost part of the cause that is rare */
	uint64_t count; /* of hitches */
	uint64_t
	    frames;    /* from one to the next; 0 if only the time is regular */
	int64_t time;  /* from one to the next */
	bool is_exact; /* nearly all intervals are just that many frames */
};

struct pt_frametimes_opts {
	enum pt_frametimes_keep {
		PT_KEEP_WORST, /* of main loops, with their parts, worst first
		                */
		PT_KEEP_ALL,   /* of main loops, without parts, in order */
		PT_KEEP_NONE,
	} keep;
	uint64_t worst; /* how many; 0 for all */
	/* With PT_KEEP_WORST: find what went on meanwhile, and what recurs. */
	bool explain;
	size_t outline_steps; /* at most */
	int64_t budget;       /* or PT_NO_TIME */
	bool is_gate; /* a capture that is incomplete or has no frames fails */
	const char *metric;
	struct pt_loop_opts loop;
	const struct pt_diag *diag;
};

/* A sink. It is freed as one, and can be read once it is finished. */
struct pt_frametimes {
	struct pt_sink sink;
	struct pt_frametimes_opts opts;
	struct pt_span_input input;
	struct pt_thread_table thread_table;
	/* From 1, by capture. Only PT_KEEP_NONE gives other than main loops. */
	struct pt_frametime_loop *loops;
	struct pt_call_path *paths; /* from 1 */
	uint32_t nloops, npaths;
	struct pt_frametime *kept;
	struct pt_frametime_part *parts;
	struct pt_meanwhile *meanwhile;
	struct pt_recurrence *recurrences;
	size_t nkept, nparts, nmeanwhile, nrecurrences;
	size_t loops_cap, paths_cap, kept_cap, parts_cap, meanwhile_cap,
	    recurrences_cap;
	uint64_t total, over_budget; /* frames of main loops */
	uint64_t other_loops;
};

struct pt_frametimes *pt_frametimes_new(
    const struct pt_frametimes_opts *, struct pt_error *);

/* How much longer the frame is than the median of its loop. */
static inline int64_t
pt_frametime_excess(
    const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	return frame->duration - f->loops[frame->loop].times.median;
}

static inline pt_weight
pt_part_excess(
    const struct pt_frametimes *f, const struct pt_frametime_part *part)
{
	return pt_weight_of(part->self) -
	    pt_weight_of(f->paths[part->path].median);
}

/* The bytes that are held for the report, beside those in the budget. */
static inline size_t
pt_frametimes_size(const struct pt_frametimes *f)
{
	return f->thread_table.bytes + f->nloops * sizeof(*f->loops) +
	    f->npaths * sizeof(*f->paths) + f->nkept * sizeof(*f->kept) +
	    f->nparts * sizeof(*f->parts) +
	    f->nmeanwhile * sizeof(*f->meanwhile);
}

#endif
