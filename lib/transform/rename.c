#include "transform/rename.h"

#include <ctype.h>
#include <stdlib.h>

#include "transform/simplify.h"

struct pt_substitution {
	struct pt_buf regex, text;
	struct pt_pattern *pattern;
};

/* Take the expression, and give what follows its closing mark, or NULL. */
static const char *
take_regex(const char *p, char mark, struct pt_buf *regex)
{
	for (; *p != mark; p++) {
		if (*p == '\\')
			pt_buf_char(regex, *p++);
		if (*p == '\0')
			return NULL;
		pt_buf_char(regex, *p);
	}
	return p + 1;
}

/* The same for the text, which becomes PCRE2's: sed's \1 is its ${1}. */
static const char *
take_replacement(const char *p, char mark, struct pt_buf *text)
{
	for (; *p != mark; p++) {
		const bool escaped = *p == '\\';

		p += escaped;
		if (*p == '\0')
			return NULL;
		if (escaped && isdigit((unsigned char)*p))
			pt_buf_printf(text, "${%c}", *p);
		else
			pt_buf_repeat(text, *p, escaped && *p == '$' ? 2 : 1);
	}
	return p + 1;
}

static int
parse(struct pt_substitution *sub, const char *given, unsigned flags,
    struct pt_error *e)
{
	const char mark = given[0], *p = NULL;

	if (ispunct((unsigned char)mark) && mark != '\\')
		p = take_regex(given + 1, mark, &sub->regex);
	if (p != NULL)
		p = take_replacement(p, mark, &sub->text);
	if (p == NULL || *p != '\0')
		return pt_fatal(e, "--rename: '%s' is not /REGEX/TEXT/", given);
	sub->pattern = pt_pattern_new(
	    pt_buf_cstr(&sub->regex), flags | PT_PATTERN_REGEX, e);
	if (sub->regex.failed || sub->text.failed)
		return pt_nomem(e);
	return sub->pattern == NULL ? -1 : 0;
}

int
pt_namer_init(struct pt_namer *n, const struct pt_texts *texts, bool simplify,
    unsigned flags, struct pt_error *e)
{
	*n = (struct pt_namer){.simplify = simplify};
	n->substitutions = calloc(texts->count + 1, sizeof(*n->substitutions));
	if (n->substitutions == NULL)
		return pt_nomem(e);
	n->count = texts->count;
	for (size_t i = 0; i < n->count; i++)
		if (parse(&n->substitutions[i], texts->at[i], flags, e) == -1)
			return -1;
	return 0;
}

void
pt_namer_free(struct pt_namer *n)
{
	for (size_t i = 0; i < n->count; i++) {
		pt_pattern_free(n->substitutions[i].pattern);
		pt_buf_free(&n->substitutions[i].regex);
		pt_buf_free(&n->substitutions[i].text);
	}
	free(n->substitutions);
	pt_ids_free(&n->names);
	pt_buf_free(&n->name);
	pt_buf_free(&n->scratch);
}

void
pt_namer_end(struct pt_namer *n)
{
	pt_ids_free(&n->names);
}

void
pt_namer_join(struct pt_namer *n, const struct pt_namer *other)
{
	for (size_t i = 0; i < n->count; i++)
		pt_pattern_join(n->substitutions[i].pattern,
		    other->substitutions[i].pattern);
}

void
pt_namer_warn(const struct pt_namer *n, const struct pt_diag *diag)
{
	for (size_t i = 0; i < n->count; i++)
		pt_pattern_warn_unmatched(
		    n->substitutions[i].pattern, "function to rename", diag);
}

/* What was written to scratch becomes the name, and scratch is free again. */
static struct pt_str
adopt_scratch(struct pt_namer *n)
{
	struct pt_buf old = n->name;

	n->name = n->scratch;
	n->scratch = old;
	n->scratch.len = 0;
	return pt_buf_str(&n->name);
}

static int
rewrite(struct pt_namer *n, struct pt_str *name, struct pt_error *e)
{
	for (size_t i = 0; i < n->count; i++) {
		struct pt_substitution *sub = &n->substitutions[i];

		if (pt_pattern_replace(sub->pattern, *name,
			pt_buf_cstr(&sub->text), &n->scratch, e) == -1)
			return -1;
		*name = adopt_scratch(n);
	}
	if (n->simplify) {
		pt_simplify(&n->scratch, *name);
		*name = adopt_scratch(n);
	}
	return n->name.failed ? pt_nomem(e) : 0;
}

int
pt_rule_rename(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	struct pt_namer *n = rule->namer;
	struct pt_section *s = step->section;
	struct pt_frame frame = *pt_frame(s, step->frame);
	uint32_t known = pt_ids_get(&n->names, frame.name);

	if (step->node == 0)
		return 0;
	if (known == 0) {
		struct pt_str was = pt_node_name(s, step->node), name = was;

		if (rewrite(n, &name, e) == -1)
			return -1;
		known = 1 +
		    (pt_str_equal(name, was) ? frame.name :
					       pt_add_string(s, name));
		if (pt_ids_set(&n->names, frame.name, known) == -1)
			return pt_nomem(e);
	}
	frame.name = known - 1;
	pt_step_keep(step, pt_add_frame(s, frame));
	return 0;
}
