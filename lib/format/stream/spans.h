/*
 * The fastest path for reading a stream: lines of whole spans that repeat the
 * thread, labels and leading time digits of the line before. Without SSE2 it
 * takes no lines, and the other paths read them.
 */
#ifndef PT_FORMAT_STREAM_SPANS_H
#define PT_FORMAT_STREAM_SPANS_H

#include "format/stream/scan.h"

/*
 * last is the line just before *p, and sample is what it was read as. Push the
 * lines like it up to end, and move *p past them. Returns their count, or -1.
 */
int64_t pt_stream_scan_spans(struct pt_decoder *,
    const struct pt_stream_ids *nodes, const char *last, struct pt_sample,
    char **p, const char *end, struct pt_error *);

#endif
