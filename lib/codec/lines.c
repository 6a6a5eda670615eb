#include "codec/lines.h"

int
pt_strays_report(const struct pt_strays *strays, const struct pt_decoder *d,
    bool any_usable, const char *wanted, struct pt_error *e)
{
	if (strays->count == 0)
		return 0;
	if (!any_usable)
		return pt_fail(e,
		    "%s: line %" PRIu64 ": not %s, and no other line is",
		    d->in->name, strays->first, wanted);
	if (strays->count == 1)
		pt_decoder_warn(d,
		    "skipped 1 line that is not %s (line %" PRIu64 ")", wanted,
		    strays->first);
	else
		pt_decoder_warn(d,
		    "skipped %" PRIu64
		    " lines that are not %s (the first is line %" PRIu64 ")",
		    strays->count, wanted, strays->first);
	return 0;
}
