#include "analysis/frametime_recur.h"

#include <stdlib.h>

#include "base/varint.h"

/* Three hitches must be evenly spaced to the frame; four or more, roughly. */
#define FEWEST_HITCHES 3
/* An interval is regular within this fraction of the median interval. */
#define TOLERANCE 20

/* The frames in which hitches began. */
struct hitches {
	size_t *frames;
	size_t count, cap;
};

size_t
pt_hitch_log_add(struct pt_hitch_log *log, size_t frame, int64_t self)
{
	const size_t before = log->entries.len;
	char *p = pt_buf_reserve(&log->entries, 2 * (size_t)PT_VARINT_MAX);

	if (p == NULL)
		return 0;
	p = pt_varint_put(p, frame - log->last);
	p = pt_varint_put(p, (uint64_t)self);
	log->entries.len = (size_t)(p - log->entries.p);
	log->last = frame;
	return log->entries.len - before;
}

/* Slow frames in a row are one hitch. Returns -1 if memory runs out. */
static int
find_hitches(const struct pt_buf *entries, pt_weight least, struct hitches *h)
{
	size_t frame = 0, latest = 0;

	for (const char *p = entries->p;
	     (size_t)(p - entries->p) < entries->len;) {
		frame += pt_varint_take(&p);
		if (pt_weight_of((int64_t)pt_varint_take(&p)) < least)
			continue;
		if (PT_GROW(h->frames, h->cap, h->count + 1) == -1)
			return -1;
		if (h->count == 0 || frame > latest + 1)
			h->frames[h->count++] = frame;
		latest = frame;
	}
	return entries->failed ? -1 : 0;
}

/* From hitch i to the next: in time, or in frames if the loop is NULL. */
static int64_t
interval(const struct hitches *h, const struct pt_loop *loop, size_t i)
{
	if (loop == NULL)
		return (int64_t)(h->frames[i + 1] - h->frames[i]);
	return pt_time_between(loop->frames[h->frames[i]].start,
	    loop->frames[h->frames[i + 1]].start);
}

/* Returns -1 if memory runs out. */
static int64_t
median_interval(const struct hitches *h, const struct pt_loop *loop)
{
	struct pt_series intervals = {0};
	int64_t median = 0;

	for (size_t i = 0; i + 1 < h->count && median == 0; i++)
		median = pt_series_add(&intervals, interval(h, loop, i));
	if (median == 0)
		median = pt_series_summarize(&intervals).median;
	pt_series_free(&intervals);
	return median;
}

/* Whether three intervals in four are within the slack of the usual one. */
static bool
is_regular(const struct hitches *h, const struct pt_loop *loop, int64_t usual,
    int64_t slack)
{
	size_t regular = 0;

	for (size_t i = 0; i + 1 < h->count; i++)
		regular += llabs(interval(h, loop, i) - usual) <= slack;
	return 4 * regular >= 3 * (h->count - 1);
}

static int
find_interval(const struct hitches *h, const struct pt_loop *loop,
    struct pt_recurrence *r, struct pt_error *e)
{
	int64_t frames;

	if (h->count < FEWEST_HITCHES)
		return 0;
	if ((frames = median_interval(h, NULL)) == -1 ||
	    (r->time = median_interval(h, loop)) == -1)
		return pt_nomem(e);
	r->count = h->count;
	r->frames = (uint64_t)frames;
	if ((r->is_exact = is_regular(h, NULL, frames, 0)))
		return 1;
	if (h->count == FEWEST_HITCHES)
		return 0;
	if (is_regular(h, NULL, frames, frames / TOLERANCE))
		return 1;
	r->frames = 0;
	return is_regular(h, loop, r->time, r->time / TOLERANCE);
}

int
pt_hitches_recur(const struct pt_hitch_log *log, pt_weight least,
    const struct pt_loop *loop, struct pt_recurrence *r, struct pt_error *e)
{
	struct hitches h = {0};
	const int found = find_hitches(&log->entries, least, &h) == -1 ?
	    pt_nomem(e) :
	    find_interval(&h, loop, r, e);

	free(h.frames);
	return found;
}
