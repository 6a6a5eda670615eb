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
pt_pprof_drop_marks(struct pt_pprof_drop *p, uint32_t name)
{
	uint32_t verdict = pt_ids_get(&p->verdicts, name);
	struct pt_str bare;

	if (verdict != 0 || name == 0)
		return verdict == MARKED;
	bare = bare_name(pt_string(p->d->section, name));
	verdict = UNMARKED;
	if (matches(p, &p->drop, bare) && !matches(p, &p->keep, bare) &&
	    !p->broken)
		verdict = MARKED;
	/* Without the memory to remember it, it is worked out again. */
	pt_ids_set(&p->verdicts, name, verdict);
	return verdict == MARKED;
}
