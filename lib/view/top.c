/* The table of functions, with the callers and callees of one. */
#include "analysis/tree_walk.h"
#include "view/actions.h"

/* Below this height there is no room for the callers and callees. */
#define LEAST_HEIGHT_FOR_CALLS 10
#define MOST_CALL_ROWS 12

/* How far to walk the tree for calls at a time: a few milliseconds' worth. */
#define PEEK_STEPS 200000

static struct pt_view_list *
functions_of(struct pt_view *v)
{
	return &v->top.lists[PT_TOP_FUNCTIONS];
}

static int
select_row(struct pt_view *v)
{
	const struct pt_results_table *table = v->results.table;

	return pt_view_select(v,
	    table->count == 0 ? PT_STR("") :
				table->rows[functions_of(v)->cursor].name,
	    false);
}

/* If the selection is not in the table, the cursor keeps its place. */
static int
enter(struct pt_view *v)
{
	const struct pt_results_table *table =
	    pt_results_table(&v->results, v->top.sort, &v->e);
	struct pt_view_list *list = functions_of(v);

	if (table == NULL)
		return -1;
	list->count = table->count;
	list->cursor = PT_MIN(list->cursor, PT_MAX(list->count, 1) - 1);
	for (size_t i = 0; i < table->count && !v->selection.is_thread; i++)
		if (pt_str_equal(table->rows[i].name, pt_view_selected(v)))
			list->cursor = i;
	v->top.part = PT_TOP_FUNCTIONS;
	v->top.peeked = UINT32_MAX;
	return select_row(v);
}

static int
list_calls(struct pt_view *v, const struct pt_peek *peek, enum pt_top_part part)
{
	struct pt_branches *calls = &v->top.calls[part];

	if (peek->functions.count > 0 &&
	    pt_peek_list(peek, peek->functions.at[0],
		part == PT_TOP_CALLERS ? PT_PEEK_CALLER : PT_PEEK_CALLEE, calls,
		&v->e) == -1)
		return -1;
	pt_tree_rank(peek->tree, calls, 0, 0);
	for (size_t i = 0; i < calls->count / 2; i++) {
		const struct pt_branch lighter = calls->at[i];

		calls->at[i] = calls->at[calls->count - 1 - i];
		calls->at[calls->count - 1 - i] = lighter;
	}
	v->top.lists[part].count = calls->count;
	return 0;
}

static void
forget_calls(struct pt_top_view *top)
{
	top->peeked = UINT32_MAX;
	for (enum pt_top_part part = 0; part < PT_TOP_FUNCTIONS; part++) {
		top->calls[part].count = 0;
		top->lists[part] =
		    (struct pt_view_list){.height = top->lists[part].height};
	}
}

static int
start_peeking(struct pt_view *v, uint32_t name)
{
	const struct pt_results_tree *calls = v->results.calls;
	struct pt_top_view *top = &v->top;

	forget_calls(top);
	pt_peek_free(&top->peek);
	top->peek = (struct pt_peek){.tree = &calls->tree};
	top->peeked = name;
	top->is_peeking = name != 0;
	if (name == 0)
		return 0;
	pt_peek_start(&top->peek, calls->outline.nodes[0].side[PT_NEW]);
	return pt_peek_add(&top->peek, name, &v->e);
}

/* Look further for the row's callers and callees, and list them when done. */
static int
peek_at_row(struct pt_view *v, size_t steps)
{
	struct pt_top_view *top = &v->top;
	int status =
	    pt_results_await_calls(&v->results, steps == SIZE_MAX, &v->e);
	uint32_t name;

	if (status != 1) {
		/* Even if there will be no tree, the table is of use. */
		if (status == -1)
			pt_view_say(v, "%s", v->e.text);
		forget_calls(top);
		top->is_peeking = true;
		return 0;
	}
	name =
	    pt_strings_find(&v->results.calls->tree.names, pt_view_selected(v));
	if (name != top->peeked && start_peeking(v, name) == -1)
		return -1;
	if (!top->is_peeking)
		return 0;
	if ((status = pt_peek_continue(&top->peek, steps, &v->e)) != 0)
		return status == -1 ? -1 : 0;
	top->is_peeking = false;
	if (list_calls(v, &top->peek, PT_TOP_CALLERS) == -1)
		return -1;
	return list_calls(v, &top->peek, PT_TOP_CALLEES);
}

static bool
can_sort_by(const struct pt_view *v, enum pt_flat_sort sort)
{
	if (pt_results_have_base(&v->results))
		return sort == PT_SORT_SELF || sort == PT_SORT_TOTAL;
	return sort != PT_SORT_CALLS || pt_results_show_calls(&v->results);
}

/* Sorting is for seeing what comes first, so the cursor goes there. */
static int
sort_by(struct pt_view *v, enum pt_flat_sort sort)
{
	while (!can_sort_by(v, sort))
		sort = sort == PT_SORT_NAME ? PT_SORT_SELF : sort + 1;
	v->top.sort = sort;
	functions_of(v)->cursor = 0;
	v->selection.name = 0;
	v->selection_moved = true;
	return 1;
}

static int
follow_call(struct pt_view *v)
{
	struct pt_top_view *top = &v->top;
	const struct pt_branch *call =
	    &top->calls[top->part].at[top->lists[top->part].cursor];

	if (pt_ids_set(&top->trail, top->trail_length++, v->selection.name) ==
	    -1)
		return pt_nomem(&v->e);
	v->selection_moved = true;
	return pt_view_used(pt_view_select(
	    v, pt_tree_name(&v->results.calls->tree, call->name), false));
}

static int
go_back(struct pt_view *v)
{
	struct pt_top_view *top = &v->top;

	if (top->part != PT_TOP_FUNCTIONS) {
		top->part = PT_TOP_FUNCTIONS;
		return 1;
	}
	if (top->trail_length == 0)
		return 0;
	v->selection_moved = true;
	return pt_view_used(pt_view_select(v,
	    pt_strings_get(&v->names, top->trail.at[--top->trail_length]),
	    false));
}

static int
open_cursor(struct pt_view *v)
{
	if (v->top.part != PT_TOP_FUNCTIONS)
		return follow_call(v);
	return pt_view_used(pt_view_narrow(v, PT_QUERY_FOCUS, true));
}

/* The table counts as lying between the callers and the callees. */
static int
move_across(struct pt_view *v, enum pt_top_part toward)
{
	const struct pt_view_list *list = &v->top.lists[toward];

	/* A key that was typed ahead must do what it would have done later. */
	if (peek_at_row(v, SIZE_MAX) == -1)
		return -1;
	if (v->top.part != PT_TOP_FUNCTIONS && v->top.part != toward)
		v->top.part = PT_TOP_FUNCTIONS;
	else if (list->count > 0 && list->height > 0)
		v->top.part = toward;
	return 1;
}

static int
click(struct pt_view *v, struct pt_target target)
{
	const enum pt_top_part part = target.kind == PT_TARGET_CALLER ?
	    PT_TOP_CALLERS :
	    target.kind == PT_TARGET_CALLEE ? PT_TOP_CALLEES :
					      PT_TOP_FUNCTIONS;
	struct pt_view_list *list = &v->top.lists[part];
	const bool again = part == v->top.part && list->cursor == target.index;

	if (target.kind == PT_TARGET_COLUMN)
		return sort_by(v, (enum pt_flat_sort)target.index);
	if (target.kind == PT_TARGET_NONE || target.index >= list->count)
		return 0;
	v->top.part = part;
	list->cursor = target.index;
	if (again || part != PT_TOP_FUNCTIONS)
		return open_cursor(v);
	return pt_view_used(select_row(v));
}

static int
handle(struct pt_view *v, const struct pt_view_event *event)
{
	if (pt_view_list_move(&v->top.lists[v->top.part], event->key))
		return pt_view_used(select_row(v));
	switch (event->key) {
	case PT_PRESS_LEFT:
		return move_across(v, PT_TOP_CALLERS);
	case PT_PRESS_RIGHT:
		return move_across(v, PT_TOP_CALLEES);
	case PT_PRESS_ENTER:
		return open_cursor(v);
	case PT_PRESS_ESC:
		return go_back(v);
	case PT_MOUSE_CLICK:
		return click(v, event->target);
	case 's':
		return sort_by(v,
		    (enum pt_flat_sort)(
			(v->top.sort + 1) % (PT_SORT_NAME + 1)));
	case 'f':
	case 'x':
	case 'H':
		/* These act on the caller or callee that has the cursor. */
		if (v->top.part != PT_TOP_FUNCTIONS && follow_call(v) == -1)
			return -1;
		return 0;
	default:
		return 0;
	}
}

/* The table and the calls each have a row of titles. */
static int
fit(struct pt_view *v)
{
	struct pt_view_list *lists = v->top.lists;
	int calls = PT_MIN(v->height / 3, MOST_CALL_ROWS);

	if (peek_at_row(v, PEEK_STEPS) == -1)
		return -1;
	if (lists[PT_TOP_FUNCTIONS].count < (size_t)v->height)
		calls = PT_MAX(
		    calls, v->height - 2 - (int)lists[PT_TOP_FUNCTIONS].count);
	if (v->height < LEAST_HEIGHT_FOR_CALLS) {
		calls = 0;
		v->top.part = PT_TOP_FUNCTIONS;
	}
	pt_view_list_fit(&lists[PT_TOP_FUNCTIONS], v->height - 1 - calls);
	pt_view_list_fit(&lists[PT_TOP_CALLERS], calls - 1);
	pt_view_list_fit(&lists[PT_TOP_CALLEES], calls - 1);
	return 0;
}

static int
spell(struct pt_view *v)
{
	static const char *const sorts[] = {[PT_SORT_SELF] = "",
	    [PT_SORT_TOTAL] = " -s total",
	    [PT_SORT_CALLS] = " -s calls",
	    [PT_SORT_NAME] = " -s name"};
	struct pt_pipeline_report report = {.base = PT_BASE_AS_OPERAND};

	if (pt_results_have_base(&v->results))
		pt_buf_printf(&report.words, "pt-diff%s",
		    v->top.sort == PT_SORT_TOTAL ? " --total" : "");
	else
		pt_buf_printf(&report.words, "pt-top%s", sorts[v->top.sort]);
	return pt_view_spell(v, &report);
}

const struct pt_view_ops pt_top_view_ops = {"top", enter, handle, fit, spell};
