/*
 * The fast paths for C lines, which may be one line in twenty of a game's
 * stream. They take only printable ASCII that needs no escapes, and leave any
 * other line to the full reader and writer.
 */
#ifndef PT_FORMAT_STREAM_COUNTER_H
#define PT_FORMAT_STREAM_COUNTER_H

#include "format/stream/scan.h"
#include "io/output.h"

/*
 * Read the C line that starts here and ends with an LF. Returns its length, or
 * 0 if it is not plain and valid. The event borrows from the line.
 */
size_t pt_stream_scan_counter(
    const char *line, const struct pt_stream_tables *, struct pt_event *);

/* Write the counter with these ids, or return false if it is not plain. */
bool pt_stream_print_counter(struct pt_output *, const struct pt_event *,
    uint32_t node, uint32_t thread);

#endif
