#include "format/folded/folded.h"

#include "codec/lines.h"

/* A stack and two counts have two tabs at most. A row of a table has more. */
static bool
is_table_row(struct pt_str line)
{
	size_t tabs = 0;

	for (size_t i = 0; i < line.len; i++)
		tabs += line.p[i] == '\t';
	return tabs > 2;
}

/*
 * There is no magic, and any prose has a line that ends in a number, so go by
 * the share of the lines that would be used.
 */
static enum pt_bid
folded_bid(struct pt_str head, bool whole)
{
	size_t usable = 0, nested = 0, stray = 0;
	struct pt_str line, count;

	while (pt_str_split(&head, '\n', &line) && (whole || head.p != NULL)) {
		const bool indented = pt_str_starts(line, " ");

		line = pt_trim_line(line);
		/* py-spy writes samples without frames as a space and a count.
		 */
		if (pt_is_blank_or_comment(line) ||
		    (indented && pt_folded_is_count(line)))
			continue;
		if (memchr(line.p, '\0', line.len) != NULL ||
		    is_table_row(line) ||
		    !pt_folded_take_count(&line, &count)) {
			stray++;
			continue;
		}
		usable++;
		nested += memchr(line.p, ';', line.len) != NULL;
	}
	if (usable == 0)
		return whole || stray > 0 ? PT_BID_NO : PT_BID_MORE;
	if (usable >= stray)
		return nested > 0 ? PT_BID_LIKELY : PT_BID_WEAK;
	return nested * 10 >= stray ? PT_BID_WEAK : PT_BID_NO;
}

const struct pt_format pt_format_folded = {
    .name = "folded",
    .summary = "folded (collapsed) stacks, as for flamegraph.pl",
    .bid = folded_bid,
    .decode = pt_folded_decode,
    .options = pt_folded_options,
    .encoder = pt_folded_encoder,
    .endings = ".folded .collapsed",
    .holds = PT_HOLDS_FRACTIONS | PT_HOLDS_INCOMPLETE,
    .many_sections = true,
};
