/*
 * An input as batches of items. YAJL is half of the work of reading, so for a
 * large input it runs on a thread of its own, a few batches ahead.
 */
#ifndef PT_CODEC_JSON_FEED_H
#define PT_CODEC_JSON_FEED_H

#include "codec/json/parser.h"
#include "io/input.h"

struct pt_json_feed;

/* The input is borrowed, and only the caller's thread touches it. */
struct pt_json_feed *pt_json_feed_new(
    struct pt_input *, size_t max_memory, struct pt_error *);
void pt_json_feed_free(struct pt_json_feed *);

/*
 * The next batch that has items, until the next call. After the last it is
 * NULL, and *fault says whether the error is filled.
 */
const struct pt_json_batch *pt_json_feed_next(
    struct pt_json_feed *, enum pt_json_fault *fault, struct pt_error *);

#endif
