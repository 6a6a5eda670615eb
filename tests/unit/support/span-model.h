/*
 * Random captures for pt-stat and pt-frames, in which each span is told its
 * frame as it is made. A function is a letter, and a stack is a string.
 */
#ifndef TESTS_UNIT_SUPPORT_SPAN_MODEL_H
#define TESTS_UNIT_SUPPORT_SPAN_MODEL_H

#include "analysis/series.h"
#include "model/record.h"

/* Two sections of three threads, which are named p, q and q. */
#define SPAN_THREADS 6
#define SPAN_FUNCTIONS "abcde" /* e is an event */
#define MOST_SPANS 8000

struct known_span {
	int thread;
	char stack[8];
	int64_t start, duration, self;
	bool call;      /* else a filter took its start, or hid it */
	bool top;       /* in no other span */
	bool recursive; /* in a call of its name that is in its frame */
	int frame;      /* the index of the span that is its frame, or -1 */
	int number;     /* if it is a frame: which of its thread's */
};

struct known_spans {
	struct known_span at[MOST_SPANS]; /* by thread, then in stream order */
	int count;
	int frames[SPAN_THREADS];
};

/* The frames are calls of this function; if it is 0, top-level calls. */
void spans_generate(struct known_spans *, char frame);
/* Feed them as a stream with interleaved threads, and finish the sink. */
void spans_feed(const struct known_spans *, struct pt_sink *);

char span_thread_name(int thread);
char span_name(const struct known_span *);

/* These sort the values. */
int64_t slow_median(int64_t *values, size_t count);
void check_summary(const struct pt_summary *, int64_t *values, size_t count);

#endif
