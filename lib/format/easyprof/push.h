/* Nested records as spans and counters. */
#ifndef PT_FORMAT_EASYPROF_PUSH_H
#define PT_FORMAT_EASYPROF_PUSH_H

#include "format/easyprof/chunk.h"

/* The frame of the block that has these bytes. */
uint32_t pt_easy_frame(struct pt_easy_reader *, const uint8_t *record);

/*
 * Push the records, last first. path has the node of the last record pushed at
 * each depth, and room for these.
 */
int pt_easy_push(struct pt_easy_reader *, uint32_t thread, uint32_t *path,
    const uint8_t *bytes, struct pt_easy_record *const *, size_t count);

#endif
