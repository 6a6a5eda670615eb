/*
 * Captures in memory. This sink keeps each section with its records, about 32
 * bytes for a span, and can then replay them into any sink any number of times.
 * It also sums them, which makes most replays cheap.
 *
 * If the records pass the section's memory limit, it drops their times and the
 * events, keeps the sums, and sets sums_only.
 */
#ifndef PT_MODEL_CAPTURE_H
#define PT_MODEL_CAPTURE_H

#include "model/aggregate.h"
#include "model/capture_column.h"
#include "model/frame_mark.h"

/* The end of something that may have no duration, or one too long to add. */
static inline int64_t
pt_time_after(int64_t time, int64_t duration)
{
	int64_t end;

	if (duration <= 0)
		return time;
	return __builtin_add_overflow(time, duration, &end) ? INT64_MAX : end;
}

/* Whether it is a counter, wait or ordinary bookmark that has a time. */
static inline bool
pt_event_is_timed(const struct pt_event *event)
{
	return event->kind != PT_EXTRA && event->time != PT_NO_TIME &&
	    (event->kind != PT_BOOKMARK ||
		!pt_event_is_frame_mark(event, NULL));
}

/* How many records ahead a loop over them asks the memory for. */
#define PT_CAPTURE_READ_AHEAD 64

/* One thread's spans, or its timed samples, in order of time. */
struct pt_capture_records {
	struct pt_timed {
		int64_t time, duration;
		uint32_t node, labels;
	} * at;
	size_t count, cap;
	struct pt_capture_column *values; /* by metric; any others are 0 */
	size_t nvalues;
	struct pt_capture_column attrs; /* ids of the section's texts */
	bool unsorted;                  /* only until the section ends */
};

struct pt_capture_thread {
	struct pt_capture_records spans, samples;
};

/* Read it with pt_capture_event. */
struct pt_capture_event {
	int64_t time, duration;
	size_t text; /* where it ends in event_text */
	uint32_t node, thread, type, attrs;
	enum pt_event_kind kind;
};

struct pt_capture_section {
	struct pt_section *section; /* as it ended; do not change it */
	/* By thread id, so each track has its own. Later threads have none. */
	struct pt_capture_thread *threads;
	size_t nthreads;
	struct pt_capture_event *events; /* in the order in which they came */
	size_t nevents;
	uint64_t nspans, ntimed_samples, nuntimed_samples;
	/* Of all timed records but frame marks; PT_NO_TIME if there are none.
	 */
	int64_t start, end;

	struct pt_aggregate timed_sums, untimed_sums;
	struct pt_strings texts;
	struct pt_buf event_text;
	size_t threads_cap, events_cap;
};

/* A sink. It is freed as one, and can be read once its sections have ended. */
struct pt_capture {
	struct pt_sink sink;
	struct pt_capture_section *at;
	size_t count;
	bool sums_only;
	size_t bytes; /* that the timed records and the events take */

	size_t cap, earlier_section_bytes;
};

struct pt_capture *pt_capture_new(struct pt_error *);

/* What a replay has to give. {0} asks for the sums. */
struct pt_replay {
	enum pt_replay_kind {
		/* One sample without a time for each stack, thread and labels.
		 */
		PT_REPLAY_SUMS,
		PT_REPLAY_ALL,
		/*
		 * What a filter by this window needs to give the same result as
		 * from all records. It includes some records outside the
		 * window.
		 */
		PT_REPLAY_WINDOW,
	} kind;
	int64_t since, until;
	/*
	 * For a window: the sink after its filter, if that needs neither times
	 * nor labels. What is inside the spans that the window holds whole then
	 * goes straight to it, as sums, which is several times as fast.
	 */
	struct pt_sink *after_filter;
};

/*
 * Push a new copy of each section and then its records, thread by thread, with
 * the events last. The caller finishes the sink. If only the sums were kept,
 * any other kind of replay fails with pt_capture_check_times.
 */
int pt_capture_replay(const struct pt_capture *, struct pt_replay,
    struct pt_sink *, struct pt_error *);
int pt_capture_replay_section(const struct pt_capture *, size_t index,
    struct pt_replay, struct pt_sink *, struct pt_error *);

/* If only the sums were kept, fail with a message that says what to do. */
int pt_capture_check_times(const struct pt_capture *, struct pt_error *);

/* The event borrows its text from the section. */
struct pt_event pt_capture_event(const struct pt_capture_section *, size_t i);

/* The first record from index `from` on that is at or after the time. */
size_t pt_capture_search(
    const struct pt_capture_records *, size_t from, int64_t time);

static inline pt_weight
pt_capture_value(const struct pt_capture_records *r, size_t i, size_t column)
{
	return column < r->nvalues ?
	    pt_capture_column_get(&r->values[column], i) :
	    0;
}

#endif
