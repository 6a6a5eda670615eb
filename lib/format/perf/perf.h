/* The text that Linux's perf script prints. */
#ifndef PT_FORMAT_PERF_PERF_H
#define PT_FORMAT_PERF_PERF_H

#include "codec/decoder.h"
#include "format/perf/syntax.h"

/* What the first lines of an input show. */
struct pt_perf_survey {
	struct pt_perf_layout layout;
	size_t heads, frames, side_band, others; /* lines but comments */
};

/* A last line that lacks its end is left out, unless the text is whole. */
struct pt_perf_survey pt_perf_survey(struct pt_str, bool whole);

/*
 * The text with a space for each no-break one, which pasting from a web page
 * leaves. If it has any, the result is in the buffer.
 */
struct pt_str pt_perf_plain_spaces(struct pt_str, struct pt_buf *);

/* Whether the line is a frame by its look alone. */
bool pt_perf_is_plain_frame(struct pt_str);

int pt_perf_decode(struct pt_decoder *, struct pt_error *);

#endif
