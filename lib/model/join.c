#include "model/join.h"

#include <stdlib.h>

#include "model/import.h"

struct join {
	struct pt_sink sink, *next;
	/* import.to is the first section itself, so one alone costs nothing. */
	struct pt_import import;
	struct pt_ids columns;
	size_t ncolumns;
	pt_weight *values;
	size_t values_cap;
};

static int
join_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct join *j = (struct join *)sink;

	j->import.from = s;
	j->ncolumns = 0;
	if (j->import.to != NULL)
		return 0;
	j->import.to = pt_section_hold(s);
	return pt_sink_begin(j->next, s, e);
}

static int
map_columns(struct join *j, struct pt_error *e)
{
	for (; j->ncolumns < j->import.from->nmetrics; j->ncolumns++) {
		int column = pt_import_metric(&j->import, j->ncolumns, e);

		if (column == -1)
			return -1;
		if (pt_ids_set(&j->columns, (uint32_t)j->ncolumns,
			(uint32_t)column) == -1)
			return pt_nomem(e);
	}
	return 0;
}

static int
check(const struct join *j, struct pt_error *e)
{
	if (pt_section_check(j->import.to, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(j->import.from));
	return 0;
}

static int
join_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct join *j = (struct join *)sink;
	struct pt_section *to = j->import.to;

	if (s == to)
		return pt_sink_samples(j->next, s, samples, count, e);
	if (map_columns(j, e) == -1)
		return -1;
	if (PT_GROW(j->values, j->values_cap, count * to->nmetrics + 1) == -1)
		return pt_nomem(e);
	pt_import_stacks(&j->import, samples, count);
	memset(j->values, 0, count * to->nmetrics * sizeof(*j->values));
	for (size_t i = 0; i < count; i++) {
		struct pt_sample *r = &samples[i];
		pt_weight *values = j->values + i * to->nmetrics;

		for (size_t column = 0; column < j->ncolumns; column++)
			values[j->columns.at[column]] += r->values[column];
		r->values = values;
		r->thread = pt_import_thread(&j->import, r->thread);
		r->labels = pt_import_labels(&j->import, r->labels);
	}
	if (check(j, e) == -1)
		return -1;
	return pt_sink_samples(j->next, to, samples, count, e);
}

static int
join_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct join *j = (struct join *)sink;
	struct pt_event copy = *event;

	if (s != j->import.to) {
		copy.node = pt_import_node(&j->import, event->node);
		copy.thread = pt_import_thread(&j->import, event->thread);
		if (check(j, e) == -1)
			return -1;
	}
	return pt_sink_event(j->next, j->import.to, &copy, e);
}

static void
remove_attr(struct pt_section *s, const char *key)
{
	size_t kept = 0;

	for (size_t i = 0; i < s->nattrs; i++)
		if (!pt_str_is(pt_string(s, s->attrs[i].key), key))
			s->attrs[kept++] = s->attrs[i];
	s->nattrs = kept;
}

/* Writers act on these, so they stay only while they are true of all. */
static void
keep_common_attrs(struct pt_section *to, const struct pt_section *s)
{
	/* An attr, and one that means nothing without it. */
	static const char *const pairs[][2] = {
	    {PT_ATTR_FORMAT, PT_ATTR_FORMAT_VERSION}, {PT_ATTR_FORMAT_VERSION},
	    {PT_ATTR_PERIOD}, {PT_ATTR_PERIOD_TYPE, PT_ATTR_PERIOD},
	    {PT_ATTR_PERIOD_UNIT, PT_ATTR_PERIOD},
	    {PT_ATTR_PROGRAM, PT_ATTR_BUILD_ID}, {PT_ATTR_BUILD_ID}};

	for (size_t i = 0; i < PT_COUNT(pairs); i++) {
		const char *key = pairs[i][0], *dependent = pairs[i][1];

		if (pt_str_equal(
			pt_section_get(to, key), pt_section_get(s, key)))
			continue;
		remove_attr(to, key);
		if (dependent != NULL)
			remove_attr(to, dependent);
	}
}

static int
join_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct join *j = (struct join *)sink;
	struct pt_section *to = j->import.to;
	int64_t duration = pt_section_get_int(s, PT_ATTR_DURATION, 0), runs;

	if (s == to)
		return 0;
	if (map_columns(j, e) == -1)
		return -1;
	for (size_t column = 0; column < j->ncolumns; column++)
		to->metrics[j->columns.at[column]].total +=
		    s->metrics[column].total;
	keep_common_attrs(to, s);
	if (duration > pt_section_get_int(to, PT_ATTR_DURATION, 0))
		pt_section_set_int(to, PT_ATTR_DURATION, duration);
	if (!__builtin_add_overflow(pt_section_get_int(to, PT_ATTR_RUNS, 1),
		pt_section_get_int(s, PT_ATTR_RUNS, 1), &runs))
		pt_section_set_int(to, PT_ATTR_RUNS, runs);
	pt_import_free(&j->import);
	return check(j, e);
}

static int
join_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct join *j = (struct join *)sink;

	if (j->import.to != NULL && pt_sink_end(j->next, j->import.to, e) == -1)
		return -1;
	return pt_sink_finish(j->next, e);
}

static void
join_free(struct pt_sink *sink)
{
	struct join *j = (struct join *)sink;

	pt_import_free(&j->import);
	pt_section_free(j->import.to);
	pt_ids_free(&j->columns);
	free(j->values);
	free(j);
}

struct pt_sink *
pt_join_new(struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = join_begin,
	    .samples = join_samples,
	    .event = join_event,
	    .end = join_end,
	    .finish = join_finish,
	    .free = join_free};
	struct join *j = pt_sink_new(&ops, sizeof(*j), e);

	if (j == NULL)
		return NULL;
	j->next = next;
	return &j->sink;
}
