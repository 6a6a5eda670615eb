/*
 * A Firefox Profiler document in memory. Its keys come in any order, and
 * samples usually come before the tables that they refer to, so all of it is
 * read first and pushed after. Both layouts are read into the same columns. The
 * format's version changes every few weeks, so only keys decide what is read.
 */
#ifndef PT_FORMAT_FIREFOX_PROFILE_H
#define PT_FORMAT_FIREFOX_PROFILE_H

#include "codec/json/json.h"
#include "symbol/ranges.h"

/* A value that is null, or past the end of its column. */
#define PT_FIREFOX_NULL INT64_MIN

enum pt_firefox_column_id {
	FF_SAMPLE_STACK,
	FF_SAMPLE_TIME,
	FF_SAMPLE_TIME_DELTA,
	FF_SAMPLE_WEIGHT,
	FF_SAMPLE_CPU,
	FF_MARKER_NAME,
	FF_MARKER_START,
	FF_MARKER_END,
	FF_MARKER_TIME, /* before markers had phases */
	FF_MARKER_PHASE,
	FF_MARKER_CATEGORY,
	FF_MARKER_PAYLOAD,
	FF_STACK_FRAME,
	FF_STACK_PREFIX,
	FF_STACK_PREFIX_OFFSET,
	FF_FRAME_LOCATION, /* only in the Gecko layout */
	FF_FRAME_FUNC,
	FF_FRAME_ADDRESS,
	FF_FRAME_LIB,
	FF_FRAME_LINE,
	FF_FRAME_INLINE_DEPTH,
	FF_FRAME_CATEGORY,
	FF_FUNC_NAME,
	FF_FUNC_RESOURCE,
	FF_FUNC_FILE,
	FF_FUNC_SOURCE,
	FF_FUNC_LINE,
	FF_RESOURCE_LIB,
	FF_SOURCE_FILE,
	FF_STRINGS,
	FF_COLUMNS
};

/* Weights are millionths, as are times, which makes those nanoseconds. */
struct pt_firefox_column {
	int64_t *at;
	size_t count, cap;
	uint64_t offset; /* in the input, for messages */
};

struct pt_firefox_lib {
	uint32_t name, path, code_id; /* strings of the section */
	uint64_t start, end, offset;  /* only in the Gecko layout */
	uint32_t module;              /* once a frame has used it */
};

struct pt_firefox_libs {
	struct pt_firefox_lib *at;
	size_t count, cap;
	struct pt_ranges by_address; /* to an index plus 1 */
};

enum pt_firefox_weight {
	FF_WEIGHT_SAMPLES,
	FF_WEIGHT_TIME,
	FF_WEIGHT_BYTES,
	FF_WEIGHTS
};

/* A thread's tables, or those that all threads share. */
struct pt_firefox_tables {
	struct pt_firefox_column columns[FF_COLUMNS];
	enum pt_firefox_weight weight;
};

struct pt_firefox_thread {
	struct pt_firefox_tables tables;
	struct pt_firefox_libs libs; /* only in old files */
	uint32_t name, pid, tid, process_name;
	size_t process;
	int64_t shift; /* from its process's clock to that of the first */
};

/* The document, or in the Gecko layout one of the profiles inside it. */
struct pt_firefox_process {
	struct pt_firefox_libs libs;
	struct pt_firefox_column categories; /* label sets */
	int64_t start_time;                  /* or PT_FIREFOX_NULL */
	size_t parent;
};

enum pt_firefox_phase {
	FF_INSTANT,
	FF_INTERVAL,
	FF_INTERVAL_START,
	FF_INTERVAL_END,
};

/* What is used of a marker's `data`. */
struct pt_firefox_payload {
	bool is_not_call;
	/* The name that the program gave it: text, or the index of a string. */
	int64_t detail, detail_index;
	/* These stand in for the columns that old files lack. */
	enum pt_firefox_phase phase;
	int64_t start, end;
};

enum pt_firefox_omission {
	FF_OTHER_MARKERS,
	FF_BAD_MARKERS,
	FF_DEVTOOLS_MARKERS,
	FF_COUNTERS,
	FF_ALLOCATIONS,
	FF_OMISSIONS
};

struct pt_firefox_profile {
	struct pt_json j;
	struct pt_firefox_tables shared;
	struct pt_firefox_thread *threads;
	struct pt_firefox_process *processes;
	struct pt_firefox_payload *payloads;
	char *texts; /* each is a size_t and that many bytes */
	size_t nthreads, nprocesses, npayloads, texts_len;
	size_t threads_cap, processes_cap, payloads_cap, texts_cap;

	int64_t interval;
	int64_t cpu_unit; /* in nanoseconds; 0 if it is no time */
	int64_t gecko_version, processed_version;
	bool has_threads, from_devtools, times_are_bytes;
	bool symbolicated;    /* its writer has looked for names already */
	bool presymbolicated; /* the same, as converters to Gecko say it */
	uint64_t left_out[FF_OMISSIONS];
};

static inline int64_t
pt_firefox_value(const struct pt_firefox_column *column, size_t row)
{
	return row < column->count ? column->at[row] : PT_FIREFOX_NULL;
}

/* The text that a value of FF_STRINGS stands for. */
static inline struct pt_str
pt_firefox_text(const struct pt_firefox_profile *p, int64_t value)
{
	size_t len;

	if (value == PT_FIREFOX_NULL)
		return PT_STR("");
	memcpy(&len, p->texts + value, sizeof(len));
	return pt_str(p->texts + value + sizeof(len), len);
}

/* tables.c. If the current item is a table that is used, read it. */
void pt_firefox_read_table(
    struct pt_firefox_profile *, struct pt_firefox_tables *);
void pt_firefox_append(struct pt_json *, struct pt_firefox_column *, int64_t);
/* The current item in millionths if within PT_JSON_MAX_TIME, else null. */
int64_t pt_firefox_decimal(const struct pt_json *);
void pt_firefox_tables_free(struct pt_firefox_tables *);

/* The keys of a column and of its table, for messages. */
struct pt_firefox_column_name {
	const char *table, *key;
};
struct pt_firefox_column_name pt_firefox_column_name(enum pt_firefox_column_id);

/* document.c. After a failure, the profile has the threads that were whole. */
int pt_firefox_read(struct pt_firefox_profile *);
void pt_firefox_free(struct pt_firefox_profile *);

/* push.c */
int pt_firefox_push(struct pt_firefox_profile *, struct pt_error *);

#endif
