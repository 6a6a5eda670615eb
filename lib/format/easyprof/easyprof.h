/* easy_profiler's .prof: what its reader and its writer share. */
#ifndef PT_FORMAT_EASYPROF_EASYPROF_H
#define PT_FORMAT_EASYPROF_EASYPROF_H

#include "codec/decoder.h"

#define PT_EASYPROF_MAGIC "ysaE"

#define PT_EASYPROF_VERSION(major, minor, patch) \
	((uint32_t)(major) << 24 | (uint32_t)(minor) << 16 | (patch))

/* A descriptor's type. */
enum pt_easyprof_kind {
	PT_EASYPROF_EVENT,
	PT_EASYPROF_BLOCK,
	PT_EASYPROF_VALUE
};

/* Offsets in a record, which start after its size of two bytes. */
enum {
	PT_EASYPROF_BEGIN = 0,
	PT_EASYPROF_END = 8,
	PT_EASYPROF_ID = 16,
	PT_EASYPROF_NAME = 20,
	PT_EASYPROF_BLOCK_SIZE = 21, /* with no run-time name */
	PT_EASYPROF_VALUE_LENGTH = 22,
	PT_EASYPROF_VALUE_TYPE = 24,
	PT_EASYPROF_VALUE_IS_ARRAY = 25,
	PT_EASYPROF_VALUE_SERIES = 26,
	PT_EASYPROF_VALUE_DATA = 34,
};

int pt_easyprof_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_easyprof_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
