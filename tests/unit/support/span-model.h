/*
 * Random captures for pt-stat and pt-frames. A function is a letter, and a
 * stack is a string.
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
	bool call;  /* else a filter took its start, or hid it */
	bool top;   /* in no other span */
	int caller; /* the index of the span that it is directly in, or -1 */
};

struct known_spans {
	struct known_span at[MOST_SPANS]; /* by thread, then in stream order */
	int count;
	/* Each section has frame marks, the first at 0, one so often. */
	int64_t period;
};

/* The marks of one section end this many frames. */
#define SPAN_FRAMES 24

void spans_generate(struct known_spans *);
/* Feed them as a stream with interleaved threads, and finish the sink. */
void spans_feed(const struct known_spans *, struct pt_sink *);

/* The time that the span has in a frame, and that less its callees' time. */
int64_t span_time_in(const struct known_spans *, int span, int frame);
int64_t span_self_in(const struct known_spans *, int span, int frame);

char span_thread_name(int thread);
char span_name(const struct known_span *);

/* These sort the values. */
int64_t slow_median(int64_t *values, size_t count);
void check_summary(const struct pt_summary *, int64_t *values, size_t count);

#endif
