#include "render/timeline_labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "model/attrs.h"
#include "model/loop_names.h"

/* The bytes of a name that are looked at. No box has room for more. */
#define NAME_BYTES 2000
/* The scale of frame times ends at this many usual frames. */
#define SCALE_FRAMES 3

struct pt_timeline_ticks
pt_timeline_ticks(const struct pt_timeline *t, size_t most)
{
	const pt_weight length = pt_time_between(t->since, t->until);
	pt_weight step = 1, first;

	/* The steps are 1, 2, 5, 10 and so on. */
	for (int i = 0; step * PT_MAX(most, 1) < length; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	step = PT_MIN(step, INT64_MAX);
	first = t->since / step * step;
	first += first < t->since ? step : 0;
	if (first >= t->until)
		return (struct pt_timeline_ticks){t->since, (int64_t)step, 0};
	return (struct pt_timeline_ticks){(int64_t)first, (int64_t)step,
	    (size_t)PT_MIN((t->until - first - 1) / step + 1, (pt_weight)most)};
}

struct pt_short
pt_timeline_time_label(const struct pt_timeline *t, int64_t time, int64_t step)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};
	const double largest =
	    fmax(fabs((double)t->since), fabs((double)t->until));
	struct pt_short label;
	int64_t scale = 1;
	size_t unit = 0;
	int places = 0;

	for (; unit + 1 < PT_COUNT(units) && largest > 1000 * (double)scale;
	     unit++)
		scale *= 1000;
	for (int64_t part = scale; part > step && part > 1; part /= 10)
		places++;
	snprintf(label.text, sizeof(label.text), "%.*Lf %s", places,
	    (long double)time / (long double)scale, units[unit]);
	return label;
}

void
pt_timeline_heading(struct pt_buf *b, const struct pt_timeline *t)
{
	const int64_t length = pt_time_between(t->since, t->until);
	const struct pt_timeline_row *row = t->rows;
	const struct pt_timeline_box *longest;
	uint64_t frames = 0;

	pt_buf_printf(b, "%s to %s (%s)",
	    pt_timeline_time_label(t, t->since, length / 100).text,
	    pt_timeline_time_label(t, t->until, length / 100).text,
	    pt_human_time(length).text);
	if (t->count == 0 || row->kind != PT_ROW_FRAMES || row->count == 0)
		return;
	longest = row->boxes;
	for (size_t i = 0; i < row->count; i++) {
		frames += row->boxes[i].count;
		if (row->boxes[i].longest > longest->longest)
			longest = &row->boxes[i];
	}
	pt_buf_printf(b, ", main loop %.*s: ",
	    PT_STR_ARG(pt_timeline_box_name(t, row, longest)));
	if (frames == 1)
		pt_buf_printf(b, "frame %" PRIu32, longest->id);
	else
		pt_buf_printf(b, "%s frames, worst #%" PRIu32 " (%s)",
		    pt_human_count(frames).text, longest->id,
		    pt_human_time(longest->longest).text);
}

static void
add_left_out(struct pt_buf *b, size_t start, uint64_t count, const char *what,
    const char *flag)
{
	if (count > 0)
		pt_buf_printf(b, "%s%s %s%s (%s)",
		    b->len == start ? "not shown: " : ", ",
		    pt_human_count(count).text, what, pt_plural(count), flag);
}

void
pt_timeline_left_out(struct pt_buf *b, const struct pt_timeline *t)
{
	const size_t start = b->len;
	uint32_t deeper = 0;

	for (size_t i = 0; i < t->count; i++)
		deeper = PT_MAX(deeper, t->rows[i].deeper);
	add_left_out(b, start, deeper, "deeper lane", "--depth");
	add_left_out(b, start, t->more_tracks, "more track", "-n");
	add_left_out(b, start, t->more_counters, "more counter", "-n");
}

bool
pt_timeline_starts_thread(const struct pt_timeline *t, size_t i)
{
	const struct pt_timeline_row *row = &t->rows[i];

	if (row->thread != 0)
		return i == 0 || row[-1].thread != row->thread;
	return (row->kind == PT_ROW_SPANS || row->kind == PT_ROW_SAMPLES) &&
	    (i == 0 || row[-1].kind < PT_ROW_SPANS);
}

void
pt_timeline_thread_label(
    struct pt_buf *b, const struct pt_timeline *t, size_t i)
{
	const struct pt_section *s = t->section;
	const uint32_t id = t->rows[i].thread, name = s->threads[id].name;
	const struct pt_str tid =
	    pt_attr_get(pt_string(s, s->threads[id].attrs), PT_ATTR_TID);
	struct pt_buf scratch = {0};
	bool shared = false;

	pt_buf_add(b, pt_utf8_cut(pt_thread_name(s, id, &scratch), NAME_BYTES));
	pt_buf_free(&scratch);
	for (uint32_t other = 1; name != 0 && !shared && other <= s->nthreads;
	     other++)
		shared = s->threads[other].name == name &&
		    pt_thread_owner(s, other) != id;
	if (shared && tid.p != NULL)
		pt_buf_printf(b, " (%.*s)", PT_STR_ARG(tid));
}

void
pt_timeline_row_label(struct pt_buf *b, const struct pt_timeline *t, size_t i)
{
	const struct pt_timeline_row *row = &t->rows[i];
	const struct pt_section *s = t->section;
	const bool follows = i > 0 && row[-1].thread == row->thread;

	if (row->kind == PT_ROW_FRAMES)
		pt_buf_add(b, PT_STR("frames"));
	else if (row->kind == PT_ROW_BOOKMARKS)
		pt_buf_add(b, PT_STR("bookmarks"));
	else if (row->kind == PT_ROW_WAITS)
		pt_buf_add(b, PT_STR("waits"));
	else if (row->kind >= PT_ROW_COUNTER)
		pt_buf_add(
		    b, pt_utf8_cut(pt_node_name(s, row->name), NAME_BYTES));
	else if (follows && row[-1].kind == row->kind &&
	    row[-1].track == row->track)
		return;
	else if (pt_thread_is_track(s, row->track))
		pt_buf_printf(b, "%s %" PRId64,
		    pt_thread_is_async(s, row->track) ? "async" : "track",
		    pt_attr_int(pt_string(s, s->threads[row->track].attrs),
			PT_ATTR_TRACK, 0));
	else if (follows && row[-1].kind == PT_ROW_SPANS &&
	    row->kind == PT_ROW_SAMPLES)
		pt_buf_add(b, PT_STR("samples"));
}

void
pt_timeline_box_label(struct pt_buf *b, const struct pt_timeline *t,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	if (row->kind == PT_ROW_FRAMES)
		pt_buf_printf(b, "#%" PRIu32, box->id);
	else
		pt_buf_add(b,
		    pt_utf8_cut(pt_timeline_box_name(t, row, box), NAME_BYTES));
}

struct pt_short
pt_timeline_value(double value)
{
	struct pt_short text;

	if (fabs(value) < 1e18 &&
	    (value == round(value) || fabs(value) >= 1000))
		return pt_human(pt_weight_of(llround(value)), PT_UNIT_COUNT);
	snprintf(text.text, sizeof(text.text), "%.4g", value);
	return text;
}

void
pt_timeline_range(struct pt_buf *b, const struct pt_timeline_row *row)
{
	if (!isnan(row->min))
		pt_buf_printf(b, "%s", pt_timeline_value(row->min).text);
	if (row->max > row->min)
		pt_buf_printf(b, " to %s", pt_timeline_value(row->max).text);
}

double
pt_timeline_level(const struct pt_timeline_row *row, double value)
{
	/* Halving keeps the difference of two doubles finite. */
	const double range = row->max / 2 - row->min / 2;

	return range > 0 ? (value / 2 - row->min / 2) / range : 0;
}

double
pt_timeline_extreme(const struct pt_timeline_box *box, double before)
{
	return before - box->min > box->max - before ? box->min : box->max;
}

double
pt_timeline_density(const struct pt_timeline *t,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	if (row->kind == PT_ROW_FRAMES)
		return fmin(1,
		    (double)box->longest /
			(SCALE_FRAMES * (double)PT_MAX(t->usual_frame, 1)));
	return fmin(1,
	    (double)box->busy * t->cells /
		(double)pt_time_between(t->since, t->until));
}

size_t
pt_timeline_run_end(
    const struct pt_timeline *t, const struct pt_timeline_row *row, size_t i)
{
	const struct pt_timeline_box *boxes = row->boxes;
	const struct pt_str name = pt_timeline_box_name(t, row, &boxes[i]);

	for (i++; i < row->count && boxes[i - 1].is_mark && boxes[i].is_mark &&
	     boxes[i].first == boxes[i - 1].first + 1 &&
	     pt_timeline_box_name(t, row, &boxes[i]).p == name.p;
	     i++)
		continue;
	return i;
}

struct pt_timeline_color
pt_timeline_color(const struct pt_timeline *t,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	/* Red is kept for slow frames and waits, and grey for idle spans. */
	static const struct pt_timeline_color
	    grey = {0xc9ced6, 250, 7},
	    red = {0xf28b82, 210, 1}, amber = {0xe8a317, 214, 3},
	    blue = {0x6b9bd8, 68, 6},
	    colors[] = {{0x8ec1f0, 111, 6}, {0x9bd6a0, 114, 2},
		{0xf7c77e, 222, 3}, {0xc3aef0, 183, 5}, {0x86d5cf, 116, 6},
		{0xf2b0d0, 218, 5}, {0xd3dd85, 186, 2}, {0xf9b38c, 216, 3},
		{0xaab6f5, 147, 6}, {0xb5e3c6, 151, 2}, {0xe2c39f, 180, 3},
		{0xa9dcf5, 153, 6}};
	struct pt_str name;

	if (row->kind == PT_ROW_FRAMES)
		return box->longest / 2 > t->usual_frame ? red : grey;
	if (row->kind == PT_ROW_WAITS)
		return red;
	if (row->kind == PT_ROW_COUNTER)
		return blue;
	if (row->kind == PT_ROW_BOOKMARKS || row->kind == PT_ROW_TEXTS)
		return amber;
	name = pt_utf8_cut(pt_timeline_box_name(t, row, box), NAME_BYTES);
	if (row->kind == PT_ROW_SPANS && pt_name_hint(name) == PT_HINT_IDLE)
		return grey;
	return colors[pt_hash(name.p, name.len) % PT_COUNT(colors)];
}
