/*
 * A trace being read. Events come in any order, so each is kept in a few bytes
 * until the end of the input, then sorted and pushed thread by thread.
 */
#ifndef PT_FORMAT_CHROME_READER_H
#define PT_FORMAT_CHROME_READER_H

#include "codec/spans/async.h"
#include "format/chrome/args.h"

struct pt_chrome_thread {
	uint32_t pid, tid, name; /* strings */
	uint32_t id;             /* in the section, once a record needs it */
	uint32_t owner; /* for a track, its thread's index plus 1; else 0 */
	struct pt_span_list spans;
};

/* A counter's value, which its text follows. */
struct pt_chrome_value {
	uint32_t len;
	uint32_t type; /* a string */
};

/* An event that opens, continues or holds a CPU profile. */
struct pt_chrome_chunk {
	enum pt_chrome_role {
		PT_CHROME_WHOLE,
		PT_CHROME_OPENS,
		PT_CHROME_CONTINUES,
	} role;
	uint32_t thread;
	uint64_t key; /* its pid and id */
	int64_t time;
	size_t order; /* in the file */
	struct pt_v8_part part;
};

/* An entry of the top-level `samples`. */
struct pt_chrome_sample {
	int64_t time;
	uint32_t thread, frame_id; /* the id is a string */
};

/* The kinds of things that the reader leaves out, and counts. */
enum pt_chrome_omission {
	PT_CHROME_UNTIMED,
	PT_CHROME_FLOWS,
	PT_CHROME_OTHER_PHASES,
	PT_CHROME_LONE_ENDS,
	PT_CHROME_LONE_CHUNKS,
	PT_CHROME_NESTED_ARGS,
	PT_CHROME_LONG_ARGS,
	PT_CHROME_COMMAND_LINES,
	PT_CHROME_SYSTEM_TRACES,
	PT_CHROME_OMISSIONS,
};

struct pt_chrome_reader {
	struct pt_json j;
	struct pt_section *s;
	struct pt_chrome_args args;
	struct pt_buf scratch;

	struct pt_chrome_thread *threads;
	size_t nthreads, threads_cap;
	struct pt_map thread_at;     /* a pid and tid to an index, plus 1 */
	struct pt_map track_at;      /* the same, for an index and a track */
	struct pt_ids process_names; /* by pid */
	uint32_t zero, last_pid, last_tid;

	struct pt_async_list
	    async; /* its threads are indexes until it is pushed */

	struct pt_keys series; /* of the counters */
	struct pt_ids series_names;
	char *values;
	size_t values_len, values_cap;

	struct pt_v8 v8, stack_frames;
	struct pt_chrome_chunk *chunks;
	struct pt_v8_part *parts; /* the chunks', once they are in order */
	struct pt_chrome_sample *samples;
	size_t nchunks, chunks_cap, parts_cap, nsamples, samples_cap;

	int64_t first, last; /* of all times; first is the section's origin */
	uint64_t slices, instants;
	uint64_t left_out[PT_CHROME_OMISSIONS];
	bool from_clang;
	bool has_wall; /* some slice may have a length */
	int samples_column;
};

/* read.c */
int pt_chrome_decode(struct pt_decoder *, struct pt_error *);

/* threads.c */
/* The index of a thread. Strings 0 stand for "0". Look at j.fault after. */
uint32_t pt_chrome_thread(
    struct pt_chrome_reader *, uint32_t pid, uint32_t tid);
/* The index of a track that events name, of the thread with this index. */
uint32_t pt_chrome_track(struct pt_chrome_reader *, uint32_t, uint32_t track);
/* The thread with that index, as one of the section's. */
uint32_t pt_chrome_thread_id(struct pt_chrome_reader *, uint32_t);

static inline void
pt_chrome_reach(struct pt_chrome_reader *t, int64_t time)
{
	t->first = PT_MIN(t->first, time);
	t->last = PT_MAX(t->last, time);
}

/* event.c: read the current item as an event, and keep what matters of it. */
void pt_chrome_read_event(struct pt_chrome_reader *);

/* push.c: push all that was read, and say what was left out. */
int pt_chrome_push(struct pt_chrome_reader *);

/* clang.c: make the events of -ftime-trace the calls that they stand for. */
int pt_chrome_prepare_clang(
    struct pt_chrome_reader *, struct pt_span_builder *);

/* samples.c: CPU profiles, of V8's kind or in `samples` and `stackFrames`. */
void pt_chrome_read_samples(struct pt_chrome_reader *);
void pt_chrome_read_stack_frames(struct pt_chrome_reader *);
/* Put the chunks in order, and widen the trace's times to cover them. */
int pt_chrome_prepare_samples(struct pt_chrome_reader *);
int pt_chrome_push_samples(struct pt_chrome_reader *);

#endif
