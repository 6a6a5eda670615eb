#include "model/loop_finder.h"

#include <stdlib.h>

#include "base/pattern.h"
#include "model/attrs.h"
#include "model/frame_mark.h"
#include "model/loop_record.h"
#include "model/loop_series.h"
#include "model/nest.h"

/* How many spans may wrap a loop. */
#define MAX_WRAPPERS 15

/* What a name says. A name is looked at once. */
struct name_facts {
	uint32_t series_name;
	uint8_t hint;
	bool known, is_instant, matches, matches_whole;
	bool is_plain; /* known, and of no interest inside a frame */
};

struct open_span {
	int64_t end;
	uint32_t node, series;
	bool is_call;
};

/* The open spans of a thread that are in a series. */
struct thread {
	struct open_span open[MAX_WRAPPERS + 1];
	uint32_t depth;
	bool known, is_track;
	int64_t idle_until;
	int64_t
	    frame_end; /* of an open span that is known not to be a wrapper */
	double busy;
};

struct pt_loop_finder {
	struct pt_loop_opts opts;
	struct pt_pattern *pattern, *whole_pattern;
	bool matched;

	/* For the current section. */
	struct name_facts *by_frame, *by_string;
	struct thread *threads;
	struct pt_loop_series *series; /* from 1 */
	size_t by_frame_cap, by_string_cap, threads_cap, series_cap;
	uint32_t nseries;
	/* A thread and a name to a series, for each kind; a parent and a name.
	 */
	struct pt_map by_thread[PT_LOOP_OF_MARKS + 1], by_parent;
	size_t unpaid; /* bytes that the section has yet to be charged */
	uint32_t *order;
	size_t nranked;
	uint32_t main_thread;
	int64_t since, until; /* what a time filter kept */
	struct pt_loop main;
	int recorded; /* as pt_loop_record_get returned */
};

static int
match_name(struct pt_loop_finder *f, struct pt_str name,
    struct name_facts *facts, struct pt_error *e)
{
	int found = pt_pattern_match(f->pattern, name, e);

	facts->matches = found == 1;
	if (found == 1 &&
	    (found = pt_pattern_match(f->whole_pattern, name, e)) == 0)
		found = pt_pattern_match(
		    f->whole_pattern, pt_name_without_number(name), e);
	facts->matches_whole = found == 1;
	f->matched |= facts->matches;
	return found == -1 ? -1 : 0;
}

static int
learn_name(struct pt_loop_finder *f, struct pt_section *s, struct pt_str name,
    struct name_facts *facts, struct pt_error *e)
{
	facts->known = true;
	facts->hint = (uint8_t)pt_name_hint(name);
	facts->series_name = pt_add_string(s, pt_name_without_number(name));
	f->unpaid += sizeof(*facts);
	return f->pattern == NULL ? 0 : match_name(f, name, facts, e);
}

/* NULL if memory runs out. The pointer lasts until the next call. */
static struct pt_loop_series *
find_series(struct pt_loop_finder *f, enum pt_loop_kind kind, uint32_t thread,
    uint32_t parent, const struct name_facts *facts)
{
	struct pt_map *map = parent != 0 ? &f->by_parent : &f->by_thread[kind];
	const uint64_t key =
	    pt_pair(parent != 0 ? parent : thread, facts->series_name);
	uint32_t id = pt_map_get(map, key);

	if (id != 0)
		return &f->series[id];
	id = f->nseries + 1;
	if (PT_GROW(f->series, f->series_cap, (size_t)id + 1) == -1 ||
	    pt_map_put(map, key, id) == -1)
		return NULL;
	f->series[++f->nseries] = (struct pt_loop_series){.kind = kind,
	    .hint = facts->hint,
	    .name = facts->series_name,
	    .thread = thread,
	    .parent = parent,
	    .is_whole_match = facts->matches_whole,
	    .end = PT_NO_TIME};
	f->unpaid += 2 * sizeof(*f->series);
	return &f->series[id];
}

/* Without a pattern, only instants that are named as frames are marks. */
static int
add_instant(struct pt_loop_finder *f, uint32_t thread, int64_t time,
    const struct name_facts *facts, struct pt_error *e)
{
	struct pt_loop_series *series;

	if (f->pattern != NULL ? !facts->matches :
				 facts->hint < PT_HINT_SOME_FRAME)
		return 0;
	series = find_series(f, PT_LOOP_OF_INSTANTS, thread, 0, facts);
	if (series == NULL)
		return pt_nomem(e);
	f->unpaid +=
	    pt_loop_series_add(series, time, PT_NO_TIME, f->opts.count_only);
	return 0;
}

/* A span that is no call was hidden by a filter, or lost its start to one. */
static void
add_to_series(struct pt_loop_finder *f, struct pt_loop_series *series,
    const struct pt_sample *span, bool is_call)
{
	series->spans++;
	series->end = span->time + span->duration;
	if (is_call)
		f->unpaid += pt_loop_series_add(
		    series, span->time, span->duration, f->opts.count_only);
}

/* With a pattern, frames are the outermost spans of a name, at any depth. */
static int
add_match(struct pt_loop_finder *f, const struct pt_sample *span, bool is_call,
    const struct name_facts *facts, struct pt_error *e)
{
	struct pt_loop_series *series =
	    find_series(f, PT_LOOP_OF_SPANS, span->thread, 0, facts);

	if (series == NULL)
		return pt_nomem(e);
	if (span->time >= series->end)
		add_to_series(f, series, span, is_call);
	return 0;
}

/* The callees of a hidden span move up to its depth, and are not inside it. */
static bool
is_inside(const struct pt_section *s, const struct open_span *open,
    const struct pt_sample *span)
{
	return pt_span_holds(s, open->node, open->end, span) &&
	    (open->is_call ||
		s->nodes[span->node].depth > s->nodes[open->node].depth);
}

/*
 * Without a pattern, follow the top-level spans, and the spans inside those
 * that have been seen so seldom that they may yet turn out to be wrappers.
 */
static int
add_nested(struct pt_loop_finder *f, const struct pt_section *s,
    const struct pt_sample *span, bool is_call, const struct name_facts *facts,
    struct pt_error *e)
{
	struct thread *t = &f->threads[span->thread];
	struct pt_loop_series *series;
	uint32_t parent = 0;

	while (t->depth > 0 && !is_inside(s, &t->open[t->depth - 1], span))
		t->depth--;
	if (facts->hint == PT_HINT_IDLE && span->time >= t->idle_until) {
		t->idle_until = span->time + span->duration;
		for (uint32_t i = 0; i < t->depth; i++)
			f->series[t->open[i].series].busy -=
			    0.99 * (double)span->duration;
	}
	if (t->depth > 0) {
		parent = t->open[t->depth - 1].series;
		if (f->series[parent].spans > PT_WRAPPER_MAX_SPANS ||
		    t->depth > MAX_WRAPPERS ||
		    (!is_call && span->node == t->open[t->depth - 1].node))
			return 0;
	}
	series = find_series(f, PT_LOOP_OF_SPANS, span->thread, parent, facts);
	if (series == NULL)
		return pt_nomem(e);
	add_to_series(f, series, span, is_call);
	t->open[t->depth++] = (struct open_span){
	    series->end, span->node, (uint32_t)(series - f->series), is_call};
	if (is_call && series->spans > PT_WRAPPER_MAX_SPANS)
		t->frame_end = series->end;
	return 0;
}

static int
add_span(struct pt_loop_finder *f, struct pt_section *s,
    const struct pt_sample *span, bool is_call, struct pt_error *e)
{
	const uint32_t frame = s->nodes[span->node].frame;
	struct name_facts *facts = &f->by_frame[frame];
	struct thread *t = &f->threads[span->thread];

	if (!t->known) {
		t->known = true;
		t->is_track = pt_thread_is_track(s, span->thread);
		t->idle_until = t->frame_end = PT_NO_TIME;
		f->unpaid += sizeof(*t);
	}
	if (t->is_track)
		return 0;
	if (!facts->known) {
		facts->is_instant = pt_str_is(
		    pt_attr_get(
			pt_string(s, pt_frame(s, frame)->attrs), PT_ATTR_KIND),
		    "event");
		if (learn_name(f, s, pt_node_name(s, span->node), facts, e) ==
		    -1)
			return -1;
		facts->is_plain = facts->is_instant ?
		    facts->hint < PT_HINT_SOME_FRAME :
		    facts->hint != PT_HINT_IDLE;
	}
	if (facts->is_instant)
		return add_instant(f, span->thread, span->time, facts, e);
	if (!is_call && span->duration == 0)
		return 0;
	if (facts->hint != PT_HINT_IDLE)
		t->busy += (double)span->duration;
	if (f->pattern == NULL)
		return add_nested(f, s, span, is_call, facts, e);
	return facts->matches ? add_match(f, span, is_call, facts, e) : 0;
}

static int
pay(struct pt_loop_finder *f, struct pt_section *s, struct pt_error *e)
{
	const size_t bytes = f->unpaid;

	f->unpaid = 0;
	return pt_loop_charge(s, bytes, e);
}

/* Most spans are plain ones inside a frame. Returns the first that is not. */
static inline const struct pt_sample *
skip_plain(const struct pt_loop_finder *f, const struct pt_section *s,
    const struct pt_sample *r, const struct pt_sample *end)
{
	const uint32_t thread = r->thread;
	const struct thread *t = &f->threads[thread];

	while (t->known && r < end && r->thread == thread &&
	    r->time < t->frame_end &&
	    f->by_frame[s->nodes[r->node].frame].is_plain)
		r++;
	return r;
}

int
pt_loop_finder_samples(struct pt_loop_finder *f, struct pt_section *s,
    const struct pt_sample *samples, size_t count, struct pt_error *e)
{
	const int calls = pt_find_metric(s, PT_STR("calls"));
	const struct pt_sample *const end = samples + count;

	if (PT_GROW_ZERO(f->threads, f->threads_cap, (size_t)s->nthreads + 1) ==
		-1 ||
	    PT_GROW_ZERO(f->by_frame, f->by_frame_cap,
		(size_t)s->frames.count + 1) == -1)
		return pt_nomem(e);
	for (const struct pt_sample *r = samples, *next; r < end; r = next) {
		if ((next = skip_plain(f, s, r, end)) > r)
			continue;
		if (pt_is_span(next++) &&
		    add_span(f, s, r, calls == -1 || r->values[calls] > 0, e) ==
			-1)
			return -1;
	}
	return pay(f, s, e);
}

static int
add_mark(struct pt_loop_finder *f, const struct pt_frame_mark *mark,
    const struct name_facts *facts, struct pt_error *e)
{
	struct pt_loop_series *series;

	if (f->pattern != NULL && !facts->matches)
		return 0;
	if ((series = find_series(f, PT_LOOP_OF_MARKS, 0, 0, facts)) == NULL)
		return pt_nomem(e);
	series->is_main_mark |= mark->is_main;
	f->unpaid += pt_loop_series_add(
	    series, mark->time, mark->duration, f->opts.count_only);
	return 0;
}

int
pt_loop_finder_event(struct pt_loop_finder *f, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_frame_mark mark;
	struct name_facts *facts;
	uint32_t name;
	int status;

	if (event->kind != PT_BOOKMARK || event->time == PT_NO_TIME)
		return 0;
	name = pt_add_string(s, event->text);
	if (PT_GROW_ZERO(f->by_string, f->by_string_cap, (size_t)name + 1) ==
	    -1)
		return pt_nomem(e);
	facts = &f->by_string[name];
	if (!facts->known && learn_name(f, s, event->text, facts, e) == -1)
		return -1;
	if (pt_event_is_frame_mark(event, &mark)) {
		facts->series_name = name; /* "Camera 1" is not "Camera 2" */
		status = add_mark(f, &mark, facts, e);
	} else if (f->pattern != NULL || facts->hint == PT_HINT_FRAME) {
		status = add_instant(f, pt_thread_owner(s, event->thread),
		    event->time, facts, e);
	} else {
		return 0;
	}
	return status == -1 ? -1 : pay(f, s, e);
}

/* The thread for frames that have none: a main thread, else the busiest. */
static uint32_t
find_main_thread(const struct pt_loop_finder *f, const struct pt_section *s)
{
	uint32_t best = 0;
	int best_hint = -2;

	for (uint32_t id = 0; id < f->threads_cap; id++) {
		int hint;

		if (f->threads[id].busy == 0)
			continue;
		hint = pt_thread_hint(s, id);
		if (hint > best_hint ||
		    (hint == best_hint &&
			f->threads[id].busy > f->threads[best].busy)) {
			best = id;
			best_hint = hint;
		}
	}
	return best;
}

const struct pt_loop *
pt_loop_finder_end(
    struct pt_loop_finder *f, struct pt_section *s, struct pt_error *e)
{
	f->order = calloc((size_t)f->nseries + 1, sizeof(*f->order));
	if (f->order == NULL) {
		pt_nomem(e);
		return NULL;
	}
	if (pt_loop_series_rank(f->series, f->nseries, s, f->pattern != NULL,
		f->order, &f->nranked, e) == -1)
		return NULL;
	f->since = pt_section_get_int(s, PT_ATTR_WINDOW_START, INT64_MIN);
	f->until = pt_section_get_int(s, PT_ATTR_WINDOW_END, INT64_MAX);
	f->main_thread = find_main_thread(f, s);
	if (f->opts.takes_record && f->pattern == NULL &&
	    (f->recorded = pt_loop_record_get(s, &f->main, e)) != 0) {
		pt_loop_settle(&f->main, f->since, f->until);
		return f->recorded == -1 ? NULL : &f->main;
	}
	if (f->nranked == 0 || !f->series[f->order[0]].may_be_main ||
	    f->opts.count_only)
		return &f->main;
	f->unpaid += f->series[f->order[0]].count * sizeof(*f->main.frames);
	if (pay(f, s, e) == -1 || pt_loop_finder_get(f, 0, &f->main, e) == -1)
		return NULL;
	return &f->main;
}

bool
pt_loop_finder_took_record(const struct pt_loop_finder *f)
{
	return f->recorded == 1;
}

size_t
pt_loop_finder_count(const struct pt_loop_finder *f)
{
	return f->nranked;
}

struct pt_loop_info
pt_loop_finder_info(const struct pt_loop_finder *f, size_t index)
{
	const struct pt_loop_series *series = &f->series[f->order[index]];
	const bool lacks_thread =
	    series->kind != PT_LOOP_OF_SPANS && series->thread == 0;

	return (struct pt_loop_info){series->kind, series->name,
	    lacks_thread ? f->main_thread : series->thread,
	    pt_loop_series_frames(series), series->hint == PT_HINT_IDLE};
}

int
pt_loop_finder_get(const struct pt_loop_finder *f, size_t index,
    struct pt_loop *loop, struct pt_error *e)
{
	if (pt_loop_series_expand(f->series, f->order[index], loop, e) == -1)
		return -1;
	pt_loop_settle(loop, f->since, f->until);
	loop->thread = pt_loop_finder_info(f, index).thread;
	return 0;
}

bool
pt_loop_finder_warn_unmatched(
    const struct pt_loop_finder *f, const struct pt_diag *diag)
{
	return f->pattern != NULL && !f->matched &&
	    pt_pattern_warn_unmatched(f->pattern, "span", diag);
}

void
pt_loop_finder_begin(struct pt_loop_finder *f)
{
	for (uint32_t id = 1; id <= f->nseries; id++)
		pt_buf_free(&f->series[id].starts);
	for (size_t i = 0; i < PT_COUNT(f->by_thread); i++)
		pt_map_free(&f->by_thread[i]);
	pt_map_free(&f->by_parent);
	pt_loop_free(&f->main);
	free(f->by_frame);
	free(f->by_string);
	free(f->threads);
	free(f->series);
	free(f->order);
	*f = (struct pt_loop_finder){.opts = f->opts,
	    .pattern = f->pattern,
	    .whole_pattern = f->whole_pattern,
	    .matched = f->matched};
}

struct pt_loop_finder *
pt_loop_finder_new(const struct pt_loop_opts *opts, struct pt_error *e)
{
	struct pt_loop_finder *f = calloc(1, sizeof(*f));

	if (f == NULL) {
		pt_nomem(e);
		return NULL;
	}
	f->opts = *opts;
	if (opts->frame == NULL)
		return f;
	f->pattern = pt_pattern_new(opts->frame, opts->pattern_flags, e);
	if (f->pattern != NULL)
		f->whole_pattern = pt_pattern_new(
		    opts->frame, opts->pattern_flags | PT_PATTERN_EXACT, e);
	if (f->whole_pattern == NULL) {
		pt_loop_finder_free(f);
		return NULL;
	}
	return f;
}

void
pt_loop_finder_free(struct pt_loop_finder *f)
{
	if (f == NULL)
		return;
	pt_loop_finder_begin(f);
	pt_pattern_free(f->pattern);
	pt_pattern_free(f->whole_pattern);
	free(f);
}
