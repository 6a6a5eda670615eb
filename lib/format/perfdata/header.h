/* What a perf.data says about itself: its events, build ids and machine. */
#ifndef PT_FORMAT_PERFDATA_HEADER_H
#define PT_FORMAT_PERFDATA_HEADER_H

#include "codec/cursor.h"
#include "codec/decoder.h"
#include "format/perfdata/simpleperf.h"

#define PT_PERFDATA_MAGIC "PERFILE2"
#define PT_PERFDATA_MAGIC_SWAPPED "2ELIFREP"
#define PT_PERFDATA_RECORD_HEADER 8
#define PT_PERFDATA_FEATURE_FOLDER 24

/* Types of records. Those from RECORD_ATTR up are perf's, not the kernel's. */
enum {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_KSYMBOL = 17,
	RECORD_DEFERRED_CHAIN = 22,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_HARDWARE_TRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_SIMPLEPERF = 32768,
};

/* A record's misc field. */
enum {
	MISC_MODE = 7,
	MODE_KERNEL = 1,
	MODE_USER = 2,
	MISC_DATA = 1 << 13, /* in a mapping: it is not code */
	MISC_EXEC = 1 << 13, /* in COMM and FORK */
	MISC_HAS_BUILD_ID = 1 << 14,
	MISC_HAS_ID_SIZE = 1 << 15,
};

/* The fields of a sample. */
enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_IDENTIFIER = 1 << 16,
};

struct pt_perfdata_record {
	uint32_t type;
	uint16_t misc;
	struct pt_cursor body;
};

struct pt_perfdata_event {
	uint32_t type;
	uint64_t config, sample_type, read_format, branch_type, register_mask;
	uint64_t period; /* or the frequency */
	bool by_frequency, inherits, user_only, has_trailer;
	uint32_t name;   /* a string of the section, or 0 */
	uint32_t column; /* 0 until it has a sample */
};

/* Set d; the rest starts as zeros. Strings are the section's. */
struct pt_perfdata_header {
	struct pt_decoder *d;
	bool big_endian, is_pipe, is_folder;
	uint64_t
	    data_end; /* UINT64_MAX if records run to the end of the input */
	uint64_t end; /* of the last part of the file */
	/* The file is cut or unfinished, but has records for --keep-going. */
	bool incomplete;
	struct pt_error why_incomplete;

	struct pt_perfdata_event *events;
	size_t nevents, events_cap;
	struct pt_map event_of_id; /* an index plus 1 */

	struct pt_ids build_ids; /* by path */
	uint32_t kernel_build_id, kernel_release;
	unsigned machine; /* EM_NONE if the file does not say */
	struct pt_simpleperf simpleperf;
};

/* Add an event from its perf_event_attr, and then the ids that it has. */
int pt_perfdata_add_event(struct pt_perfdata_header *, struct pt_cursor *);
int pt_perfdata_add_ids(struct pt_perfdata_header *, struct pt_cursor *);

bool pt_perfdata_needs_feature(uint64_t feature);
int pt_perfdata_read_feature(
    struct pt_perfdata_header *, uint64_t feature, struct pt_cursor *);

/* Take a record of a pipe that stands for a part of the header; ignore others.
 */
int pt_perfdata_header_record(
    struct pt_perfdata_header *, struct pt_perfdata_record *);
void pt_perfdata_header_free(struct pt_perfdata_header *);

/* Add a build id to the section's strings, in hexadecimal. */
uint32_t pt_perfdata_add_build_id(struct pt_decoder *, struct pt_str bytes);

/* The rest of the cursor's bytes, up to a NUL. */
static inline struct pt_str
pt_perfdata_text(struct pt_cursor *c)
{
	const struct pt_str all = pt_cursor_bytes(c, pt_cursor_left(c), "text");

	return pt_str(all.p, strnlen(all.p, all.len));
}

static inline uint64_t
pt_perfdata_word(const struct pt_perfdata_header *h, const char *p)
{
	return h->big_endian ? __builtin_bswap64(pt_load64(p)) : pt_load64(p);
}

#endif
