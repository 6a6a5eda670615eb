#include "analysis/timeline_samples.h"

#include <stdlib.h>

#include "codec/sampling.h"

/* The most samples of one thread and cell that are looked at. */
#define SAMPLES_IN_CELL 32
/* The most gaps between samples from which the period is estimated. */
#define GAPS 1023

static bool
is_drawn(const struct pt_capture_records *samples, size_t i, int column)
{
	return column == -1 ||
	    pt_capture_value(samples, i, (size_t)column) != 0;
}

static bool
has_weight(const struct pt_capture_section *cs, int column)
{
	for (size_t t = 0; column != -1 && t < cs->nthreads; t++)
		for (size_t i = 0; i < cs->threads[t].samples.count; i++)
			if (is_drawn(&cs->threads[t].samples, i, column))
				return true;
	return false;
}

static int
choose_column(const struct pt_capture_section *cs, const char *metric)
{
	const struct pt_section *s = cs->section;
	int column = metric == NULL ? -1 : pt_find_metric(s, pt_cstr(metric));

	if (has_weight(cs, column) ||
	    has_weight(cs, column = pt_find_metric(s, pt_default_metric(s))))
		return column;
	for (column = 0; (size_t)column < s->nmetrics; column++)
		if (has_weight(cs, column))
			return column;
	return -1;
}

/*
 * A low quantile of the gaps between a thread's samples, since a thread that
 * sleeps is not sampled. The gaps are taken from the whole section.
 */
static int64_t
usual_gap(const struct pt_capture_section *cs, int column)
{
	int64_t gaps[GAPS];
	size_t count = 0;
	uint64_t seen = 0, stride = 1;

	for (size_t t = 0; t < cs->nthreads; t++) {
		const struct pt_capture_records *r = &cs->threads[t].samples;
		int64_t last = INT64_MAX;

		for (size_t i = 0; i < r->count; i++) {
			const int64_t gap =
			    pt_time_between(last, r->at[i].time);

			if (!is_drawn(r, i, column))
				continue;
			last = r->at[i].time;
			if (gap == 0 || seen++ % stride != 0)
				continue;
			if (count == GAPS) {
				for (count = 0; 2 * count < GAPS; count++)
					gaps[count] = gaps[2 * count];
				stride *= 2;
			}
			gaps[count++] = gap;
		}
	}
	if (count == 0)
		return 0;
	qsort(gaps, count, sizeof(*gaps), pt_compare_int64);
	return gaps[count / 3];
}

struct pt_timeline_sampling
pt_timeline_sampling(const struct pt_capture_section *cs, const char *metric)
{
	struct pt_timeline_sampling sampling = {
	    choose_column(cs, metric), pt_time_period(cs->section), PT_NO_TIME};

	if (sampling.period == 0)
		sampling.period = usual_gap(cs, sampling.column);
	for (size_t t = 0; t < cs->nthreads; t++) {
		const struct pt_capture_records *r = &cs->threads[t].samples;

		if (r->count > 0)
			sampling.end = PT_MAX(sampling.end,
			    pt_time_after(
				r->at[r->count - 1].time, sampling.period));
	}
	/* Do not reach past what a time filter kept. */
	sampling.end = PT_MIN(sampling.end,
	    pt_section_get_int(cs->section, PT_ATTR_WINDOW_END, INT64_MAX));
	return sampling;
}

/* The runs that are open on one thread, outermost first. */
struct runs {
	struct pt_timeline_builder *builder;
	const struct pt_stack_map *map;
	uint32_t thread;
	struct run {
		int64_t start;
		uint32_t node;
	} * open;
	uint32_t depth, *path;
	size_t open_cap, path_cap;
	int64_t last, reach; /* the last sample's time, and how long it lasts */
};

static void
close_runs(struct runs *r, uint32_t depth, int64_t end)
{
	struct pt_timeline_builder *b = r->builder;

	while (r->depth > depth) {
		const struct run *run = &r->open[--r->depth];
		struct pt_timeline_row *row;

		if (!pt_timeline_shows(b->timeline, run->start, end))
			continue;
		row = pt_timeline_lane(b, PT_ROW_SAMPLES, r->thread, r->depth);
		if (row != NULL)
			pt_timeline_add(b, row, run->node, run->start, end);
	}
}

/* Runs are of functions, so stacks that differ only in lines are equal. */
static void
add_sample(struct runs *r, int64_t time, uint32_t node, int64_t reach)
{
	const struct pt_section *s = r->builder->timeline->section;
	const uint32_t depth = PT_MAX(s->nodes[node].depth, 1);
	uint32_t same = depth;

	if (PT_GROW(r->open, r->open_cap, depth) == -1 ||
	    PT_GROW(r->path, r->path_cap, depth) == -1) {
		r->builder->failed = true;
		return;
	}
	/* Samples come at uneven times, so a run lasts through a short gap. */
	if (pt_time_between(r->last, time) / 2 > r->reach)
		close_runs(r, 0, pt_time_after(r->last, r->reach));
	for (; same > 0 && (same > r->depth || r->open[same - 1].node != node);
	     node = s->nodes[node].caller)
		r->path[--same] = node;
	for (; same < PT_MIN(depth, r->depth) &&
	     pt_node_frame(s, r->path[same])->name ==
		 pt_node_frame(s, r->open[same].node)->name;
	     same++)
		r->open[same].node = r->path[same];
	close_runs(r, same, time);
	for (; r->depth < depth; r->depth++)
		r->open[r->depth] = (struct run){time, r->path[r->depth]};
	r->last = time;
	r->reach = reach;
}

/* Add the samples from one index up to another, which lie in one cell. */
static void
add_cell(struct runs *r, const struct pt_capture_records *samples, size_t from,
    size_t to, struct pt_timeline_sampling sampling)
{
	const size_t stride = (to - from - 1) / SAMPLES_IN_CELL + 1;
	int64_t reach;

	if (__builtin_mul_overflow(sampling.period, stride, &reach))
		reach = INT64_MAX;
	reach = PT_MAX(PT_MIN(reach, r->builder->cell_time), sampling.period);
	for (size_t i = from; i < to; i += stride) {
		for (; i < to; i++) {
			uint32_t node = samples->at[i].node;

			if (is_drawn(samples, i, sampling.column) &&
			    pt_stack_map_apply(r->map, &node)) {
				add_sample(r, samples->at[i].time, node, reach);
				break;
			}
		}
	}
}

static void
add_thread(struct runs *r, const struct pt_capture_records *samples,
    struct pt_timeline_sampling sampling)
{
	const struct pt_timeline *t = r->builder->timeline;
	size_t i = pt_capture_search(samples, 0, t->since), next;

	/* The samples next to the window decide how its edges are covered. */
	if (i > 0)
		add_cell(r, samples, i - 1, i, sampling);
	for (; i < samples->count && samples->at[i].time < t->until; i = next) {
		next = pt_capture_search(samples, i + 1,
		    pt_timeline_time(
			t, pt_timeline_cell(t, samples->at[i].time) + 1));
		add_cell(r, samples, i, next, sampling);
	}
	if (i < samples->count)
		add_cell(r, samples, i, i + 1, sampling);
	close_runs(r, 0, pt_time_after(r->last, r->reach));
}

void
pt_timeline_add_samples(struct pt_timeline_builder *b,
    const struct pt_capture_section *cs, const struct pt_stack_map *map,
    struct pt_timeline_sampling sampling)
{
	struct runs r = {.builder = b, .map = map};

	for (; r.thread < cs->nthreads; r.thread++) {
		if (cs->threads[r.thread].samples.count == 0)
			continue;
		if (b->opts.keep_empty)
			pt_timeline_lane(b, PT_ROW_SAMPLES, r.thread, 0);
		add_thread(&r, &cs->threads[r.thread].samples, sampling);
	}
	free(r.open);
	free(r.path);
}
