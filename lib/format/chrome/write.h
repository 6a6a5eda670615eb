/* Writing Trace Event JSON, for Perfetto and Chrome's own viewers. */
#ifndef PT_FORMAT_CHROME_WRITE_H
#define PT_FORMAT_CHROME_WRITE_H

#include "codec/format.h"

#define PT_CHROME_HOLDS \
	(PT_HOLDS_TIMES | PT_HOLDS_THREADS | PT_HOLDS_LABELS | \
	    PT_HOLDS_COUNTERS | PT_HOLDS_WAITS | PT_HOLDS_BOOKMARKS | \
	    PT_HOLDS_FRACTIONS | PT_HOLDS_CALLS | PT_HOLDS_SAMPLES | \
	    PT_HOLDS_RUNS | PT_HOLDS_INCOMPLETE)

struct pt_sink *pt_chrome_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
