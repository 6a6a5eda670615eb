/*
 * A span that crosses the edge of a window is cut into pieces. Its time values
 * are divided among the pieces by its self time in each: the time when it was
 * open and no child was. That is known only when it closes, after its children.
 * So records wait in a queue meanwhile, and the sums go to a spool, the ledger.
 */
#include "transform/clip.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/frame_mark.h"
#include "transform/record_queue.h"
#include "transform/stage.h"

/* An entry of the ledger. A piece's tag in the queue is its offset plus 1. */
struct piece {
	int64_t from, to; /* the span's self time up to each end of the piece */
	uint64_t all_at;  /* where the ledger has all of its self time */
	uint64_t has_start;
};

/* An open span that crosses an edge. Those around it do so too. */
struct cut {
	struct pt_sample span; /* owns its values; its attrs follow them */
	size_t nvalues;
	int64_t self;
	struct piece piece;
	uint64_t piece_at;
};

/* One thread's progress through time. */
struct thread_state {
	struct pt_window_cursor cursor;
	struct cut *cuts; /* outermost first */
	size_t depth, cap;
	size_t pieces;     /* how many of them have a piece of this window */
	bool inside;       /* the window has opened; kept up while depth > 0 */
	int64_t accounted; /* self time has been counted up to here */
	int64_t last_start;
};

struct clip {
	struct pt_stage stage;
	struct pt_windows *windows;
	struct pt_window_cursor loose;      /* for all but spans */
	struct thread_state *thread_states; /* by thread */
	size_t nthread_states, thread_states_cap;
	int64_t latest; /* the last time of any sample */
	size_t open_cuts;
	bool holding; /* records go to the queue */
	struct pt_record_queue queue;
	struct pt_spool ledger;
};

int
pt_fail_untimed(const struct pt_section *s, struct pt_error *e)
{
	return pt_fail(e,
	    "%s: its samples have no times, which --since, --until, --during and --frame-no need",
	    pt_section_source(s));
}

static int
fail_span(const struct pt_section *s, const struct pt_sample *span,
    const char *fault, struct pt_error *e)
{
	return pt_fail(e,
	    "%s: the span of %.*s at %s %s; a thread's spans must nest, in order of start",
	    pt_section_source(s), PT_STR_ARG(pt_node_name(s, span->node)),
	    pt_exact_time(span->time).text, fault);
}

static int64_t
end_of(const struct pt_sample *span)
{
	return span->time + span->duration;
}

/*
 * The part of the value up to some of the self time. Parts differ by whole
 * units.
 */
static pt_weight
prorate(pt_weight value, int64_t some, int64_t all)
{
	if (some == all)
		return value;
	return (pt_weight)pt_weight_whole(value) * some / all * PT_WEIGHT_ONE;
}

/* Give a piece its values. What is not a time counts where the span starts. */
static int
revise_piece(struct pt_record_queue *queue, const struct pt_section *s,
    struct pt_sample *r, uint64_t tag, struct pt_error *e)
{
	struct clip *c = PT_OWNER(queue, struct clip, queue);
	struct piece piece;
	int64_t all;

	pt_spool_read(&c->ledger, tag - 1, &piece, sizeof(piece));
	pt_spool_read(&c->ledger, piece.all_at, &all, sizeof(all));
	for (size_t i = 0; i < s->nmetrics; i++) {
		pt_weight *value = &r->values[i];

		if (s->metrics[i].kind == PT_UNIT_TIME && all > 0)
			*value = prorate(*value, piece.to, all) -
			    prorate(*value, piece.from, all);
		else if (!piece.has_start)
			*value = 0;
	}
	return pt_spool_check(&c->ledger, e);
}

/* Count the time up to now as self time of the innermost cut span. */
static void
account(struct thread_state *thread_state, int64_t now)
{
	if (now <= thread_state->accounted)
		return;
	thread_state->cuts[thread_state->depth - 1].self +=
	    now - thread_state->accounted;
	thread_state->accounted = now;
}

/* Queue a piece of this window for each cut span that lacks one. */
static void
start_pieces(struct clip *c, struct thread_state *thread_state)
{
	const struct pt_window window = thread_state->cursor.window;

	for (; thread_state->pieces < thread_state->depth;
	     thread_state->pieces++) {
		struct cut *cut = &thread_state->cuts[thread_state->pieces];
		struct pt_sample r = cut->span;

		cut->piece.has_start = r.time >= window.start;
		cut->piece.from = cut->self;
		cut->piece_at =
		    pt_spool_reserve(&c->ledger, sizeof(cut->piece));
		r.time = PT_MAX(r.time, window.start);
		r.duration = PT_MIN(end_of(&cut->span), window.end) - r.time;
		pt_record_queue_sample(
		    &c->queue, &r, cut->nvalues, cut->piece_at + 1);
	}
}

/* End the pieces of all but the outermost few cuts. */
static void
end_pieces(struct clip *c, struct thread_state *thread_state, size_t few)
{
	while (thread_state->pieces > few) {
		struct cut *cut = &thread_state->cuts[--thread_state->pieces];

		cut->piece.to = cut->self;
		pt_spool_write(
		    &c->ledger, cut->piece_at, &cut->piece, sizeof(cut->piece));
	}
}

static void
close_cut(struct clip *c, struct thread_state *thread_state)
{
	struct cut *cut = &thread_state->cuts[thread_state->depth - 1];

	account(thread_state, end_of(&cut->span));
	end_pieces(c, thread_state, --thread_state->depth);
	pt_spool_write(
	    &c->ledger, cut->piece.all_at, &cut->self, sizeof(cut->self));
	free(cut->span.values);
	c->open_cuts--;
}

static void
cross_edge(struct clip *c, struct thread_state *thread_state, int64_t edge)
{
	account(thread_state, edge);
	if (thread_state->inside) {
		end_pieces(c, thread_state, 0);
		pt_windows_seek(c->windows, &thread_state->cursor, edge);
	} else {
		for (size_t i = 0; i < thread_state->pieces; i++)
			thread_state->cuts[i].piece.from =
			    thread_state->cuts[i].self;
		start_pieces(c, thread_state);
	}
	thread_state->inside = !thread_state->inside;
}

/* Go through the ends of cuts and the edges of windows, up to the time. */
static void
advance(struct clip *c, struct thread_state *thread_state, int64_t time)
{
	while (thread_state->depth > 0) {
		const struct pt_window *window = &thread_state->cursor.window;
		const int64_t edge =
		    thread_state->inside ? window->end : window->start;
		const int64_t end =
		    end_of(&thread_state->cuts[thread_state->depth - 1].span);

		if (PT_MIN(end, edge) > time) {
			account(thread_state, time);
			return;
		}
		if (end <= edge)
			close_cut(c, thread_state);
		else
			cross_edge(c, thread_state, edge);
	}
}

static int
open_cut(struct clip *c, struct thread_state *thread_state,
    struct pt_section *s, const struct pt_sample *span, struct pt_error *e)
{
	const size_t values = s->nmetrics * sizeof(pt_weight),
		     cap = thread_state->cap;
	const size_t attrs = span->attrs == NULL ? 0 : strlen(span->attrs) + 1;
	struct cut cut = {.span = *span, .nvalues = s->nmetrics};

	if (thread_state->depth > 0 &&
	    end_of(span) >
		end_of(&thread_state->cuts[thread_state->depth - 1].span))
		return fail_span(s, span, "ends after its parent", e);
	if (PT_GROW(thread_state->cuts, thread_state->cap,
		thread_state->depth + 1) == -1)
		return pt_nomem(e);
	if (!pt_section_charge(
		s, (thread_state->cap - cap) * (sizeof(cut) + values)))
		return pt_stage_check(s, e);
	if ((cut.span.values = malloc(values + attrs + 1)) == NULL)
		return pt_nomem(e);
	memcpy(cut.span.values, span->values, values);
	if (span->attrs != NULL)
		cut.span.attrs =
		    memcpy(cut.span.values + s->nmetrics, span->attrs, attrs);
	cut.piece.all_at = pt_spool_reserve(&c->ledger, sizeof(cut.self));
	thread_state->cuts[thread_state->depth++] = cut;
	thread_state->inside = span->time >= thread_state->cursor.window.start;
	thread_state->accounted = span->time;
	c->open_cuts++;
	start_pieces(c, thread_state);
	return 0;
}

enum place {
	OUTSIDE,
	INSIDE,
	ACROSS
};

/* Advance the thread to the span, and say where that lies among the windows. */
static inline enum place
place_span(struct clip *c, struct thread_state *thread_state,
    const struct pt_sample *span)
{
	const struct pt_window *window = &thread_state->cursor.window;
	const int64_t end = end_of(span);

	thread_state->last_start = span->time;
	advance(c, thread_state, span->time);
	if (thread_state->depth == 0)
		pt_windows_seek(c->windows, &thread_state->cursor, span->time);
	if (end > (span->time < window->start ? window->start : window->end))
		return ACROSS;
	thread_state->accounted = PT_MAX(thread_state->accounted, end);
	return span->time >= window->start && span->time < window->end ?
	    INSIDE :
	    OUTSIDE;
}

/*
 * No window can end after INT64_MAX, so an instant there counts as just before
 * it.
 */
static bool
holds_instant(struct clip *c, int64_t time)
{
	time = PT_MIN(time, INT64_MAX - 1);
	pt_windows_seek(c->windows, &c->loose, time);
	return time >= c->loose.window.start && time < c->loose.window.end;
}

/* An enum place, or -1. */
static inline int
place_sample(struct clip *c, const struct pt_section *s,
    const struct pt_sample *r, struct pt_error *e)
{
	struct thread_state *thread_state = &c->thread_states[r->thread];

	if (r->time == PT_NO_TIME)
		return pt_fail_untimed(s, e);
	if (!pt_is_span(r) || r->time == INT64_MAX)
		return holds_instant(c, r->time) ? INSIDE : OUTSIDE;
	if (r->time < thread_state->last_start)
		return fail_span(s, r, "follows one that starts later", e);
	return (int)place_span(c, thread_state, r);
}

static int
add_thread_states(
    struct clip *c, const struct pt_section *s, struct pt_error *e)
{
	if (PT_GROW(c->thread_states, c->thread_states_cap,
		(size_t)s->nthreads + 1) == -1)
		return pt_nomem(e);
	while (c->nthread_states <= s->nthreads)
		c->thread_states[c->nthread_states++] =
		    (struct thread_state){.last_start = INT64_MIN};
	return 0;
}

/* Pass on what was held, if every piece in it now has its values. */
static int
release(struct clip *c, struct pt_section *s, struct pt_error *e)
{
	if (pt_spool_check(&c->windows->spool, e) == -1 ||
	    pt_record_queue_check(&c->queue, e) == -1)
		return -1;
	if (!c->holding || c->open_cuts > 0)
		return 0;
	if (pt_record_queue_flush(&c->queue, s, c->stage.next, e) == -1)
		return -1;
	pt_spool_clear(&c->ledger);
	c->holding = false;
	return 0;
}

static int
clip_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct clip *c = (struct clip *)sink;
	size_t kept = 0; /* those before anything is held */

	if (add_thread_states(c, s, e) == -1)
		return -1;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		int place = place_sample(c, s, r, e);

		if (place == -1 ||
		    (place == ACROSS &&
			open_cut(c, &c->thread_states[r->thread], s, r, e) ==
			    -1))
			return -1;
		c->latest =
		    PT_MAX(c->latest, pt_is_span(r) ? end_of(r) : r->time);
		c->holding |= place == ACROSS;
		if (place == INSIDE && c->holding)
			pt_record_queue_sample(&c->queue, r, s->nmetrics, 0);
		else if (place == INSIDE)
			samples[kept++] = *r;
	}
	if (pt_sink_samples(c->stage.next, s, samples, kept, e) == -1)
		return -1;
	return release(c, s, e);
}

static int
keep_event(struct clip *c, struct pt_section *s, const struct pt_event *event,
    struct pt_error *e)
{
	if (!c->holding)
		return pt_sink_event(c->stage.next, s, event, e);
	pt_record_queue_event(&c->queue, event);
	return pt_record_queue_check(&c->queue, e);
}

static int
clip_wait(struct clip *c, struct pt_section *s, const struct pt_event *wait,
    struct pt_error *e)
{
	const struct pt_window *window = &c->loose.window;
	struct pt_event piece = *wait;
	int64_t end;

	if (__builtin_add_overflow(wait->time, wait->duration, &end))
		end = INT64_MAX;
	for (int64_t time = wait->time; time < end; time = window->end) {
		pt_windows_seek(c->windows, &c->loose, time);
		if (window->start >= end)
			break;
		piece.time = PT_MAX(time, window->start);
		piece.duration = PT_MIN(end, window->end) - piece.time;
		if (keep_event(c, s, &piece, e) == -1)
			return -1;
	}
	return 0;
}

static int
clip_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct clip *c = (struct clip *)sink;

	if (event->kind == PT_EXTRA || pt_event_is_frame_mark(event, NULL))
		return keep_event(c, s, event, e);
	if (event->time == PT_NO_TIME)
		return 0;
	if (event->kind == PT_WAIT && event->duration > 0)
		return clip_wait(c, s, event, e);
	return holds_instant(c, event->time) ? keep_event(c, s, event, e) : 0;
}

static void
free_thread_states(struct clip *c)
{
	while (c->nthread_states > 0) {
		struct thread_state *thread_state =
		    &c->thread_states[--c->nthread_states];

		while (thread_state->depth > 0)
			free(thread_state->cuts[--thread_state->depth]
				 .span.values);
		free(thread_state->cuts);
	}
}

/* Record how much of the capture's time is left, for rates per second. */
static int
note_window(struct clip *c, struct pt_section *s, struct pt_error *e)
{
	const int64_t duration =
	    pt_section_get_int(s, PT_ATTR_DURATION, c->latest);
	const int64_t end = pt_section_get_int(s, PT_ATTR_WINDOW_END, duration);
	int64_t time =
	    PT_MAX(pt_section_get_int(s, PT_ATTR_WINDOW_START, 0), 0);
	int64_t first = time, length = 0;
	struct pt_window_cursor cursor = {0};

	while (time < end) {
		pt_windows_seek(c->windows, &cursor, time);
		if (cursor.window.start >= end)
			break;
		time = PT_MAX(time, cursor.window.start);
		if (length == 0)
			first = time;
		length += PT_MIN(end, cursor.window.end) - time;
		time = PT_MIN(end, cursor.window.end);
	}
	pt_section_set_int(s, PT_ATTR_WINDOW,
	    PT_MIN(length, pt_section_get_int(s, PT_ATTR_WINDOW, length)));
	pt_section_set_int(s, PT_ATTR_WINDOW_START, first);
	pt_section_set_int(s, PT_ATTR_WINDOW_END, time);
	c->latest = 0;
	return pt_stage_check(s, e);
}

static int
clip_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct clip *c = (struct clip *)sink;

	for (size_t i = 0; i < c->nthread_states; i++)
		advance(c, &c->thread_states[i], INT64_MAX);
	free_thread_states(c);
	c->loose = (struct pt_window_cursor){0};
	if (note_window(c, s, e) == -1 || release(c, s, e) == -1)
		return -1;
	return pt_stage_end(sink, s, e);
}

static void
clip_free(struct pt_sink *sink)
{
	struct clip *c = (struct clip *)sink;

	free_thread_states(c);
	free(c->thread_states);
	pt_record_queue_free(&c->queue);
	pt_spool_free(&c->ledger);
	free(c);
}

struct pt_sink *
pt_clip_stage(
    struct pt_windows *windows, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = clip_samples,
	    .event = clip_event,
	    .end = clip_end,
	    .finish = pt_stage_finish,
	    .free = clip_free};
	struct clip *c = pt_stage_new(&ops, sizeof(*c), next, e);

	if (c == NULL)
		return NULL;
	c->windows = windows;
	c->queue.revise = revise_piece;
	return &c->stage.sink;
}
