/*
 * Unity ASM Explorer's .ptrace, a dump of C# structs: what its reader and its
 * writer share. Indices count from 0, and -1 is none.
 */
#ifndef PT_FORMAT_PTRACE_PTRACE_H
#define PT_FORMAT_PTRACE_PTRACE_H

#include "codec/decoder.h"

#define PT_PTRACE_NONE UINT32_MAX

/* Times of day are in ticks since the year 1. */
#define PT_PTRACE_TICK 100 /* nanoseconds */
#define PT_PTRACE_1970 ((int64_t)621355968000000000)

/*
 * The header is the version, the file's length, a place for each table, and
 * the session. Version 1 has no table of code.
 */
enum pt_ptrace_table {
	PT_PTRACE_SAMPLES,
	PT_PTRACE_FRAMES,
	PT_PTRACE_FUNCTIONS,
	PT_PTRACE_MODULES,
	PT_PTRACE_THREADS,
	PT_PTRACE_CODE,
	PT_PTRACE_TABLES
};

/* Offsets of fields, and sizes of records. A string is its length and bytes. */
enum {
	PT_PTRACE_LENGTH = 4,
	PT_PTRACE_EXTENTS = 8,
	PT_PTRACE_EXTENT_OFFSET = 8, /* after the count */
	PT_PTRACE_EXTENT_SIZE = 16,
	PT_PTRACE_SESSION_START = 8, /* after the interval */
	PT_PTRACE_SESSION_END = 16,
	PT_PTRACE_SESSION_SIZE = 24,
	PT_PTRACE_HEADER_SIZE = 128,

	PT_PTRACE_SAMPLE_FUNCTION = 4, /* after the innermost frame */
	PT_PTRACE_SAMPLE_ADDRESS = 8,
	PT_PTRACE_SAMPLE_TIME = 16,
	PT_PTRACE_SAMPLE_THREAD = 24,
	PT_PTRACE_SAMPLE_SIZE = 32,

	PT_PTRACE_FRAME_FUNCTION = 8, /* after the address */
	PT_PTRACE_FRAME_CALLER = 12,
	PT_PTRACE_FRAME_DEPTH = 16,
	PT_PTRACE_FRAME_SIZE = 24,

	PT_PTRACE_FUNCTION_NAME = 4, /* after the module */
	PT_PTRACE_FUNCTION_BASE = 520,
	PT_PTRACE_FUNCTION_LENGTH = 528,
	PT_PTRACE_FUNCTION_CODE = 532,
	PT_PTRACE_FUNCTION_SIZE = 536,

	PT_PTRACE_MODULE_PDB = 512, /* after the path */
	PT_PTRACE_MODULE_START = 576,
	PT_PTRACE_MODULE_LIMIT = 584,
	PT_PTRACE_MODULE_GUID = 592,
	PT_PTRACE_MODULE_AGE = 608,
	PT_PTRACE_MODULE_CHECKSUM = 612,
	PT_PTRACE_MODULE_MANAGED = 616,
	PT_PTRACE_MODULE_SIZE = 624,

	PT_PTRACE_SHORT_STRING = 64, /* which is all of a thread */
	PT_PTRACE_LONG_STRING = 512,
};

/* The size of a table's records in version 2. */
static inline size_t
pt_ptrace_record_size(enum pt_ptrace_table table)
{
	static const size_t sizes[] = {PT_PTRACE_SAMPLE_SIZE,
	    PT_PTRACE_FRAME_SIZE, PT_PTRACE_FUNCTION_SIZE,
	    PT_PTRACE_MODULE_SIZE, PT_PTRACE_SHORT_STRING, 1};

	return sizes[table];
}

int pt_ptrace_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_ptrace_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
