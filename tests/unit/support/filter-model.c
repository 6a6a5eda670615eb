#include "filter-model.h"

#include <stdlib.h>

#include "check.h"

char
model_module(char function)
{
	return (char)(function == MODEL_HIDDEN ? 0 : 'm' + function % 3);
}

char
model_file(char function)
{
	return (char)(function == MODEL_HIDDEN ? 0 : 'x' + function % 2);
}

static char
itself(char function)
{
	return function;
}

static struct model_span *
append(struct model *m, struct model_span span)
{
	if (m->count == PT_COUNT(m->at))
		abort();
	m->at[m->count] = span;
	return &m->at[m->count++];
}

static int
up_to(int most)
{
	return (int)random_below((uint32_t)most + 1);
}

/* Give the parent children, and take their time from its own. */
static void
// NOLINTNEXTLINE(misc-no-recursion): six levels at most
generate_children(struct model *m, struct model_span *parent)
{
	const size_t depth = strlen(parent->stack);
	int time = parent->start;

	for (int n = depth == 0 ? 5 : up_to(3); n > 0 && depth < 6; n--) {
		struct model_span child = *parent;

		child.start = time + up_to(1) * up_to((parent->end - time) / 4);
		child.wall = up_to(5) == 0 ? 0 :
		    up_to(5) == 0          ? parent->end - child.start :
					     up_to(parent->end - child.start);
		child.end = time = child.start + child.wall;
		child.stack[depth] = MODEL_FUNCTIONS[up_to(5)];
		child.label = up_to(5) == 0 ? 'v' : 'u';
		parent->wall -= child.wall;
		generate_children(m, append(m, child));
	}
}

void
model_generate(struct model *m)
{
	m->count = 0;
	for (const char *thread = "pqr"; *thread != '\0'; thread++) {
		struct model_span root = {
		    .thread = *thread, .end = MODEL_TICKS - 1, .calls = 1};

		generate_children(m, &root);
	}
}

void
model_sort(struct model *m)
{
	for (int i = 1; i < m->count; i++) {
		const struct model_span span = m->at[i];
		struct model_span *at = &m->at[i];

		for (; at > m->at &&
		     (at[-1].thread != span.thread ?
			     at[-1].thread > span.thread :
			     at[-1].start > span.start);
		     at--)
			*at = at[-1];
		*at = span;
	}
}

static bool
holds(const struct model_span *outer, const struct model_span *inner)
{
	const size_t depth = strlen(outer->stack);

	return outer->thread == inner->thread &&
	    (inner->start < outer->end ||
		(inner->end == outer->end && strlen(inner->stack) > depth &&
		    strncmp(inner->stack, outer->stack, depth) == 0));
}

/* Whether no later span of the thread is open in the tick. */
static bool
is_bare(const struct model *m, int span, int tick)
{
	for (int i = span + 1;
	     i < m->count && m->at[i].thread == m->at[span].thread; i++)
		if (m->at[i].start <= tick && tick < m->at[i].end)
			return false;
	return true;
}

static void
keep_ticks(struct model *m, const bool *kept)
{
	static struct model out;

	out.count = 0;
	for (int i = 0; i < m->count; i++) {
		const struct model_span span = m->at[i];
		struct model_span *piece = NULL;

		if (span.start == span.end && kept[span.start])
			append(&out, span);
		for (int tick = span.start; tick < span.end; tick++) {
			if (!kept[tick]) {
				piece = NULL;
				continue;
			}
			if (piece == NULL) {
				piece = append(&out, span);
				piece->start = tick;
				piece->wall = 0;
				piece->calls *= tick == span.start;
			}
			piece->end = tick + 1;
			piece->wall += is_bare(m, i, tick);
		}
	}
	*m = out;
	model_sort(m);
}

static bool
matches(const struct pt_texts *patterns, char letter)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (patterns->at[i][strlen(patterns->at[i]) - 1] == letter)
			return true;
	return false;
}

static void
select_time(struct model *m, const struct pt_filter_opts *o)
{
	const struct pt_texts *during = &o->patterns[PT_FILTER_DURING];
	bool kept[MODEL_TICKS];

	for (int tick = 0; tick < MODEL_TICKS; tick++)
		kept[tick] = tick >= o->since &&
		    (o->until == PT_NO_TIME || tick < o->until);
	if (o->since != PT_NO_TIME || o->until != PT_NO_TIME)
		keep_ticks(m, kept);
	memset(kept, 0, sizeof(kept));
	for (const struct model_span *r = m->at; r < m->at + m->count; r++)
		for (int tick = r->start; tick < r->end; tick++)
			kept[tick] |=
			    matches(during, r->stack[strlen(r->stack) - 1]);
	if (during->count > 0)
		keep_ticks(m, kept);
}

/* The outermost frame that matches, or NULL. */
static char *
find(const struct pt_texts *patterns, char *stack, char (*key)(char))
{
	for (; *stack != '\0'; stack++)
		if (matches(patterns, key(*stack)))
			return stack;
	return NULL;
}

static bool
select_span(struct model_span *r, const struct pt_filter_opts *o)
{
	const struct pt_texts *p = o->patterns;
	const char *root = find(&p[PT_FILTER_FUNCTION], r->stack, itself);
	const struct {
		enum pt_filter_option option;
		bool wanted, found;
	} tests[] = {
	    {PT_FILTER_THREAD, true, matches(&p[PT_FILTER_THREAD], r->thread)},
	    {PT_FILTER_EXCLUDE_THREAD, false,
		matches(&p[PT_FILTER_EXCLUDE_THREAD], r->thread)},
	    {PT_FILTER_LABEL, true, matches(&p[PT_FILTER_LABEL], r->label)},
	    {PT_FILTER_EXCLUDE_LABEL, false,
		matches(&p[PT_FILTER_EXCLUDE_LABEL], r->label)},
	    {PT_FILTER_EXCLUDE, false,
		find(&p[PT_FILTER_EXCLUDE], r->stack, itself)},
	    {PT_FILTER_MODULE, true,
		find(&p[PT_FILTER_MODULE], r->stack, model_module)},
	    {PT_FILTER_FILE, true,
		find(&p[PT_FILTER_FILE], r->stack, model_file)},
	    {PT_FILTER_EXCLUDE_MODULE, false,
		find(&p[PT_FILTER_EXCLUDE_MODULE], r->stack, model_module)},
	    {PT_FILTER_FUNCTION, true, root},
	};

	for (size_t i = 0; i < PT_COUNT(tests); i++)
		if (p[tests[i].option].count > 0 &&
		    tests[i].found != tests[i].wanted)
			return false;
	if (root != NULL && !o->keep_callers)
		memmove(r->stack, root, strlen(root) + 1);
	return true;
}

static void
select_slow(struct model *m, int64_t limit)
{
	static struct model out;
	const struct model_span *open[sizeof(m->at->stack)];
	size_t depth = 0;

	out.count = 0;
	for (const struct model_span *r = m->at; r < m->at + m->count; r++) {
		while (depth > 0 && !holds(open[depth - 1], r))
			depth--;
		open[depth++] = r;
		if (open[0]->end - open[0]->start > limit)
			append(&out, *r);
	}
	*m = out;
}

static void
rewrite(struct model_span *r, const struct pt_filter_opts *o)
{
	const struct pt_texts *p = o->patterns;
	char left[sizeof(r->stack)] = {MODEL_HIDDEN};
	bool pruned = false, kept = false;
	size_t n = 0;

	for (const char *f = r->stack; *f != '\0'; f++) {
		kept = !matches(&p[PT_FILTER_HIDE], *f) &&
		    !matches(&p[PT_FILTER_HIDE_MODULE], model_module(*f)) &&
		    (p[PT_FILTER_ONLY_MODULE].count == 0 ||
			matches(&p[PT_FILTER_ONLY_MODULE], model_module(*f))) &&
		    !pruned &&
		    !(o->collapse_recursion && n > 0 && left[n - 1] == *f) &&
		    (o->max_depth == 0 || n < o->max_depth);
		if (kept) {
			left[n++] = *f;
			pruned = matches(&p[PT_FILTER_PRUNE], *f);
		}
	}
	for (size_t i = 0; i < o->renames.count; i++)
		for (size_t j = 0; j < n; j++)
			if (left[j] == o->renames.at[i][1])
				left[j] = o->renames.at[i][3];
	r->calls *= kept;
	memcpy(r->stack, left, sizeof(left));
}

void
model_filter(struct model *m, const struct pt_filter_opts *o)
{
	int count = 0;

	select_time(m, o);
	for (int i = 0; i < m->count; i++)
		if (select_span(&m->at[i], o))
			m->at[count++] = m->at[i];
	m->count = count;
	if (o->slower_than != PT_NO_TIME)
		select_slow(m, o->slower_than);
	for (int i = 0; i < m->count; i++)
		rewrite(&m->at[i], o);
}
