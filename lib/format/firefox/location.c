#include "format/firefox/location.h"

#include "base/number.h"

/* Split the text around the last separator; false if it has none. */
static bool
split_last(struct pt_str text, const char *separator, struct pt_str *before,
    struct pt_str *after)
{
	for (size_t i = text.len; i-- > 0;) {
		if (text.p[i] == *separator &&
		    pt_str_starts(pt_str_from(text, i), separator)) {
			*before = pt_str(text.p, i);
			*after = pt_str_from(text, i + strlen(separator));
			return true;
		}
	}
	return false;
}

static bool
take_prefix(struct pt_str *text, const char *prefix)
{
	if (!pt_str_starts(*text, prefix))
		return false;
	*text = pt_str_from(*text, strlen(prefix));
	return true;
}

static bool
take_suffix(struct pt_str *text, const char *suffix)
{
	if (!pt_str_ends(*text, suffix))
		return false;
	text->len -= strlen(suffix);
	return true;
}

/* Take the separator and a number off the end, if something precedes them. */
static bool
take_number(struct pt_str *text, const char *separator, int64_t *number)
{
	struct pt_str before, digits;
	uint64_t n;

	if (!split_last(*text, separator, &before, &digits) ||
	    before.len == 0 || !pt_parse_uint(digits, &n) || n > INT64_MAX)
		return false;
	*text = before;
	*number = (int64_t)n;
	return true;
}

/* "F (in LIB)", perhaps followed by " + 12" or " (FILE:LINE)". */
static bool
parse_native(struct pt_str text, struct pt_firefox_location *l)
{
	struct pt_str rest, library, file;
	int64_t offset;

	if (!split_last(text, " (in ", &l->function, &rest))
		return false;
	take_number(&rest, " + ", &offset);
	if (!take_suffix(&rest, ")"))
		return false;
	l->library = rest;
	if (split_last(rest, ") (", &library, &file)) {
		take_number(&file, ":", &l->line);
		l->library = library;
		l->file = file;
	}
	take_prefix(&l->function, "non-virtual thunk to ");
	/* perf writes this for a missing symbol, and for a missing library. */
	if (pt_str_is(l->function, "[unknown]"))
		l->function = PT_STR("");
	if (pt_str_is(l->library, "[unknown]"))
		l->library = PT_STR("");
	return true;
}

/* "F (URL:LINE:COLUMN)[N]" or "URL:LINE:COLUMN[N]"; the last two may go. */
static bool
parse_javascript(struct pt_str text, struct pt_firefox_location *l)
{
	struct pt_str rest = text, loader;
	int64_t source;
	bool in_brackets;

	if (take_suffix(&rest, "]") && take_number(&rest, "[", &source))
		text = rest;
	in_brackets = take_suffix(&text, ")");
	if (!take_number(&text, ":", &l->line))
		return false;
	/* If there is another number, that one was the column. */
	take_number(&text, ":", &l->line);
	l->file = text;
	if (in_brackets && !split_last(text, " (", &l->function, &l->file))
		return false;
	split_last(l->file, " -> ", &loader, &l->file);
	l->is_script = l->function.len == 0;
	return true;
}

struct pt_firefox_location
pt_firefox_parse_location(struct pt_str text)
{
	struct pt_firefox_location none = {
	    .function = {"", 0}, .library = {"", 0}, .file = {"", 0}};
	struct pt_firefox_location native = none, javascript = none;

	if (parse_native(text, &native))
		return native;
	if (parse_javascript(text, &javascript))
		return javascript;
	none.function = text;
	return none;
}

bool
pt_firefox_parse_address(struct pt_str name, uint64_t *address)
{
	if (take_prefix(&name, "<unknown at ") && !take_suffix(&name, ">"))
		return false;
	return pt_str_starts(name, "0x") && pt_parse_hex(name, address);
}
