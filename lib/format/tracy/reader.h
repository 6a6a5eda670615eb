/*
 * The reader of Tracy's captures. The unpacked data is the profiler's tables,
 * one after another and with no lengths to skip by, so each must be walked.
 *
 * Every step fails through the cursor, and does nothing once that has failed.
 */
#ifndef PT_FORMAT_TRACY_READER_H
#define PT_FORMAT_TRACY_READER_H

#include "codec/cursor.h"
#include "codec/spans/nested.h"

#define PT_TRACY_VERSION(major, minor, patch) \
	((unsigned)(major) << 16 | (unsigned)(minor) << 8 | (unsigned)(patch))

/* Tracy keeps times in 48 bits, so a far larger one is damage. */
#define PT_TRACY_MAX_TIME ((int64_t)1 << 56)

/* What a capture may hold that pt has no records for. */
enum pt_tracy_omission {
	PT_TRACY_GPU_ZONES,
	PT_TRACY_LOCK_EVENTS,
	PT_TRACY_ALLOCATIONS,
	PT_TRACY_CONTEXT_SWITCHES,
	PT_TRACY_WAIT_STACKS,
	PT_TRACY_HARDWARE_SAMPLES,
	PT_TRACY_VSYNC_MARKS,
	PT_TRACY_SECTIONS,
	PT_TRACY_FRAME_IMAGES,
	PT_TRACY_OMISSIONS
};

/*
 * Each zone may have its own text, so the strings are spooled. They are
 * numbered from 1, and 0 is none.
 */
struct pt_tracy_strings {
	uint32_t count;
	struct pt_spool entries, bytes;
	/* The file refers to a few by handle. These maps give ids of those. */
	struct pt_map by_handle, by_key, by_tid, by_system_tid;
	struct pt_ids numbers; /* by id of a handle */
	struct pt_buf text;
};

struct pt_tracy_zones {
	/* Stack frames for the two kinds of source location. */
	uint32_t *static_frames, *dynamic_frames;
	size_t nstatic, ndynamic, static_cap, dynamic_cap;
	/* The text and name of single zones, if the sink wants labels. */
	uint64_t nextras;
	struct pt_spool extras;
	struct pt_ids labels_by_text;
	struct pt_map labels_by_pair;
	struct pt_nested spans;
	uint32_t *siblings; /* by depth: how many zones are yet to be read */
	size_t siblings_cap;
};

struct pt_tracy_events {
	struct pt_tracy_frame_set {
		uint64_t name_key, count;
	} * sets;
	size_t nsets, sets_cap;
	struct pt_spool marks;
	struct pt_tracy_message {
		int64_t time;
		uint32_t text, thread;
	} * messages;
	size_t nmessages, messages_cap;
	struct pt_map message_by_handle;
	struct {
		uint64_t tid, text_key;
		int64_t time;
		uint32_t thread;
	} crash;
	struct pt_buf scratch;
};

/* Samples come before their stacks, and those before their stack frames. */
struct pt_tracy_samples {
	struct pt_spool samples, stacks;
	int column;
	uint32_t last_stack; /* the highest number that a sample has */
	struct pt_ids nodes; /* by stack number; not 0 if a sample has it */
	int64_t *wait_times; /* of the current thread */
	size_t wait_times_cap;
	struct pt_map location_by_id;
	struct pt_tracy_location {
		uint64_t id;
		size_t first, count; /* in frames, innermost first */
	} * locations;               /* from 1 */
	uint32_t *frames;
	size_t locations_cap, nframes, frames_cap;
};

struct pt_tracy {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_cursor c; /* over the unpacked data */
	unsigned version;
	bool on_demand; /* the profiler connected to a running program */
	int64_t origin; /* the time at which it did, or 0 */
	uint64_t left_out[PT_TRACY_OMISSIONS];
	struct pt_tracy_strings strings;
	struct pt_tracy_zones zones;
	struct pt_tracy_events events;
	struct pt_tracy_samples samples;
};

static inline bool
pt_tracy_since(const struct pt_tracy *t, unsigned minor, unsigned patch)
{
	return t->version >= PT_TRACY_VERSION(0, minor, patch);
}

/* For loops over a list: count one item off, unless the reader has failed. */
static inline bool
pt_tracy_next(const struct pt_tracy *t, uint64_t *left)
{
	return !t->c.failed && (*left)-- > 0;
}

/* Take on the status of a call. Returns whether all is well. */
static inline bool
pt_tracy_ok(struct pt_tracy *t, int status)
{
	return pt_cursor_check(&t->c, status);
}

/* PT_DECODER_GROW, which evaluates to whether all is well. */
#define PT_TRACY_GROW(t, items, cap, need) \
	(!(t)->c.failed && \
	    pt_tracy_ok(t, PT_DECODER_GROW((t)->d, items, cap, need, (t)->e)))

/* fields.c */
void pt_tracy_skip(struct pt_tracy *, uint64_t bytes, const char *what);
/* Skip a list of items of one size, and return their number. */
uint64_t pt_tracy_skip_list(struct pt_tracy *, size_t size, const char *what);
/* A length and that many bytes, which last until the next read. */
struct pt_str pt_tracy_text(struct pt_tracy *, const char *what);
/* Read a difference, and return the previous time plus that. */
int64_t pt_tracy_time(struct pt_tracy *, int64_t previous, const char *what);
/* These count against the memory limit, and return whether all is well. */
bool pt_tracy_map_put(
    struct pt_tracy *, struct pt_map *, uint64_t key, uint32_t id);
bool pt_tracy_ids_set(
    struct pt_tracy *, struct pt_ids *, uint32_t id, uint32_t value);
bool pt_tracy_spool_read(
    struct pt_tracy *, struct pt_spool *, uint64_t offset, void *, size_t);
bool pt_tracy_spool_append(
    struct pt_tracy *, struct pt_spool *, const void *, size_t);

/* strings.c */
void pt_tracy_read_strings(struct pt_tracy *);
/* Read one of the two forms of a string's number. */
uint32_t pt_tracy_string_ref(struct pt_tracy *, const char *what);
uint32_t pt_tracy_string_index(struct pt_tracy *, const char *what);
/* The number of a string that was a constant of the program, or 0. */
uint32_t pt_tracy_static_string(const struct pt_tracy *, uint64_t key);
/* The text lasts until the next call of either. It is empty if unknown. */
struct pt_str pt_tracy_string(struct pt_tracy *, uint32_t number);
struct pt_str pt_tracy_thread_name(struct pt_tracy *, uint64_t tid);
void pt_tracy_strings_free(struct pt_tracy_strings *);

/* zones.c */
void pt_tracy_read_source_locations(struct pt_tracy *);
void pt_tracy_read_zone_extras(struct pt_tracy *);
void pt_tracy_read_zones(struct pt_tracy *, uint32_t thread);
void pt_tracy_zones_free(struct pt_tracy_zones *);

/* events.c */
void pt_tracy_read_crash(struct pt_tracy *);
/* This also finds the origin. */
void pt_tracy_read_frame_sets(struct pt_tracy *);
void pt_tracy_push_frame_marks(struct pt_tracy *);
void pt_tracy_read_messages(struct pt_tracy *);
void pt_tracy_read_thread_messages(
    struct pt_tracy *, uint64_t tid, uint32_t thread);
void pt_tracy_push_messages(struct pt_tracy *);
void pt_tracy_read_plots(struct pt_tracy *);
void pt_tracy_events_free(struct pt_tracy_events *);

/* samples.c */
void pt_tracy_read_thread_samples(struct pt_tracy *, uint32_t thread);
/* Read the stacks and their frames, and push the samples. */
void pt_tracy_read_stacks(struct pt_tracy *);
void pt_tracy_samples_free(struct pt_tracy_samples *);

/* skip.c: the tables that are only counted. */
void pt_tracy_skip_processors(struct pt_tracy *);
void pt_tracy_skip_sections(struct pt_tracy *);
void pt_tracy_skip_locks(struct pt_tracy *);
void pt_tracy_skip_gpu(struct pt_tracy *);
void pt_tracy_skip_memory(struct pt_tracy *);
/* All that follows the stack frames, so that a cut there is noticed. */
void pt_tracy_skip_rest(struct pt_tracy *);
void pt_tracy_warn_left_out(const struct pt_tracy *);

#endif
