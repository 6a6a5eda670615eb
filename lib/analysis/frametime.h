/* Frame times, and what each call path took of the worst frames. */
#ifndef PT_ANALYSIS_FRAMETIME_H
#define PT_ANALYSIS_FRAMETIME_H

#include "analysis/frametime_rules.h"
#include "analysis/series.h"
#include "analysis/thread_table.h"

#define PT_OUTLINE_STEPS 64

/* A series: the frames of one thread and name, compared with each other. */
struct pt_frametime_series {
	uint32_t thread_row, name; /* in the thread table */
	struct pt_summary times;
	uint64_t over_budget;
	/*
	 * For the sparkline: the longest frame of each step, in eighths of the
	 * max.
	 */
	uint8_t outline[PT_OUTLINE_STEPS];
	size_t steps;
	bool kept; /* whether any of them is among the frames that are kept */

	/* Until the section ends. */
	int64_t *durations; /* in order */
	size_t count, cap;
	int64_t floor, next_floor;
	uint64_t above_floor;
	uint32_t path; /* of the frame's own span */
};

/* A stack of function names that starts at a frame of one series. */
struct pt_call_path {
	pt_weight in_frame;      /* its self weight so far in the open frame */
	struct pt_series selves; /* in each frame, until the section ends */
	int64_t median;          /* of those, if its kind is kept */
	uint32_t kind, caller, name;
	uint32_t next; /* that the open frame has used */
	bool listed;
};

/* The self weight of a path in one frame. There may be millions. */
struct pt_frametime_part {
	int64_t self;
	uint32_t path;
} __attribute__((packed, aligned(4)));

struct pt_frametime {
	int64_t start, duration;
	uint64_t index; /* in its thread */
	size_t first;   /* of its parts */
	uint32_t count, kind;
};

struct pt_frametimes_opts {
	enum pt_frametimes_keep {
		PT_KEEP_WORST, /* with their parts, worst first */
		PT_KEEP_ALL,   /* without, in the order of threads and time */
		PT_KEEP_NONE,
	} keep;
	uint64_t worst; /* how many; 0 for all */
	int64_t budget; /* or PT_NO_TIME */
	const char *metric;
	struct pt_pattern *frame; /* or NULL */
	const struct pt_diag *diag;
};

/* A sink. It is freed as one, and can be read once it is finished. */
struct pt_frametimes {
	struct pt_sink sink;
	struct pt_frametimes_opts opts;
	struct pt_frametime_rules rules;
	struct pt_thread_table thread_table;
	struct pt_frametime_series *kinds; /* from 1 */
	struct pt_call_path *paths;        /* from 1 */
	uint32_t nkinds, npaths;
	struct pt_frametime *kept;
	struct pt_frametime_part *parts;
	size_t nkept, nparts;
	uint64_t total; /* of frames, kept or not */
};

struct pt_frametimes *pt_frametimes_new(
    const struct pt_frametimes_opts *, struct pt_error *);

#endif
