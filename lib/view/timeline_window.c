#include "view/timeline_window.h"

#include <stdlib.h>

#include "view/replay.h"

/* With up to so many rows, the empty ones stay, so that panning moves no row.
 */
#define MOST_STEADY_ROWS 60

/* The lanes of a track are limited so that this many threads fit the screen. */
#define THREADS_IN_SIGHT 3
#define LEAST_LANES 6

#define LEAST_MARGIN 14
#define MOST_MARGIN 20

static void
forget_filters(struct pt_timeline_view *t)
{
	pt_timeline_free(t->whole);
	pt_stack_map_free(&t->map);
	t->whole = NULL;
}

static void
forget_index(struct pt_timeline_view *t)
{
	pt_timeline_index_free(t->index);
	t->index = NULL;
	forget_filters(t);
}

void
pt_timeline_view_free(struct pt_timeline_view *t)
{
	forget_index(t);
	pt_timeline_free(t->layout);
	pt_view_frames_free(&t->frames);
	pt_buf_free(&t->indexed_for);
	pt_ids_free(&t->rows);
	free(t->earlier);
	*t = (struct pt_timeline_view){.section = t->section};
}

/* Spell what the index depends on. Returns whether stacks are filtered. */
static bool
describe_index(const struct pt_view *v, struct pt_buf *text)
{
	size_t before;

	pt_buf_add(text, pt_buf_str(&pt_results_choice(&v->results)->name));
	before = text->len;
	for (size_t i = 0; i < v->query.count; i++) {
		const struct pt_query_step *step = &v->query.steps[i];

		if (step->kind != PT_QUERY_WINDOW &&
		    step->kind != PT_QUERY_METRIC)
			pt_buf_printf(text, "\n%d %s", (int)step->kind,
			    step->text == NULL ? "" : step->text);
	}
	return text->len > before;
}

/* An index that is there already is brought up to date, which is faster. */
static int
make_index(struct pt_view *v, bool filtered)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_capture *capture = v->results.captures[PT_NEW];
	const char *metric =
	    pt_buf_cstr(&v->results.calls->choice[PT_NEW].name);
	const struct pt_stack_map *map = filtered ? &t->map : NULL;

	forget_filters(t);
	if (capture->count == 0) {
		pt_fail(&t->trouble, "the input has no records");
		return 0;
	}
	if ((filtered &&
		pt_query_map_stacks(
		    &v->query, capture, t->section, &t->map, &v->e) == -1) ||
	    (t->index != NULL &&
		pt_timeline_index_filter(t->index, metric, map, &v->e) == -1)) {
		forget_index(t);
		return -1;
	}
	if (t->index == NULL)
		t->index = pt_timeline_index_mapped(
		    capture, t->section, metric, map, &t->trouble);
	if (t->index == NULL || t->frames.capture != NULL)
		return 0;
	t->frames.capture = capture;
	t->frames.section = t->section;
	t->frames.opts = v->given.loop;
	t->frame = PT_NO_CHOSEN_FRAME;
	t->window = (struct pt_view_window){INT64_MIN + 1, INT64_MAX};
	if (pt_view_frames_find(&t->frames, v->results.diag, &v->e) == 0)
		return 0;
	pt_timeline_view_free(t);
	return -1;
}

int
pt_timeline_view_prepare(struct pt_view *v)
{
	struct pt_timeline_view *t = &v->timeline;
	struct pt_buf wanted = {0};
	const bool filtered = describe_index(v, &wanted);
	int status = wanted.failed ? pt_nomem(&v->e) : 0;

	if (status == 0 &&
	    (t->index == NULL ||
		!pt_str_equal(
		    pt_buf_str(&wanted), pt_buf_str(&t->indexed_for))))
		status = make_index(v, filtered);
	pt_buf_free(&t->indexed_for);
	t->indexed_for = wanted;
	if (status == -1 || t->index == NULL)
		return status;
	return pt_timeline_view_show(v, t->window);
}

static int
lay_out_whole(struct pt_view *v, uint32_t cells)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_opts opts = {.since = PT_NO_TIME,
	    .until = PT_NO_TIME,
	    .cells = cells,
	    .loop = &t->frames.loop};

	if (t->whole != NULL && t->whole->cells == cells)
		return 0;
	pt_timeline_free(t->whole);
	t->whole = pt_timeline_layout(t->index, &opts, &v->e);
	return t->whole == NULL ? -1 : 0;
}

static struct pt_view_window
within(const struct pt_timeline *whole, struct pt_view_window w)
{
	const int64_t length = PT_MAX(pt_time_between(w.since, w.until), 1);

	if (length >= pt_time_between(whole->since, whole->until))
		return (struct pt_view_window){whole->since, whole->until};
	w.since = PT_MIN(PT_MAX(w.since, whole->since), whole->until - length);
	w.until = w.since + length;
	return w;
}

/* How alike two rows are, for keeping the cursor's row or one near it. */
static int
likeness(const struct pt_timeline_row *row, const struct pt_timeline_row *was)
{
	if (row->thread != was->thread)
		return 0;
	if (row->kind != was->kind || row->track != was->track ||
	    row->name != was->name)
		return 1;
	return row->lane <= was->lane ? 2 + (int)row->lane : 1;
}

/* Add the layout's rows that are counters, or those that are not. */
static int
add_rows(struct pt_view *v, bool counters)
{
	struct pt_timeline_view *t = &v->timeline;
	struct pt_buf scratch = {0};
	int status = 0;

	for (uint32_t i = 0; status == 0 && i < t->layout->count; i++) {
		const struct pt_timeline_row *row = &t->layout->rows[i];

		if (pt_timeline_row_is_counter(row) == counters &&
		    (row->kind == PT_ROW_FRAMES ||
			pt_query_keeps_thread(&v->query,
			    pt_thread_name(
				t->layout->section, row->thread, &scratch))) &&
		    pt_ids_set(&t->rows, (uint32_t)t->list.count++, i) == -1)
			status = pt_nomem(&v->e);
	}
	pt_buf_free(&scratch);
	return status;
}

/* Counters go last, so that they do not push other threads off the screen. */
static int
list_rows(struct pt_view *v, const struct pt_timeline_row *was)
{
	struct pt_timeline_view *t = &v->timeline;
	int best = 0;

	t->list.count = t->list.cursor = 0;
	if (add_rows(v, false) == -1 || add_rows(v, true) == -1)
		return -1;
	for (size_t i = 0; was != NULL && i < t->list.count; i++) {
		const int score =
		    likeness(&t->layout->rows[t->rows.at[i]], was);

		if (score > best) {
			best = score;
			t->list.cursor = i;
		}
	}
	return 0;
}

/* The rows that are not counters, with at most so many lanes of a track. */
static int
count_rows(const struct pt_timeline *whole, uint32_t depth)
{
	int count = 0;

	for (size_t i = 0; i < whole->count; i++)
		count += !pt_timeline_row_is_counter(&whole->rows[i]) &&
		    (depth == 0 || whole->rows[i].lane < depth);
	return count;
}

static uint32_t
choose_depth(const struct pt_view *v)
{
	const struct pt_timeline *whole = v->timeline.whole;
	const int room = v->rows * 3 / 4;
	int threads = 0;
	uint32_t depth;

	for (size_t i = 0; i < whole->count; i++)
		threads += pt_timeline_row_has_stacks(&whole->rows[i]) &&
		    whole->rows[i].lane == 0;
	if (threads < 2 || v->timeline.all_lanes ||
	    count_rows(whole, 0) <= room)
		return 0;
	depth = (uint32_t)PT_MAX(
	    v->rows * 2 / 3 / PT_MIN(threads, THREADS_IN_SIGHT), LEAST_LANES);
	/* Deep threads get the rows that shallow ones leave. */
	while (count_rows(whole, depth + 1) <= room)
		depth++;
	return depth;
}

int
pt_timeline_view_show(struct pt_view *v, struct pt_view_window window)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_row *was = pt_timeline_view_row(t);
	struct pt_timeline *before = t->layout, *layout;
	struct pt_timeline_opts opts = {.loop = &t->frames.loop};
	int status;

	t->margin = PT_MIN(PT_MAX(v->columns / 7, LEAST_MARGIN), MOST_MARGIN);
	opts.cells = (uint32_t)PT_MIN(
	    PT_MAX(v->columns - t->margin, 1), PT_TIMELINE_MAX_CELLS);
	if (lay_out_whole(v, opts.cells) == -1)
		return -1;
	t->window = within(t->whole, window);
	opts.since = t->window.since;
	opts.until = t->window.until;
	opts.depth = t->depth = choose_depth(v);
	opts.keep_empty = count_rows(t->whole, opts.depth) <= MOST_STEADY_ROWS;
	if ((layout = pt_timeline_layout(t->index, &opts, &v->e)) == NULL)
		return -1;
	t->layout = layout;
	t->time = PT_MIN(PT_MAX(t->time, opts.since), opts.until - 1);
	status = list_rows(v, was);
	pt_timeline_free(before);
	return status;
}

int
pt_timeline_view_refit(struct pt_view *v)
{
	const struct pt_timeline_view *t = &v->timeline;

	if ((int)t->layout->cells == v->columns - t->margin &&
	    t->depth == choose_depth(v))
		return 0;
	return pt_timeline_view_show(v, t->window);
}
