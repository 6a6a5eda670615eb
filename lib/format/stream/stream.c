#include "format/stream/stream.h"

static enum pt_bid
stream_bid(struct pt_str head, bool whole)
{
	(void)whole;
	while (pt_str_starts(head, "\n") || pt_str_starts(head, "\r"))
		head = pt_str_from(head, 1);
	/* If no line ends in LF, let source/unsupported.c look for CR. */
	if (pt_str_starts(head, "PT\t") || pt_str_starts(head, "ERR\t"))
		return memchr(head.p, '\n', head.len) != NULL ? PT_BID_SURE :
								PT_BID_LIKELY;
	/* Its tabs became spaces. Claim it, or it would pass for folded stacks.
	 */
	if (pt_str_starts(head, "PT ") &&
	    pt_str_find(head, PT_STR("\nV ")) != NULL)
		return PT_BID_SURE;
	return PT_BID_NO;
}

static struct pt_sink *
stream_encoder(const struct pt_encode_opts *opts, struct pt_error *e)
{
	return pt_stream_writer_new(opts->out, e);
}

const struct pt_format pt_format_stream = {
    .name = "pts",
    .summary = "pt's own text stream",
    .bid = stream_bid,
    .decode = pt_stream_decode,
    .encoder = stream_encoder,
    .endings = ".pts",
    .holds = PT_HOLDS_ALL,
    .many_sections = true,
};
