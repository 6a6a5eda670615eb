#include "analysis/timeline_index.h"

#include <math.h>
#include <stdlib.h>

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
};

struct track {
	struct lane *lanes;
	size_t count, cap;
};

/* The numbers that one stack of one thread recorded. */
struct counter {
	uint32_t thread, node;
	struct value {
		int64_t time;
		double number;
	} * values;
	size_t count, cap;
};

struct pt_timeline_index {
	const struct pt_capture_section *from;
	const struct pt_stack_map *map;
	struct pt_section *section;
	struct track *tracks; /* by thread */
	struct counter *counters;
	size_t *events; /* indexes of all other events that have times */
	size_t ncounters, counters_cap, nevents, events_cap;
	struct pt_map counter_ids; /* by thread and stack: an index plus 1 */
	struct pt_timeline_sampling sampling;
};

static int
add_span(struct lane *lane, const struct pt_timed *span, size_t index)
{
	const size_t number = lane->count / BLOCK_SPANS;
	struct block *block;

	if (index > UINT32_MAX ||
	    PT_GROW(lane->spans, lane->cap, lane->count + 1) == -1 ||
	    PT_GROW(lane->blocks, lane->blocks_cap, number + 1) == -1)
		return -1;
	block = &lane->blocks[number];
	if (lane->count % BLOCK_SPANS == 0)
		*block = (struct block){.start = span->time, .longest = -1};
	lane->spans[lane->count++] = (uint32_t)index;
	block->last_start = span->time;
	block->end = span->time + span->duration;
	block->busy = pt_time_after(block->busy, span->duration);
	if (span->duration > block->longest) {
		block->longest = span->duration;
		block->longest_node = span->node;
	}
	return 0;
}

static int
index_track(struct pt_timeline_index *index, size_t thread)
{
	const struct pt_capture_records *spans =
	    &index->from->threads[thread].spans;
	struct track *track = &index->tracks[thread];
	struct pt_timeline_nest nest = {0};
	size_t i = 0;

	for (; i < spans->count; i++) {
		struct pt_timed span = spans->at[i];
		int64_t lane;

		if (!pt_stack_map_apply(index->map, &span.node))
			continue;
		lane = pt_timeline_nest(&nest, index->section,
		    &(struct pt_sample){.node = span.node,
			.time = span.time,
			.duration = span.duration});
		if (lane == PT_LANE_HIDDEN)
			continue;
		if (lane == PT_LANE_NO_MEMORY ||
		    PT_GROW_ZERO(track->lanes, track->cap, (size_t)lane + 1) ==
			-1)
			break;
		track->count = PT_MAX(track->count, (size_t)lane + 1);
		if (add_span(&track->lanes[lane], &span, i) == -1)
			break;
	}
	free(nest.open);
	return i == spans->count ? 0 : -1;
}

static int
index_event(struct pt_timeline_index *index, size_t i)
{
	const struct pt_event event = pt_capture_event(index->from, i);
	const double number = pt_timeline_event_value(&event);
	const uint64_t key = pt_pair(event.thread, event.node);
	uint32_t id = pt_map_get(&index->counter_ids, key);
	struct counter *counter;

	if (!pt_event_is_timed(&event))
		return 0;
	if (isnan(number)) {
		if (PT_GROW(index->events, index->events_cap,
			index->nevents + 1) == -1)
			return -1;
		index->events[index->nevents++] = i;
		return 0;
	}
	if (id == 0) {
		id = (uint32_t)index->ncounters + 1;
		if (PT_GROW(index->counters, index->counters_cap, id) == -1 ||
		    pt_map_put(&index->counter_ids, key, id) == -1)
			return -1;
		index->counters[index->ncounters++] = (struct counter){
		    .thread = event.thread, .node = event.node};
	}
	counter = &index->counters[id - 1];
	if (PT_GROW(counter->values, counter->cap, counter->count + 1) == -1)
		return -1;
	counter->values[counter->count++] = (struct value){event.time, number};
	return 0;
}

static int
fill(struct pt_timeline_index *index)
{
	const struct pt_capture_section *cs = index->from;

	index->tracks = calloc(cs->nthreads + 1, sizeof(*index->tracks));
	if (index->tracks == NULL)
		return -1;
	for (size_t i = 0; i < cs->nthreads; i++)
		if (index_track(index, i) == -1)
			return -1;
	for (size_t i = 0; i < cs->nevents; i++)
		if (index_event(index, i) == -1)
			return -1;
	return 0;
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
	if ((index = calloc(1, sizeof(*index))) != NULL) {
		index->from = cs;
		index->map = map;
		index->section = map != NULL ? map->section : cs->section;
		index->sampling = pt_timeline_sampling(cs, metric);
		if (fill(index) == 0)
			return index;
	}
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

		for (size_t k = 0; k < track->count; k++) {
			free(track->lanes[k].spans);
			free(track->lanes[k].blocks);
		}
		free(track->lanes);
	}
	free(index->tracks);
	for (size_t i = 0; i < index->ncounters; i++)
		free(index->counters[i].values);
	free(index->counters);
	free(index->events);
	pt_map_free(&index->counter_ids);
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
	struct pt_timeline_box mark = {
	    .first = pt_timeline_cell(t, block->start),
	    .cells = 1,
	    .is_mark = true,
	    .start = block->start,
	    .longest = -1};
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
		node = span->node;
		pt_stack_map_apply(index->map, &node);
		pt_timeline_add(
		    b, row, node, span->time, span->time + span->duration);
	}
}

static void
add_counter(struct pt_timeline_builder *b, const struct counter *counter)
{
	struct pt_timeline_row *row = NULL;

	for (size_t i = 0; i < counter->count; i++) {
		const struct value *value = &counter->values[i];
		const bool counts = value->time <= b->timeline->until;

		if (row == NULL && (counts || b->opts.keep_empty))
			row = pt_timeline_counter(
			    b, PT_ROW_COUNTER, counter->thread, counter->node);
		if (counts)
			pt_timeline_add_value(
			    b, row, value->time, value->number);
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
	for (size_t i = 0; i < index->ncounters; i++)
		add_counter(&b, &index->counters[i]);
	for (size_t i = 0; i < index->nevents; i++) {
		const struct pt_event event =
		    pt_capture_event(cs, index->events[i]);

		pt_timeline_add_event(&b, &event, NAN);
	}
	t = pt_timeline_build_end(&b, e);
	pt_timeline_build_free(&b);
	return t;
}
