#include "analysis/timeline_events.h"

#include <math.h>
#include <stdlib.h>

/* What one counter of one thread recorded, in the order in which it came. */
struct pt_timeline_series {
	uint32_t thread, node;
	bool has_texts; /* or else numbers */
	struct value {
		int64_t time;
		union {
			double number;
			size_t
			    event; /* the index of the one that has the text */
		};
	} * values;
	size_t count, cap;
};

/*
 * A cell shows the text that came first, so all the texts of a row share one
 * series. Returns NULL if memory runs out.
 */
static struct pt_timeline_series *
find_series(struct pt_timeline_events *events, const struct pt_section *s,
    const struct pt_event *event, bool has_texts)
{
	struct pt_map *ids =
	    has_texts ? &events->texts_by_name : &events->numbers_by_stack;
	const uint64_t key = has_texts ?
	    pt_pair(pt_thread_owner(s, event->thread),
		pt_node_frame(s, event->node)->name) :
	    pt_pair(event->thread, event->node);
	uint32_t id = pt_map_get(ids, key);

	if (id == 0) {
		id = (uint32_t)events->ncounters + 1;
		if (PT_GROW(events->counters, events->counters_cap, id) == -1 ||
		    pt_map_put(ids, key, id) == -1)
			return NULL;
		events->counters[events->ncounters++] =
		    (struct pt_timeline_series){.thread = event->thread,
			.node = event->node,
			.has_texts = has_texts};
	}
	return &events->counters[id - 1];
}

static int
keep_event(struct pt_timeline_events *events,
    const struct pt_capture_section *cs, size_t i)
{
	const struct pt_event event = pt_capture_event(cs, i);
	const double number = pt_timeline_event_value(&event);
	struct pt_timeline_series *series;

	if (!pt_event_is_timed(&event))
		return 0;
	if (event.kind != PT_COUNTER) {
		if (PT_GROW(events->others, events->others_cap,
			events->nothers + 1) == -1)
			return -1;
		events->others[events->nothers++] = i;
		return 0;
	}
	series = find_series(events, cs->section, &event, isnan(number));
	if (series == NULL ||
	    PT_GROW(series->values, series->cap, series->count + 1) == -1)
		return -1;
	series->values[series->count++] = series->has_texts ?
	    (struct value){.time = event.time, .event = i} :
	    (struct value){.time = event.time, .number = number};
	return 0;
}

int
pt_timeline_events_fill(
    struct pt_timeline_events *events, const struct pt_capture_section *cs)
{
	for (size_t i = 0; i < cs->nevents; i++)
		if (keep_event(events, cs, i) == -1)
			return -1;
	return 0;
}

void
pt_timeline_events_free(struct pt_timeline_events *events)
{
	for (size_t i = 0; i < events->ncounters; i++)
		free(events->counters[i].values);
	free(events->counters);
	free(events->others);
	pt_map_free(&events->numbers_by_stack);
	pt_map_free(&events->texts_by_name);
}

static void
add_numbers(
    struct pt_timeline_builder *b, const struct pt_timeline_series *counter)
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

static void
add_event(struct pt_timeline_builder *b, const struct pt_capture_section *cs,
    size_t i)
{
	const struct pt_event event = pt_capture_event(cs, i);

	pt_timeline_add_event(b, &event, NAN);
}

/*
 * The texts that follow this one in its cell are only counted. Returns how many
 * they are.
 */
static size_t
count_texts(struct pt_timeline_builder *b,
    const struct pt_timeline_series *counter, size_t first)
{
	const struct value *value = &counter->values[first],
			   *end = counter->values + counter->count;
	struct pt_timeline_box mark =
	    pt_timeline_empty_mark(b->timeline, value->time);
	const int64_t next_cell = pt_timeline_time(b->timeline, mark.first + 1);

	while (++value < end && value->time >= value[-1].time &&
	    value->time < next_cell) {
		mark.end = value->time;
		mark.count++;
	}
	if (mark.count > 0)
		pt_timeline_add_mark(b,
		    pt_timeline_counter(
			b, PT_ROW_TEXTS, counter->thread, counter->node),
		    &mark);
	return mark.count;
}

static void
add_texts(struct pt_timeline_builder *b, const struct pt_capture_section *cs,
    const struct pt_timeline_series *counter)
{
	for (size_t i = 0; i < counter->count; i++) {
		const struct value *value = &counter->values[i];

		if (!pt_timeline_shows(b->timeline, value->time, value->time))
			continue;
		add_event(b, cs, value->event);
		i += count_texts(b, counter, i);
	}
	if (b->opts.keep_empty)
		pt_timeline_counter(
		    b, PT_ROW_TEXTS, counter->thread, counter->node);
}

void
pt_timeline_add_events(struct pt_timeline_builder *b,
    const struct pt_capture_section *cs,
    const struct pt_timeline_events *events)
{
	for (size_t i = 0; i < events->ncounters; i++) {
		if (events->counters[i].has_texts)
			add_texts(b, cs, &events->counters[i]);
		else
			add_numbers(b, &events->counters[i]);
	}
	for (size_t i = 0; i < events->nothers; i++)
		add_event(b, cs, events->others[i]);
}
