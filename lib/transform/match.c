#include "transform/match.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"

struct pt_term {
	const char *text;
	struct pt_pattern *pattern;
	char *key; /* of a label */
	struct pt_pattern *key_pattern;
	bool holds;   /* for the row that was tried last */
	bool matched; /* ever */
};

static bool
is_of_labels(const struct pt_match *m)
{
	return m->subject == PT_OF_ALL_KEYS || m->subject == PT_OF_ANY_KEY;
}

static int
split_key(struct pt_term *t, struct pt_error *e)
{
	const char *equals = strchr(t->text, '=');

	if (equals == NULL || equals == t->text)
		return pt_fatal(e, "label '%s' is not KEY=VALUE", t->text);
	if ((t->key = strndup(t->text, (size_t)(equals - t->text))) == NULL)
		return pt_nomem(e);
	t->text = equals + 1;
	t->key_pattern = pt_pattern_new(t->key, PT_PATTERN_EXACT, e);
	return t->key_pattern == NULL ? -1 : 0;
}

int
pt_match_init(struct pt_match *m, enum pt_subject subject,
    const struct pt_texts *texts, unsigned flags, struct pt_error *e)
{
	*m = (struct pt_match){.subject = subject};
	/* night=1 must not keep night 10. */
	if (is_of_labels(m) && !(flags & PT_PATTERN_REGEX))
		flags |= PT_PATTERN_EXACT;
	if ((m->terms = calloc(texts->count + 1, sizeof(*m->terms))) == NULL)
		return pt_nomem(e);
	while (m->count < texts->count) {
		struct pt_term *t = &m->terms[m->count];

		t->text = texts->at[m->count++];
		if ((is_of_labels(m) && split_key(t, e) == -1) ||
		    (t->pattern = pt_pattern_new(t->text, flags, e)) == NULL)
			return -1;
	}
	return 0;
}

void
pt_match_free(struct pt_match *m)
{
	for (size_t i = 0; i < m->count; i++) {
		pt_pattern_free(m->terms[i].pattern);
		pt_pattern_free(m->terms[i].key_pattern);
		free(m->terms[i].key);
	}
	free(m->terms);
	pt_ids_free(&m->answers);
	pt_buf_free(&m->scratch);
}

/*
 * Reports call what is absent "[no module]" and the like. Only a pattern with
 * those words in it means that: `--exclude-module mod` must not.
 */
static int
try_absent(struct pt_term *t, struct pt_str name, struct pt_error *e)
{
	if (pt_str_find(pt_cstr(t->text), pt_str(name.p + 1, name.len - 2)) ==
	    NULL)
		return 0;
	return pt_pattern_match(t->pattern, name, e);
}

static int
try_path(struct pt_term *t, struct pt_str path, struct pt_str absent,
    struct pt_error *e)
{
	struct pt_str base = pt_str_basename(path);
	int found;

	if (path.len == 0)
		return try_absent(t, absent, e);
	found = pt_pattern_match(t->pattern, base, e);
	if (found == 0 && base.len < path.len)
		found = pt_pattern_match(t->pattern, path, e);
	return found;
}

static int
try_module(struct pt_term *t, const struct pt_section *s, uint32_t id,
    struct pt_error *e)
{
	const struct pt_module *module = pt_module(s, id);
	struct pt_str attrs = pt_string(s, module->attrs);
	struct pt_attr attr;

	while (pt_attr_next(&attrs, &attr))
		if (pt_str_is(attr.whole, t->text))
			return 1;
	return try_path(
	    t, pt_string(s, module->path), PT_STR("[no module]"), e);
}

/* Whether the text is "PID/TID" for this thread, or "PID/" for its process. */
static bool
is_in_process(struct pt_str attrs, const char *text)
{
	const struct pt_str pid = pt_attr_get(attrs, PT_ATTR_PID);
	struct pt_str rest = pt_cstr(text), first;

	pt_str_split(&rest, '/', &first);
	return pid.p != NULL && rest.p != NULL && pt_str_equal(first, pid) &&
	    (rest.len == 0 ||
		pt_str_equal(rest, pt_attr_get(attrs, PT_ATTR_TID)));
}

static int
try_thread(struct pt_match *m, struct pt_term *t, const struct pt_section *s,
    uint32_t id, struct pt_error *e)
{
	struct pt_str name = pt_thread_name(s, id, &m->scratch);
	struct pt_str attrs = pt_string(s, s->threads[id].attrs);
	struct pt_str tid = pt_attr_get(attrs, PT_ATTR_TID);

	if (id == 0)
		return try_absent(t, name, e);
	if ((tid.p != NULL && pt_str_is(tid, t->text)) ||
	    is_in_process(attrs, t->text))
		return 1;
	/* A number is a whole tid: 12 must not find "[thread 123]". */
	if (s->threads[id].name == 0 && t->text[0] != '\0' &&
	    t->text[strspn(t->text, "0123456789")] == '\0')
		return 0;
	return pt_pattern_match(t->pattern, name, e);
}

static int
try_labels(struct pt_match *m, struct pt_term *t, struct pt_str labels,
    struct pt_error *e)
{
	struct pt_attr label;
	bool has_key = false;

	while (pt_attr_next(&labels, &label)) {
		int found = pt_pattern_match(
		    t->key_pattern, pt_unescape(&m->scratch, label.key), e);

		if (found == 1) {
			has_key = true;
			found = pt_pattern_match(t->pattern,
			    pt_unescape(&m->scratch, label.value), e);
		}
		if (found != 0)
			return found;
	}
	return has_key ? 0 : try_absent(t, PT_STR("[no label]"), e);
}

/* Many frames share a name, so answers are cached by name. */
static uint32_t
row_of(const struct pt_match *m, const struct pt_section *s, uint32_t id)
{
	switch (m->subject) {
	case PT_OF_FUNCTION:
	case PT_OF_SPAN:
		return id == 0 ? 0 : pt_frame(s, id)->name + 1;
	case PT_OF_MODULE:
		return pt_frame(s, id)->module;
	case PT_OF_FILE:
		return pt_frame(s, id)->file;
	default:
		return id;
	}
}

static int
try_row(struct pt_match *m, struct pt_term *t, const struct pt_section *s,
    uint32_t row, struct pt_error *e)
{
	switch (m->subject) {
	case PT_OF_FUNCTION:
	case PT_OF_SPAN:
		if (row == 0)
			return try_absent(t, pt_node_name(s, 0), e);
		return pt_pattern_match(t->pattern,
		    row == 1 ? PT_STR("[unknown]") : pt_string(s, row - 1), e);
	case PT_OF_MODULE:
		return try_module(t, s, row, e);
	case PT_OF_FILE:
		return try_path(t, pt_string(s, row), PT_STR("[no file]"), e);
	case PT_OF_THREAD:
		return try_thread(m, t, s, row, e);
	default:
		return try_labels(m, t, pt_labels(s, row), e);
	}
}

/* Whether a term holds: any, or if a key is given one that has it. */
static bool
some_term_holds(const struct pt_match *m, const char *key)
{
	for (const struct pt_term *t = m->terms; t < m->terms + m->count; t++)
		if (t->holds && (key == NULL || strcmp(t->key, key) == 0))
			return true;
	return false;
}

static int
try_terms(struct pt_match *m, const struct pt_section *s, uint32_t row,
    struct pt_error *e)
{
	for (struct pt_term *t = m->terms; t < m->terms + m->count; t++) {
		int found = try_row(m, t, s, row, e);

		if (found == -1)
			return -1;
		t->holds = found == 1;
		t->matched |= t->holds;
	}
	if (m->scratch.failed)
		return pt_nomem(e);
	for (size_t i = 0; m->subject == PT_OF_ALL_KEYS && i < m->count; i++)
		if (!some_term_holds(m, m->terms[i].key))
			return 0;
	return some_term_holds(m, NULL);
}

int
pt_match(struct pt_match *m, const struct pt_section *s, uint32_t id,
    struct pt_error *e)
{
	uint32_t row, answer;
	int found;

	if (m->count == 0)
		return 0;
	row = row_of(m, s, id);
	if ((answer = pt_ids_get(&m->answers, row)) != 0)
		return (int)answer - 1;
	if ((found = try_terms(m, s, row, e)) == -1)
		return -1;
	if (pt_ids_set(&m->answers, row, (uint32_t)found + 1) == -1)
		return pt_nomem(e);
	return found;
}

bool
pt_match_all_matched(const struct pt_match *m)
{
	for (size_t i = 0; i < m->count; i++)
		if (!m->terms[i].matched)
			return false;
	return true;
}

int
pt_match_end(struct pt_match *m, const struct pt_section *s, struct pt_error *e)
{
	uint32_t last = s->frames.count;

	if (m->subject == PT_OF_SPAN)
		last = 0;
	else if (m->subject == PT_OF_THREAD)
		last = s->nthreads;
	else if (is_of_labels(m))
		last = s->labels.count;
	for (uint32_t id = 1; id <= last && !pt_match_all_matched(m); id++)
		if (pt_match(m, s, id, e) == -1)
			return -1;
	pt_ids_free(&m->answers);
	return 0;
}

bool
pt_match_has_text(const struct pt_match *m, struct pt_str text)
{
	for (size_t i = 0; i < m->count; i++)
		if (pt_str_is(text, m->terms[i].text))
			return true;
	return false;
}

const char *
pt_match_key(const struct pt_match *m, size_t term)
{
	return m->terms[term].key;
}

int
pt_match_label(struct pt_match *m, const struct pt_section *s, uint32_t labels,
    const char *key, struct pt_error *e)
{
	return try_terms(m, s, labels, e) == -1 ? -1 : some_term_holds(m, key);
}

void
pt_match_join(struct pt_match *m, const struct pt_match *other)
{
	for (size_t i = 0; i < m->count; i++) {
		struct pt_term *t = &m->terms[i];

		t->matched |= other->terms[i].matched;
		pt_pattern_join(t->pattern, other->terms[i].pattern);
		if (t->key_pattern != NULL)
			pt_pattern_join(
			    t->key_pattern, other->terms[i].key_pattern);
	}
}

static void
warn_of_label(const struct pt_term *t, const struct pt_diag *diag)
{
	struct pt_buf noun = {0};

	if (pt_pattern_warn_unmatched(t->key_pattern, "label key", diag))
		return;
	pt_buf_printf(&noun, "value of the label %s", t->key);
	pt_pattern_warn_unmatched(t->pattern, pt_buf_cstr(&noun), diag);
	pt_buf_free(&noun);
}

bool
pt_match_warn(const struct pt_match *m, const struct pt_diag *diag)
{
	static const char *const nouns[] = {
	    "function", "span", "module", "file", "thread"};

	for (const struct pt_term *t = m->terms; t < m->terms + m->count; t++) {
		if (t->matched)
			continue;
		if (is_of_labels(m))
			warn_of_label(t, diag);
		else
			pt_pattern_warn_unmatched(
			    t->pattern, nouns[m->subject], diag);
	}
	return !pt_match_all_matched(m);
}
