#include "analysis/timeline_build.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/counters.h"
#include "model/attrs.h"
#include "model/budget.h"

/* How many frames to look at for the usual frame's time. */
#define USUAL_FRAMES 255

static void
choose_window(struct pt_timeline *t, const struct pt_timeline_opts *opts,
    int64_t start, int64_t end)
{
	const int64_t since = pt_section_get_int(
			  t->section, PT_ATTR_WINDOW_START, PT_NO_TIME),
		      until = pt_section_get_int(
			  t->section, PT_ATTR_WINDOW_END, PT_NO_TIME);

	if (since != PT_NO_TIME && since < until) {
		start = start == PT_NO_TIME ? since : PT_MIN(start, since);
		end = PT_MAX(end, until);
	} else if (start == PT_NO_TIME) {
		start = end = 0;
	}
	t->since = opts->since != PT_NO_TIME ? opts->since : start;
	t->since = PT_MIN(t->since, INT64_MAX - 1);
	t->until = opts->until != PT_NO_TIME ? opts->until : end;
	t->until = PT_MAX(t->until, t->since + 1);
}

int
pt_timeline_build_begin(struct pt_timeline_builder *b, struct pt_section *s,
    const struct pt_timeline_opts *opts, int64_t start, int64_t end,
    struct pt_error *e)
{
	struct pt_timeline *t = calloc(1, sizeof(*t));

	*b = (struct pt_timeline_builder){.timeline = t, .opts = *opts};
	if (t == NULL)
		return pt_nomem(e);
	t->section = pt_section_hold(s);
	t->cells = PT_MAX(PT_MIN(opts->cells, PT_TIMELINE_MAX_CELLS), 1);
	choose_window(t, opts, start, end);
	b->cell_time = (pt_time_between(t->since, t->until) - 1) / t->cells + 1;
	return 0;
}

void
pt_timeline_build_free(struct pt_timeline_builder *b)
{
	for (size_t i = 0; i < PT_COUNT(b->rows); i++)
		pt_map_free(&b->rows[i]);
	pt_timeline_free(b->timeline);
	b->timeline = NULL;
}

/* Count more memory. After this has failed once, nothing more is added. */
static bool
charge(struct pt_timeline_builder *b, size_t bytes)
{
	b->bytes += bytes;
	b->failed |= b->bytes > b->timeline->section->max_bytes;
	return !b->failed;
}

/* The key is a lane, or the name of a counter. */
static struct pt_timeline_row *
find_row(struct pt_timeline_builder *b, enum pt_timeline_kind kind,
    uint32_t track, uint32_t key)
{
	struct pt_timeline *t = b->timeline;
	const uint32_t id = pt_map_get(&b->rows[kind], pt_pair(track, key));

	if (id != 0)
		return &t->rows[id - 1];
	if (!charge(b, sizeof(*t->rows) + PT_HASH_ENTRY_BYTES) ||
	    PT_GROW(t->rows, b->rows_cap, t->count + 1) == -1 ||
	    pt_map_put(&b->rows[kind], pt_pair(track, key),
		(uint32_t)t->count + 1) == -1) {
		b->failed = true;
		return &b->nowhere;
	}
	t->rows[t->count] = (struct pt_timeline_row){.kind = kind,
	    .thread = pt_thread_owner(t->section, track),
	    .track = track,
	    .lane = kind < PT_ROW_COUNTER ? key : 0,
	    .before = NAN,
	    .min = NAN,
	    .max = NAN,
	    .before_time = PT_NO_TIME};
	return &t->rows[t->count++];
}

struct pt_timeline_row *
pt_timeline_lane(struct pt_timeline_builder *b, enum pt_timeline_kind kind,
    uint32_t track, uint32_t lane)
{
	const uint32_t depth = b->opts.depth;
	struct pt_timeline_row *last;

	if (depth == 0 || lane < depth)
		return find_row(b, kind, track, lane);
	last = find_row(b, kind, track, depth - 1);
	last->deeper = PT_MAX(last->deeper, lane - depth + 1);
	return NULL;
}

/* How many boxes start at or before the cell. Usually all do. */
static inline size_t
boxes_up_to(const struct pt_timeline_row *row, uint32_t cell)
{
	size_t low = 0, high = row->count;

	if (high == 0 || row->boxes[high - 1].first <= cell)
		return high;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (row->boxes[middle].first <= cell)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void
insert(struct pt_timeline_builder *b, struct pt_timeline_row *row, size_t at,
    const struct pt_timeline_box *box)
{
	if (!charge(b, sizeof(*box)) ||
	    PT_GROW(row->boxes, row->cap, row->count + 1) == -1) {
		b->failed = true;
		return;
	}
	memmove(row->boxes + at + 1, row->boxes + at,
	    (row->count++ - at) * sizeof(*box));
	row->boxes[at] = *box;
}

/* A box gives up its last cell to a mark, so that the mark is always seen. */
void
pt_timeline_add_mark(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    const struct pt_timeline_box *mark)
{
	const size_t at = boxes_up_to(row, mark->first);

	if (at > 0) {
		struct pt_timeline_box *left = &row->boxes[at - 1];
		const uint32_t end = left->first + left->cells;

		if (end == mark->first + 1 && left->cells > 1) {
			left->cells--;
		} else if (end > mark->first) {
			pt_timeline_merge(left, mark);
			return;
		}
	}
	insert(b, row, at, mark);
}

/* Give the box the free cells from its start on. False if there are none. */
static bool
add_box(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    struct pt_timeline_box box)
{
	const struct pt_timeline *t = b->timeline;
	uint32_t first = (uint32_t)lround(pt_timeline_position(t, box.start)),
		 end = (uint32_t)lround(pt_timeline_position(t, box.end));
	const size_t at = boxes_up_to(row, first);

	if (at > 0)
		first = PT_MAX(
		    first, row->boxes[at - 1].first + row->boxes[at - 1].cells);
	if (at < row->count)
		end = PT_MIN(end, row->boxes[at].first);
	if (end <= first)
		return false;
	box.first = first;
	box.cells = end - first;
	box.is_mark = false;
	insert(b, row, at, &box);
	return true;
}

void
pt_timeline_add(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    uint32_t id, int64_t start, int64_t end)
{
	const struct pt_timeline *t = b->timeline;
	const int64_t shown =
	    pt_time_between(PT_MAX(start, t->since), PT_MIN(end, t->until));
	const struct pt_timeline_box mark = {
	    .first = pt_timeline_cell(t, start),
	    .cells = 1,
	    .is_mark = true,
	    .id = id,
	    .start = start,
	    .end = end,
	    .count = 1,
	    .busy = shown,
	    .longest = shown};

	if (shown < b->cell_time || !add_box(b, row, mark))
		pt_timeline_add_mark(b, row, &mark);
}

/* Only the first text of a cell is kept. */
static void
add_text(struct pt_timeline_builder *b, struct pt_timeline_row *row,
    const struct pt_event *event)
{
	struct pt_timeline *t = b->timeline;
	uint32_t id = 0;

	if (pt_timeline_box_at(row, pt_timeline_cell(t, event->time)) == NULL &&
	    (!charge(b, event->text.len) ||
		pt_strings_add(&t->texts, event->text, &id) == -1))
		b->failed = true;
	pt_timeline_add(b, row, id, event->time, event->time);
}

struct pt_timeline_row *
pt_timeline_counter(struct pt_timeline_builder *b, enum pt_timeline_kind kind,
    uint32_t thread, uint32_t node)
{
	const struct pt_section *s = b->timeline->section;
	struct pt_timeline_row *row = find_row(
	    b, kind, pt_thread_owner(s, thread), pt_node_frame(s, node)->name);

	row->name = node;
	return row;
}

void
pt_timeline_add_value(struct pt_timeline_builder *b,
    struct pt_timeline_row *row, int64_t time, double value)
{
	struct pt_timeline_box *box;
	uint32_t cell;
	size_t at;

	if (time < b->timeline->since) {
		if (time >= row->before_time) {
			row->before_time = time;
			row->before = value;
		}
		return;
	}
	cell = pt_timeline_cell(b->timeline, time);
	at = boxes_up_to(row, cell);

	if (at == 0 || row->boxes[at - 1].first != cell) {
		insert(b, row, at,
		    &(struct pt_timeline_box){.first = cell,
			.cells = 1,
			.is_mark = true,
			.start = time,
			.end = time,
			.count = 1,
			.min = value,
			.max = value,
			.last = value});
		return;
	}
	box = &row->boxes[at - 1];
	if (time >= box->end) {
		box->end = time;
		box->last = value;
	}
	box->start = PT_MIN(box->start, time);
	box->min = PT_MIN(box->min, value);
	box->max = PT_MAX(box->max, value);
	box->count++;
}

double
pt_timeline_event_value(const struct pt_event *event)
{
	return event->kind == PT_COUNTER ? pt_counter_value(event) : NAN;
}

void
pt_timeline_add_event(
    struct pt_timeline_builder *b, const struct pt_event *event, double number)
{
	const struct pt_timeline *t = b->timeline;
	const int64_t time = event->time,
		      end = pt_time_after(
			  time, event->kind == PT_WAIT ? event->duration : 0);
	const bool shown = pt_timeline_shows(t, time, end);
	struct pt_timeline_row *row;

	if (!isnan(number)) {
		if (time <= t->until)
			pt_timeline_add_value(b,
			    pt_timeline_counter(
				b, PT_ROW_COUNTER, event->thread, event->node),
			    time, number);
		return;
	}
	if (!shown && !b->opts.keep_empty)
		return;
	if (event->kind == PT_COUNTER)
		row = pt_timeline_counter(
		    b, PT_ROW_TEXTS, event->thread, event->node);
	else
		row = find_row(b,
		    event->kind == PT_WAIT ? PT_ROW_WAITS : PT_ROW_BOOKMARKS,
		    pt_thread_owner(t->section, event->thread), 0);
	if (shown && event->kind == PT_WAIT)
		pt_timeline_add(b, row, 0, time, end);
	else if (shown)
		add_text(b, row, event);
}

int64_t
pt_timeline_nest(struct pt_timeline_nest *n, const struct pt_section *s,
    const struct pt_sample *span)
{
	while (
	    n->depth > 0 && !pt_timeline_holds(&n->open[n->depth - 1], s, span))
		n->depth--;
	if (pt_timeline_is_hidden(
		n->depth > 0 ? &n->open[n->depth - 1] : NULL, s, span->node))
		return PT_LANE_HIDDEN;
	if (PT_GROW(n->open, n->cap, n->depth + 1) == -1)
		return PT_LANE_NO_MEMORY;
	n->open[n->depth] = (struct pt_timeline_open){
	    span->time, span->time + span->duration, span->node};
	return (int64_t)n->depth++;
}

/* The median of some frames that are spread over the whole loop. */
static int64_t
usual_frame(const struct pt_loop *loop)
{
	const size_t count = PT_MIN(loop->count, USUAL_FRAMES);
	int64_t times[USUAL_FRAMES];

	for (size_t i = 0; i < count; i++)
		times[i] = loop->frames[i * loop->count / count].duration;
	qsort(times, count, sizeof(*times), pt_compare_int64);
	return times[count / 2];
}

static void
add_frames(struct pt_timeline_builder *b, const struct pt_loop *loop)
{
	struct pt_timeline *t = b->timeline;
	/* A section that --frame-no has cut says which frame it holds. */
	const uint32_t first = loop->count > 1 ?
	    0 :
	    (uint32_t)pt_section_get_int(t->section, PT_ATTR_FRAME, 0);

	t->loop_name = loop->name;
	t->worst_frame = first + (uint32_t)loop->worst;
	t->usual_frame = usual_frame(loop);
	if (b->opts.keep_empty)
		find_row(b, PT_ROW_FRAMES, 0, 0);
	for (size_t i = pt_loop_search(loop, t->since);
	     i < loop->count && loop->frames[i].start < t->until; i++) {
		const int64_t start = loop->frames[i].start,
			      end = pt_time_after(
				  start, loop->frames[i].duration);

		if (pt_timeline_shows(t, start, end))
			pt_timeline_add(b, find_row(b, PT_ROW_FRAMES, 0, 0),
			    first + (uint32_t)i, start, end);
	}
}

static int
compare_threads(const struct pt_timeline_builder *b, uint32_t x, uint32_t y)
{
	const struct pt_section *s = b->timeline->section;
	const struct pt_thread *a = &s->threads[x], *c = &s->threads[y];
	const uint32_t first =
	    b->opts.loop == NULL ? 0 : pt_thread_owner(s, b->opts.loop->thread);
	int order;

	if (x == 0 || y == 0)
		return x == 0 ? -1 : 1;
	if (x == first || y == first)
		return x == first ? -1 : 1;
	order = pt_str_compare_natural(
	    pt_string(s, a->name), pt_string(s, c->name));
	if (order == 0)
		order = pt_str_compare_natural(
		    pt_string(s, a->attrs), pt_string(s, c->attrs));
	return order != 0 ? order : PT_ORDER(x, y);
}

static int64_t
track_number(const struct pt_section *s, uint32_t track)
{
	return pt_attr_int(
	    pt_string(s, s->threads[track].attrs), PT_ATTR_TRACK, 0);
}

static int
compare_rows(const void *left, const void *right, void *builder)
{
	const struct pt_timeline_builder *b = builder;
	const struct pt_section *s = b->timeline->section;
	const struct pt_timeline_row *x = left, *y = right;

	if (x->thread != y->thread)
		return compare_threads(b, x->thread, y->thread);
	if (x->kind != y->kind)
		return x->kind < y->kind ? -1 : 1;
	if (x->kind >= PT_ROW_COUNTER)
		return pt_str_compare_natural(
		    pt_node_name(s, x->name), pt_node_name(s, y->name));
	if (x->track == y->track)
		return PT_ORDER(x->lane, y->lane);
	if (track_number(s, x->track) != track_number(s, y->track))
		return track_number(s, x->track) < track_number(s, y->track) ?
		    -1 :
		    1;
	return x->track < y->track ? -1 : 1;
}

static void
find_range(struct pt_timeline_row *row)
{
	row->min = row->max = row->before;
	for (size_t i = 0; i < row->count; i++) {
		row->min = fmin(row->min, row->boxes[i].min);
		row->max = fmax(row->max, row->boxes[i].max);
	}
}

struct pt_timeline *
pt_timeline_build_end(struct pt_timeline_builder *b, struct pt_error *e)
{
	struct pt_timeline *t = b->timeline;

	if (b->opts.loop != NULL && b->opts.loop->count > 0)
		add_frames(b, b->opts.loop);
	if (b->failed) {
		if (pt_budget_check(t->section, b->bytes, e) == 0)
			pt_nomem(e);
		return NULL;
	}
	for (size_t i = 0; i < t->count; i++)
		if (t->rows[i].kind == PT_ROW_COUNTER)
			find_range(&t->rows[i]);
	if (t->count > 0)
		qsort_r(t->rows, t->count, sizeof(*t->rows), compare_rows, b);
	b->timeline = NULL;
	return t;
}

int
pt_timeline_fail_untimed(const struct pt_section *s, struct pt_error *e)
{
	return pt_fail(e,
	    "%s: its samples have no times, so it has no timeline; pt-flame and pt-tree show its stacks",
	    pt_section_source(s));
}
