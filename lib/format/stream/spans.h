/*
 * The fastest paths for a stream: lines of whole spans that repeat the thread,
 * labels and leading time digits of the line before. Each line's stack, last
 * eight digits of time, duration and self weight are converted in one vector.
 * Without AVX2, the other paths do the work.
 */
#ifndef PT_FORMAT_STREAM_SPANS_H
#define PT_FORMAT_STREAM_SPANS_H

#include "format/stream/scan.h"

/* The longest middle that these paths take. */
#define PT_STREAM_SHORT_MIDDLE 16

/*
 * From the tab after the stack to the last eight digits of the time, a line is
 * most often the same as the one before.
 */
struct pt_stream_middle {
	uint32_t thread, labels; /* the section's rows */
	uint64_t base, span;     /* the times that it suits */
	size_t context, len;     /* without the digits, and with them */
	char text[48];
};

/* Call these paths only if this says that the processor can run them. */
static inline bool
pt_has_avx2(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx2") &&
	    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
	return false;
#endif
}

/* Whether these paths can take lines with this middle. */
static inline bool
pt_stream_middle_is_short(const struct pt_stream_middle *m)
{
	return m->span != 0 && m->len <= PT_STREAM_SHORT_MIDDLE;
}

/*
 * Push the input's next lines, up to end, while they have the short middle. The
 * section has two metrics. Returns 1 if it took lines, 0 if not, or -1.
 */
int pt_stream_scan_spans(struct pt_decoder *, const struct pt_stream_ids *nodes,
    const struct pt_stream_middle *, const char *end, struct pt_error *);

/*
 * Write the samples at *p while they have the short middle and fit before
 * limit. They have two metrics. Returns how many it wrote.
 */
size_t pt_stream_print_spans(char **p, const char *limit,
    const struct pt_stream_middle *, struct pt_ids nodes,
    const struct pt_sample *, size_t count);

#ifdef __x86_64__
#include <immintrin.h>

/* These members of a sample are loaded and stored several at a time. */
_Static_assert(offsetof(struct pt_sample, thread) == 4 &&
	offsetof(struct pt_sample, labels) == 8 &&
	offsetof(struct pt_sample, time) == 16 &&
	offsetof(struct pt_sample, duration) == 24,
    "the layout of a sample");

/* How the line of a whole span ends. */
#define PT_ONE_CALL_TEXT ('\t' | '1' << 8 | '\n' << 16)

#define PT_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#endif

#endif
