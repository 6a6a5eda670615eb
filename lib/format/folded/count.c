/* The count at the end of a line of folded stacks. */
#include "codec/lines.h"
#include "format/folded/folded.h"

const struct pt_format_option pt_folded_options[] = {
    {"folded-counts", "folded_counts", "1|2",
	"how many counts end a line of folded stacks"},
    {0},
};

static bool
is_count(struct pt_str word)
{
	size_t whole = pt_count_digits(word);

	if (whole == 0 || whole == word.len)
		return whole > 0;
	return word.p[whole] == '.' &&
	    pt_count_digits(pt_str_from(word, whole + 1)) ==
	    word.len - whole - 1;
}

bool
pt_folded_take_count(struct pt_str *text, struct pt_str *count)
{
	struct pt_str rest = *text;

	*count = pt_take_last_word(&rest);
	if (rest.len == 0 || !is_count(*count))
		return false;
	*text = rest;
	return true;
}
