#include "source/recognize.h"

#include <strings.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"
#include "codec/json/sniff.h"
#include "codec/lines.h"
#include "format/registry.h"
#include "source/unsupported.h"

#define FIRST_HEAD ((size_t)64 << 10)

/* How much of an unrecognised line a message quotes. */
#define QUOTE_MAX 60

struct bids {
	const struct pt_format *winner;
	enum pt_bid best;
	bool wants_more;
};

static struct bids
collect_bids(struct pt_str head, bool whole)
{
	struct bids a = {0};

	a.best = pt_json_sniff(pt_formats, head, whole, &a.winner);
	if ((a.wants_more = a.best == PT_BID_MORE))
		a.best = PT_BID_NO;
	for (const struct pt_format *const *f = pt_formats;
	     *f != NULL && a.best < PT_BID_SURE; f++) {
		enum pt_bid bid =
		    (*f)->bid != NULL ? (*f)->bid(head, whole) : PT_BID_NO;

		a.wants_more |= bid == PT_BID_MORE;
		if (bid > a.best) {
			a.best = bid;
			a.winner = *f;
		}
	}
	return a;
}

bool
pt_is_documentation(const char *name)
{
	static const char *const starts[] = {
	    "README", "LICENSE", "COPYING", "CHANGELOG", "NOTES"};
	struct pt_str base = pt_str_basename(pt_cstr(name));
	const char *member = memrchr(base.p, '(', base.len);

	/* A member of an archive is named "ARCHIVE(PATH)". */
	if (pt_str_ends(base, ")") && member != NULL)
		base = pt_str_from(base, (size_t)(member + 1 - base.p));
	while (pt_str_ends(base, ")"))
		base.len--;
	for (size_t i = 0; i < PT_COUNT(starts); i++)
		if (strncasecmp(base.p, starts[i], strlen(starts[i])) == 0)
			return true;
	return pt_str_ends(base, ".md");
}

static bool
is_text(struct pt_str s)
{
	uint32_t c;

	for (size_t n; s.len > 0; s = pt_str_from(s, n))
		if ((n = pt_utf8_next(s, &c)) == 0 || (c < ' ' && c != '\t'))
			return false;
	return true;
}

int
pt_unrecognized(struct pt_input *in, struct pt_error *e)
{
	static const char cause[] =
	    "not a capture in any format that pt knows (see pt-decode --list-formats)";
	struct pt_str head = pt_input_peek(in, FIRST_HEAD), line = {0}, quote;

	if (head.len == 0)
		return pt_fail(e, "%s: the input is empty", in->name);
	while (line.len == 0 && pt_str_split(&head, '\n', &line))
		line = pt_trim_line(line);
	quote = pt_utf8_cut(line, QUOTE_MAX);
	if (quote.len == 0 || !is_text(quote))
		return pt_fail(e, "%s: byte 0: %s", in->name, cause);
	return pt_fail(e, "%s: byte 0: %s; it starts '%.*s%s'", in->name, cause,
	    PT_STR_ARG(quote), quote.len < line.len ? "..." : "");
}

int
pt_recognize(struct pt_input *in, bool is_member,
    const struct pt_format **format, struct pt_error *e)
{
	struct bids a;
	size_t want = FIRST_HEAD;
	const char *refusal;
	struct pt_str head;

	for (;; want = PT_MIN(want * 8, PT_MAX_SNIFF)) {
		head = pt_input_peek(in, want);
		a = collect_bids(
		    head, in->eof && head.len == pt_input_left(in));
		if (a.best >= PT_BID_LIKELY || !a.wants_more ||
		    head.len < want || want == PT_MAX_SNIFF)
			break;
	}
	if (a.best < PT_BID_SURE && (refusal = pt_unsupported(head)) != NULL)
		return pt_fail(e, "%s: %s", in->name, refusal);
	*format = a.best > PT_BID_NO ? a.winner : NULL;
	if (is_member && a.best == PT_BID_WEAK && pt_is_documentation(in->name))
		*format = NULL;
	/* If damage made the head short, report the damage. */
	return *format == NULL ? pt_input_fill(in, want, e) : 0;
}
