#include "transform/windows.h"

#include <stdlib.h>

#include "base/array.h"

/* How many windows are sorted in memory at a time. */
#define RUN_LENGTH ((size_t)64 << 10)

static const struct pt_window never = {INT64_MAX, INT64_MAX};

static uint64_t
count_of(const struct pt_spool *spool)
{
	return spool->size / sizeof(struct pt_window);
}

/* Window i of a run that ends before the index `end`. */
static struct pt_window
window_at(struct pt_spool *spool, uint64_t i, uint64_t end)
{
	struct pt_window window = never;

	if (i < end)
		pt_spool_read(
		    spool, i * sizeof(window), &window, sizeof(window));
	return spool->failed ? never : window;
}

/* Widen the window by one that starts no earlier, if the two meet. */
static bool
absorb(struct pt_window *window, struct pt_window later)
{
	if (later.start < window->start || later.start > window->end)
		return false;
	window->end = PT_MAX(window->end, later.end);
	return true;
}

/* Go on with a sorted run, whose last window, or `never`, is held back. */
static void
extend_run(struct pt_spool *to, struct pt_window *held, struct pt_window next)
{
	if (absorb(held, next))
		return;
	if (held->start < held->end)
		pt_spool_append(to, held, sizeof(*held));
	*held = next;
}

static void
end_run(struct pt_spool *to, struct pt_window held)
{
	if (held.start < held.end)
		pt_spool_append(to, &held, sizeof(held));
}

static int
by_start(const void *a, const void *b)
{
	const struct pt_window *x = a, *y = b;

	return PT_ORDER(x->start, y->start);
}

static int
save_run(struct pt_windows *w, struct pt_error *e)
{
	struct pt_window held = never;

	if (PT_GROW(w->run_ends, w->runs_cap, w->nruns + 1) == -1)
		return pt_nomem(e);
	qsort(w->fresh, w->nfresh, sizeof(*w->fresh), by_start);
	for (size_t i = 0; i < w->nfresh; i++)
		extend_run(&w->spool, &held, w->fresh[i]);
	end_run(&w->spool, held);
	w->run_ends[w->nruns++] = count_of(&w->spool);
	w->nfresh = 0;
	return pt_spool_check(&w->spool, e);
}

int
pt_windows_add(
    struct pt_windows *w, struct pt_window window, struct pt_error *e)
{
	if (window.start >= window.end ||
	    (w->nfresh > 0 && absorb(&w->fresh[w->nfresh - 1], window)))
		return 0;
	if (PT_GROW(w->fresh, w->fresh_cap, w->nfresh + 1) == -1)
		return pt_nomem(e);
	w->fresh[w->nfresh++] = window;
	return w->nfresh == RUN_LENGTH ? save_run(w, e) : 0;
}

/* Make one run of the two from i to middle and from there to end. */
static void
merge_runs(struct pt_spool *to, struct pt_spool *from, uint64_t i,
    uint64_t middle, uint64_t end)
{
	struct pt_window a = window_at(from, i, middle);
	struct pt_window b = window_at(from, middle, end), held = never;

	for (uint64_t j = middle; a.start < a.end || b.start < b.end;) {
		if (a.start <= b.start) {
			extend_run(to, &held, a);
			a = window_at(from, ++i, middle);
		} else {
			extend_run(to, &held, b);
			b = window_at(from, ++j, end);
		}
	}
	end_run(to, held);
}

static int
halve_runs(struct pt_windows *w, struct pt_error *e)
{
	struct pt_spool merged = {0};
	uint64_t start = 0;
	int status;

	for (size_t i = 0; i < w->nruns; i += 2) {
		uint64_t end = w->run_ends[PT_MIN(i + 1, w->nruns - 1)];

		merge_runs(&merged, &w->spool, start, w->run_ends[i], end);
		w->run_ends[i / 2] = count_of(&merged);
		start = end;
	}
	w->nruns = (w->nruns + 1) / 2;
	status = pt_spool_check(&w->spool, e);
	pt_spool_free(&w->spool);
	w->spool = merged;
	return status == -1 ? -1 : pt_spool_check(&w->spool, e);
}

int
pt_windows_settle(struct pt_windows *w, struct pt_error *e)
{
	if (w->nfresh > 0 && save_run(w, e) == -1)
		return -1;
	while (w->nruns > 1)
		if (halve_runs(w, e) == -1)
			return -1;
	return 0;
}

void
pt_windows_search(
    struct pt_windows *w, struct pt_window_cursor *c, int64_t time)
{
	struct pt_spool *spool = &w->spool;
	const uint64_t count = count_of(spool);
	uint64_t low = time < c->floor ? 0 : c->index, high = low;

	/*
	 * Time usually advances a little, so search with doubling steps before
	 * bisecting.
	 */
	for (uint64_t stride = 1;
	     high < count && window_at(spool, high, count).end <= time;
	     stride *= 2) {
		low = high + 1;
		high = PT_MIN(high + stride, count);
	}
	while (low < high) {
		uint64_t middle = low + (high - low) / 2;

		if (window_at(spool, middle, count).end <= time)
			low = middle + 1;
		else
			high = middle;
	}
	c->index = low;
	c->window = window_at(spool, low, count);
	c->floor = low == 0 ? INT64_MIN : window_at(spool, low - 1, count).end;
}

void
pt_windows_free(struct pt_windows *w)
{
	pt_spool_free(&w->spool);
	free(w->fresh);
	free(w->run_ends);
	*w = (struct pt_windows){0};
}
