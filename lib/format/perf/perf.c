#include "format/perf/perf.h"

static enum pt_bid
perf_bid(struct pt_str head, bool whole)
{
	struct pt_perf_survey s;
	size_t known;

	if (memchr(head.p, '\0', PT_MIN(head.len, 256)) != NULL)
		return PT_BID_NO;
	if (pt_str_starts(head, "# ========") &&
	    pt_str_find(head, PT_STR("\n# captured on")) != NULL)
		return PT_BID_LIKELY;
	s = pt_perf_survey(head, whole);
	known = s.heads + s.frames + s.side_band;
	if (s.heads == 0 && !s.layout.no_heads && s.side_band == 0)
		return whole || s.others > 0 ? PT_BID_NO : PT_BID_MORE;
	if (known >= s.others)
		return PT_BID_LIKELY;
	/* The program's own output may be mixed in. */
	return s.heads > 0 && (s.layout.shape & PT_PERF_TIME) &&
		(s.layout.shape & PT_PERF_IDS) ?
	    PT_BID_WEAK :
	    PT_BID_NO;
}

const struct pt_format pt_format_perf = {
    .name = "perf",
    .summary = "the text that Linux's perf script prints",
    .bid = perf_bid,
    .decode = pt_perf_decode,
};
