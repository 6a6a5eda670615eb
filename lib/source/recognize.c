#include "source/recognize.h"

#include "base/array.h"
#include "base/limits.h"
#include "codec/json/sniff.h"
#include "format/registry.h"
#include "source/unsupported.h"

#define FIRST_HEAD ((size_t)64 << 10)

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

int
pt_recognize(struct pt_input *in, enum pt_bid least,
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
	*format = a.best >= least ? a.winner : NULL;
	/* If damage made the head short, report the damage. */
	return *format == NULL ? pt_input_fill(in, want, e) : 0;
}
