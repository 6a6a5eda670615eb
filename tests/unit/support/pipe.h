/* Records from bytes in memory, and output to memory. */
#ifndef TESTS_UNIT_SUPPORT_PIPE_H
#define TESTS_UNIT_SUPPORT_PIPE_H

#include "source/source.h"

/* An input named "test" that holds a copy of the bytes. */
struct pt_input *input_of(struct pt_str bytes);

/* The same as a regular file, which readers may read on several threads. */
struct pt_input *file_of(struct pt_str bytes);

/* Read the bytes, in any format, into the sink and finish it. */
int feed(struct pt_str bytes, struct pt_sink *, struct pt_error *);
/* The same from an input, which this closes. */
int feed_input(struct pt_input *, struct pt_sink *, struct pt_error *);

/* An output, and then all that was written to it. The second closes it. */
struct pt_output *capture_start(void);
struct pt_buf capture_end(struct pt_output *);

/* The stream for the input, which this closes, or else why it is refused. */
struct pt_buf decoded(struct pt_input *);

#endif
