#include "view/search.h"

#include <limits.h>
#include <wchar.h>

#include "base/text.h"
#include "view/actions.h"

void
pt_search_clear(struct pt_view_search *s)
{
	pt_pattern_free(s->pattern);
	pt_buf_free(&s->text);
	*s = (struct pt_view_search){0};
}

bool
pt_search_matches(const struct pt_view_search *s, struct pt_str name)
{
	struct pt_error ignored; /* pt_search_count has met it first */

	return s->pattern != NULL &&
	    pt_pattern_match(s->pattern, name, &ignored) == 1;
}

int
pt_search_count(struct pt_view *v)
{
	struct pt_view_search *s = &v->search;
	struct pt_peek peek = {.tree = &v->results.calls->tree};
	int status = 0;

	s->functions = 0;
	if (s->pattern == NULL)
		return 0;
	if (pt_results_await_calls(&v->results, true, &v->e) == -1)
		return -1;
	if ((status = pt_peek_match(&peek, s->pattern, &v->e)) == 0)
		status = pt_peek_share(&peek, &s->functions, &s->size, &v->e);
	pt_peek_free(&peek);
	return status;
}

/* The row whose whole name was typed, or else the first that matches. */
static size_t
best_match(const struct pt_view *v, const struct pt_results_table *table)
{
	size_t best = table->count;

	for (size_t i = table->count; i-- > 0;)
		if (pt_search_matches(&v->search, table->rows[i].name) &&
		    (best == table->count ||
			table->rows[best].name.len != v->search.text.len))
			best = i;
	return best;
}

/* With a step of 0, go to the best match. */
int
pt_search_next(struct pt_view *v, int step)
{
	const struct pt_results_table *table =
	    pt_results_table(&v->results, v->top.sort, &v->e);
	size_t at = 0;

	if (table == NULL)
		return -1;
	if (v->search.pattern == NULL) {
		pt_view_say(v, "there is no search; / starts one");
		return 0;
	}
	while (at < table->count &&
	    !pt_str_equal(table->rows[at].name, pt_view_selected(v)))
		at++;
	if (step == 0)
		at = best_match(v, table) + table->count - 1;
	else if (at == table->count && step > 0)
		at--;
	for (size_t tried = 0; tried < table->count; tried++) {
		at = (at + (step < 0 ? table->count - 1 : 1)) % table->count;
		if (!pt_search_matches(&v->search, table->rows[at].name))
			continue;
		v->selection_moved = true;
		return pt_view_select(v, table->rows[at].name, false);
	}
	return 0;
}

static void
edit(struct pt_buf *text, int key)
{
	char bytes[MB_LEN_MAX];
	mbstate_t state = {0};
	size_t length;

	if (key == PT_PRESS_BACKSPACE)
		text->len = pt_utf8_cut(pt_buf_str(text), text->len - 1).len;
	else if (key == PT_PRESS_CONTROL('U'))
		text->len = 0;
	else if (key >= ' ' && key < PT_PRESS_UP &&
	    (length = wcrtomb(bytes, (wchar_t)key, &state)) != (size_t)-1)
		pt_buf_add(text, pt_str(bytes, length));
}

int
pt_search_type(struct pt_view *v, int key)
{
	struct pt_view_search *s = &v->search;

	if (key == PT_PRESS_ESC ||
	    (s->text.len == 0 &&
		(key == PT_PRESS_BACKSPACE || key == PT_PRESS_ENTER))) {
		v->mode = PT_MODE_VIEW;
		pt_search_clear(s);
		return 0;
	}
	if (key == PT_PRESS_ENTER) {
		v->mode = PT_MODE_VIEW;
		return pt_search_next(v, 0);
	}
	pt_pattern_free(s->pattern);
	s->pattern = NULL;
	edit(&s->text, key);
	if (s->text.len > 0 &&
	    (s->pattern = pt_pattern_new(
		 pt_buf_cstr(&s->text), PT_PATTERN_IGNORE_CASE, &v->e)) == NULL)
		return -1;
	return s->text.failed ? pt_nomem(&v->e) : pt_search_count(v);
}
