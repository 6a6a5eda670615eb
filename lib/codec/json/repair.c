/*
 * Nearly all input needs no repair, so it is searched 64 bytes at a time, with
 * a bit for each byte. Only the few bytes that could be flaws are looked at.
 */
#include "codec/json/repair.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/array.h"
#include "base/bytes.h"
#include "base/number.h"

#define BLOCK 64

/* The length of \uXXXX. */
#define UNICODE_ESCAPE 6

/* More than the length of any word for nan or inf. */
#define LONGEST_WORD 16

/* Stands for an index where a token runs on into the next piece. */
#define UNFINISHED SIZE_MAX

typedef uint8_t bytes16 __attribute__((vector_size(16)));

struct pass {
	struct pt_json_repair *r;
	char *p; /* a block of zeros follows the piece */
	size_t len;
	uint64_t offset;
	size_t copied; /* the bytes before this index are in r->out */
};

/* The top bit of each byte. */
static inline uint64_t
bits_of(bytes16 v)
{
#ifdef __SSE2__
	return (unsigned)_mm_movemask_epi8((__m128i)v);
#else
	const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;

	return (pt_load64(&v) & tops) * gather >> 56 |
	    (pt_load64((uint8_t *)&v + 8) & tops) * gather >> 56 << 8;
#endif
}

struct block {
	uint64_t quotes;
	uint64_t
	    in_strings;   /* bytes that need a look if they are in a string */
	uint64_t outside; /* and those that do if they are not */
};

static inline struct block
classify(const char *p)
{
	struct block b = {0};

#pragma GCC unroll 4
	for (unsigned i = 0; i < BLOCK; i += sizeof(bytes16)) {
		bytes16 v, next;

		memcpy(&v, p + i, sizeof(v));
		memcpy(&next, p + i + 1, sizeof(next));
		b.quotes |= bits_of((bytes16)(v == '"')) << i;
		b.in_strings |= bits_of((bytes16)((v == '\\') | (v <= 0x1f)))
		    << i;
		/*
		 * Every word for nan or inf has an n. A needless comma shows as
		 * a comma or space before a closing bracket.
		 */
		b.outside |=
		    bits_of((bytes16)(((v | 0x20) == 'n') |
			(((next | 0x20) == '}') & ((v == ',') | (v <= ' ')))))
		    << i;
	}
	return b;
}

/* Set each bit to the parity of the bits up to it. */
static inline uint64_t
running_parity(uint64_t bits)
{
#pragma GCC unroll 6
	for (unsigned shift = 1; shift < BLOCK; shift *= 2)
		bits ^= bits << shift;
	return bits;
}

static inline bool
is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline size_t
skip_space(const struct pass *s, size_t at)
{
	while (is_space(s->p[at]))
		at++;
	return at;
}

/* Put the text in place of len bytes. */
static void
replace(struct pass *s, size_t at, size_t len, struct pt_str text,
    enum pt_json_flaw flaw)
{
	struct pt_json_repair *r = s->r;

	if (!r->flaws.any)
		r->flaws.first = s->offset + at;
	r->flaws.any = true;
	r->flaws.counts[flaw]++;
	pt_buf_add(&r->out, pt_str(s->p + s->copied, at - s->copied));
	pt_buf_add(&r->out, text);
	s->copied = at + len;
}

/* Items end where tokens do, so one shift at the end of a token is enough. */
static void
note_shift(struct pass *s)
{
	struct pt_json_repair *r = s->r;

	if (PT_GROW(r->shifts, r->shifts_cap, r->nshifts + 1) == -1)
		r->out.failed = true;
	else
		r->shifts[r->nshifts++] =
		    (struct pt_json_shift){r->out.len, s->copied};
}

/* The code of a \uXXXX, or -1. */
static int
unicode_escape(const char *p)
{
	uint64_t code;

	if (p[0] != '\\' || p[1] != 'u')
		return -1;
	for (size_t i = 2; i < UNICODE_ESCAPE; i++)
		if (!isxdigit((unsigned char)p[i]))
			return -1;
	return pt_parse_hex(pt_str(p + 2, 4), &code) ? (int)code : -1;
}

static bool
is_surrogate(int code)
{
	return code >= 0xd800 && code <= 0xdfff;
}

/* The length of the escape here, with both halves of a pair; 0 if none. */
static size_t
escape_length(const char *p)
{
	int code, low;

	if (p[1] != 'u')
		return p[1] != '\0' && strchr("\"\\/bfnrt", p[1]) != NULL ? 2 :
									    0;
	if ((code = unicode_escape(p)) == -1)
		return 0;
	if (code >= 0xd800 && code < 0xdc00 &&
	    (low = unicode_escape(p + UNICODE_ESCAPE)) >= 0xdc00 &&
	    is_surrogate(low))
		return (size_t)2 * UNICODE_ESCAPE;
	return UNICODE_ESCAPE;
}

static bool
is_half_pair(const char *p, size_t length)
{
	return length == UNICODE_ESCAPE && is_surrogate(unicode_escape(p));
}

struct string {
	size_t end; /* the index of the closing quote, or UNFINISHED */
	bool flawed;
	bool is_unescaped; /* it has a lone backslash */
};

/* Whether this quote, after a backslash, ends a path such as "C:\work\". */
static bool
ends_path(const struct pass *s, size_t quote)
{
	const size_t next = skip_space(s, quote + 1);

	if (s->p[next] == ',')
		return s->p[skip_space(s, next + 1)] == '"';
	return s->p[next] == '}';
}

/* Survey the string whose text starts at this index. */
static struct string
survey_string(const struct pass *s, size_t at)
{
	struct string string = {.end = UNFINISHED};

	while ((at += strcspn(s->p + at, "\"\\")) < s->len && s->p[at] != '"') {
		const size_t length =
		    s->p[at] == '\\' ? escape_length(s->p + at) : 0;

		if (string.is_unescaped && length == 2 && s->p[at + 1] == '"' &&
		    ends_path(s, at + 1)) {
			at++;
			break;
		}
		string.is_unescaped |= s->p[at] == '\\' && length == 0;
		string.flawed |= length == 0 || is_half_pair(s->p + at, length);
		at += PT_MAX(length, 1);
	}
	if (at < s->len)
		string.end = at;
	return string;
}

static bool
has_control_byte(const char *p, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if ((unsigned char)p[i] < ' ')
			return true;
	return false;
}

/*
 * One lone backslash shows that the writer escaped none, so in that string the
 * \n of torch\nn\modules is no newline either.
 */
static void
repair_string(struct pass *s, size_t at, struct string string)
{
	while (at < string.end) {
		const char *p = s->p + at;
		size_t length = *p == '\\' ? escape_length(p) : 1;
		char text[] = "\\u0000";

		if (length == 0 || at + length > string.end ||
		    (string.is_unescaped && length == 2 &&
			isalpha((unsigned char)p[1]))) {
			length = 1;
			replace(
			    s, at, 1, PT_STR("\\\\"), PT_JSON_LONE_BACKSLASH);
		} else if (is_half_pair(p, length)) {
			replace(s, at, length, PT_STR("\\ufffd"),
			    PT_JSON_HALF_SURROGATE);
		} else if ((unsigned char)*p < ' ') {
			text[4] = (char)('0' + *p / 16);
			text[5] = "0123456789abcdef"[*p % 16];
			replace(s, at, 1, pt_cstr(text), PT_JSON_CONTROL_BYTE);
		}
		at += length;
	}
	note_shift(s);
}

/* These return the index after the token, or UNFINISHED. */
static size_t
check_string(struct pass *s, size_t quote)
{
	const struct string string = survey_string(s, quote + 1);

	if (string.end == UNFINISHED)
		return UNFINISHED;
	if (string.flawed || has_control_byte(s->p + quote, string.end - quote))
		repair_string(s, quote + 1, string);
	return string.end + 1;
}

static bool
is_word_byte(char c)
{
	return isalpha((unsigned char)c) || c == '-' || c == '+' || c == '(' ||
	    c == ')';
}

/* The start of the word that ends at this index, if it is short. */
static size_t
word_start(const struct pass *s, size_t from, size_t end)
{
	size_t at = end;

	while (
	    at > from && end - at < LONGEST_WORD && is_word_byte(s->p[at - 1]))
		at--;
	return at;
}

static size_t
check_word(struct pass *s, size_t start)
{
	static const char *const words[] = {
	    "nan", "inf", "infinity", "nan(ind)", "nan(snan)"};
	const size_t first = start + (s->p[start] == '-' || s->p[start] == '+');
	size_t end = start;

	while (is_word_byte(s->p[end]))
		end++;
	if (end == s->len && end - start < LONGEST_WORD)
		return UNFINISHED;
	for (size_t i = 0; i < PT_COUNT(words); i++) {
		if (end - first == strlen(words[i]) &&
		    strncasecmp(s->p + first, words[i], end - first) == 0) {
			replace(s, start, end - start, PT_STR("null"),
			    PT_JSON_NOT_A_NUMBER);
			note_shift(s);
		}
	}
	return end;
}

/* The index of a comma that has only space between it and end; else end. */
static inline size_t
last_comma(const struct pass *s, size_t from, size_t end)
{
	size_t at = end;

	while (at > from && is_space(s->p[at - 1]))
		at--;
	return at > from && s->p[at - 1] == ',' ? at - 1 : end;
}

/* The index of the last quote before this one, which must exist. */
static size_t
opening_quote(const struct pass *s, size_t at)
{
	return (size_t)((const char *)memrchr(s->p, '"', at) - s->p);
}

/*
 * Search from an index that is outside any string, until a token needs a close
 * look. Returns where to go on, or else UNFINISHED, and sets *held to the start
 * of what must be held back.
 */
static size_t
search(struct pass *s, size_t from, size_t *held)
{
	uint64_t in_string = 0; /* all ones if the block starts in one */

	for (size_t base = from; base < s->len; base += BLOCK) {
		const struct block b = classify(s->p + base);
		const uint64_t inside = running_parity(b.quotes) ^ in_string;
		uint64_t suspects =
		    (b.in_strings & inside) | (b.outside & ~inside);

		for (; suspects != 0; suspects &= suspects - 1) {
			const size_t at =
			    base + (size_t)__builtin_ctzll(suspects);

			if (inside >> (at - base) & 1)
				return check_string(
				    s, *held = opening_quote(s, at));
			if ((s->p[at] | 0x20) != 'n') {
				const size_t comma =
				    last_comma(s, from, at + 1);

				if (comma != at + 1)
					s->p[comma] = ' ';
			} else if (memcmp(s->p + at, "null", 4) != 0) {
				return check_word(
				    s, *held = word_start(s, from, at));
			}
		}
		in_string = (uint64_t)((int64_t)inside >> (BLOCK - 1));
	}
	if (in_string != 0)
		*held = opening_quote(s, s->len);
	else
		*held = PT_MIN(
		    last_comma(s, from, s->len), word_start(s, from, s->len));
	return UNFINISHED;
}

static void
swap(struct pt_buf *a, struct pt_buf *b)
{
	const struct pt_buf was = *a;

	*a = *b;
	*b = was;
}

int
pt_json_repair(struct pt_json_repair *r, struct pt_buf *piece, uint64_t *offset)
{
	struct pass s = {.r = r, .offset = *offset -= r->held.len};
	size_t held = 0;
	char *padding;

	if (r->held.len > 0) {
		pt_buf_add(&r->held, pt_buf_str(piece));
		swap(&r->held, piece);
	}
	if (piece->failed ||
	    (padding = pt_buf_reserve(piece, BLOCK + 1)) == NULL)
		return -1;
	memset(padding, 0, BLOCK + 1);
	s.p = piece->p;
	s.len = piece->len;
	r->nshifts = r->held.len = r->out.len = 0;
	for (size_t at = 0; at != UNFINISHED;)
		at = search(&s, at, &held);
	if (held == 0) {
		swap(&r->held, piece);
		return 0;
	}
	pt_buf_add(&r->held, pt_str(s.p + held, s.len - held));
	piece->len = held;
	if (s.copied > 0) {
		pt_buf_add(&r->out, pt_str(s.p + s.copied, held - s.copied));
		swap(&r->out, piece);
	}
	return r->held.failed || piece->failed ? -1 : 0;
}

size_t
pt_json_original_index(const struct pt_json_repair *r, size_t index)
{
	size_t low = 0, high = r->nshifts;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (r->shifts[middle].repaired <= index + 1)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return index;
	return index + r->shifts[low - 1].original -
	    r->shifts[low - 1].repaired;
}

void
pt_json_describe_flaws(const struct pt_json_flaws *flaws, struct pt_buf *text)
{
	static const char *const names[PT_JSON_FLAWS][2] = {
	    {"lone backslash", "lone backslashes"},
	    {"control byte in a string", "control bytes in strings"},
	    {"half of a surrogate pair", "halves of surrogate pairs"},
	    {"nan or inf", "nan or inf"},
	};
	const char *separator = "";

	for (size_t i = 0; i < PT_JSON_FLAWS; i++) {
		if (flaws->counts[i] == 0)
			continue;
		pt_buf_printf(text, "%s%" PRIu64 " %s", separator,
		    flaws->counts[i], names[i][flaws->counts[i] != 1]);
		separator = ", ";
	}
}

void
pt_json_repair_free(struct pt_json_repair *r)
{
	pt_buf_free(&r->held);
	pt_buf_free(&r->out);
	free(r->shifts);
}
