/* Nested records as spans and counters. */
#ifndef PT_FORMAT_EASYPROF_PUSH_H
#define PT_FORMAT_EASYPROF_PUSH_H

#include "format/easyprof/chunk.h"

/* The frame of the block that has these bytes. */
uint32_t pt_easyprof_frame(struct pt_easyprof_reader *, const uint8_t *record);

/*
 * Push the records, last first. path has the node of the last record pushed at
 * each depth, and room for these.
 */
int pt_easyprof_push(struct pt_easyprof_reader *, uint32_t thread,
    uint32_t *path, const uint8_t *bytes, struct pt_easyprof_record *const *,
    size_t count);

#endif
