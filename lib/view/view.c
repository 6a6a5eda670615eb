#include "view/view.h"

#include <stdlib.h>

#include "view/actions.h"
#include "view/canvas.h"
#include "view/menu.h"
#include "view/page.h"
#include "view/search.h"
#include "view/timeline_window.h"

/* A long pipeline may take this part of the screen's rows. */
#define PIPELINE_SHARE 6

static const struct pt_view_ops *const views[PT_VIEW_KINDS] = {&pt_top_view_ops,
    &pt_tree_view_ops, &pt_flame_view_ops, &pt_source_view_ops,
    &pt_timeline_view_ops};

const char *
pt_view_name(enum pt_view_kind kind)
{
	return views[kind]->name;
}

static int
make_results(struct pt_view *v)
{
	v->tree.shown = NULL;
	v->top.trail_length = 0;
	if (pt_results_start(&v->results, &v->e) == -1 ||
	    pt_view_colors_add(&v->colors, &v->results.flat, &v->e) == -1)
		return -1;
	if (v->top.sort == PT_SORT_CALLS && !pt_results_show_calls(&v->results))
		v->top.sort = PT_SORT_SELF;
	/* With a base, the heading of every view is made from the table. */
	if (pt_results_table(&v->results, v->top.sort, &v->e) == NULL)
		return -1;
	return pt_search_count(v);
}

/* Room is kept for the "$ " before the pipeline, and for its indents. */
static int
count_pipeline_rows(const struct pt_view *v)
{
	struct pt_str rest = pt_buf_str(&v->pipeline);
	int rows = 0;

	do
		pt_text_take_line(&rest, v->columns - 2);
	while (++rows < v->rows / PIPELINE_SHARE && rest.len > 0);
	return rows;
}

static int
fit(struct pt_view *v)
{
	if (views[v->kind]->spell(v) == -1)
		return -1;
	v->pipeline_rows = count_pipeline_rows(v);
	v->height =
	    PT_MAX(v->rows - PT_VIEW_HEADING_ROWS - 1 - v->pipeline_rows, 1);
	if (v->mode == PT_MODE_MENU)
		pt_view_list_fit(&v->menu.list,
		    (int)PT_MIN(
			(size_t)PT_MAX(v->height - 2, 1), v->menu.list.count));
	if ((v->mode == PT_MODE_HELP || v->mode == PT_MODE_WARNINGS) &&
	    pt_page_fit(v) == -1)
		return -1;
	return views[v->kind]->fit(v);
}

static bool
is_large(const struct pt_capture *c)
{
	uint64_t nodes = 0;

	for (size_t i = 0; i < c->count; i++)
		nodes += c->at[i].section->nnodes;
	return nodes >= PT_MANY_NODES;
}

static int
update(struct pt_view *v)
{
	if ((v->query_changed || v->selection_moved) &&
	    v->say_working != NULL && is_large(v->results.captures[PT_NEW]))
		v->say_working(v->screen);
	if (v->query_changed && make_results(v) == -1)
		return -1;
	if ((v->query_changed || v->selection_moved) &&
	    views[v->kind]->enter(v) == -1)
		return -1;
	v->query_changed = v->selection_moved = false;
	return fit(v);
}

/* Show a new warning as the message, unless there is one. */
static void
mention_warnings(struct pt_view *v)
{
	const struct pt_strings *texts = &v->warnings->texts;
	const struct pt_view_files *files = &v->given.files[PT_NEW];
	struct pt_str text;

	if (v->warnings_seen == texts->count || v->message.len > 0)
		return;
	text = texts->at[v->warnings_seen + 1];
	/* The heading names the input, and the line has little room. */
	if (files->count == 1 && v->given.files[PT_BASE].count == 0 &&
	    pt_str_starts(text, files->at[0]) &&
	    pt_str_starts(pt_str_from(text, strlen(files->at[0])), ": "))
		text = pt_str_from(text, strlen(files->at[0]) + 2);
	pt_view_say(v, "warning: %.*s", PT_STR_ARG(text));
	v->message_is_warning = true;
	v->warnings_seen = texts->count;
}

/* Take back any new action, and fall back to the table. */
static int
recover(struct pt_view *v, size_t nactions)
{
	pt_view_say(v, "%s", v->e.text);
	if (v->query.nactions > nactions)
		pt_view_undo(v);
	else
		v->kind = PT_VIEW_TOP;
	v->mode = PT_MODE_VIEW;
	v->query_changed = true;
	return update(v);
}

int
pt_view_resize(struct pt_view *v, int rows, int columns)
{
	const bool narrower = columns < v->columns;

	v->rows = PT_MAX(rows, 1);
	v->columns = PT_MAX(columns, 1);
	v->selection_moved |= narrower && v->kind == PT_VIEW_FLAME;
	pt_view_frames_check(&v->timeline.frames, false);
	if (update(v) == -1 && recover(v, v->query.nactions) == -1)
		return -1;
	mention_warnings(v);
	return 0;
}

bool
pt_view_is_busy(const struct pt_view *v)
{
	return v->timeline.frames.explaining == PT_EXPLAINING_RUNS ||
	    (v->kind == PT_VIEW_TOP && v->results.job.running);
}

bool
pt_view_has_work(const struct pt_view *v)
{
	return v->kind == PT_VIEW_TOP && v->top.is_peeking &&
	    v->results.job.tree == NULL;
}

static int
switch_to(struct pt_view *v, int kind)
{
	v->kind = (enum pt_view_kind)((kind + PT_VIEW_KINDS) % PT_VIEW_KINDS);
	v->selection_moved = true;
	return 0;
}

/* What Esc does once the view has nowhere to go back to. */
static void
go_back(struct pt_view *v)
{
	if (v->search.pattern != NULL)
		pt_search_clear(&v->search);
	else if (v->query.nactions > 0 &&
	    v->actions[v->query.nactions - 1].is_zoom)
		pt_view_undo(v);
	else if (v->query.nactions > 0)
		pt_view_say(v, "u undoes the last filter");
}

static int
common_key(struct pt_view *v, int key)
{
	if (key >= '1' && key < '1' + PT_VIEW_KINDS)
		return switch_to(v, key - '1');
	switch (key) {
	case PT_PRESS_TAB:
		return switch_to(v, (int)v->kind + 1);
	case PT_PRESS_BACK_TAB:
		return switch_to(v, (int)v->kind - 1);
	case 'f':
		return pt_view_narrow(v, PT_QUERY_FOCUS, false);
	case 'x':
		return pt_view_narrow(v, PT_QUERY_EXCLUDE, false);
	case 'H':
		return pt_view_narrow(v, PT_QUERY_HIDE, false);
	case 't':
		return pt_menu_open(v, PT_QUERY_THREAD);
	case 'm':
		return pt_menu_open(v, PT_QUERY_METRIC);
	case 'n':
	case 'N':
		return pt_search_next(v, key == 'n' ? 1 : -1);
	case 'u':
		pt_view_undo(v);
		break;
	case PT_PRESS_ESC:
		go_back(v);
		break;
	case '/':
		pt_search_clear(&v->search);
		v->mode = PT_MODE_SEARCH;
		break;
	case '?':
		v->mode = PT_MODE_HELP;
		break;
	case '!':
		v->mode = PT_MODE_WARNINGS;
		break;
	case 'p':
		v->outcome = PT_VIEW_QUIT_AND_PRINT;
		break;
	case 'q':
		v->outcome = PT_VIEW_QUIT;
		break;
	default:
		break;
	}
	return 0;
}

/* The keys of vi and less. */
static int
usual_key(int key)
{
	static const int aliases[][2] = {{'h', PT_PRESS_LEFT},
	    {'j', PT_PRESS_DOWN}, {'k', PT_PRESS_UP}, {'l', PT_PRESS_RIGHT},
	    {'g', PT_PRESS_HOME}, {'G', PT_PRESS_END},
	    {PT_PRESS_BACKSPACE, PT_PRESS_ESC},
	    {PT_PRESS_CONTROL('B'), PT_PRESS_PAGE_UP},
	    {PT_PRESS_CONTROL('U'), PT_PRESS_PAGE_UP},
	    {PT_PRESS_CONTROL('F'), PT_PRESS_PAGE_DOWN},
	    {PT_PRESS_CONTROL('D'), PT_PRESS_PAGE_DOWN}};

	for (size_t i = 0; i < PT_COUNT(aliases); i++)
		if (aliases[i][0] == key)
			return aliases[i][1];
	return key;
}

static int
dispatch(struct pt_view *v, struct pt_view_event event)
{
	int used;

	if (event.key == PT_MOUSE_CLICK && event.target.kind == PT_TARGET_KEY)
		event.key = (int)event.target.index;
	if (v->mode == PT_MODE_SEARCH)
		return pt_search_type(v, event.key);
	event.key = usual_key(event.key);
	if (v->mode == PT_MODE_MENU)
		return pt_menu_event(v, &event);
	if (v->mode != PT_MODE_VIEW) {
		pt_page_event(v, &event);
		return 0;
	}
	if ((used = views[v->kind]->event(v, &event)) != 0)
		return used == -1 ? -1 : 0;
	return common_key(v, event.key);
}

int
pt_view_event(struct pt_view *v, const struct pt_view_event *event)
{
	const size_t nactions = v->query.nactions;

	if (event->key == 0)
		return 0;
	v->message.len = 0;
	if (dispatch(v, *event) == -1 || update(v) == -1)
		return recover(v, nactions);
	return 0;
}

/* Threads start apart where they do different things, as with spans they do. */
static bool
has_threads_with_spans(const struct pt_capture *c)
{
	size_t count = 0;

	for (size_t i = 0; i < c->count; i++)
		for (size_t k = 0; k < c->at[i].nthreads; k++)
			count += c->at[i].threads[k].spans.count > 0 &&
			    !pt_thread_is_track(c->at[i].section, (uint32_t)k);
	return count > 1;
}

struct pt_view *
pt_view_new(struct pt_capture *now, struct pt_capture *base,
    const struct pt_view_command *given, struct pt_view_warnings *warnings,
    struct pt_error *e)
{
	struct pt_view *v = calloc(1, sizeof(*v));

	if (v == NULL) {
		pt_nomem(e);
		return NULL;
	}
	v->given = *given;
	v->warnings = warnings;
	v->results = (struct pt_results){.captures = {now, base},
	    .query = &v->query,
	    .metric = given->metric,
	    .diag = &warnings->diag};
	v->source.files.dirs = given->source_dirs.at;
	v->source.files.ndirs = given->source_dirs.count;
	v->tree.by_thread = has_threads_with_spans(now);
	v->rows = 24;
	v->columns = 80;
	v->query_changed = true;
	if (update(v) == 0)
		return v;
	*e = v->e;
	pt_view_free(v);
	return NULL;
}

static void
free_views(struct pt_view *v)
{
	free(v->top.calls[PT_TOP_CALLERS].at);
	free(v->top.calls[PT_TOP_CALLEES].at);
	pt_peek_free(&v->top.peek);
	pt_ids_free(&v->top.trail);
	pt_ids_free(&v->tree.earlier_roots);
	pt_ids_free(&v->tree.open);
	pt_ids_free(&v->tree.rows);
	free(v->tree.boxes.at);
	pt_source_files_free(&v->source.files);
	free(v->source.rows);
	pt_timeline_view_free(&v->timeline);
}

void
pt_view_free(struct pt_view *v)
{
	if (v == NULL)
		return;
	free_views(v);
	pt_results_free(&v->results);
	pt_query_free(&v->query);
	free(v->actions);
	pt_strings_free(&v->names);
	pt_view_colors_free(&v->colors);
	pt_ids_free(&v->selection.path);
	pt_search_clear(&v->search);
	free(v->menu.items);
	pt_buf_free(&v->page);
	pt_buf_free(&v->pipeline);
	pt_buf_free(&v->message);
	free(v);
}
