#include "base/text.h"

#include <wchar.h>

#include "base/number.h"

/* What to escape besides invalid UTF-8. */
enum {
	CONTROLS = 1,
	BACKSLASH = 2,
	KEY_MARKS = 4,
};

size_t
pt_utf8_next(struct pt_str s, uint32_t *code_point)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t *p = (const uint8_t *)s.p;
	uint32_t c;
	size_t n;

	*code_point = 0;
	if (s.len == 0)
		return 0;
	if (p[0] < 0x80) {
		*code_point = p[0];
		return 1;
	}
	n = p[0] >= 0xf0 ? 4 : p[0] >= 0xe0 ? 3 : 2;
	if (p[0] < 0xc2 || p[0] > 0xf4 || n > s.len)
		return 0;
	c = p[0] & (0x7fU >> n);
	for (size_t i = 1; i < n; i++) {
		if ((p[i] & 0xc0) != 0x80)
			return 0;
		c = c << 6 | (p[i] & 0x3f);
	}
	if (c < least[n] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
		return 0;
	*code_point = c;
	return n;
}

static bool
is_continuation(char c)
{
	return (c & 0xc0) == 0x80;
}

struct pt_str
pt_utf8_cut(struct pt_str s, size_t max)
{
	if (s.len <= max)
		return s;
	for (int back = 0; back < 3 && max > 0 && is_continuation(s.p[max]);
	     back++)
		max--;
	return pt_str(s.p, max);
}

/* Beside C0 and C1: line separators, and the controls that reorder a line. */
static bool
is_control(uint32_t c)
{
	if (c < 0xa0)
		return c < 0x20 || c >= 0x7f;
	return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
	    c == 0x200e || c == 0x200f || c == 0x61c;
}

/* Printable ASCII, but for the backslash, = and #. */
static inline bool
is_always_plain(uint8_t c)
{
	static const uint64_t bits[4] = {
	    0xdffffff700000000, 0x7fffffffefffffff};

	return bits[c >> 6] >> (c & 63) & 1;
}

/* How many bytes at the start need no escape. */
static size_t
plain_length(struct pt_str s, int what)
{
	size_t i = 0;

	while (i < s.len) {
		uint32_t c = (uint8_t)s.p[i];
		size_t n;

		if (is_always_plain((uint8_t)c)) {
			i++;
			continue;
		}
		n = pt_utf8_next(pt_str_from(s, i), &c);
		if (n == 0 || (is_control(c) && (what & CONTROLS)) ||
		    (c == '\\' && (what & BACKSLASH)) ||
		    ((c == '=' || c == '#') && (what & KEY_MARKS)))
			break;
		i += n;
	}
	return i;
}

static void
escape_byte(struct pt_buf *b, char c)
{
	static const char bytes[] = "\t\n\r\\", letters[] = "tnr\\";
	const char *known = memchr(bytes, c, sizeof(bytes) - 1);

	if (known != NULL)
		pt_buf_printf(b, "\\%c", letters[known - bytes]);
	else
		pt_buf_printf(b, "\\x%02x", (uint8_t)c);
}

static void
escape(struct pt_buf *b, struct pt_str s, int what)
{
	for (;;) {
		size_t n = plain_length(s, what);

		pt_buf_add(b, pt_str(s.p, n));
		if (n == s.len)
			return;
		escape_byte(b, s.p[n]);
		s = pt_str_from(s, n + 1);
	}
}

void
pt_escape(struct pt_buf *b, struct pt_str s)
{
	escape(b, s, CONTROLS | BACKSLASH);
}

void
pt_escape_key(struct pt_buf *b, struct pt_str s)
{
	escape(b, s, CONTROLS | BACKSLASH | KEY_MARKS);
}

void
pt_escape_tsv(struct pt_buf *b, struct pt_str s)
{
	if (pt_str_starts(s, "\"")) {
		escape_byte(b, '"');
		s = pt_str_from(s, 1);
	}
	pt_escape(b, s);
}

void
pt_sanitize(struct pt_buf *b, struct pt_str s)
{
	escape(b, s, CONTROLS);
}

void
pt_repair_utf8(struct pt_buf *b, struct pt_str s)
{
	escape(b, s, 0);
}

void
pt_quote_json(struct pt_buf *b, struct pt_str s)
{
	pt_buf_char(b, '"');
	while (s.len > 0) {
		uint32_t c;
		size_t n = pt_utf8_next(s, &c);

		if (n == 0)
			pt_buf_printf(b, "\\\\x%02x", (uint8_t)*s.p);
		else if (c == '"' || c == '\\')
			pt_buf_printf(b, "\\%c", *s.p);
		else if (is_control(c))
			pt_buf_printf(b, "\\u%04x", c);
		else
			pt_buf_add(b, pt_str(s.p, n));
		s = pt_str_from(s, n == 0 ? 1 : n);
	}
	pt_buf_char(b, '"');
}

/* The length of the escape at the start, with its byte; 1 if it is none. */
static size_t
read_escape(struct pt_str s, char *byte)
{
	static const char letters[] = "tnr\\", bytes[] = "\t\n\r\\";
	const char *known;
	uint64_t hex;

	*byte = *s.p;
	if (*s.p != '\\' || s.len < 2)
		return 1;
	if ((known = memchr(letters, s.p[1], sizeof(letters) - 1)) != NULL) {
		*byte = bytes[known - letters];
		return 2;
	}
	if (s.p[1] != 'x' || s.len < 4 ||
	    !pt_parse_hex(pt_str(s.p + 2, 2), &hex))
		return 1;
	*byte = (char)hex;
	return 4;
}

struct pt_str
pt_unescape(struct pt_buf *scratch, struct pt_str s)
{
	char *room;

	if (s.len == 0 || memchr(s.p, '\\', s.len) == NULL)
		return s;
	scratch->len = 0;
	if ((room = pt_buf_reserve(scratch, s.len)) == NULL)
		return PT_STR("");
	while (s.len > 0) {
		const char *mark = memchr(s.p, '\\', s.len);
		const size_t n = mark != NULL ? (size_t)(mark - s.p) : s.len;

		memcpy(room + scratch->len, s.p, n);
		scratch->len += n;
		if ((s = pt_str_from(s, n)).len > 0)
			s = pt_str_from(
			    s, read_escape(s, &room[scratch->len++]));
	}
	return pt_buf_str(scratch);
}

/* Take one character or escape off the text, and return its columns. */
static size_t
take_glyph(struct pt_str *s)
{
	uint32_t c;
	char byte;
	size_t n = pt_utf8_next(*s, &c);
	int width;

	if (n <= 1) {
		n = read_escape(*s, &byte);
		*s = pt_str_from(*s, n);
		return n;
	}
	*s = pt_str_from(*s, n);
	width = wcwidth((wchar_t)c);
	return width < 0 ? 1 : (size_t)width;
}

size_t
pt_text_width(struct pt_str s)
{
	size_t width = 0;

	while (s.len > 0)
		width += take_glyph(&s);
	return width;
}

void
pt_text_fit(struct pt_buf *b, struct pt_str s, size_t width)
{
	size_t left = pt_text_width(s), head = 0;
	struct pt_str rest = s;

	if (left <= width || width == 0) {
		pt_buf_add(b, pt_str(s.p, left <= width ? s.len : 0));
		return;
	}
	for (;;) {
		struct pt_str next = rest;
		size_t columns = take_glyph(&next);

		if (head + columns > (width - 1) / 2)
			break;
		head += columns;
		rest = next;
	}
	pt_buf_add(b, pt_str(s.p, s.len - rest.len));
	pt_buf_add(b, PT_STR(PT_ELLIPSIS));
	while (left + 1 > width)
		left -= take_glyph(&rest);
	pt_buf_add(b, rest);
}
