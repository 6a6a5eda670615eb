#include "model/merge_attrs.h"

#include "model/loss.h"

/* How many distinct lines of comment, or of filters, are kept. */
#define LINES_MAX 100
/* And how much of each. */
#define LINE_BYTES_MAX ((size_t)32 << 10)

/* Any other attr stays if all inputs have the same. */
static bool
has_own_rule(struct pt_str key)
{
	static const char *const keys[] = {PT_ATTR_DEFAULT, PT_ATTR_RUNS,
	    PT_ATTR_DURATION, PT_ATTR_START, PT_ATTR_CLOCK, PT_ATTR_PERIOD,
	    PT_ATTR_COMMENT, PT_ATTR_FILTER, PT_ATTR_INCOMPLETE, PT_ATTR_WINDOW,
	    PT_ATTR_WINDOW_START, PT_ATTR_WINDOW_END, PT_ATTR_ESTIMATED,
	    PT_ATTR_BY_CALLERS, PT_ATTR_LOOP};

	for (size_t i = 0; i < PT_COUNT(keys); i++)
		if (pt_str_is(key, keys[i]))
			return true;
	return false;
}

static int
copy_first(struct pt_merge_attrs *a, const struct pt_section *s)
{
	for (size_t i = 0; i < s->nattrs; i++) {
		struct pt_str name = pt_string(s, s->attrs[i].key);
		uint32_t key, value;

		if (!has_own_rule(name) &&
		    (pt_strings_add(&a->keys, name, &key) == -1 ||
			pt_strings_add(&a->texts,
			    pt_string(s, s->attrs[i].value), &value) == -1 ||
			pt_ids_set(&a->values, key, value) == -1 ||
			pt_ids_set(&a->differs, key, false) == -1))
			return -1;
	}
	return 0;
}

static void
compare(struct pt_merge_attrs *a, const struct pt_section *s)
{
	for (uint32_t key = 1; key <= a->keys.count; key++) {
		struct pt_str value;

		if (a->differs.at[key])
			continue;
		value = pt_section_get(s, a->keys.at[key].p);
		a->differs.at[key] = value.p == NULL ||
		    !pt_str_equal(
			value, pt_strings_get(&a->texts, a->values.at[key]));
	}
}

/* Whether the input has the attr as all before it had, or lacks it likewise. */
static bool
agrees(const struct pt_merge_attrs *a, const struct pt_section *s,
    const char *name)
{
	uint32_t key = pt_strings_find(&a->keys, pt_cstr(name));

	return key != 0 ? !a->differs.at[key] :
			  pt_section_get(s, name).p == NULL;
}

/* The longest, as in pprof, if all have one and they count the same thing. */
static void
add_period(struct pt_merge_attrs *a, const struct pt_section *s)
{
	int64_t period = pt_section_get_int(s, PT_ATTR_PERIOD, 0);

	if (!a->any)
		a->period = period;
	else if (period == 0 || a->period == 0 ||
	    !agrees(a, s, PT_ATTR_PERIOD_TYPE) ||
	    !agrees(a, s, PT_ATTR_PERIOD_UNIT))
		a->period = 0;
	else
		a->period = PT_MAX(a->period, period);
}

/* The earliest, of those that are on a common clock. */
static void
add_start(struct pt_merge_attrs *a, const struct pt_section *s)
{
	int64_t start;

	if (!pt_str_is(pt_section_get(s, PT_ATTR_CLOCK), "unix") ||
	    !pt_parse_int(pt_section_get(s, PT_ATTR_START), &start))
		return;
	a->start = a->has_start ? PT_MIN(a->start, start) : start;
	a->has_start = true;
}

static int
add_lines(struct pt_strings *lines, struct pt_str text)
{
	struct pt_str line;
	uint32_t id;

	while (lines->count < LINES_MAX && pt_str_split(&text, '\n', &line))
		if (pt_strings_add(lines,
			pt_str(line.p, PT_MIN(line.len, LINE_BYTES_MAX)),
			&id) == -1)
			return -1;
	return 0;
}

int
pt_merge_attrs_add(
    struct pt_merge_attrs *a, const struct pt_section *s, struct pt_error *e)
{
	uint32_t id;

	if (pt_section_is_loss(s)) {
		a->incomplete = true;
		return 0;
	}
	if ((!a->any && copy_first(a, s) == -1) ||
	    pt_strings_add(&a->defaults, pt_default_metric(s), &id) == -1 ||
	    add_lines(&a->comments, pt_section_get(s, PT_ATTR_COMMENT)) == -1 ||
	    add_lines(&a->filters, pt_section_get(s, PT_ATTR_FILTER)) == -1)
		return pt_nomem(e);
	compare(a, s);
	add_period(a, s);
	add_start(a, s);
	a->incomplete |= pt_section_get(s, PT_ATTR_INCOMPLETE).p != NULL;
	a->estimated |= pt_section_get(s, PT_ATTR_ESTIMATED).p != NULL;
	a->by_callers |= pt_section_get(s, PT_ATTR_BY_CALLERS).p != NULL;
	a->any = true;
	if (pt_section_runs(s) == 0)
		return 0;
	a->has_window |= pt_section_get(s, PT_ATTR_WINDOW).p != NULL;
	if (__builtin_add_overflow(a->runs, pt_section_runs(s), &a->runs) ||
	    __builtin_add_overflow(a->window, pt_section_time(s), &a->window) ||
	    __builtin_add_overflow(a->duration,
		pt_section_get_int(s, PT_ATTR_DURATION, 0), &a->duration))
		return pt_fail(
		    e, "the sum of the runs or durations overflows 64 bits");
	return 0;
}

static void
put_lines(struct pt_section *s, const char *key, const struct pt_strings *lines)
{
	struct pt_buf text = {0};

	for (uint32_t id = 1; id <= lines->count; id++) {
		pt_buf_repeat(&text, '\n', id > 1);
		pt_buf_add(&text, lines->at[id]);
	}
	if (lines->count > 0)
		pt_section_set(s, key, pt_string(s, pt_add_buf(s, &text)));
	pt_buf_free(&text);
}

void
pt_merge_attrs_put(const struct pt_merge_attrs *a, struct pt_section *s)
{
	/* What these two are if the inputs differ in them. */
	pt_section_set(s, PT_ATTR_SOURCE, PT_STR("merge"));
	pt_section_set(s, PT_ATTR_FORMAT, PT_STR("pts"));
	for (uint32_t key = 1; key <= a->keys.count; key++)
		if (!a->differs.at[key])
			pt_section_put(s, a->keys.at[key],
			    pt_strings_get(&a->texts, a->values.at[key]));
	if (a->defaults.count > 0)
		pt_section_set(s, PT_ATTR_DEFAULT, a->defaults.at[1]);
	pt_section_set_int(s, PT_ATTR_RUNS, a->runs);
	if (a->has_start) {
		pt_section_set_int(s, PT_ATTR_START, a->start);
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	}
	if (a->duration != 0)
		pt_section_set_int(s, PT_ATTR_DURATION, a->duration);
	if (a->has_window)
		pt_section_set_int(s, PT_ATTR_WINDOW, a->window);
	if (a->period != 0)
		pt_section_set_int(s, PT_ATTR_PERIOD, a->period);
	if (a->incomplete)
		pt_section_set_int(s, PT_ATTR_INCOMPLETE, 1);
	if (a->estimated)
		pt_section_set_int(s, PT_ATTR_ESTIMATED, 1);
	if (a->by_callers)
		pt_section_set_int(s, PT_ATTR_BY_CALLERS, 1);
	put_lines(s, PT_ATTR_COMMENT, &a->comments);
	put_lines(s, PT_ATTR_FILTER, &a->filters);
}

void
pt_merge_attrs_free(struct pt_merge_attrs *a)
{
	pt_strings_free(&a->keys);
	pt_strings_free(&a->texts);
	pt_ids_free(&a->values);
	pt_ids_free(&a->differs);
	pt_strings_free(&a->defaults);
	pt_strings_free(&a->comments);
	pt_strings_free(&a->filters);
}
