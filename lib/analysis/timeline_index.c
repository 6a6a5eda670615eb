#include "analysis/timeline_index.h"

#include <stdlib.h>

#include "analysis/timeline_events.h"
#include "analysis/timeline_samples.h"

#define BLOCK_SPANS 32

/* The sums of consecutive spans of a lane. */
struct block {
	int64_t start, last_start, end, busy, longest;
	uint32_t longest_node;
};

struct lane {
	uint32_t *spans; /* indexes of the track's spans */
	struct block *blocks;
	size_t count, cap, blocks_cap;
	/* While indexing: the latest span, and the sums of its block so far. */
	struct pt_timeline_open latest;
	struct block sums;
};

struct track {
	struct lane *lanes;
	size_t count, cap;
};

struct pt_timeline_index {
	const struct pt_capture_section *from;
	const struct pt_stack_map *map;
	struct pt_section *section;
	struct track *tracks; /* by thread */
	struct pt_timeline_events events;
	struct pt_timeline_sampling sampling;
};

static void
end_block(struct lane *lane)
{
	if (lane->count == 0)
		return;
	lane->sums.last_start = lane->latest.start;
	lane->sums.end = lane->latest.end;
	lane->blocks[(lane->count - 1) / BLOCK_SPANS] = lane->sums;
}

/* Make room for a whole block, so that its spans need no more. */
static int
start_block(struct lane *lane, int64_t time)
{
	end_block(lane);
	lane->sums = (struct block){.start = time, .longest = -1};
	if (PT_GROW(lane->spans, lane->cap, lane->count + BLOCK_SPANS) == -1)
		return -1;
	return PT_GROW(
	    lane->blocks, lane->blocks_cap, lane->count / BLOCK_SPANS + 1);
}

static int
add_span(struct lane *lane, const struct pt_sample *span, uint32_t index)
{
	struct block *sums = &lane->sums;

	if (lane->count % BLOCK_SPANS == 0 &&
	    start_block(lane, span->time) == -1)
		return -1;
	lane->spans[lane->count++] = index;
	lane->latest = (struct pt_timeline_open){
	    span->time, span->time + span->duration, span->node};
	sums->busy = pt_time_after(sums->busy, span->duration);
	sums->longest_node =
	    span->duration > sums->longest ? span->node : sums->longest_node;
	sums->longest = PT_MAX(sums->longest, span->duration);
	return 0;
}

/*
 * Put spans into the lanes that the track has room for, of which the first
 * *depth hold an open span. This stops at a span that needs another lane, or
 * memory that is not there, and returns it. It nests as pt_timeline_nest does,
 * but in the lanes themselves, since a filter waits for this loop.
 */
static size_t
fill_lanes(const struct pt_timeline_index *index, size_t thread, size_t i,
    size_t *depth)
{
	const struct pt_timed *spans = index->from->threads[thread].spans.at;
	const size_t count = index->from->threads[thread].spans.count;
	const struct pt_section *s = index->section;
	const struct pt_stack_map *map = index->map;
	struct lane *const first = index->tracks[thread].lanes,
			   *const end = first + index->tracks[thread].cap;
	struct lane *lane = first + *depth;

	for (; i < count; i++) {
		struct pt_sample span = {.node = spans[i].node,
		    .time = spans[i].time,
		    .duration = spans[i].duration};

		__builtin_prefetch(
		    &spans[PT_MIN(i + PT_CAPTURE_READ_AHEAD, count)]);
		if (!pt_stack_map_apply(map, &span.node))
			continue;
		while (lane > first &&
		    !pt_timeline_holds(&lane[-1].latest, s, &span))
			lane--;
		if (pt_timeline_is_hidden(
			lane > first ? &lane[-1].latest : NULL, s, span.node))
			continue;
		if (lane == end || add_span(lane, &span, (uint32_t)i) == -1)
			break;
		lane++;
	}
	*depth = (size_t)(lane - first);
	return i;
}

/* The lanes keep their memory from one filter to the next. */
static int
index_track(struct pt_timeline_index *index, size_t thread)
{
	const size_t count = index->from->threads[thread].spans.count;
	struct track *track = &index->tracks[thread];
	size_t depth = 0;

	while (track->count > 0)
		track->lanes[--track->count].count = 0;
	if (count > UINT32_MAX)
		return -1;
	for (size_t i = 0; i < count;) {
		if (PT_GROW_ZERO(track->lanes, track->cap, depth + 1) == -1)
			return -1;
		i = fill_lanes(index, thread, i, &depth);
		if (i < count && depth < track->cap)
			return -1;
	}
	while (
	    track->count < track->cap && track->lanes[track->count].count > 0)
		end_block(&track->lanes[track->count++]);
	return 0;
}

int
pt_timeline_index_filter(struct pt_timeline_index *index, const char *metric,
    const struct pt_stack_map *map, struct pt_error *e)
{
	const struct pt_capture_section *cs = index->from;

	index->map = map;
	index->section = map != NULL ? map->section : cs->section;
	index->sampling = pt_timeline_sampling(cs, metric);
	for (size_t i = 0; i < cs->nthreads; i++)
		if (index_track(index, i) == -1)
			return pt_nomem(e);
	return 0;
}

/* Make what no filter of stacks changes. */
static int
fill(struct pt_timeline_index *index, const struct pt_capture_section *cs)
{
	index->from = cs;
	index->tracks = calloc(cs->nthreads + 1, sizeof(*index->tracks));
	if (index->tracks == NULL)
		return -1;
	return pt_timeline_events_fill(&index->events, cs);
}

struct pt_timeline_index *
pt_timeline_index_new(const struct pt_capture *c, size_t section,
    const char *metric, struct pt_error *e)
{
	return pt_timeline_index_mapped(c, section, metric, NULL, e);
}

struct pt_timeline_index *
pt_timeline_index_mapped(const struct pt_capture *c, size_t section,
    const char *metric, const struct pt_stack_map *map, struct pt_error *e)
{
	const struct pt_capture_section *cs = &c->at[section];
	struct pt_timeline_index *index;

	if (cs->start == PT_NO_TIME && cs->nuntimed_samples > 0) {
		pt_timeline_fail_untimed(cs->section, e);
		return NULL;
	}
	if (pt_capture_check_times(c, e) == -1)
		return NULL;
	if ((index = calloc(1, sizeof(*index))) != NULL &&
	    fill(index, cs) == 0 &&
	    pt_timeline_index_filter(index, metric, map, e) == 0)
		return index;
	pt_timeline_index_free(index);
	pt_nomem(e);
	return NULL;
}

void
pt_timeline_index_free(struct pt_timeline_index *index)
{
	if (index == NULL)
		return;
	for (size_t i = 0; index->tracks != NULL && i < index->from->nthreads;
	     i++) {
		struct track *track = &index->tracks[i];

		for (size_t k = 0; k < track->cap; k++) {
			free(track->lanes[k].spans);
			free(track->lanes[k].blocks);
		}
		free(track->lanes);
	}
	free(index->tracks);
	pt_timeline_events_free(&index->events);
	free(index);
}

/* The first span of the first block that does not end before the time. */
static size_t
search_lane(const struct lane *lane, int64_t time)
{
	size_t low = 0, high = (lane->count + BLOCK_SPANS - 1) / BLOCK_SPANS;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (lane->blocks[middle].end < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low * BLOCK_SPANS;
}

/*
 * Add the full blocks from this one on whose spans all go to one mark. Returns
 * how many spans that was.
 */
static size_t
add_blocks(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    const struct lane *lane, size_t first)
{
	const struct pt_timeline *t = b->timeline;
	const struct block *block = &lane->blocks[first],
			   *end = &lane->blocks[lane->count / BLOCK_SPANS];
	struct pt_timeline_box mark = pt_timeline_empty_mark(t, block->start);
	const int64_t next_cell = pt_timeline_time(t, mark.first + 1);

	for (; block < end && block->start >= t->since &&
	     block->last_start < next_cell && block->end < t->until &&
	     block->longest < b->cell_time;
	     block++) {
		if (block->longest > mark.longest) {
			mark.longest = block->longest;
			mark.id = block->longest_node;
		}
		mark.end = block->end;
		mark.busy = pt_time_after(mark.busy, block->busy);
		mark.count += BLOCK_SPANS;
	}
	if (mark.count > 0)
		pt_timeline_add_mark(b, row, &mark);
	return mark.count;
}

/*
 * Add the spans from this one to the end of its block that all go to one mark.
 * Returns how many that was.
 */
static size_t
add_short_spans(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    const struct pt_timeline_index *index, const struct lane *lane,
    size_t first)
{
	const struct pt_timeline *t = b->timeline;
	const struct pt_timed *spans =
	    index->from->threads[row->track].spans.at;
	const size_t end =
	    PT_MIN((first / BLOCK_SPANS + 1) * BLOCK_SPANS, lane->count);
	struct pt_timeline_box mark =
	    pt_timeline_empty_mark(t, spans[lane->spans[first]].time);
	const int64_t next_cell = pt_timeline_time(t, mark.first + 1);

	for (size_t i = first; i < end; i++) {
		const struct pt_timed *span = &spans[lane->spans[i]];

		if (span->time < t->since || span->time >= next_cell ||
		    span->time + span->duration >= t->until ||
		    span->duration >= b->cell_time)
			break;
		if (span->duration > mark.longest) {
			mark.longest = span->duration;
			mark.id = span->node;
		}
		mark.end = span->time + span->duration;
		mark.busy = pt_time_after(mark.busy, span->duration);
		mark.count++;
	}
	if (mark.count > 0) {
		pt_stack_map_apply(index->map, &mark.id);
		pt_timeline_add_mark(b, row, &mark);
	}
	return mark.count;
}

static void
add_lane(struct pt_timeline_builder *b, const struct pt_timeline_index *index,
    uint32_t track, uint32_t number)
{
	const struct lane *lane = &index->tracks[track].lanes[number];
	const struct pt_timed *spans = index->from->threads[track].spans.at;
	const struct pt_timeline *t = b->timeline;
	struct pt_timeline_row *row = NULL;

	if (b->opts.keep_empty)
		pt_timeline_lane(b, PT_ROW_SPANS, track, number);
	for (size_t i = search_lane(lane, t->since); i < lane->count; i++) {
		const struct pt_timed *span;
		uint32_t node;
		size_t summed;

		if (row != NULL && i % BLOCK_SPANS == 0 &&
		    (i += add_blocks(b, row, lane, i / BLOCK_SPANS)) ==
			lane->count)
			return;
		/* A lane's spans lie far apart, so let their cache misses
		 * overlap. */
		if (i % BLOCK_SPANS == 0)
			for (size_t k = i;
			     k < PT_MIN(i + BLOCK_SPANS, lane->count); k++)
				__builtin_prefetch(&spans[lane->spans[k]]);
		span = &spans[lane->spans[i]];
		if (span->time > t->until)
			return;
		if (!pt_timeline_shows(
			t, span->time, span->time + span->duration))
			continue;
		if (row == NULL &&
		    (row = pt_timeline_lane(b, PT_ROW_SPANS, track, number)) ==
			NULL)
			return;
		if ((summed = add_short_spans(b, row, index, lane, i)) > 0) {
			i += summed - 1;
			continue;
		}
		node = span->node;
		pt_stack_map_apply(index->map, &node);
		pt_timeline_add(
		    b, row, node, span->time, span->time + span->duration);
	}
}

struct pt_timeline *
pt_timeline_layout(const struct pt_timeline_index *index,
    const struct pt_timeline_opts *opts, struct pt_error *e)
{
	const struct pt_capture_section *cs = index->from;
	struct pt_timeline_builder b;
	struct pt_timeline *t;

	if (pt_timeline_build_begin(&b, index->section, opts, cs->start,
		PT_MAX(cs->end, index->sampling.end), e) == -1)
		return NULL;
	for (uint32_t track = 0; track < cs->nthreads; track++)
		for (uint32_t i = 0; i < index->tracks[track].count; i++)
			add_lane(&b, index, track, i);
	pt_timeline_add_samples(&b, cs, index->map, index->sampling);
	pt_timeline_add_events(&b, cs, &index->events);
	t = pt_timeline_build_end(&b, e);
	pt_timeline_build_free(&b);
	return t;
}
