#include "view/session.h"

#include "view/draw.h"

/* How often to look whether work in the background is done. */
#define BUSY_POLL_MS 30

static int
view_failed(const struct pt_view *v, struct pt_error *e)
{
	*e = v->e;
	return -1;
}

static int
show(struct pt_view *v, struct pt_terminal *t, struct pt_canvas *c,
    struct pt_error *e)
{
	int rows, columns;

	pt_terminal_size(t, &rows, &columns);
	if (pt_view_resize(v, rows, columns) == -1)
		return view_failed(v, e);
	pt_view_draw(v, c);
	if (c->failed)
		return pt_nomem(e);
	pt_terminal_show(t, c);
	return 0;
}

/* How long to wait for an event, or -1 for as long as it takes. */
static int
patience_ms(const struct pt_view *v)
{
	if (pt_view_has_work(v))
		return 0;
	return pt_view_is_busy(v) ? BUSY_POLL_MS : -1;
}

/*
 * Take all events that are waiting, so that a held key never runs ahead of the
 * screen. A click after other events is on what those would have drawn.
 */
static int
take_events(struct pt_view *v, struct pt_terminal *t, struct pt_canvas *c,
    struct pt_error *e)
{
	int wait_ms = patience_ms(v), got;
	struct pt_view_event event;

	while (v->outcome == PT_VIEW_RUNNING &&
	    (got = pt_terminal_read(t, wait_ms, &event, e)) != 0) {
		if (got == -1)
			return -1;
		if (event.key == PT_MOUSE_CLICK && wait_ms == 0)
			pt_view_draw(v, c);
		if (event.key == PT_MOUSE_CLICK &&
		    pt_canvas_at(c, event.y, event.x) != NULL)
			event.target =
			    pt_canvas_at(c, event.y, event.x)->target;
		if (pt_view_event(v, &event) == -1)
			return view_failed(v, e);
		wait_ms = 0;
	}
	return 0;
}

struct screen {
	struct pt_terminal *terminal;
	struct pt_canvas canvas;
	int pipeline_rows; /* that the canvas has */
};

static void
say_working(void *context)
{
	struct screen *s = context;

	pt_view_draw_working(&s->canvas, s->pipeline_rows);
	pt_terminal_show(s->terminal, &s->canvas);
}

int
pt_view_run(struct pt_view *v, struct pt_terminal *t, struct pt_error *e)
{
	struct screen s = {t, {.color = pt_terminal_has_color(t)}, 0};
	int status = 0;

	v->screen = &s;
	while (v->outcome == PT_VIEW_RUNNING && status == 0 &&
	    (status = show(v, t, &s.canvas, e)) == 0) {
		s.pipeline_rows = v->pipeline_rows;
		v->say_working = say_working;
		status = take_events(v, t, &s.canvas, e);
		v->say_working = NULL;
	}
	v->screen = NULL;
	pt_canvas_free(&s.canvas);
	return status;
}
