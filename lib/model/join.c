#include "model/join.h"

#include <stdlib.h>

#include "model/import.h"
#include "model/merge_attrs.h"

struct join {
	struct pt_sink sink, *next;
	/* import.to is the first section itself, so one alone costs nothing. */
	struct pt_import import;
	struct pt_merge_attrs attrs;
	int64_t longest, longest_window;
	uint64_t sections;
};

static int
join_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct join *j = (struct join *)sink;

	j->import.from = s;
	if (j->import.to != NULL)
		return 0;
	j->import.to = pt_section_hold(s);
	return pt_sink_begin(j->next, s, e);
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
	if (pt_import_metrics(&j->import, e) == -1 ||
	    pt_import_values(&j->import, samples, count, e) == -1)
		return -1;
	pt_import_stacks(&j->import, samples, count);
	for (struct pt_sample *r = samples; r < samples + count; r++) {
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

static int
join_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct join *j = (struct join *)sink;

	/* Writers scale by the period, so it must be true of every capture. */
	if (pt_section_get_int(s, PT_ATTR_PERIOD, 0) != j->attrs.period)
		j->attrs.period = 0;
	if (pt_merge_attrs_add(&j->attrs, s, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(s));
	if (pt_section_runs(s) > 0) {
		j->longest = PT_MAX(
		    j->longest, pt_section_get_int(s, PT_ATTR_DURATION, 0));
		j->longest_window =
		    PT_MAX(j->longest_window, pt_section_time(s));
	}
	if (j->sections++ == 0)
		return 0;
	if (pt_import_metrics(&j->import, e) == -1)
		return -1;
	pt_import_totals(&j->import);
	if (check(j, e) == -1)
		return -1;
	pt_import_free(&j->import);
	return 0;
}

/*
 * A merge's attrs, but for those about time: the joined captures lie side by
 * side on the first one's clock, not one after the other.
 */
static void
combine_attrs(struct join *j)
{
	static const char *const keys[] = {
	    PT_ATTR_SOURCE, PT_ATTR_START, PT_ATTR_CLOCK};
	struct pt_section *s = j->import.to;
	struct pt_str first[PT_COUNT(keys)];

	for (size_t i = 0; i < PT_COUNT(keys); i++)
		first[i] = pt_section_get(s, keys[i]);
	s->nattrs = 0;
	j->attrs.has_start = false;
	j->attrs.duration = j->longest;
	j->attrs.window = j->longest_window;
	pt_merge_attrs_put(&j->attrs, s);
	for (size_t i = 0; i < PT_COUNT(keys); i++)
		if (first[i].p != NULL)
			pt_section_set(s, keys[i], first[i]);
}

void
pt_join_mark_incomplete(struct pt_sink *sink)
{
	struct join *j = (struct join *)sink;

	j->attrs.incomplete = true;
	if (j->import.to != NULL)
		pt_section_set_int(j->import.to, PT_ATTR_INCOMPLETE, 1);
}

static int
join_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct join *j = (struct join *)sink;

	if (j->sections > 1)
		combine_attrs(j);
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
	pt_merge_attrs_free(&j->attrs);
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
