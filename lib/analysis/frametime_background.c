#include "analysis/frametime_background.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/counters.h"
#include "analysis/readings.h"
#include "base/text.h"
#include "model/attrs.h"
#include "model/loop_names.h"

/* What is usual for other threads is taken from about this many frames. */
#define SAMPLED_FRAMES 1024
/* Work or waiting is unusual at twice the usual, and this part of the span. */
#define LEAST_SHARE 0.1
/* A counter is far off this many quartile ranges out, and this part off. */
#define FAR_RANGES 3
#define FAR_SHARE 0.2

/* One function of one thread. */
struct activity {
	uint32_t thread, node;
	uint32_t next; /* of those that have time in the current window */
	bool listed;
	int64_t time;
	struct pt_series times; /* in the sampled frames */
	int64_t usual;
};

struct wait {
	int64_t start, end;
	uint32_t thread, process;
};

/* The waits of one thread. */
struct waiter {
	size_t first, count;
	double share; /* of the loop's time */
};

struct counter {
	uint32_t thread, node;
	struct pt_readings readings;
	struct pt_quartiles usual;
};

struct open_piece {
	int64_t end;
	uint32_t activity;
};

struct pt_background {
	struct pt_section *section;
	const struct pt_loop *loop;
	struct activity *activities; /* from 1 */
	struct counter *counters;    /* from 1 */
	struct wait *waits;          /* once settled, by thread and start */
	struct waiter *waiters;
	struct open_piece *open;
	uint32_t nactivities, ncounters;
	size_t nwaits, nwaiters;
	size_t activities_cap, counters_cap, waits_cap, waiters_cap, open_cap;
	struct pt_map activity_ids, counter_ids; /* by thread and name */
	uint32_t first_activity;                 /* in the current window */
	uint64_t sampled;
	struct pt_series turns; /* the lengths of the sampled frames' turns */
	int64_t usual_turn;
	struct pt_buf scratch;
};

static int
add_wait(
    struct pt_background *b, struct pt_section *s, const struct pt_event *event)
{
	const struct pt_str process =
	    pt_attr_get(event->attrs, PT_ATTR_PROCESS);
	struct wait wait = {
	    .start = event->time, .thread = pt_thread_owner(s, event->thread)};

	if (event->duration <= 0 ||
	    __builtin_add_overflow(event->time, event->duration, &wait.end))
		return 0;
	if (process.len > 0)
		wait.process =
		    pt_add_string(s, pt_unescape(&b->scratch, process));
	if (b->scratch.failed ||
	    PT_GROW(b->waits, b->waits_cap, b->nwaits + 1) == -1)
		return -1;
	b->waits[b->nwaits++] = wait;
	pt_section_charge(s, sizeof(wait));
	return 0;
}

static int
add_reading(
    struct pt_background *b, struct pt_section *s, const struct pt_event *event)
{
	const uint32_t thread = pt_thread_owner(s, event->thread);
	const uint64_t key =
	    pt_pair(thread, pt_node_frame(s, event->node)->name);
	const double value = pt_counter_value(event);
	uint32_t id = pt_map_get(&b->counter_ids, key);

	if (isnan(value))
		return 0;
	if (id == 0) {
		id = b->ncounters + 1;
		if (PT_GROW(b->counters, b->counters_cap, (size_t)id + 1) ==
			-1 ||
		    pt_map_put(&b->counter_ids, key, id) == -1)
			return -1;
		b->counters[++b->ncounters] =
		    (struct counter){.thread = thread, .node = event->node};
		pt_section_charge(s, 4 * sizeof(*b->counters));
	}
	pt_section_charge(s, sizeof(struct pt_reading));
	return pt_readings_add(&b->counters[id].readings, event->time, value);
}

int
pt_background_event(struct pt_background *b, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	if (event->time == PT_NO_TIME)
		return 0;
	if ((event->kind == PT_WAIT && add_wait(b, s, event) == -1) ||
	    (event->kind == PT_COUNTER && add_reading(b, s, event) == -1))
		return pt_nomem(e);
	return pt_loop_charge(s, 0, e);
}

void
pt_background_start(
    struct pt_background *b, struct pt_section *s, const struct pt_loop *loop)
{
	b->section = s;
	b->loop = loop;
}

static int64_t
overlap(int64_t start, int64_t end, int64_t from, int64_t to)
{
	return pt_time_between(PT_MAX(start, from), PT_MIN(end, to));
}

/* The piece's activity, listed in the current window; 0 if memory runs out. */
static uint32_t
list_activity(struct pt_background *b, const struct pt_piece *piece)
{
	const uint32_t thread = pt_thread_owner(b->section, piece->thread);
	const uint64_t key =
	    pt_pair(thread, pt_node_frame(b->section, piece->node)->name);
	uint32_t id = pt_map_get(&b->activity_ids, key);

	if (id == 0) {
		id = b->nactivities + 1;
		if (PT_GROW(b->activities, b->activities_cap, (size_t)id + 1) ==
			-1 ||
		    pt_map_put(&b->activity_ids, key, id) == -1)
			return 0;
		b->activities[++b->nactivities] =
		    (struct activity){.thread = thread, .node = piece->node};
		pt_section_charge(b->section, 2 * sizeof(*b->activities));
	}
	if (!b->activities[id].listed) {
		b->activities[id].listed = true;
		b->activities[id].time = 0;
		b->activities[id].next = b->first_activity;
		b->first_activity = id;
	}
	return id;
}

/* Tracks can add up to more than any one window holds. */
static void
add_time(struct activity *a, int64_t time)
{
	if (__builtin_add_overflow(a->time, time, &a->time))
		a->time = INT64_MAX;
}

/* Give each activity its time in the window, less that of its callees. */
static int
add_own_times(struct pt_background *b, const struct pt_piece *pieces,
    size_t count, int64_t from, int64_t to)
{
	size_t depth = 0;
	bool is_async = false;

	for (const struct pt_piece *p = pieces; p < pieces + count; p++) {
		const int64_t end = p->start + p->duration;
		const int64_t time = overlap(p->start, end, from, to);
		uint32_t id;

		if (p == pieces || p->thread != p[-1].thread) {
			depth = 0;
			is_async = pt_thread_is_async(b->section, p->thread);
		}
		if (time == 0 || is_async)
			continue;
		while (depth > 0 && b->open[depth - 1].end < end)
			depth--;
		if ((id = list_activity(b, p)) == 0 ||
		    PT_GROW(b->open, b->open_cap, depth + 1) == -1)
			return -1;
		add_time(&b->activities[id], time);
		if (depth > 0)
			add_time(
			    &b->activities[b->open[depth - 1].activity], -time);
		b->open[depth++] = (struct open_piece){end, id};
	}
	return 0;
}

/* Take the next activity off the current window's list, or give NULL. */
static struct activity *
take_activity(struct pt_background *b)
{
	struct activity *a;

	if (b->first_activity == 0)
		return NULL;
	a = &b->activities[b->first_activity];
	b->first_activity = a->next;
	a->listed = false;
	return a;
}

/* By a hash, since a stride could fall in step with work that recurs. */
static bool
is_sampled(const struct pt_background *b, size_t frame)
{
	return (frame * 0x9e3779b97f4a7c15 >> 16) % b->loop->count <
	    SAMPLED_FRAMES;
}

int
pt_background_pieces(struct pt_background *b, size_t frame,
    const struct pt_piece *pieces, size_t count, struct pt_error *e)
{
	if (is_sampled(b, frame) &&
	    add_own_times(b, pieces, count, INT64_MIN, INT64_MAX) == -1)
		return pt_nomem(e);
	return 0;
}

int
pt_background_end_frame(
    struct pt_background *b, size_t frame, struct pt_error *e)
{
	struct activity *a;

	if (!is_sampled(b, frame))
		return 0;
	b->sampled++;
	while ((a = take_activity(b)) != NULL) {
		if (pt_series_add(&a->times, a->time) == -1)
			return pt_nomem(e);
		pt_section_charge(b->section, sizeof(uint32_t));
	}
	if (pt_series_add(&b->turns,
		pt_time_between(b->loop->frames[frame].start,
		    pt_loop_turn_end(b->loop, frame))) == -1)
		return pt_nomem(e);
	return 0;
}

static int
compare_waits(const void *left, const void *right)
{
	const struct wait *a = left, *b = right;

	return a->thread != b->thread ? PT_ORDER(a->thread, b->thread) :
					PT_ORDER(a->start, b->start);
}

static int
settle_waits(struct pt_background *b, int64_t from, int64_t to)
{
	const double whole = (double)pt_time_between(from, to) + 1;

	if (b->nwaits > 0)
		qsort(b->waits, b->nwaits, sizeof(*b->waits), compare_waits);
	for (size_t i = 0; i < b->nwaits; i++) {
		const struct wait *wait = &b->waits[i];

		if (i == 0 || wait->thread != wait[-1].thread) {
			if (PT_GROW(b->waiters, b->waiters_cap,
				b->nwaiters + 1) == -1)
				return -1;
			b->waiters[b->nwaiters++] = (struct waiter){.first = i};
		}
		b->waiters[b->nwaiters - 1].count++;
		b->waiters[b->nwaiters - 1].share +=
		    (double)overlap(wait->start, wait->end, from, to) / whole;
	}
	return 0;
}

int
pt_background_settle(struct pt_background *b, struct pt_error *e)
{
	const int64_t from = b->loop->frames->start, to = b->loop->end;

	for (uint32_t id = 1; id <= b->nactivities; id++) {
		struct activity *a = &b->activities[id];

		a->times.zeros = b->sampled - pt_series_count(&a->times);
		a->usual = pt_series_summarize(&a->times).median;
		pt_series_free(&a->times);
	}
	b->usual_turn = pt_series_summarize(&b->turns).median;
	for (uint32_t id = 1; id <= b->ncounters; id++) {
		struct counter *c = &b->counters[id];

		pt_readings_sort(&c->readings);
		c->usual = pt_readings_quartiles(&c->readings, from, to);
	}
	return settle_waits(b, from, to) == -1 ? pt_nomem(e) : 0;
}

static int
add_row(struct pt_background *b, struct pt_frametimes *f,
    struct pt_meanwhile row, uint32_t thread, struct pt_str name)
{
	row.thread_row =
	    pt_thread_table_add(&f->thread_table, b->section, thread);
	row.name = pt_thread_table_add_name(&f->thread_table, name);
	if (f->thread_table.failed ||
	    PT_GROW(f->meanwhile, f->meanwhile_cap, f->nmeanwhile + 1) == -1)
		return -1;
	f->meanwhile[f->nmeanwhile++] = row;
	return 0;
}

static bool
is_unusual(struct pt_meanwhile row, double expected, double span)
{
	return row.value > 2 * expected &&
	    row.value - expected >= LEAST_SHARE * span;
}

/*
 * A thread that idles in every frame idles longer in a slow one, and the time
 * in a thread's outermost loop is that in which it does nothing profiled.
 */
static bool
is_idling(const struct pt_section *s, const struct activity *a)
{
	const enum pt_name_hint hint = pt_name_hint(pt_node_name(s, a->node));

	return (hint == PT_HINT_IDLE && a->usual > 0) ||
	    (hint == PT_HINT_LOOP && s->nodes[a->node].first_callee != 0 &&
		s->nodes[a->node].depth == 1);
}

static int
explain_work(struct pt_background *b, const struct pt_blamed *blamed,
    struct pt_frametimes *f)
{
	const double span = (double)(blamed->to - blamed->from);
	const double turns = PT_MAX(1, span / ((double)b->usual_turn + 1));
	struct activity *a;

	if (blamed->nothers > 0 &&
	    add_own_times(b, blamed->others, blamed->nothers, blamed->from,
		blamed->to) == -1)
		return -1;
	while ((a = take_activity(b)) != NULL) {
		const struct pt_str name = pt_node_name(b->section, a->node);
		const struct pt_meanwhile row = {.kind = PT_MEANWHILE_WORK,
		    .value = (double)a->time,
		    .usual = (double)a->usual};

		if (is_unusual(row, row.usual * turns, span) &&
		    !is_idling(b->section, a) &&
		    add_row(b, f, row, a->thread, name) == -1)
			return -1;
	}
	return 0;
}

/* The first of a thread's waits that ends after the time. */
static const struct wait *
search_waits(const struct wait *waits, size_t count, int64_t time)
{
	while (count > 0) {
		const size_t half = count / 2;

		if (waits[half].end > time) {
			count = half;
		} else {
			waits += half + 1;
			count -= half + 1;
		}
	}
	return waits;
}

/* Any long wait of the loop's own thread counts, even if it often waits. */
static int
explain_waits(struct pt_background *b, const struct waiter *waiter,
    const struct pt_blamed *blamed, struct pt_frametimes *f)
{
	const struct wait *first = &b->waits[waiter->first];
	const double span = (double)(blamed->to - blamed->from);
	const bool is_own =
	    first->thread == pt_thread_owner(b->section, b->loop->thread);
	struct pt_meanwhile row = {
	    .kind = PT_MEANWHILE_WAIT, .usual = round(waiter->share * span)};
	int64_t longest = 0;
	uint32_t process = 0;

	for (const struct wait *w =
		 search_waits(first, waiter->count, blamed->from);
	     w < first + waiter->count && w->start < blamed->to; w++) {
		const int64_t time =
		    overlap(w->start, w->end, blamed->from, blamed->to);

		row.value += (double)time;
		if (time > longest) {
			longest = time;
			process = w->process;
		}
	}
	if (!is_unusual(row, is_own ? 0 : row.usual, span))
		return 0;
	return add_row(
	    b, f, row, first->thread, pt_string(b->section, process));
}

/* Programs often record a counter as the frame ends, so look that far. */
static int
explain_counter(struct pt_background *b, const struct counter *c,
    const struct pt_blamed *blamed, struct pt_frametimes *f)
{
	const struct pt_readings *r = &c->readings;
	const double reach = FAR_RANGES * (c->usual.high - c->usual.low);
	struct pt_meanwhile row = {.kind = PT_MEANWHILE_COUNTER,
	    .value = c->usual.median,
	    .usual = c->usual.median};

	for (size_t i = pt_readings_search(r, blamed->from);
	     i < r->count && r->at[i].time < blamed->frame_end; i++)
		if (fabs(r->at[i].value - row.usual) >
		    fabs(row.value - row.usual))
			row.value = r->at[i].value;
	if ((row.value >= c->usual.low - reach &&
		row.value <= c->usual.high + reach) ||
	    fabs(row.value - row.usual) <= FAR_SHARE * fabs(row.usual))
		return 0;
	return add_row(b, f, row, c->thread, pt_node_name(b->section, c->node));
}

/* Counters have no common unit, so they rank by their relative change. */
static double
surprise(const struct pt_meanwhile *row)
{
	const double change = fabs(row->value - row->usual);

	return row->kind != PT_MEANWHILE_COUNTER ?
	    change :
	    change / (fabs(row->value) + fabs(row->usual));
}

static int
compare_rows(const void *left, const void *right, void *names)
{
	const struct pt_meanwhile *a = left, *b = right;
	int order = PT_ORDER(a->kind, b->kind);

	if (order == 0)
		order = PT_ORDER(surprise(b), surprise(a));
	if (order == 0)
		order =
		    pt_thread_table_order(names, a->thread_row, b->thread_row);
	return order != 0 ? order :
			    pt_thread_table_compare(names, a->name, b->name);
}

int
pt_background_explain(struct pt_background *b, const struct pt_blamed *blamed,
    struct pt_frametimes *f, struct pt_error *e)
{
	const size_t first = f->nmeanwhile;
	int status = explain_work(b, blamed, f);

	for (size_t i = 0; i < b->nwaiters && status == 0; i++)
		status = explain_waits(b, &b->waiters[i], blamed, f);
	for (uint32_t id = 1; id <= b->ncounters && status == 0; id++)
		status = explain_counter(b, &b->counters[id], blamed, f);
	if (status == -1)
		return pt_nomem(e);
	if (f->nmeanwhile > first)
		qsort_r(f->meanwhile + first, f->nmeanwhile - first,
		    sizeof(*f->meanwhile), compare_rows, &f->thread_table);
	return 0;
}

struct pt_background *
pt_background_new(struct pt_error *e)
{
	struct pt_background *b = calloc(1, sizeof(*b));

	if (b == NULL)
		pt_nomem(e);
	return b;
}

void
pt_background_free(struct pt_background *b)
{
	if (b == NULL)
		return;
	for (uint32_t id = 1; id <= b->nactivities; id++)
		pt_series_free(&b->activities[id].times);
	for (uint32_t id = 1; id <= b->ncounters; id++)
		free(b->counters[id].readings.at);
	free(b->activities);
	free(b->counters);
	free(b->waits);
	free(b->waiters);
	free(b->open);
	pt_map_free(&b->activity_ids);
	pt_map_free(&b->counter_ids);
	pt_series_free(&b->turns);
	pt_buf_free(&b->scratch);
	free(b);
}
