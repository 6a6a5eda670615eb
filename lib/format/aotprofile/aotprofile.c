#include "format/aotprofile/aotprofile.h"

static enum pt_bid
aot_bid(struct pt_str head, bool whole)
{
	(void)whole;
	return pt_str_starts(head, PT_AOTPROFILE_MAGIC) ? PT_BID_SURE :
							  PT_BID_NO;
}

const struct pt_format pt_format_aotprofile = {
    .name = "aotprofile",
    .summary = "Mono AOT profile",
    .bid = aot_bid,
    .decode = pt_aotprofile_decode,
    .encoder = pt_aotprofile_writer_new,
    .endings = ".aotprofile .aprof",
    .holds = PT_HOLDS_MODULES,
    .binary = true,
};
