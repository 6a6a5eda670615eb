#include "format/pprof/drop.h"

#include <stdlib.h>

#include "base/pattern.h"

/*
 * These patterns come from the input, so their limits are tighter than a
 * user's.
 */
#define STEP_LIMIT "(*LIMIT_MATCH=50000)"

enum {
	UNMARKED = 1,
	MARKED
};

struct pt_pprof_drop {
	const struct pt_decoder *d;
	struct rule {
		struct pt_buf text;
		struct pt_pattern *pattern;
	} drop, keep;
	struct pt_ids verdicts;
	struct pt_buf name;
	bool broken;
};

static void
give_up(struct pt_pprof_drop *p, const struct pt_error *e)
{
	const char *cause = strrchr(e->text, ':');

	if (!p->broken)
		pt_decoder_warn(p->d, "ignored drop_frames and keep_frames%s",
		    cause != NULL ? cause : "");
	p->broken = true;
}

static void
compile(struct pt_pprof_drop *p, struct rule *rule, struct pt_str text)
{
	struct pt_error e;

	if (text.len == 0)
		return;
	/* Inside a group, the pattern cannot override the limits. */
	pt_buf_add(&rule->text, PT_STR(STEP_LIMIT "(?:"));
	pt_buf_add(&rule->text, text);
	pt_buf_char(&rule->text, ')');
	rule->pattern = pt_pattern_new(
	    pt_buf_cstr(&rule->text), PT_PATTERN_REGEX | PT_PATTERN_EXACT, &e);
	if (rule->pattern == NULL)
		give_up(p, &e);
}

struct pt_pprof_drop *
pt_pprof_drop_new(
    const struct pt_decoder *d, struct pt_str drop, struct pt_str keep)
{
	struct pt_pprof_drop *p = calloc(1, sizeof(*p));

	if (p == NULL)
		return NULL;
	p->d = d;
	compile(p, &p->drop, drop);
	compile(p, &p->keep, keep);
	if (!p->drop.text.failed && !p->keep.text.failed)
		return p;
	pt_pprof_drop_free(p);
	return NULL;
}

void
pt_pprof_drop_free(struct pt_pprof_drop *p)
{
	if (p == NULL)
		return;
	pt_pattern_free(p->drop.pattern);
	pt_pattern_free(p->keep.pattern);
	pt_buf_free(&p->drop.text);
	pt_buf_free(&p->keep.text);
	pt_ids_free(&p->verdicts);
	pt_buf_free(&p->name);
	free(p);
}

/* The patterns are written for names that have no parameters. */
static struct pt_str
bare_name(struct pt_str name)
{
	if (pt_str_starts(name, "."))
		name = pt_str_from(name, 1);
	for (size_t i = 0; i < name.len; i++) {
		struct pt_str before = pt_str(name.p, i);
		struct pt_str rest = pt_str_from(name, i);

		if (name.p[i] == '(' &&
		    !pt_str_starts(rest, "(anonymous namespace)") &&
		    !(pt_str_ends(before, "operator") &&
			pt_str_starts(rest, "()")))
			return before;
	}
	return name;
}

/* The length of any text at the start whose blanks and brackets are its own. */
static size_t
literal_length(struct pt_str s)
{
	static const char *const literals[] = {"(anonymous namespace)",
	    "operator()", "operator ", "operator<=>", "operator<<", "operator<",
	    "operator>>", "operator>", "operator->"};

	for (size_t i = 0; i < PT_COUNT(literals); i++)
		if (pt_str_starts(s, literals[i]))
			return strlen(literals[i]);
	return 0;
}

/*
 * A C++ template's name as pprof demangles it: "void *pool<int>::get(int)" is
 * "pool::get". Other names, such as Java's "List.<init>", stay as they are.
 */
static struct pt_str
without_templates(struct pt_buf *out, struct pt_str name)
{
	size_t depth = 0;

	if (memchr(name.p, '<', name.len) == NULL ||
	    pt_str_find(name, PT_STR(".<")) != NULL)
		return name;
	out->len = 0;
	for (size_t i = 0, len; i < name.len; i += PT_MAX(len, 1)) {
		const char c = name.p[i];

		if ((len = literal_length(pt_str_from(name, i))) > 0)
			pt_buf_add(
			    out, pt_str(name.p + i, depth == 0 ? len : 0));
		else if (c == '<' || (c == '>' && depth > 0))
			depth = c == '<' ? depth + 1 : depth - 1;
		else if (depth == 0 && c == '(')
			break;
		else if (depth == 0 && c != ' ')
			pt_buf_char(out, c);
		else if (depth == 0 && name.p[i + 1] != '<')
			out->len = 0; /* That was the return type. */
	}
	return pt_buf_str(out);
}

static bool
matches(struct pt_pprof_drop *p, struct rule *rule, struct pt_str name)
{
	struct pt_error e;
	int found = 0;

	if (rule->pattern != NULL && !p->broken)
		found = pt_pattern_match(rule->pattern, name, &e);
	if (found == -1)
		give_up(p, &e);
	return found == 1;
}

bool
pt_pprof_drop_marks(struct pt_pprof_drop *p, uint32_t name, bool is_symbol)
{
	uint32_t verdict = pt_ids_get(&p->verdicts, name);
	struct pt_str bare;

	if (verdict != 0 || name == 0)
		return verdict == MARKED;
	bare = pt_string(p->d->section, name);
	bare = bare_name(is_symbol ? without_templates(&p->name, bare) : bare);
	if (p->name.failed)
		p->d->section->fault = PT_SECTION_NO_MEMORY;
	verdict = UNMARKED;
	if (matches(p, &p->drop, bare) && !matches(p, &p->keep, bare) &&
	    !p->broken)
		verdict = MARKED;
	/* Without the memory to remember it, it is worked out again. */
	pt_ids_set(&p->verdicts, name, verdict);
	return verdict == MARKED;
}
