#include "render/svg.h"

#include "base/text.h"

/* Bytes at each end of a long name: enough for half of PT_SVG_NAME columns. */
#define END_BYTES ((size_t)2 * PT_SVG_NAME)

/* A name may be megabytes long and in many boxes, so read only its ends. */
static void
add_ends(struct pt_buf *b, struct pt_str s)
{
	if (s.len > 2 * END_BYTES) {
		pt_sanitize(b, pt_utf8_cut(s, END_BYTES));
		pt_buf_add(b, PT_STR(PT_ELLIPSIS));
		s = pt_str_from(s, pt_utf8_cut(s, s.len - END_BYTES).len);
	}
	pt_sanitize(b, s);
}

static void
add_markup(struct pt_buf *b, struct pt_str s)
{
	while (s.len > 0) {
		uint32_t c;
		size_t n = pt_utf8_next(s, &c);

		if (c == '<')
			pt_buf_add(b, PT_STR("&lt;"));
		else if (c == '>')
			pt_buf_add(b, PT_STR("&gt;"));
		else if (c == '&')
			pt_buf_add(b, PT_STR("&amp;"));
		else if (c == '"')
			pt_buf_add(b, PT_STR("&quot;"));
		else if (c == 0xfffe || c == 0xffff) /* XML forbids these */
			pt_buf_add(b, PT_STR("\xef\xbf\xbd"));
		else
			pt_buf_add(b, pt_str(s.p, n));
		s = pt_str_from(s, n == 0 ? 1 : n);
	}
}

size_t
pt_svg_text(struct pt_buf *b, struct pt_str s, size_t columns)
{
	struct pt_buf safe = {0}, fitted = {0};

	add_ends(&safe, s);
	pt_text_fit(&fitted, pt_buf_str(&safe), columns);
	add_markup(b, pt_buf_str(&fitted));
	columns = pt_text_width(pt_buf_str(&fitted));
	b->failed |= safe.failed || fitted.failed;
	pt_buf_free(&safe);
	pt_buf_free(&fitted);
	return columns;
}

void
pt_svg_whole_text(struct pt_buf *b, struct pt_str s)
{
	struct pt_buf safe = {0};

	pt_sanitize(&safe, s);
	add_markup(b, pt_buf_str(&safe));
	b->failed |= safe.failed;
	pt_buf_free(&safe);
}

size_t
pt_name_stem(struct pt_str s)
{
	size_t stem = 0, earlier = 0;

	for (size_t i = 1; i < s.len; i++) {
		const char c = s.p[i], before = s.p[i - 1];
		const bool letter =
		    c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');

		if (c == ' ' || c == '<' || (c == '(' && before != '.'))
			break;
		if (letter &&
		    (before == '.' || before == '/' || before == ':')) {
			earlier = stem;
			stem = i;
		} else if (before == '.' && c >= '0' && c <= '9') {
			stem =
			    earlier; /* a compiler's suffix, as in f.isra.0 */
		}
	}
	return stem;
}

/* The bytes of the longest start of valid text that fits in the columns. */
static size_t
head_length(struct pt_str s, size_t columns)
{
	size_t len = 0, n, used = 0;
	uint32_t c;

	while ((n = pt_utf8_next(pt_str_from(s, len), &c)) > 0 &&
	    (used += pt_text_width(pt_str(s.p + len, n))) <= columns)
		len += n;
	return len;
}

void
pt_svg_label(struct pt_buf *b, struct pt_str name, size_t columns)
{
	struct pt_buf safe = {0};
	struct pt_str s, stem;
	size_t width;

	add_ends(&safe, name);
	s = pt_buf_str(&safe);
	stem = pt_str_from(s, pt_name_stem(s));
	if ((width = pt_text_width(s)) <= columns) {
		add_markup(b, s);
	} else if (pt_text_width(stem) < columns) {
		s = pt_str_from(s, head_length(s, width - columns + 1));
		if (pt_text_width(s) >= columns) /* it cut a wide character */
			s = pt_str_from(s, head_length(s, 2));
		pt_buf_add(b, PT_STR(PT_ELLIPSIS));
		add_markup(b, s);
	} else {
		add_markup(b, pt_str(stem.p, head_length(stem, columns - 1)));
		pt_buf_add(b, PT_STR(PT_ELLIPSIS));
	}
	b->failed |= safe.failed;
	pt_buf_free(&safe);
}
