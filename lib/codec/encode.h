/* Writing any records in any format, and saying what does not fit. */
#ifndef PT_CODEC_ENCODE_H
#define PT_CODEC_ENCODE_H

#include "codec/format.h"

/* The options must outlive the sink. */
struct pt_sink *pt_encode_new(
    const struct pt_format *, const struct pt_encode_opts *, struct pt_error *);

/* At finish: whether --keep-going went past input that could not be read. */
static inline bool
pt_encode_lost_input(const struct pt_encode_opts *opts)
{
	return opts->damaged != NULL && *opts->damaged > 0;
}

#endif
