/*
 * The front half of each writer of timelines: a sink that sorts a section's
 * records by thread, lays out their default metric (see layout.h), and keeps
 * the result in $TMPDIR. When the section ends, the format's own function
 * reads that back.
 */
#ifndef PT_CODEC_TIMELINE_TIMELINE_H
#define PT_CODEC_TIMELINE_TIMELINE_H

#include "base/array.h"
#include "codec/format.h"
#include "codec/timeline/layout.h"

/* A record that is no span. */
struct pt_timeline_sample {
	pt_weight weight;
	int64_t time;
	uint32_t node, unused;
};

/* What one thread, or one of its tracks, has. */
struct pt_timeline_thread {
	struct pt_layout layout;
	struct pt_spill_buf samples, profile; /* of pt_timeline_sample */
	struct pt_spill_buf counters, waits;  /* see pt_timeline_event */
	/* The attrs of spans, as events whose `after` is their slice's index.
	 */
	struct pt_spill_buf span_attrs;
	uint64_t nwaits;
	uint64_t tid;    /* set by pt_timeline_number */
	bool needs_name; /* it has a name, or the tid is not its own */
	int64_t last_sample;
};

struct pt_timeline_writer;

struct pt_timeline_format {
	int (*write)(struct pt_timeline_writer *, struct pt_error *);
	bool events; /* keep counters, waits, bookmarks and marks */
	bool labels; /* the format can hold the labels and attrs of slices */
	bool frame_marks; /* it can tell frame marks from bookmarks */
	bool async;   /* keep async slices beside the spans that weigh wall */
	bool lines;   /* the format can hold the lines of stack frames */
	bool samples; /* leave samples as they are; else they become slices */
	bool profile; /* keep the metric samples apart, beside that of spans */
};

/* Enough intervals between samples for a steady median. */
#define PT_TIMELINE_INTERVALS 1001

struct pt_timeline_writer {
	struct pt_sink sink;
	const struct pt_timeline_format *format;
	const struct pt_encode_opts *opts;
	struct pt_section *section;
	struct pt_timeline_thread *
	    *threads; /* by thread; NULL where there is nothing */
	size_t nthreads;
	struct pt_spool spool;
	struct pt_spill_buf bookmarks;
	/* The earliest time, 0 at most, and the latest; bookmarks aside. */
	int64_t first, last;
	size_t max_depth;
	enum pt_unit unit;
	bool charted; /* some samples became slices */

	bool boxes; /* spans are laid out as spans */
	int column, calls_column, profile_column, wall_column, async_column;
	struct pt_ids is_async;        /* by thread: 1 for no, 2 for yes */
	uint64_t uncalled, altered;    /* of the spans: see layout.h */
	struct pt_ids functions, path; /* nodes to those of their functions */
	struct pt_map function_frames; /* by name and file */
	struct pt_ids function_of, kinds; /* by frame; 2 for an event */
	pt_weight sampled;
	int64_t intervals[PT_TIMELINE_INTERVALS];
	size_t nintervals;
	bool lost_lines, lost_labels, lost_profile, lost_marks,
	    lost_frame_marks;
};

/* The format outlives the sink. */
struct pt_sink *pt_timeline_writer_new(const struct pt_timeline_format *,
    const struct pt_encode_opts *, struct pt_error *);

/*
 * Give each thread a tid of at most max: its own, unless another thread has
 * that (in the same process, if by_process). Tracks get their thread's.
 */
int pt_timeline_number(struct pt_timeline_writer *, uint64_t max,
    bool by_process, struct pt_error *);

static inline struct pt_spill_buf_reader
pt_timeline_rewind(struct pt_timeline_writer *t, const struct pt_spill_buf *buf)
{
	return (struct pt_spill_buf_reader){.spool = &t->spool, .buf = buf};
}

/*
 * An event from a spill buffer. It always has a time, and a wait has a
 * duration.
 */
struct pt_timeline_event {
	struct pt_event event;
	uint64_t after; /* how many of its thread's slices began before it */
	struct pt_buf texts;
};

/* Start with {0}. At the end this returns false, and frees the texts. */
bool pt_timeline_event(
    struct pt_spill_buf_reader *, struct pt_timeline_event *);

/* A thread's slices, as each opens and closes. */
struct pt_edges {
	struct pt_slice slice;
	bool opens;
	uint64_t opened; /* slices before this edge */

	const struct pt_section *section;
	struct pt_spill_buf_reader reader;
	struct pt_slice *open, next;
	size_t depth, next_depth; /* the latter is 0 after the last slice */
	uint64_t count;
};

int pt_edges_open(struct pt_edges *, struct pt_timeline_writer *,
    const struct pt_timeline_thread *, struct pt_error *);
bool pt_edges_next(struct pt_edges *);
void pt_edges_close(struct pt_edges *);

static inline int64_t
pt_edge_time(const struct pt_edges *edges)
{
	return edges->opens ? edges->slice.start : edges->slice.end;
}

#endif
