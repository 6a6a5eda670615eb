#include "view/query.h"

#include <stdlib.h>

#include "base/text.h"

void
pt_query_begin(struct pt_query *q)
{
	q->nactions++;
}

static int
add_step(struct pt_query *q, struct pt_query_step step, struct pt_error *e)
{
	if (PT_GROW(q->steps, q->cap, q->count + 1) == -1)
		return pt_nomem(e);
	step.action = q->nactions;
	q->steps[q->count++] = step;
	return 0;
}

/* A pattern matches a name as reports spell it, which is also safe to print. */
int
pt_query_add(struct pt_query *q, enum pt_query_kind kind, struct pt_str name,
    struct pt_error *e)
{
	struct pt_query_step step = {.kind = kind};
	struct pt_buf text = {0};
	uint32_t id = 0;
	bool failed;

	if (name.p == NULL)
		return add_step(q, step, e);
	if (kind == PT_QUERY_METRIC)
		pt_buf_add(&text, name);
	else
		pt_escape(&text, name);
	failed = text.failed ||
	    pt_strings_add(&q->texts, pt_buf_str(&text), &id) == -1;
	pt_buf_free(&text);
	step.text = pt_strings_get(&q->texts, id).p;
	return failed ? pt_nomem(e) : add_step(q, step, e);
}

int
pt_query_add_window(
    struct pt_query *q, int64_t since, int64_t until, struct pt_error *e)
{
	const struct pt_query_step step = {
	    .kind = PT_QUERY_WINDOW, .since = since, .until = until};

	return add_step(q, step, e);
}

void
pt_query_undo(struct pt_query *q)
{
	while (q->count > 0 && q->steps[q->count - 1].action == q->nactions)
		q->count--;
	q->nactions--;
}

void
pt_query_free(struct pt_query *q)
{
	free(q->steps);
	pt_strings_free(&q->texts);
}

const struct pt_query_step *
pt_query_latest(const struct pt_query *q, enum pt_query_kind kind)
{
	for (size_t i = q->count; i-- > 0;)
		if (q->steps[i].kind == kind)
			return &q->steps[i];
	return NULL;
}

static bool
names(const struct pt_query_step *step, struct pt_str name)
{
	struct pt_buf scratch = {0};
	const bool same = step->text != NULL &&
	    pt_str_equal(pt_unescape(&scratch, pt_cstr(step->text)), name);

	pt_buf_free(&scratch);
	return same;
}

bool
pt_query_is_focused(const struct pt_query *q, struct pt_str name)
{
	const struct pt_query_step *focus = pt_query_latest(q, PT_QUERY_FOCUS);

	return focus != NULL && names(focus, name);
}

/* The first action whose steps on threads still count. */
static size_t
first_thread_action(const struct pt_query *q)
{
	const struct pt_query_step *pick = pt_query_latest(q, PT_QUERY_THREAD);

	return pick == NULL ? 0 : pick->action;
}

bool
pt_query_keeps_thread(const struct pt_query *q, struct pt_str name)
{
	const size_t first = first_thread_action(q);
	bool kept = first == 0;

	for (size_t i = 0; i < q->count; i++) {
		const struct pt_query_step *step = &q->steps[i];

		if (step->action < first)
			continue;
		if (step->kind == PT_QUERY_EXCLUDE_THREAD && names(step, name))
			return false;
		if (step->kind == PT_QUERY_THREAD)
			kept |= step->text == NULL || names(step, name);
	}
	return kept;
}

int
pt_query_filters_start(struct pt_query_filters *f,
    const struct pt_filter_opts *opts, struct pt_error *e)
{
	const struct pt_filter_opts nothing = PT_FILTER_NOTHING;

	if (PT_GROW(f->at, f->cap, f->count + 1) == -1)
		return pt_nomem(e);
	return pt_filter_opts_copy(
	    &f->at[f->count++], opts == NULL ? &nothing : opts, e);
}

static bool
has_patterns(const struct pt_filter_opts *opts)
{
	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		if (opts->patterns[i].count > 0)
			return true;
	return opts->renames.count > 0 || opts->frame != NULL;
}

/*
 * Whether the option would apply after all that the filter has. Repeats of one
 * option mean "or", which is what a second filter means only for some.
 */
static bool
comes_last(const struct pt_filter_opts *opts, const char *name, bool may_repeat)
{
	const struct pt_filter_flag *last = pt_filter_opts_last(opts);

	if (last == NULL || strcmp(last->name, name) == 0)
		return last == NULL || may_repeat;
	while (last->name != NULL && strcmp(last->name, name) != 0)
		last++;
	return last->name != NULL;
}

static int
add_pattern(struct pt_query_filters *f, const char *option, const char *text,
    bool may_repeat, struct pt_error *e)
{
	const struct pt_filter_opts *last =
	    f->count == 0 ? NULL : &f->at[f->count - 1];
	const bool joins = last != NULL &&
	    comes_last(last, option, may_repeat) &&
	    (last->pattern_flags == PT_PATTERN_EXACT || !has_patterns(last));

	if (!joins && pt_query_filters_start(f, NULL, e) == -1)
		return -1;
	f->at[f->count - 1].pattern_flags = PT_PATTERN_EXACT;
	return pt_filter_opts_take(&f->at[f->count - 1], option, text, e);
}

static int
add_window(
    struct pt_query_filters *f, const struct pt_query *q, struct pt_error *e)
{
	const struct pt_query_step *window =
	    pt_query_latest(q, PT_QUERY_WINDOW);

	if (window == NULL ||
	    (window->since == PT_NO_TIME && window->until == PT_NO_TIME))
		return 0;
	if ((f->count == 0 ||
		!comes_last(&f->at[f->count - 1], "since", false)) &&
	    pt_query_filters_start(f, NULL, e) == -1)
		return -1;
	f->at[f->count - 1].since = window->since;
	f->at[f->count - 1].until = window->until;
	return 0;
}

static int
add_threads(
    struct pt_query_filters *f, const struct pt_query *q, struct pt_error *e)
{
	const size_t first = first_thread_action(q);
	bool picked = false;
	int status = 0;

	for (size_t i = 0; status == 0 && i < q->count; i++) {
		const struct pt_query_step *step = &q->steps[i];

		if (step->action < first || step->text == NULL)
			continue;
		if (step->kind == PT_QUERY_THREAD)
			status =
			    add_pattern(f, "thread", step->text, picked, e);
		if (step->kind == PT_QUERY_EXCLUDE_THREAD)
			status = add_pattern(
			    f, "exclude-thread", step->text, true, e);
		picked |= step->kind == PT_QUERY_THREAD;
	}
	return status;
}

/* Time goes first, because a span is clipped exactly only with its children. */
int
pt_query_filters_add(
    struct pt_query_filters *f, const struct pt_query *q, struct pt_error *e)
{
	static const char *const options[] = {[PT_QUERY_FOCUS] = "function",
	    [PT_QUERY_EXCLUDE] = "exclude",
	    [PT_QUERY_HIDE] = "hide"};

	if (add_window(f, q, e) == -1 || add_threads(f, q, e) == -1)
		return -1;
	for (size_t i = 0; i < q->count; i++) {
		const struct pt_query_step *step = &q->steps[i];

		if (step->kind < PT_COUNT(options) &&
		    add_pattern(f, options[step->kind], step->text,
			step->kind != PT_QUERY_FOCUS, e) == -1)
			return -1;
	}
	return 0;
}

void
pt_query_filters_free(struct pt_query_filters *f)
{
	for (size_t i = 0; i < f->count; i++)
		pt_filter_opts_free(&f->at[i]);
	free(f->at);
	*f = (struct pt_query_filters){0};
}
