#include "format/easyprof/easyprof.h"

static enum pt_bid
easy_bid(struct pt_str head, bool whole)
{
	(void)whole;
	return pt_str_starts(head, PT_EASYPROF_MAGIC) ? PT_BID_SURE : PT_BID_NO;
}

const struct pt_format pt_format_easyprof = {
    .name = "easyprof",
    .summary = "easy_profiler capture",
    .bid = easy_bid,
    .decode = pt_easyprof_decode,
    .encoder = pt_easyprof_writer_new,
    .endings = ".prof",
    .holds = PT_HOLDS_TIMES | PT_HOLDS_THREADS | PT_HOLDS_COUNTERS |
	PT_HOLDS_WAITS | PT_HOLDS_BOOKMARKS | PT_HOLDS_LINES | PT_HOLDS_CALLS,
    .binary = true,
};
