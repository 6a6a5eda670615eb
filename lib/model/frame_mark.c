#include "model/frame_mark.h"

#include "model/attrs.h"

#define KIND "frame"

struct pt_event
pt_frame_mark_event(const struct pt_frame_mark *mark, struct pt_buf *attrs)
{
	attrs->len = 0;
	pt_attr_add(attrs, PT_ATTR_KIND, PT_STR(KIND));
	if (mark->duration != PT_NO_TIME)
		pt_attr_add_int(attrs, PT_ATTR_DURATION, mark->duration);
	if (mark->is_main)
		pt_attr_add_int(attrs, PT_ATTR_MAIN, 1);
	return (struct pt_event){.kind = PT_BOOKMARK,
	    .time = mark->time,
	    .duration = PT_NO_TIME,
	    .text = mark->series,
	    .attrs = pt_buf_str(attrs)};
}

bool
pt_event_is_frame_mark(const struct pt_event *event, struct pt_frame_mark *mark)
{
	int64_t duration, end;

	if (event->kind != PT_BOOKMARK || event->time == PT_NO_TIME ||
	    event->attrs.len == 0 ||
	    !pt_str_is(pt_attr_get(event->attrs, PT_ATTR_KIND), KIND))
		return false;
	duration = pt_attr_int(event->attrs, PT_ATTR_DURATION, PT_NO_TIME);
	if (duration < 0 || __builtin_add_overflow(event->time, duration, &end))
		duration = PT_NO_TIME;
	if (mark != NULL)
		*mark = (struct pt_frame_mark){event->text, event->time,
		    duration, pt_attr_int(event->attrs, PT_ATTR_MAIN, 0) != 0};
	return true;
}
