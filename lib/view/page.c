#include "view/page.h"

#include "base/text.h"
#include "view/canvas.h"

static const char *const view_help[PT_VIEW_KINDS] = {
    [PT_VIEW_TOP] =
	"\tTop: the functions, with the callers and callees of one\n"
	"← →\tgo to the callers or the callees, where Enter follows a call\n"
	"Enter  Esc\tfocus on the function, and go back\n"
	"s\tsort by self, total, calls or name; or click a title\n",
    [PT_VIEW_TREE] =
	"\tTree: the call paths, heaviest first\n"
	"← →  Space\tclose and open a branch; e opens its hot path\n"
	"Enter  Esc\tzoom in on the branch, and go back\n"
	"i  T\tinvert the tree; keep threads apart or merge them\n",
    [PT_VIEW_FLAME] =
	"\tFlame: a box is as wide as its total, and its callees are below it\n"
	"↑ ↓ ← →\tgo to the caller, the heaviest callee or the next box\n"
	"Enter  Esc\tzoom in on the box, and go back; or click it twice\n"
	"i  T\tinvert the graph; keep threads apart or merge them\n",
    [PT_VIEW_SOURCE] =
	"\tSource: the weight of each line of the selected function\n"
	"← →\tgo to the previous or next line that has weight\n"
	"[  ]\tshow the previous or next function of the table\n"
	"Enter  Esc\tfocus on the function, and go back\n",
    [PT_VIEW_TIMELINE] =
	"\tTimeline: what each thread did, under the time of each frame\n"
	"← →  a d\tgo from span to span; pan, as Shift and an arrow do\n"
	"+ -  0\tzoom in and out, as the wheel does; show all\n"
	"Enter  Esc\tzoom in on the span, and go back; or drag over a stretch\n"
	"w W  [ ]\tthe next worst frame, or the one before; adjoining frames\n"
	"e  c\tshow all lanes of deep threads; show the next capture\n"
	"Space\tfilter the other views to the time that is on screen\n",
};

static const char common_help[] =
    "\n\tIn every view\n"
    "1-5  Tab\tchange the view, and keep the selection\n"
    "arrows  hjkl\tmove; also PgUp, PgDn, Home or g, End or G, and the mouse\n"
    "/  n N\tsearch for functions; go to the next or previous match\n"
    "f\tfocus: keep only the selection and what it calls\n"
    "x\texclude: drop the stacks that have the selection\n"
    "H\thide: charge the selection to its callers\n"
    "t  m\tpick threads; pick the metric\n"
    "u\tundo the last filter\n"
    "!\tlist the warnings\n"
    "p  q\tquit and print the pipeline on the bottom line; just quit\n";

static void
add_wrapped(struct pt_buf *page, struct pt_str text, int columns)
{
	for (size_t indent = 0; text.len > 0; indent = 2) {
		pt_buf_repeat(page, ' ', indent);
		pt_buf_add(
		    page, pt_text_take_line(&text, columns - (int)indent));
		pt_buf_char(page, '\n');
	}
}

static void
add_warnings(struct pt_view *v)
{
	const struct pt_strings *texts = &v->warnings->texts;
	struct pt_buf safe = {0};

	pt_buf_printf(&v->page, "\t%s\n",
	    texts->count > 0 ? "Warnings" : "There are no warnings");
	for (uint32_t id = 1; id <= texts->count; id++) {
		safe.len = 0;
		pt_sanitize(&safe, texts->at[id]);
		add_wrapped(&v->page, pt_buf_str(&safe), v->columns - 2);
	}
	v->page.failed |= safe.failed;
	pt_buf_free(&safe);
}

/* The list's cursor is the first line on the screen. */
int
pt_page_fit(struct pt_view *v)
{
	struct pt_view_list *list = &v->page_list;
	size_t lines = 0;

	v->page.len = 0;
	if (v->mode == PT_MODE_HELP)
		pt_buf_printf(
		    &v->page, "%s%s", view_help[v->kind], common_help);
	else
		add_warnings(v);
	for (size_t i = 0; i < v->page.len; i++)
		lines += v->page.p[i] == '\n';
	list->height = v->height;
	list->count = 1 + lines - PT_MIN(lines, (size_t)v->height);
	list->cursor = PT_MIN(list->cursor, list->count - 1);
	return v->page.failed ? pt_nomem(&v->e) : 0;
}

void
pt_page_event(struct pt_view *v, const struct pt_view_event *event)
{
	if (pt_view_list_move(&v->page_list, event->key))
		return;
	v->mode = PT_MODE_VIEW;
	v->page_list.cursor = 0;
}
