#include "format/ptrace/ptrace.h"

#include "format/ptrace/layout.h"

static enum pt_bid
ptrace_bid(struct pt_str head, bool whole)
{
	(void)whole;
	return pt_ptrace_header_size(head) > 0 ? PT_BID_SURE : PT_BID_NO;
}

const struct pt_format pt_format_ptrace = {
    .name = "ptrace",
    .summary = "Unity ASM Explorer sampling trace",
    .bid = ptrace_bid,
    .decode = pt_ptrace_decode,
    .encoder = pt_ptrace_writer_new,
    .endings = ".ptrace",
    .holds = PT_HOLDS_TIMES | PT_HOLDS_THREADS | PT_HOLDS_MODULES |
	PT_HOLDS_ADDRESSES,
    .binary = true,
};
