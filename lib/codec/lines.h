/* What the readers of other programs' line formats share. */
#ifndef PT_CODEC_LINES_H
#define PT_CODEC_LINES_H

#include "codec/decoder.h"

/* The lines that a reader could not use; {0} is none. */
struct pt_bad_lines {
	uint64_t count, first;
};

/* Count the line that was taken last. */
static inline void
pt_bad_lines_add(struct pt_bad_lines *bad_lines, const struct pt_decoder *d)
{
	if (bad_lines->count++ == 0)
		bad_lines->first = d->in->line;
}

/*
 * At the end of the input: warn of them once or, unless some line was usable,
 * fail. `wanted` says what a usable line is.
 */
int pt_bad_lines_report(const struct pt_bad_lines *, const struct pt_decoder *,
    bool any_usable, const char *wanted, struct pt_error *);

static inline bool
pt_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline struct pt_str
pt_trim_start(struct pt_str s)
{
	while (s.len > 0 && pt_is_blank(s.p[0]))
		s = pt_str_from(s, 1);
	return s;
}

static inline struct pt_str
pt_trim_end(struct pt_str s)
{
	while (s.len > 0 && pt_is_blank(s.p[s.len - 1]))
		s.len--;
	return s;
}

/*
 * The text without a leading byte-order mark, as joining files with cat leaves.
 */
static inline struct pt_str
pt_drop_bom(struct pt_str s)
{
	return pt_str_starts(s, "\xef\xbb\xbf") ? pt_str_from(s, 3) : s;
}

static inline struct pt_str
pt_trim_line(struct pt_str s)
{
	return pt_trim_end(pt_trim_start(pt_drop_bom(s)));
}

/* Whether a trimmed line is empty or a comment. "#tick;f 4" is neither. */
static inline bool
pt_is_blank_or_comment(struct pt_str line)
{
	return line.len == 0 ||
	    (line.p[0] == '#' && (line.len == 1 || pt_is_blank(line.p[1])));
}

/* Take the first word, and the blanks before it, off the text. */
static inline struct pt_str
pt_take_first_word(struct pt_str *s)
{
	struct pt_str all = pt_trim_start(*s);
	size_t len = 0;

	while (len < all.len && !pt_is_blank(all.p[len]))
		len++;
	*s = pt_str_from(all, len);
	return pt_str(all.p, len);
}

/* Take the last word, and the blanks before it, off text that ends in one. */
static inline struct pt_str
pt_take_last_word(struct pt_str *s)
{
	struct pt_str all = *s;
	size_t at = all.len;

	while (at > 0 && !pt_is_blank(all.p[at - 1]))
		at--;
	*s = pt_trim_end(pt_str(all.p, at));
	return pt_str_from(all, at);
}

/* How many decimal digits start the text. */
static inline size_t
pt_count_digits(struct pt_str s)
{
	size_t n = 0;

	while (n < s.len && s.p[n] >= '0' && s.p[n] <= '9')
		n++;
	return n;
}

#endif
