/* The source of the selected function, with the weight of each line. */
#include <inttypes.h>

#include "view/actions.h"

/* Lines to show before the first with weight, and after the last. */
#define CONTEXT 20

static int
add_row(struct pt_view *v, struct pt_source_row row)
{
	struct pt_source_view *s = &v->source;

	if (PT_GROW(s->rows, s->cap, s->list.count + 1) == -1)
		return pt_nomem(&v->e);
	s->rows[s->list.count++] = row;
	return 0;
}

/* The lines without weight from first to last, as far as the file has them. */
static int
add_context(struct pt_view *v, struct pt_source_row row,
    const struct pt_source_file *file, int64_t first, int64_t last)
{
	last = PT_MIN(last, (int64_t)file->nlines);
	for (row.number = PT_MAX(first, 1); row.number <= last; row.number++) {
		row.text = pt_source_line(file, row.number);
		if (add_row(v, row) == -1)
			return -1;
	}
	return 0;
}

static int
add_lines(struct pt_view *v, struct pt_source_row blank,
    const struct pt_source_file *file)
{
	const struct pt_listing_block *b = blank.block;
	int64_t last = 0;

	for (size_t i = 0; i < b->nlines; i++) {
		struct pt_source_row row = blank;
		int64_t first = last + 1;

		row.line = &b->lines[i];
		row.number = row.line->number;
		row.text = pt_source_line(file, row.number);
		if (last == 0 && b->start_line > 0 &&
		    b->start_line <= row.number)
			first = b->start_line;
		else if (last == 0)
			first = PT_MAX(row.number, CONTEXT) - CONTEXT;
		last = PT_MIN(PT_MAX(row.number, 0), INT32_MAX);
		if (add_context(v, blank, file, first, last - 1) == -1 ||
		    add_row(v, row) == -1)
			return -1;
	}
	return add_context(v, blank, file, last + 1, last + CONTEXT);
}

static int
add_block(struct pt_view *v, const struct pt_listing_block *b)
{
	const struct pt_source_file *file =
	    pt_listing_source(b, &v->source.files, &v->e);
	struct pt_source_row row = {.block = b, .is_title = true};
	int64_t stale;

	if (file == NULL)
		return -1;
	if ((stale = pt_listing_stale_line(b, file)) != 0)
		pt_warn(&v->warnings->diag,
		    "%s is not the version that was profiled: line %" PRId64
		    " has weight, but no code",
		    file->path, stale);
	row.has_file = file->path != NULL;
	if (add_row(v, row) == -1)
		return -1;
	row.is_title = false;
	return add_lines(v, row, file);
}

/* With a base, it is the change that counts. */
static pt_weight
heat_of(const struct pt_source_row *row)
{
	if (row->line == NULL)
		return -1;
	return pt_weight_abs(row->line->weights.total[PT_NEW] -
	    row->line->weights.total[PT_BASE]);
}

/* The table decides which function is selected if the selection is not one. */
static int
enter(struct pt_view *v)
{
	struct pt_source_view *s = &v->source;
	const struct pt_results_listing *l;

	s->list = (struct pt_view_list){0};
	if (pt_top_view_ops.enter(v) == -1 ||
	    (l = pt_results_listing(&v->results, &v->e)) == NULL)
		return -1;
	for (size_t i = 0; i < l->listing.nblocks; i++)
		if (pt_str_equal(
			l->listing.blocks[i].function, pt_view_selected(v)) &&
		    add_block(v, &l->listing.blocks[i]) == -1)
			return -1;
	for (size_t i = 0; i < s->list.count; i++)
		if (heat_of(&s->rows[i]) > heat_of(&s->rows[s->list.cursor]))
			s->list.cursor = i;
	return 0;
}

static int
move_to_weight(struct pt_source_view *s, int step)
{
	size_t i = s->list.cursor + (size_t)step;

	while (i < s->list.count && s->rows[i].line == NULL)
		i += (size_t)step;
	if (i < s->list.count)
		s->list.cursor = i;
	return 1;
}

/* Show the function before or after this one in the table. */
static int
move_to_function(struct pt_view *v, int key)
{
	struct pt_view_list *functions = &v->top.lists[PT_TOP_FUNCTIONS];

	pt_view_list_move(functions, key);
	v->selection.name = 0;
	v->selection_moved = true;
	return 1;
}

static int
handle(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_source_view *s = &v->source;

	switch (event->key) {
	case PT_PRESS_LEFT:
		return move_to_weight(s, -1);
	case PT_PRESS_RIGHT:
		return move_to_weight(s, 1);
	case '[':
		return move_to_function(v, PT_PRESS_UP);
	case ']':
		return move_to_function(v, PT_PRESS_DOWN);
	case PT_PRESS_ENTER:
		return pt_view_used(pt_view_narrow(v, PT_QUERY_FOCUS, true));
	case PT_MOUSE_CLICK:
		if (event->target.kind == PT_TARGET_ROW)
			s->list.cursor = event->target.index;
		return 1;
	default:
		return pt_view_list_move(&s->list, event->key);
	}
}

/* A row names the function, and another has the titles of the columns. */
static int
fit(struct pt_view *v)
{
	pt_view_list_fit(&v->source.list, v->height - 2);
	return 0;
}

/* pt-list shows the functions that its own -f matches. */
static int
spell(struct pt_view *v)
{
	struct pt_pipeline_report report = {.base = PT_BASE_AS_FLAG};
	const struct pt_query *q = &v->query;
	const bool is_listed = v->selection.name == 0 ||
	    (q->count > 0 && q->steps[q->count - 1].kind == PT_QUERY_FOCUS &&
		pt_query_is_focused(q, pt_view_selected(v)));
	int status = 0;

	pt_query_begin(&v->query);
	if (!is_listed)
		status = pt_query_add(
		    &v->query, PT_QUERY_FOCUS, pt_view_selected(v), &v->e);
	if (status == 0) {
		pt_buf_printf(&report.words, "pt-list");
		for (size_t i = 0; i < v->source.files.ndirs; i++) {
			pt_pipeline_word(&report.words, "--source-dir");
			pt_pipeline_word(
			    &report.words, v->source.files.dirs[i]);
		}
		status = pt_view_spell(v, &report);
	}
	pt_query_undo(&v->query);
	return status;
}

const struct pt_view_ops pt_source_view_ops = {
    "source", enter, handle, fit, spell};
