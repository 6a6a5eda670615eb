/* easy_profiler's .prof: what its reader and its writer share. */
#ifndef PT_FORMAT_EASYPROF_EASYPROF_H
#define PT_FORMAT_EASYPROF_EASYPROF_H

#include "codec/decoder.h"

#define PT_EASY_MAGIC "ysaE"

#define PT_EASY_VERSION(major, minor, patch) \
	((uint32_t)(major) << 24 | (uint32_t)(minor) << 16 | (patch))

/* A descriptor's type. */
enum pt_easy_kind {
	PT_EASY_EVENT,
	PT_EASY_BLOCK,
	PT_EASY_VALUE
};

/* Offsets in a record, which start after its size of two bytes. */
enum {
	PT_EASY_BEGIN = 0,
	PT_EASY_END = 8,
	PT_EASY_ID = 16,
	PT_EASY_NAME = 20,
	PT_EASY_BLOCK_SIZE = 21, /* with no run-time name */
	PT_EASY_VALUE_LENGTH = 22,
	PT_EASY_VALUE_TYPE = 24,
	PT_EASY_VALUE_IS_ARRAY = 25,
	PT_EASY_VALUE_SERIES = 26,
	PT_EASY_VALUE_DATA = 34,
};

int pt_easy_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_easy_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
