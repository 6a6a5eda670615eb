#include "codec/lines.h"

int
pt_bad_lines_report(const struct pt_bad_lines *bad_lines,
    const struct pt_decoder *d, bool any_usable, const char *wanted,
    struct pt_error *e)
{
	if (bad_lines->count == 0)
		return 0;
	if (!any_usable)
		return pt_fail(e,
		    "%s: line %" PRIu64 ": not %s, and no other line is",
		    d->in->name, bad_lines->first, wanted);
	if (bad_lines->count == 1)
		pt_decoder_warn(d,
		    "skipped 1 line that is not %s (line %" PRIu64 ")", wanted,
		    bad_lines->first);
	else
		pt_decoder_warn(d,
		    "skipped %" PRIu64
		    " lines that are not %s (the first is line %" PRIu64 ")",
		    bad_lines->count, wanted, bad_lines->first);
	return 0;
}
