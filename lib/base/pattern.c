#include "base/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/limits.h"
#include "base/nearest.h"
#include "base/text.h"

/* The first two bytes of the characters from U+10F000 on. */
#define HIDDEN_BYTE "\xf4\x8f"

struct pt_pattern {
	const char *text;
	unsigned flags;
	pcre2_code *code; /* NULL where comparing bytes will do */
	pcre2_match_data *match;
	pcre2_match_context *limits;
	struct pt_buf printed, repaired;
	bool matched;
	struct pt_nearest nearest;
};

static int
regex_fail(const struct pt_pattern *p, int code, struct pt_error *e)
{
	PCRE2_UCHAR cause[256];

	if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
		return pt_nomem(e);
	pcre2_get_error_message(code, cause, sizeof(cause));
	return pt_fatal(e, "pattern '%s': %s", p->text, (const char *)cause);
}

static int
compile(struct pt_pattern *p, struct pt_error *e)
{
	/*
	 * Names are made valid first. With PCRE2_MATCH_INVALID_UTF, every match
	 * of a substitution would check the rest of the name again.
	 */
	uint32_t options = PCRE2_UTF;
	PCRE2_SIZE offset;
	int code;

	options |= p->flags & PT_PATTERN_REGEX ? PCRE2_DOTALL |
		PCRE2_DOLLAR_ENDONLY | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C :
						 PCRE2_LITERAL;
	if (p->flags & PT_PATTERN_IGNORE_CASE)
		options |= PCRE2_CASELESS;
	if (p->flags & PT_PATTERN_EXACT)
		options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
	p->code = pcre2_compile((PCRE2_SPTR)p->text, PCRE2_ZERO_TERMINATED,
	    options, &code, &offset, NULL);
	if (p->code == NULL)
		return regex_fail(p, code, e);
	p->match = pcre2_match_data_create_from_pattern(p->code, NULL);
	p->limits = pcre2_match_context_create(NULL);
	if (p->match == NULL || p->limits == NULL)
		return pt_nomem(e);
	pcre2_set_heap_limit(p->limits, PT_MAX_BACKTRACK >> 10);
	return 0;
}

struct pt_pattern *
pt_pattern_new(const char *text, unsigned flags, struct pt_error *e)
{
	struct pt_pattern *p = calloc(1, sizeof(*p));

	if (p == NULL) {
		pt_nomem(e);
		return NULL;
	}
	p->text = text;
	p->flags = flags;
	if ((flags & (PT_PATTERN_REGEX | PT_PATTERN_IGNORE_CASE)) &&
	    compile(p, e) == -1) {
		pt_pattern_free(p);
		return NULL;
	}
	return p;
}

void
pt_pattern_free(struct pt_pattern *p)
{
	if (p == NULL)
		return;
	pcre2_match_data_free(p->match);
	pcre2_match_context_free(p->limits);
	pcre2_code_free(p->code);
	pt_buf_free(&p->printed);
	pt_buf_free(&p->repaired);
	free(p);
}

static int
match_once(struct pt_pattern *p, struct pt_str name, struct pt_error *e)
{
	int code;

	if (p->code == NULL)
		return p->flags & PT_PATTERN_EXACT ?
		    pt_str_is(name, p->text) :
		    pt_str_find(name, pt_cstr(p->text)) != NULL;
	/* PCRE2 cannot match across invalid UTF-8. */
	p->repaired.len = 0;
	pt_repair_utf8(&p->repaired, name);
	if (p->repaired.failed)
		return pt_nomem(e);
	name = pt_buf_str(&p->repaired);
	code = pcre2_match(
	    p->code, (PCRE2_SPTR)name.p, name.len, 0, 0, p->match, p->limits);
	if (code == PCRE2_ERROR_NOMATCH)
		return 0;
	return code >= 0 ? 1 : regex_fail(p, code, e);
}

/* Whether the text is the name with some parts elided. */
static bool
is_elided(const char *text, struct pt_str name)
{
	const char *gap = strstr(text, PT_ELLIPSIS), *start = name.p;

	if (gap == NULL)
		return false;
	for (bool first = true; gap != NULL; first = false) {
		const struct pt_str part = pt_str(text, (size_t)(gap - text));
		const char *at =
		    part.len == 0 ? name.p : pt_str_find(name, part);

		if (at == NULL || (first && at != start))
			return false;
		name = pt_str_from(name, (size_t)(at - name.p) + part.len);
		text = gap + strlen(PT_ELLIPSIS);
		gap = strstr(text, PT_ELLIPSIS);
	}
	return name.len > 0 && pt_str_ends(name, text);
}

static int
match_printed(struct pt_pattern *p, struct pt_str name, struct pt_error *e)
{
	if (strchr(p->text, '\\') == NULL &&
	    strstr(p->text, PT_ELLIPSIS) == NULL)
		return 0;
	p->printed.len = 0;
	if (strstr(p->text, "\\x22") != NULL)
		pt_escape_tsv(&p->printed, name);
	else
		pt_escape(&p->printed, name);
	if (p->printed.failed)
		return pt_nomem(e);
	name = pt_buf_str(&p->printed);
	return is_elided(p->text, name) ? 1 : match_once(p, name, e);
}

int
pt_pattern_match(struct pt_pattern *p, struct pt_str name, struct pt_error *e)
{
	int found = match_once(p, name, e);

	if (found == 0 && !(p->flags & PT_PATTERN_REGEX))
		found = match_printed(p, name, e);
	if (found == 1)
		p->matched = true;
	if (!p->matched)
		pt_nearest_offer(&p->nearest, pt_cstr(p->text), name);
	return found;
}

static int
substitute(struct pt_pattern *p, struct pt_str name, const char *text,
    struct pt_buf *out, struct pt_error *e)
{
	const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL |
	    PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
	PCRE2_SIZE size = name.len + 64;
	int code = PCRE2_ERROR_NOMEMORY;

	/* If the buffer was too small, PCRE2 has returned the size it needs. */
	for (int try = 0; try < 2 && code == PCRE2_ERROR_NOMEMORY; try++) {
		char *room = pt_buf_reserve(out, size);

		if (room == NULL)
			return pt_nomem(e);
		code = pcre2_substitute(p->code, (PCRE2_SPTR)name.p, name.len,
		    0, options, p->match, p->limits, (PCRE2_SPTR)text,
		    PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)room, &size);
	}
	if (code < 0)
		return regex_fail(p, code, e);
	p->matched |= code > 0;
	out->len += size;
	return 0;
}

/*
 * Copy the name, with a character of the last private-use plane for each
 * invalid byte. Such characters in the name are hidden too, so that all comes
 * back.
 */
static void
hide_invalid(struct pt_buf *to, struct pt_str name)
{
	while (name.len > 0) {
		uint32_t c;
		const size_t n = pt_str_starts(name, HIDDEN_BYTE) ?
		    0 :
		    pt_utf8_next(name, &c);
		const uint8_t byte = (uint8_t)*name.p;

		if (n > 0)
			pt_buf_add(to, pt_str(name.p, n));
		else
			pt_buf_printf(to, HIDDEN_BYTE "%c%c", 0x80 | byte >> 6,
			    0x80 | (byte & 0x3f));
		name = pt_str_from(name, n > 0 ? n : 1);
	}
}

/* Undo hide_invalid, from this offset on. */
static void
restore_invalid(struct pt_buf *b, size_t from)
{
	size_t kept = from;

	for (size_t i = from; i < b->len; i++) {
		if (b->len - i >= 4 &&
		    pt_str_starts(pt_str(b->p + i, 2), HIDDEN_BYTE)) {
			b->p[kept++] = (char)((b->p[i + 2] & 3) << 6 |
			    (b->p[i + 3] & 0x3f));
			i += 3;
		} else {
			b->p[kept++] = b->p[i];
		}
	}
	b->len = kept;
}

int
pt_pattern_replace(struct pt_pattern *p, struct pt_str name, const char *text,
    struct pt_buf *out, struct pt_error *e)
{
	const size_t start = out->len;

	p->repaired.len = 0;
	hide_invalid(&p->repaired, name);
	if (p->repaired.failed)
		return pt_nomem(e);
	if (substitute(p, pt_buf_str(&p->repaired), text, out, e) == -1)
		return -1;
	if (p->repaired.len != name.len)
		restore_invalid(out, start);
	return 0;
}

void
pt_pattern_join(struct pt_pattern *p, const struct pt_pattern *other)
{
	p->matched |= other->matched;
	pt_nearest_join(&p->nearest, pt_cstr(p->text), &other->nearest);
}

static bool
looks_like_regex(const char *text)
{
	return text[0] == '^' || pt_str_ends(pt_cstr(text), "$") ||
	    strchr(text, '|') != NULL || strstr(text, ".*") != NULL ||
	    strstr(text, ".+") != NULL || strstr(text, "\\.") != NULL ||
	    strstr(text, "\\d") != NULL || strstr(text, "\\w") != NULL ||
	    strstr(text, "[0-9") != NULL || strstr(text, "[a-z") != NULL;
}

bool
pt_pattern_warn_unmatched(
    const struct pt_pattern *p, const char *noun, const struct pt_diag *diag)
{
	struct pt_buf hint = {0};

	if (p->matched)
		return false;
	if (!(p->flags & PT_PATTERN_REGEX) && looks_like_regex(p->text))
		pt_buf_printf(&hint,
		    "; patterns are literal: add -E for a regular expression");
	for (size_t i = 0; i < p->nearest.count; i++)
		pt_buf_printf(&hint, "%s'%s'", i == 0 ? "; nearest: " : ", ",
		    p->nearest.best[i].name);
	pt_warn(
	    diag, "no %s matches '%s'%s", noun, p->text, pt_buf_cstr(&hint));
	pt_buf_free(&hint);
	return true;
}
