#include "format/easyprof/easyprof.h"

static enum pt_bid
easy_bid(struct pt_str head, bool whole)
{
	(void)whole;
	return pt_str_starts(head, PT_EASY_MAGIC) ? PT_BID_SURE : PT_BID_NO;
}

const struct pt_format pt_format_easyprof = {
    .name = "easyprof",
    .summary = "easy_profiler capture",
    .bid = easy_bid,
    .decode = pt_easy_decode,
};
