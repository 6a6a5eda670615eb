/* Writing speedscope's JSON: spans as evented profiles, samples as sampled. */
#ifndef PT_FORMAT_SPEEDSCOPE_WRITE_H
#define PT_FORMAT_SPEEDSCOPE_WRITE_H

#include "codec/format.h"

/* The member of a profile that makes it a track of the last with its name. */
#define PT_SPEEDSCOPE_TRACK "pt_track"

#define PT_SPEEDSCOPE_HOLDS \
	(PT_HOLDS_TIMES | PT_HOLDS_THREADS | PT_HOLDS_LINES | \
	    PT_HOLDS_FRACTIONS | PT_HOLDS_CALLS | PT_HOLDS_RUNS | \
	    PT_HOLDS_INCOMPLETE)

struct pt_sink *pt_speedscope_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
