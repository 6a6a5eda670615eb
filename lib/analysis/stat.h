/* Statistics of calls or waits, and each thread's totals. */
#ifndef PT_ANALYSIS_STAT_H
#define PT_ANALYSIS_STAT_H

#include "analysis/key.h"
#include "analysis/series.h"
#include "analysis/span_input.h"
#include "analysis/thread_table.h"

/* The thread of all rows when threads are merged. */
#define PT_ALL_THREADS "[all threads]"

/* Threads of one name share their rows. */
struct pt_stat_key {
	uint32_t thread, parent, name; /* ids of names in the thread table */
};

struct pt_stat_row {
	pt_weight self;
	/* Of each call or wait; or, for each frame, the time in its calls. */
	struct pt_series times;
	int64_t max, max_at; /* the earliest of the longest */
	uint64_t calls;
	uint64_t frames, max_calls; /* those with a call; the most in one */
	struct pt_stat_key key;
	struct pt_summary summary; /* once the sink is finished */
};

struct pt_stat_thread {
	pt_weight profiled, switched_out;
	/* Per frame, frames are the main loop's; else the thread's own loop's.
	 */
	uint64_t calls, frames, waits;
	uint32_t threads;
};

/* One function's totals in one frame. */
struct pt_stat_frame_row {
	pt_weight self;
	int64_t start, time; /* of the frame; in the outermost calls */
	uint64_t frame, calls;
	uint32_t thread_row, name;
};

struct pt_stat;

struct pt_stat_opts {
	enum pt_stat_rows {
		PT_PER_THREAD,
		PT_PER_PARENT,
		PT_PER_FRAME,
		PT_OF_WAITS, /* named for the process that ran instead */
		PT_NO_ROWS,
	} rows;
	const char *metric;
	struct pt_loop_opts loop;
	bool merge_threads;
	const struct pt_key
	    *by; /* a label whose values name the rows, or NULL */
	const struct pt_diag *diag;
	/*
	 * With PT_PER_FRAME, this may receive each frame's rows in place of the
	 * summary.
	 */
	int (*take_frame_row)(void *context, const struct pt_stat *,
	    const struct pt_stat_frame_row *, struct pt_error *);
	void *context;
};

/* A sink. It is freed as one, and can be read once it is finished. */
struct pt_stat {
	struct pt_sink sink;
	struct pt_stat_opts opts;
	struct pt_span_input input;
	struct pt_thread_table thread_table;
	struct pt_stat_row *rows; /* from 1 to keys.count */
	struct pt_keys keys;
	/*
	 * The totals by row of the thread table, and by the id of a thread's
	 * name.
	 */
	struct pt_stat_thread *thread_rows, *named;
	size_t rows_cap;
	/* With PT_PER_FRAME: the first main loop, and the frames of all. */
	enum pt_loop_kind loop_kind;
	uint32_t loop_name, loop_thread_row, loops;
	uint64_t frames;
	bool loops_differ; /* by name */
};

struct pt_stat *pt_stat_new(const struct pt_stat_opts *, struct pt_error *);

#endif
