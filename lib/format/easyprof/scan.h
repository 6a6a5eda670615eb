/* The first pass over a thread's records. */
#ifndef PT_FORMAT_EASYPROF_SCAN_H
#define PT_FORMAT_EASYPROF_SCAN_H

#include "format/easyprof/chunk.h"

struct pt_easyprof_chunks {
	struct pt_easyprof_chunk *at;
	size_t count, cap;
};

/*
 * Check and consume so many records, and list their chunks. After a fault the
 * chunks hold the records before it.
 */
int pt_easyprof_scan(
    struct pt_easyprof_reader *, uint32_t count, struct pt_easyprof_chunks *);

#endif
