#include "view/actions.h"

void
pt_view_say(struct pt_view *v, const char *format, ...)
{
	va_list args;

	v->message.len = 0;
	v->message_is_warning = false;
	va_start(args, format);
	pt_buf_vprintf(&v->message, format, args);
	va_end(args);
}

int
pt_view_add_name(struct pt_view *v, struct pt_str name, uint32_t *id)
{
	return pt_strings_add(&v->names, name, id) == -1 ? pt_nomem(&v->e) : 0;
}

int
pt_view_select(struct pt_view *v, struct pt_str name, bool is_thread)
{
	const uint32_t before = v->selection.name;

	if (pt_view_add_name(v, name, &v->selection.name) == -1)
		return -1;
	if (v->selection.name != before)
		v->selection.depth = 0;
	v->selection.is_thread = is_thread;
	return 0;
}

int
pt_view_begin_action(struct pt_view *v, bool is_zoom)
{
	if (PT_GROW(v->actions, v->actions_cap, v->query.nactions + 1) == -1)
		return pt_nomem(&v->e);
	v->actions[v->query.nactions] = (struct pt_view_action){
	    v->selection.is_thread ? 0 : v->selection.name, is_zoom};
	pt_query_begin(&v->query);
	v->query_changed = true;
	return 0;
}

void
pt_view_undo(struct pt_view *v)
{
	uint32_t selected;

	if (v->query.nactions == 0) {
		pt_view_say(v, "there is nothing to undo");
		return;
	}
	pt_query_undo(&v->query);
	v->query_changed = true;
	selected = v->actions[v->query.nactions].selected;
	if (selected != 0 && selected != v->selection.name) {
		v->selection.name = selected;
		v->selection.is_thread = false;
		v->selection.depth = 0;
	}
}

int
pt_view_narrow(struct pt_view *v, enum pt_query_kind kind, bool is_zoom)
{
	const struct pt_str name = pt_view_selected(v);

	if (v->selection.name == 0) {
		pt_view_say(v, "select a function first");
		return 0;
	}
	if (v->selection.is_thread && kind == PT_QUERY_HIDE) {
		pt_view_say(v, "a thread cannot be hidden; x excludes it");
		return 0;
	}
	if (v->selection.is_thread)
		kind = kind == PT_QUERY_FOCUS ? PT_QUERY_THREAD :
						PT_QUERY_EXCLUDE_THREAD;
	if (kind == PT_QUERY_FOCUS && pt_query_is_focused(&v->query, name)) {
		pt_view_say(v, "this function is already the focus");
		return 0;
	}
	if (pt_view_begin_action(v, is_zoom) == -1)
		return -1;
	return pt_query_add(&v->query, kind, name, &v->e);
}

int
pt_view_spell(struct pt_view *v, struct pt_pipeline_report *report)
{
	const int status = pt_pipeline_spell(
	    &v->pipeline, &v->given, &v->query, report, &v->e);

	pt_buf_free(&report->words);
	return status;
}
