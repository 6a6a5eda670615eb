/* Frame marks, messages and plots. They are kept only if the sink wants events.
 */
#include <stdio.h>
#include <stdlib.h>

#include "format/tracy/reader.h"
#include "model/frame_mark.h"

/* The name of the frame set that FrameMark adds to. */
#define MAIN_SET 0
/* A bit in the names of the sets that Tracy records from displays. */
#define VSYNC_SET ((uint64_t)1 << 63)
/* The main set starts with the program's start and the end of Tracy's set-up.
 */
#define STARTUP_ENTRIES 2

#define PLOT_OF_CPU_USAGE 2

struct mark {
	int64_t time, duration;
};

static void
push_event(struct pt_tracy *t, const struct pt_event *event)
{
	if (!t->c.failed)
		pt_tracy_ok(t,
		    t->events.scratch.failed ?
			pt_nomem(t->e) :
			pt_decoder_event(t->d, event, t->e));
}

static void
read_frame_set(struct pt_tracy *t, struct pt_tracy_frame_set *set)
{
	const uint64_t key = pt_cursor_u64(&t->c, "a frame set's name");
	const bool continuous = pt_cursor_u8(&t->c, "a frame set's kind") != 0;
	const uint64_t count = pt_cursor_u64(&t->c, "the number of frames");
	/* On demand, one more entry is the time of the connection. */
	const uint64_t first_mark =
	    key == MAIN_SET ? STARTUP_ENTRIES + (uint64_t)t->on_demand : 0;
	int64_t time = 0;

	*set = (struct pt_tracy_frame_set){.name_key = key};
	for (uint64_t i = 0; i < count && !t->c.failed; i++) {
		struct mark mark = {.duration = PT_NO_TIME};

		mark.time = time = pt_tracy_time(t, time, "a frame's start");
		if (!continuous) {
			time = pt_tracy_time(t, time, "a frame's end");
			mark.duration = time - mark.time;
		}
		pt_tracy_skip(t, 4, "a frame");
		if (i == STARTUP_ENTRIES && i < first_mark)
			t->origin = mark.time;
		/* A frame that never ended has the end -1. */
		if (i < first_mark || (!continuous && mark.duration < 0))
			continue;
		set->count++;
		if (pt_decoder_wants_events(t->d))
			pt_tracy_spool_append(
			    t, &t->events.marks, &mark, sizeof(mark));
	}
}

void
pt_tracy_read_frame_sets(struct pt_tracy *t)
{
	struct pt_tracy_events *v = &t->events;
	uint64_t left = pt_cursor_u64(&t->c, "the number of frame sets");

	while (pt_tracy_next(t, &left) &&
	    PT_TRACY_GROW(t, v->sets, v->sets_cap, v->nsets + 1))
		read_frame_set(t, &v->sets[v->nsets++]);
}

static void
push_frame_set(
    struct pt_tracy *t, const struct pt_tracy_frame_set *set, uint64_t first)
{
	struct pt_frame_mark frame = {.is_main = set->name_key == MAIN_SET};
	char vsync[32];
	struct mark mark;

	snprintf(
	    vsync, sizeof(vsync), "Vsync %" PRIu32, (uint32_t)set->name_key);
	if (frame.is_main)
		frame.series = PT_STR("Frame");
	else if (set->name_key & VSYNC_SET)
		frame.series = pt_cstr(vsync);
	else
		frame.series = pt_tracy_string(
		    t, pt_tracy_static_string(t, set->name_key));
	if (frame.series.len == 0)
		frame.series = PT_STR("[unknown]");
	for (uint64_t i = first; i < first + set->count &&
	     pt_tracy_spool_read(
		 t, &t->events.marks, i * sizeof(mark), &mark, sizeof(mark));
	     i++) {
		struct pt_event event;

		frame.time = mark.time - t->origin;
		frame.duration = mark.duration;
		event = pt_frame_mark_event(&frame, &t->events.scratch);
		push_event(t, &event);
	}
}

void
pt_tracy_push_frame_marks(struct pt_tracy *t)
{
	const struct pt_tracy_events *v = &t->events;
	bool has_main_marks = false;
	uint64_t first = 0;

	for (size_t i = 0; i < v->nsets; i++)
		has_main_marks |=
		    v->sets[i].name_key == MAIN_SET && v->sets[i].count > 0;
	for (size_t i = 0; i < v->nsets; first += v->sets[i++].count) {
		/* A display's refresh must not pass for the program's loop. */
		if (v->sets[i].name_key & VSYNC_SET && !has_main_marks)
			t->left_out[PT_TRACY_VSYNC_MARKS] += v->sets[i].count;
		else if (pt_decoder_wants_events(t->d))
			push_frame_set(t, &v->sets[i], first);
	}
}

void
pt_tracy_read_crash(struct pt_tracy *t)
{
	struct pt_tracy_events *v = &t->events;

	v->crash.tid = pt_cursor_u64(&t->c, "the thread of a crash");
	v->crash.time = pt_tracy_time(t, 0, "the time of a crash");
	v->crash.text_key = pt_cursor_u64(&t->c, "the cause of a crash");
	pt_tracy_skip(t, 4, "the stack of a crash");
}

void
pt_tracy_read_messages(struct pt_tracy *t)
{
	struct pt_tracy_events *v = &t->events;
	uint64_t left = pt_cursor_u64(&t->c, "the number of messages");
	int64_t time = 0;

	while (pt_tracy_next(t, &left)) {
		const uint64_t handle = pt_cursor_u64(&t->c, "a message");
		uint32_t text;

		time = pt_tracy_time(t, time, "a message's time");
		text = pt_tracy_string_ref(t, "a message's text");
		pt_tracy_skip(t, pt_tracy_since(t, 13, 2) ? 9 : 7, "a message");
		if (!pt_decoder_wants_events(t->d) ||
		    !PT_TRACY_GROW(
			t, v->messages, v->messages_cap, v->nmessages + 1))
			continue;
		v->messages[v->nmessages++] =
		    (struct pt_tracy_message){.time = time, .text = text};
		pt_tracy_map_put(
		    t, &v->message_by_handle, handle, (uint32_t)v->nmessages);
	}
}

void
pt_tracy_read_thread_messages(struct pt_tracy *t, uint64_t tid, uint32_t thread)
{
	struct pt_tracy_events *v = &t->events;
	uint64_t left = pt_cursor_u64(&t->c, "a thread's messages");

	if (tid == v->crash.tid)
		v->crash.thread = thread;
	while (pt_tracy_next(t, &left)) {
		const uint32_t id = pt_map_get(&v->message_by_handle,
		    pt_cursor_u64(&t->c, "a thread's messages"));

		if (id != 0)
			v->messages[id - 1].thread = thread;
	}
}

static void
push_bookmark(
    struct pt_tracy *t, uint32_t thread, int64_t time, struct pt_str text)
{
	const struct pt_event event = {.kind = PT_BOOKMARK,
	    .thread = thread,
	    .time = time - t->origin,
	    .duration = PT_NO_TIME,
	    .text = text};

	push_event(t, &event);
}

void
pt_tracy_push_messages(struct pt_tracy *t)
{
	struct pt_tracy_events *v = &t->events;

	for (size_t i = 0; i < v->nmessages && !t->c.failed; i++)
		push_bookmark(t, v->messages[i].thread, v->messages[i].time,
		    pt_tracy_string(t, v->messages[i].text));
	if (v->crash.tid == 0)
		return;
	v->scratch.len = 0;
	pt_buf_add(&v->scratch, PT_STR("crash: "));
	pt_buf_add(&v->scratch,
	    pt_tracy_string(t, pt_tracy_static_string(t, v->crash.text_key)));
	push_bookmark(
	    t, v->crash.thread, v->crash.time, pt_buf_str(&v->scratch));
}

static void
push_plot(struct pt_tracy *t, struct pt_str name)
{
	struct pt_section *s = t->d->section;
	char digits[PT_NUMBER_MAX];
	struct pt_event event = {.kind = PT_COUNTER,
	    .node = pt_add_node(s, 0,
		pt_add_function(s, name.len > 0 ? name : PT_STR("[unknown]"))),
	    .duration = PT_NO_TIME,
	    .type = PT_STR("f64")};
	uint64_t left = pt_cursor_u64(&t->c, "a plot's values");
	int64_t time = 0;

	while (pt_tracy_next(t, &left)) {
		uint64_t bits;
		double value;

		time = pt_tracy_time(t, time, "the time of a plot's value");
		bits = pt_cursor_u64(&t->c, "a plot's value");
		memcpy(&value, &bits, sizeof(value));
		event.time = time - t->origin;
		event.text = pt_str(digits,
		    (size_t)(pt_put_real(digits, value, false) - digits));
		push_event(t, &event);
	}
}

void
pt_tracy_read_plots(struct pt_tracy *t)
{
	uint64_t left = pt_cursor_u64(&t->c, "the number of plots");

	while (pt_tracy_next(t, &left)) {
		const uint8_t type = pt_cursor_u8(&t->c, "a plot's type");
		uint64_t key;

		pt_tracy_skip(t, 7, "a plot's style");
		key = pt_cursor_u64(&t->c, "a plot's name");
		pt_tracy_skip(t, 24, "a plot's range");
		if (!pt_decoder_wants_events(t->d))
			pt_tracy_skip_list(t, 16, "a plot's values");
		else if (type == PLOT_OF_CPU_USAGE)
			push_plot(t, PT_STR("CPU usage"));
		else
			push_plot(t,
			    pt_tracy_string(t, pt_tracy_static_string(t, key)));
	}
}

void
pt_tracy_events_free(struct pt_tracy_events *v)
{
	free(v->sets);
	pt_spool_free(&v->marks);
	free(v->messages);
	pt_map_free(&v->message_by_handle);
	pt_buf_free(&v->scratch);
}
