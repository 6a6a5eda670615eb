/* What the files of the writer share. */
#ifndef PT_FORMAT_CHROME_WRITER_H
#define PT_FORMAT_CHROME_WRITER_H

#include "codec/timeline/timeline.h"

/* Pieces of JSON, spelled once for each row of one of the section's tables. */
struct pt_chrome_pieces {
	struct pt_ids of;
	struct pt_strings texts;
};

struct pt_chrome_writer {
	struct pt_timeline_writer *t;
	const struct pt_section *s;
	struct pt_output *out;
	struct pt_buf text, scratch;
	struct pt_buf place; /* the pid and tid of the current thread */
	struct pt_chrome_pieces names, args;
	struct pt_strings pids, keys;
	struct pt_map named_pids;
	struct pt_ids defined; /* by node: 1 + the last thread that has it */
	struct pt_ids path;
	uint64_t async_id; /* the last that was used */
	bool any_event;
};

/* Gather an event of the current thread in w->text; the end closes it. */
void pt_chrome_write_begin(
    struct pt_chrome_writer *, char phase, struct pt_str name, int64_t time);
void pt_chrome_write_time(struct pt_chrome_writer *, int64_t nanoseconds);
void pt_chrome_write_end(struct pt_chrome_writer *, const char *end);

/* Add the label cat, if there is one, to w->text as a member of the event. */
void pt_chrome_write_category(struct pt_chrome_writer *, struct pt_str labels);
/* The same, and the member args: the other labels, and the attrs that are args.
 */
void pt_chrome_write_args(
    struct pt_chrome_writer *, struct pt_str labels, struct pt_str attrs);

/* The thread's CPU profile, if it has one. */
void pt_chrome_write_samples(struct pt_chrome_writer *, uint32_t thread);

/* Nanoseconds as microseconds. */
static inline char *
pt_chrome_put_time(char *p, int64_t time)
{
	const uint64_t ns = time < 0 ? -(uint64_t)time : (uint64_t)time;

	if (time < 0)
		*p++ = '-';
	p = pt_put_uint(p, ns / 1000);
	pt_store64(p, pt_eight_digits((uint32_t)(ns % 1000)) >> 32);
	*p = '.';
	return p + 4;
}

/* Perfetto drops events before time 0. */
static inline int64_t
pt_chrome_shifted(const struct pt_chrome_writer *w, int64_t time)
{
	return time - w->t->first;
}

#endif
