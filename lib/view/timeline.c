/* Moving about the timeline. */
#include "view/actions.h"
#include "view/timeline_window.h"

/* A pan moves by this part of the window, and a zoom by this factor. */
#define PAN_PARTS 4
#define ZOOM 2.0

#define STRIP_ROWS 3
#define FRAME_ROWS 6

static int
select_box(struct pt_view *v)
{
	const struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_row *row = pt_timeline_view_row(t);
	const struct pt_timeline_box *box = pt_timeline_view_box(t);

	return pt_view_used(pt_view_select(v,
	    box == NULL || !pt_timeline_row_has_stacks(row) ?
		PT_STR("") :
		pt_timeline_box_name(t->layout, row, box),
	    false));
}

static void
point_at_cell(struct pt_timeline_view *t, uint32_t cell)
{
	const int64_t start = pt_timeline_time(t->layout, cell);

	t->time = start + (pt_timeline_time(t->layout, cell + 1) - start) / 2;
}

static bool
is_call_of(const struct pt_timeline_view *t, const struct pt_timeline_row *row,
    const struct pt_timeline_box *box, struct pt_str name)
{
	return box != NULL && pt_timeline_row_has_stacks(row) &&
	    pt_str_equal(pt_timeline_box_name(t->layout, row, box), name);
}

/* Put the cursor on the longest call on screen, unless it is on a call. */
static void
point_at_function(struct pt_timeline_view *t, struct pt_str name)
{
	int64_t longest = -1;

	if (is_call_of(
		t, pt_timeline_view_row(t), pt_timeline_view_box(t), name))
		return;
	for (size_t i = 0; i < t->list.count; i++) {
		const struct pt_timeline_row *row =
		    &t->layout->rows[t->rows.at[i]];

		for (size_t k = 0; k < row->count; k++) {
			const struct pt_timeline_box *box = &row->boxes[k];

			if (!is_call_of(t, row, box, name) ||
			    box->longest <= longest)
				continue;
			longest = box->longest;
			t->list.cursor = i;
			point_at_cell(t, box->first + box->cells / 2);
		}
	}
}

static int
enter(struct pt_view *v)
{
	if (pt_timeline_view_prepare(v) == -1)
		return -1;
	if (v->timeline.index != NULL && !v->selection.is_thread)
		point_at_function(&v->timeline, pt_view_selected(v));
	return 0;
}

/* Show a window that Esc can come back from. */
static int
jump(struct pt_view *v, struct pt_view_window window)
{
	struct pt_timeline_view *t = &v->timeline;

	if (window.since == t->window.since && window.until == t->window.until)
		return 1;
	if (PT_GROW(t->earlier, t->earlier_cap, t->nearlier + 1) == -1)
		return pt_nomem(&v->e);
	t->earlier[t->nearlier++] = t->window;
	return pt_view_used(pt_timeline_view_show(v, window));
}

static int64_t
clamp_time(const struct pt_timeline_view *t, pt_weight time)
{
	return (int64_t)PT_MIN(PT_MAX(time, t->whole->since), t->whole->until);
}

/* A window with round ends, which read well in the pipeline. */
static struct pt_view_window
round_window(
    const struct pt_timeline_view *t, pt_weight since, pt_weight length)
{
	pt_weight unit = 1;

	while (unit * 1000 <= length)
		unit *= 10;
	length = (length + unit / 2) / unit * unit;
	since =
	    PT_MIN((since + unit / 2) / unit * unit, t->whole->until - length);
	since = clamp_time(t, since);
	return (struct pt_view_window){
	    (int64_t)since, clamp_time(t, since + length)};
}

static int64_t
window_length(const struct pt_timeline_view *t)
{
	return pt_time_between(t->window.since, t->window.until);
}

/* The cursor keeps its place on the screen. */
static int
pan(struct pt_view *v, int direction)
{
	struct pt_timeline_view *t = &v->timeline;
	const int64_t length = window_length(t);
	const uint32_t cell = pt_timeline_view_cell(t);

	if (pt_timeline_view_show(v,
		round_window(t,
		    (pt_weight)t->window.since +
			direction * PT_MAX(length / PAN_PARTS, 1),
		    length)) == -1)
		return -1;
	point_at_cell(t, cell);
	return select_box(v);
}

/* The cursor's time stays under the cursor. */
static int
zoom(struct pt_view *v, double factor)
{
	struct pt_timeline_view *t = &v->timeline;
	const double before = (double)pt_time_between(t->window.since, t->time);
	const pt_weight length = (pt_weight)((double)window_length(t) * factor);

	if (factor < 1 && length < t->layout->cells)
		return 1;
	if (pt_timeline_view_show(v,
		round_window(
		    t, t->time - (pt_weight)(before * factor), length)) == -1)
		return -1;
	return select_box(v);
}

/* Go to the row's next box, or pan if there is none on the screen. */
static int
move_along(struct pt_view *v, int direction)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_row *row = pt_timeline_view_row(t);
	const uint32_t cell = pt_timeline_view_cell(t);
	const struct pt_timeline_box *next = NULL;

	for (size_t i = 0; row != NULL && i < row->count; i++) {
		const struct pt_timeline_box *box = &row->boxes[i];

		if (direction < 0 ? box->first + box->cells <= cell :
				    box->first > cell && next == NULL)
			next = box;
	}
	if (next == NULL)
		return pan(v, direction);
	point_at_cell(t, next->first + next->cells / 2);
	return select_box(v);
}

/* In a new row, the cursor goes to the nearest box. */
static int
settle_in_row(struct pt_view *v)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_row *row = pt_timeline_view_row(t);
	const uint32_t cell = pt_timeline_view_cell(t);
	const uint32_t reach = t->layout->cells / PAN_PARTS;

	for (uint32_t away = 0; row != NULL && away <= reach; away++) {
		const uint32_t near =
		    pt_timeline_box_at(row, cell + away) != NULL ? cell + away :
								   cell - away;

		if (pt_timeline_box_at(row, near) == NULL)
			continue;
		if (away > 0)
			point_at_cell(t, near);
		break;
	}
	return select_box(v);
}

/* Put the cursor on the main loop's innermost span that fills half the screen.
 */
static void
point_at_bulk(struct pt_timeline_view *t)
{
	const uint32_t cell = t->layout->cells / 2;
	const uint32_t thread =
	    pt_thread_owner(t->layout->section, t->frames.loop.thread);

	t->list.cursor = t->list.first = 0;
	point_at_cell(t, cell);
	for (size_t i = 0; i < t->list.count; i++) {
		const struct pt_timeline_row *row =
		    &t->layout->rows[t->rows.at[i]];
		const struct pt_timeline_box *box =
		    pt_timeline_box_at(row, cell);

		if (row->kind == PT_ROW_SPANS && row->track == thread &&
		    box != NULL && box->cells >= cell)
			t->list.cursor = i;
	}
}

/* Going from frame to frame counts as one jump. */
static int
show_frame(struct pt_view *v, size_t number)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_loop_frame *frame = &t->frames.loop.frames[number];
	const struct pt_view_window window = {
	    frame->start, pt_time_after(frame->start, frame->duration)};
	const bool first = t->frame == PT_NO_CHOSEN_FRAME;

	t->frame = number;
	pt_view_frames_explain(&t->frames);
	if ((first ? jump(v, window) : pt_timeline_view_show(v, window)) == -1)
		return -1;
	point_at_bulk(t);
	return select_box(v);
}

static int
zoom_to_box(struct pt_view *v)
{
	const struct pt_timeline_box *box = pt_timeline_view_box(&v->timeline);

	if (box != NULL &&
	    pt_timeline_view_row(&v->timeline)->kind == PT_ROW_FRAMES)
		return show_frame(v, box->id);
	if (box == NULL || box->end <= box->start)
		return zoom(v, 1 / ZOOM);
	if (jump(v, (struct pt_view_window){box->start, box->end}) == -1)
		return -1;
	return settle_in_row(v);
}

static int
go_back(struct pt_view *v)
{
	struct pt_timeline_view *t = &v->timeline;
	struct pt_view_window window = {t->whole->since, t->whole->until};

	if (t->nearlier > 0)
		window = t->earlier[--t->nearlier];
	else if (window.since == t->window.since &&
	    window.until == t->window.until)
		return 0;
	if (t->nearlier == 0)
		t->frame = PT_NO_CHOSEN_FRAME;
	return pt_timeline_view_show(v, window) == -1 ? -1 : select_box(v);
}

static size_t
frame_at(const struct pt_timeline_view *t, int64_t time)
{
	const size_t number = pt_loop_search(&t->frames.loop, time);

	return PT_MIN(number, t->frames.loop.count - 1);
}

static int
change_frame(struct pt_view *v, int key)
{
	struct pt_timeline_view *t = &v->timeline;
	const size_t count = t->frames.loop.count;
	size_t number;

	if (count == 0) {
		pt_view_say(v, "the capture has no frames");
		return 1;
	}
	if (key == 'w' || key == 'W') {
		t->rank = key == 'w' ? PT_MIN(t->rank + 1, count) :
				       PT_MAX(t->rank, 2) - 1;
		return show_frame(v, t->frames.by_duration[t->rank - 1] - 1);
	}
	number = frame_at(t, t->time);
	if (t->frame != PT_NO_CHOSEN_FRAME)
		number = key == ']' ? PT_MIN(number + 1, count - 1) :
				      PT_MAX(number, 1) - 1;
	return show_frame(v, number);
}

/* The window as a filter. An end of the capture is left open. */
static int
add_window(struct pt_view *v)
{
	const struct pt_timeline_view *t = &v->timeline;

	return pt_query_add_window(&v->query,
	    t->window.since == t->whole->since ? PT_NO_TIME : t->window.since,
	    t->window.until == t->whole->until ? PT_NO_TIME : t->window.until,
	    &v->e);
}

static int
filter_to_window(struct pt_view *v)
{
	if (pt_view_begin_action(v, false) == -1 || add_window(v) == -1)
		return -1;
	pt_view_say(v, "the other views now show these %s; u undoes that",
	    pt_human_time(window_length(&v->timeline)).text);
	return 1;
}

static int
next_capture(struct pt_view *v)
{
	const size_t count = v->results.captures[PT_NEW]->count;

	if (count < 2)
		return 0;
	v->timeline.section = (v->timeline.section + 1) % count;
	pt_timeline_view_free(&v->timeline);
	v->selection_moved = true;
	return 1;
}

static uint32_t
cell_at(const struct pt_timeline_view *t, int x)
{
	return (uint32_t)PT_MIN(
	    PT_MAX(x - t->margin, 0), (int)t->layout->cells - 1);
}

static int
click(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline_box *before = pt_timeline_view_box(t);

	if (event->target.kind == PT_TARGET_FRAMES &&
	    event->target.index < t->frames.loop.count)
		return show_frame(v, event->target.index);
	if (event->target.kind != PT_TARGET_ROW ||
	    event->target.index >= t->list.count)
		return 0;
	t->list.cursor = event->target.index;
	point_at_cell(t, cell_at(t, event->x));
	if (before != NULL && before == pt_timeline_view_box(t))
		return zoom_to_box(v);
	return select_box(v);
}

/* A drag over the strip of frames is measured on the whole capture. */
static int
drag(struct pt_view *v, const struct pt_view_event *event)
{
	const struct pt_timeline_view *t = &v->timeline;
	const struct pt_timeline *over =
	    event->y < PT_VIEW_HEADING_ROWS + t->strip_rows ? t->whole :
							      t->layout;
	const int64_t since = pt_timeline_time(
	    over, cell_at(t, PT_MIN(event->x, event->start_x)));
	const int64_t until = pt_timeline_time(
	    over, cell_at(t, PT_MAX(event->x, event->start_x)) + 1);

	if (jump(v, round_window(t, since, pt_time_between(since, until))) ==
	    -1)
		return -1;
	return select_box(v);
}

static int
handle_mouse(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_timeline_view *t = &v->timeline;

	if (event->key == PT_MOUSE_CLICK)
		return click(v, event);
	if (event->key == PT_MOUSE_DRAG)
		return drag(v, event);
	/* Over the names of the rows, the wheel scrolls. */
	if (event->x < t->margin)
		return pt_view_list_move(&t->list, event->key) ? select_box(v) :
								 0;
	point_at_cell(t, cell_at(t, event->x));
	return zoom(v, event->key == PT_MOUSE_WHEEL_UP ? 1 / ZOOM : ZOOM);
}

static int
handle(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_timeline_view *t = &v->timeline;

	if (event->key == 'c')
		return next_capture(v);
	if (t->index == NULL)
		return 0;
	if (event->key >= PT_MOUSE_CLICK)
		return handle_mouse(v, event);
	if (pt_view_list_move(&t->list, event->key))
		return settle_in_row(v);
	switch (event->key) {
	case PT_PRESS_LEFT:
	case PT_PRESS_RIGHT:
		return move_along(v, event->key == PT_PRESS_LEFT ? -1 : 1);
	case 'a':
	case PT_PRESS_SHIFT_LEFT:
		return pan(v, -1);
	case 'd':
	case PT_PRESS_SHIFT_RIGHT:
		return pan(v, 1);
	case '+':
	case '=':
		return zoom(v, 1 / ZOOM);
	case '-':
		return zoom(v, ZOOM);
	case '0':
		t->nearlier = 0;
		return pt_view_used(go_back(v));
	case PT_PRESS_ENTER:
		return zoom_to_box(v);
	case PT_PRESS_ESC:
		return go_back(v);
	case 'w':
	case 'W':
	case '[':
	case ']':
		return change_frame(v, event->key);
	case 'e':
		t->all_lanes = !t->all_lanes;
		return 1;
	case ' ':
		return filter_to_window(v);
	case 'f':
	case 'x':
	case 'H':
		/* These act on the span that has the cursor. */
		return select_box(v) == -1 ? -1 : 0;
	default:
		return 0;
	}
}

/* One row is the axis, and another describes the cursor's box. */
static int
fit(struct pt_view *v)
{
	struct pt_timeline_view *t = &v->timeline;

	if (t->index == NULL)
		return 0;
	if (pt_timeline_view_refit(v) == -1)
		return -1;
	t->strip_rows =
	    t->frames.loop.count == 0 ? 0 : PT_MIN(STRIP_ROWS, v->height / 6);
	t->frame_rows = t->frame == PT_NO_CHOSEN_FRAME ?
	    0 :
	    PT_MIN(FRAME_ROWS, v->height / 3);
	pt_view_list_fit(
	    &t->list, v->height - 2 - t->strip_rows - t->frame_rows);
	return 0;
}

static int
spell(struct pt_view *v)
{
	struct pt_pipeline_report report = {.shows_frames = true};
	int status;

	pt_query_begin(&v->query);
	status = v->timeline.index == NULL ? 0 : add_window(v);
	if (status == 0) {
		pt_buf_printf(&report.words, "pt-timeline%s",
		    v->timeline.all_lanes ? " --depth 0" : "");
		status = pt_view_spell(v, &report);
	}
	pt_query_undo(&v->query);
	return status;
}

const struct pt_view_ops pt_timeline_view_ops = {
    "timeline", enter, handle, fit, spell};
