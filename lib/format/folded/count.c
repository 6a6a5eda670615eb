/* The count at the end of a line of folded stacks. */
#include "codec/lines.h"
#include "format/folded/folded.h"

const struct pt_format_option pt_folded_options[] = {
    {"folded-counts", "folded_counts", "1|2",
	"how many counts end a line of folded stacks"},
    {0},
};

/* awk and Perl print large numbers with an exponent, as in 2.5e+06. */
bool
pt_folded_is_count(struct pt_str word)
{
	struct pt_str rest = pt_str_from(word, pt_count_digits(word));

	if (rest.len == 0 || rest.len == word.len)
		return rest.len < word.len;
	if (rest.p[0] == '.')
		rest = pt_str_from(
		    rest, 1 + pt_count_digits(pt_str_from(rest, 1)));
	if (rest.len == 0 || (rest.p[0] != 'e' && rest.p[0] != 'E'))
		return rest.len == 0;
	rest = pt_str_from(rest, 1);
	rest = pt_str_from(
	    rest, pt_str_starts(rest, "+") || pt_str_starts(rest, "-"));
	return rest.len > 0 && rest.len <= 3 &&
	    pt_count_digits(rest) == rest.len;
}

bool
pt_folded_take_count(struct pt_str *text, struct pt_str *count)
{
	struct pt_str rest = *text;

	*count = pt_take_last_word(&rest);
	if (rest.len == 0 || !pt_folded_is_count(*count))
		return false;
	*text = rest;
	return true;
}
