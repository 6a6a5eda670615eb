#include "analysis/trend_points.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/order.h"

/* The last point is held against the runs of this many points, with itself. */
#define RECENT_POINTS 5

static int
compare_runs(const void *runs, uint32_t a, uint32_t b)
{
	const struct pt_runs *r = runs;
	const uint32_t x = r->at[a - 1].group, y = r->at[b - 1].group;

	if (x == y)
		return PT_ORDER(a, b);
	if (r->opts.group_by != PT_GROUP_BY_LABEL)
		return PT_ORDER(x, y);
	return pt_str_compare_natural(
	    pt_strings_get(&r->names, x), pt_strings_get(&r->names, y));
}

int
pt_trend_order_points(struct pt_trend *t, struct pt_error *e)
{
	const struct pt_runs *r = t->runs;

	if (r->count == 0)
		return pt_fatal(e,
		    "there is no run: a filter by label left out all the captures");
	if ((t->order = pt_sorted_ids(r->count, compare_runs, r, e)) == NULL)
		return -1;
	t->points = calloc(r->count, sizeof(*t->points));
	t->series = calloc(r->count, sizeof(*t->series));
	t->by_run = calloc(r->count, sizeof(*t->by_run));
	t->by_point = calloc(r->count, sizeof(*t->by_point));
	t->present = calloc(r->count, sizeof(*t->present));
	if (t->points == NULL || t->series == NULL || t->by_run == NULL ||
	    t->by_point == NULL || t->present == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < r->count; i++) {
		const uint32_t group = r->at[--t->order[i]].group;

		if (i == 0 || group != t->points[t->npoints - 1].group)
			t->points[t->npoints++] =
			    (struct pt_trend_point){.group = group, .first = i};
		t->points[t->npoints - 1].count++;
		t->by_point[i] = pt_runs_busy(r, t->order[i], r->opts.per);
	}
	for (struct pt_trend_point *p = t->points; p < t->points + t->npoints;
	     p++)
		p->busy = pt_median(t->by_point + p->first, p->count);
	return 0;
}

static int
check_point(const struct pt_trend *t, size_t i, struct pt_error *e)
{
	const struct pt_trend_point *point = &t->points[i];
	struct pt_short room;
	const struct pt_str name = pt_trend_point_name(t, i, &room);
	char peers[256];
	uint64_t runs = 0;

	snprintf(peers, sizeof(peers), "the point %.*s", PT_STR_ARG(name));
	for (size_t k = 0; k < point->count; k++)
		runs +=
		    (uint64_t)t->runs->at[t->order[point->first + k]].merged;
	if (t->policy.expect_runs != 0 && runs != t->policy.expect_runs)
		return pt_fatal(e,
		    "%s has %" PRIu64 " run%s, but --expect-runs is %" PRIu64,
		    peers, runs, pt_plural(runs), t->policy.expect_runs);
	return pt_runs_check_health(
	    t->runs, t->order + point->first, point->count, peers, e);
}

/* If the whole last point is dead, every rise would seem to be over. */
static int
check_last_point(const struct pt_trend *t, struct pt_error *e)
{
	const struct pt_trend_point *last = &t->points[t->npoints - 1];
	const size_t first =
	    t->points[t->npoints - PT_MIN(t->npoints, RECENT_POINTS)].first;
	pt_weight size, usual;

	for (size_t i = first; i < t->runs->count; i++)
		t->by_point[i] = pt_runs_size(t->runs, t->order[i]);
	size = pt_median(t->by_point + last->first, last->count);
	usual = pt_median(t->by_point + first, last->first - first);
	if (size > 0 && 4 * size >= usual)
		return 0;
	return pt_fail(e,
	    "%s: the last point looks dead: it weighs under a quarter of the points before it",
	    pt_runs_source(t->runs, t->order[last->first]));
}

int
pt_trend_check_runs(const struct pt_trend *t, struct pt_error *e)
{
	bool warned = false;

	for (size_t i = 0; i < t->npoints; i++) {
		if (check_point(t, i, e) == 0)
			continue;
		if (e->fatal || pt_trend_is_gate(t))
			return -1;
		if (!warned)
			pt_warn(t->runs->opts.diag, "%s", e->text);
		warned = true;
	}
	return pt_trend_is_gate(t) ? check_last_point(t, e) : 0;
}

struct pt_str
pt_trend_point_name(
    const struct pt_trend *t, size_t point, struct pt_short *room)
{
	const uint32_t group = t->points[point].group;

	if (t->runs->opts.group_by == PT_GROUP_BY_LABEL)
		return pt_strings_get(&t->runs->names, group);
	if (t->group_names != NULL)
		return pt_cstr(t->group_names[group]);
	*pt_put_uint(room->text, group) = '\0';
	return pt_cstr(room->text);
}

/* This also leaves the values in by_point, without gaps. */
const struct pt_spread *
pt_trend_series(const struct pt_trend *t, size_t row, enum pt_measure measure)
{
	const struct pt_runs *r = t->runs;
	pt_weight *values = t->by_point;

	pt_runs_values(r, row, measure, r->opts.per, t->by_run, t->present);
	while ((row = pt_ids_get(&t->former, (uint32_t)row)) != 0) {
		pt_runs_values(
		    r, row, measure, r->opts.per, values, t->present);
		for (size_t i = 0; i < r->count; i++)
			t->by_run[i] += values[i];
	}
	for (size_t i = 0; i < t->npoints; i++) {
		const uint32_t *runs = t->order + t->points[i].first;
		size_t count = 0;

		for (size_t k = 0; k < t->points[i].count; k++)
			if (r->opts.stat == PT_STAT_NONE || t->present[runs[k]])
				values[count++] = t->by_run[runs[k]];
		t->series[i] = pt_spread_of(values, count);
		values += count;
	}
	return t->series;
}
