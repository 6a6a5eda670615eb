/* pt's own text format, specified in pt-stream(5). */
#ifndef PT_FORMAT_STREAM_STREAM_H
#define PT_FORMAT_STREAM_STREAM_H

#include "codec/decoder.h"

#define PT_STREAM_VERSION "1"

/* An attr of END is this and a metric's name. */
#define PT_STREAM_TOTAL "total."

int pt_stream_decode(struct pt_decoder *, struct pt_error *);

/*
 * The writer defines each row just before the first record that uses it, so
 * equal records give equal bytes however the tables were filled.
 */
struct pt_sink *pt_stream_writer_new(struct pt_output *, struct pt_error *);

/* Tell the reader, with an ERR line, that this producer has failed. */
void pt_stream_write_failure(struct pt_output *, const char *message);

#endif
