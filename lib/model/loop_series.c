#include "model/loop_series.h"

#include <stdlib.h>

#include "base/varint.h"

/* Repeating more often than this makes a series no likelier. */
#define ENOUGH_FRAMES 32
/* A span that repeats wraps a loop only if it holds this many of its frames. */
#define FRAMES_IN_A_WRAPPER 8

size_t
pt_loop_series_add(struct pt_loop_series *series, int64_t start,
    int64_t duration, bool count_only)
{
	const size_t before = series->starts.len;
	const bool open_ended = duration == PT_NO_TIME;
	char *p;

	if (series->count++ == 0)
		series->first = start;
	series->open_ended += open_ended;
	series->busy += open_ended ? 0 : (double)duration;
	if (!count_only &&
	    (p = pt_buf_reserve(&series->starts, 2 * (size_t)PT_VARINT_MAX)) !=
		NULL) {
		p = pt_varint_put(p, (uint64_t)start - (uint64_t)series->last);
		p = pt_varint_put(p, open_ended ? 0 : (uint64_t)duration + 1);
		series->starts.len = (size_t)(p - series->starts.p);
	}
	series->last = start;
	return series->starts.len - before;
}

/*
 * A span that occurs once is a wrapper, such as main, unless it is named as a
 * frame and nothing in it is. One that occurs a few times, such as PlayLevel,
 * is a wrapper if it holds many spans that are better named.
 */
static void
find_wrappers(struct pt_loop_series *all, uint32_t count)
{
	for (uint32_t id = 1; id <= count; id++)
		all[id].is_wrapper =
		    all[id].spans == 1 && all[id].hint < PT_HINT_SOME_FRAME;
	for (uint32_t id = count; id > 0; id--) {
		const struct pt_loop_series *child = &all[id];
		struct pt_loop_series *parent = &all[child->parent];

		if (child->parent == 0 ||
		    parent->spans > PT_WRAPPER_MAX_SPANS ||
		    child->hint < PT_HINT_LOOP)
			continue;
		if (parent->spans == 1 ?
			child->count > 1 && child->hint >= parent->hint :
			child->hint > parent->hint &&
			    parent->hint < PT_HINT_LOOP &&
			    child->count >= FRAMES_IN_A_WRAPPER * parent->spans)
			parent->is_wrapper = true;
	}
	for (uint32_t id = 1; id <= count; id++) {
		const uint32_t parent = all[id].parent;

		all[id].is_candidate = parent == 0 ||
		    (all[parent].is_candidate && all[parent].is_wrapper);
	}
}

/* Frames inside Menu and frames inside Level are one loop. */
static int
join_namesakes(struct pt_loop_series *all, uint32_t count)
{
	struct pt_map firsts = {0};
	int status = 0;

	for (uint32_t id = 1; id <= count && status == 0; id++) {
		struct pt_loop_series *series = &all[id], *first;
		const uint64_t key = pt_pair(series->thread, series->name);

		if (!series->is_candidate || series->kind != PT_LOOP_OF_SPANS ||
		    (series->is_wrapper && series->parent != 0))
			continue;
		first = &all[pt_map_get(&firsts, key)];
		if (first == all || first->is_wrapper) {
			status = pt_map_put(&firsts, key, id);
			continue;
		}
		first->count += series->count;
		first->busy += series->busy;
		series->namesake = first->namesake;
		first->namesake = id;
		series->is_candidate = false;
	}
	pt_map_free(&firsts);
	return status;
}

static double
score_of(const struct pt_loop_series *series, const struct pt_section *s)
{
	static const double by_name[] = {[PT_HINT_IDLE] = 0.01,
	    [PT_HINT_NONE] = 1,
	    [PT_HINT_STEP] = 2,
	    [PT_HINT_LOOP] = 16,
	    [PT_HINT_SOME_FRAME] = 16,
	    [PT_HINT_FRAME] = 256};
	static const double by_thread[] = {1.0 / 32, 1, 32};
	double busy = PT_MAX(series->busy, 0) + 1;

	/* Instants cover all the time between them, busy or not. */
	if (series->open_ended > 0)
		busy += ((double)series->last - (double)series->first) / 16;
	return busy * by_name[series->hint] *
	    by_thread[1 + pt_thread_hint(s, series->thread)] *
	    (double)PT_MIN(series->count, ENOUGH_FRAMES);
}

static void
judge(
    struct pt_loop_series *series, const struct pt_section *s, bool by_pattern)
{
	const bool is_marks = series->kind == PT_LOOP_OF_MARKS;

	series->may_be_main = by_pattern || is_marks ||
	    (series->hint != PT_HINT_IDLE && !series->is_wrapper &&
		(series->count > 1 || series->hint >= PT_HINT_SOME_FRAME));
	series->tier = 8 * series->may_be_main + 4 * series->is_whole_match +
	    2 * is_marks + series->is_main_mark;
	series->score = score_of(series, s);
}

static int
compare_series(const void *left, const void *right, void *all)
{
	const uint32_t *a_id = left, *b_id = right;
	const struct pt_loop_series *a = (struct pt_loop_series *)all + *a_id,
				    *b = (struct pt_loop_series *)all + *b_id;

	if (a->tier != b->tier)
		return b->tier - a->tier;
	if (a->score != b->score)
		return a->score > b->score ? -1 : 1;
	return *a_id < *b_id ? -1 : 1;
}

int
pt_loop_series_rank(struct pt_loop_series *all, uint32_t count,
    const struct pt_section *s, bool by_pattern, uint32_t *order,
    size_t *ranked, struct pt_error *e)
{
	find_wrappers(all, count);
	if (join_namesakes(all, count) == -1)
		return pt_nomem(e);
	*ranked = 0;
	for (uint32_t id = 1; id <= count; id++) {
		struct pt_loop_series *series = &all[id];

		if (series->starts.failed)
			return pt_nomem(e);
		if (!series->is_candidate ||
		    pt_loop_series_frames(series) == 0 ||
		    (series->parent != 0 && series->count == 1 &&
			series->is_wrapper))
			continue;
		judge(series, s, by_pattern);
		order[(*ranked)++] = id;
	}
	if (*ranked > 1)
		qsort_r(order, *ranked, sizeof(*order), compare_series, all);
	return 0;
}

int
pt_loop_series_expand(const struct pt_loop_series *all, uint32_t id,
    struct pt_loop *loop, struct pt_error *e)
{
	*loop = (struct pt_loop){.kind = all[id].kind,
	    .name = all[id].name,
	    .thread = all[id].thread,
	    .frames = calloc(all[id].count, sizeof(*loop->frames))};
	if (loop->frames == NULL)
		return pt_nomem(e);
	for (; id != 0; id = all[id].namesake) {
		const struct pt_buf *starts = &all[id].starts;
		uint64_t start = 0, duration;

		for (const char *p = starts->p;
		     (size_t)(p - starts->p) < starts->len;) {
			start += pt_varint_take(&p);
			duration = pt_varint_take(&p);
			loop->frames[loop->count++] =
			    (struct pt_loop_frame){.start = (int64_t)start,
				.duration = duration == 0 ?
				    PT_NO_TIME :
				    (int64_t)(duration - 1)};
		}
	}
	return 0;
}
