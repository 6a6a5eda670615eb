#include "render/frametime.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "render/frametime_sparkline.h"
#include "render/heading.h"
#include "render/loop_heading.h"
#include "render/thread_name.h"

/* The overview shows at most this many captures, and as many recurrences. */
#define OVERVIEW_ROWS 5

struct writer {
	const struct pt_report *report;
	const struct pt_frametimes *frames;
	struct pt_table *table;
	struct pt_buf text;
};

/* Main loops come first, then those that repeat, by their total time. */
static int
compare_loops(const void *frames, uint32_t left, uint32_t right)
{
	const struct pt_frametimes *f = frames;
	const struct pt_frametime_loop *a = &f->loops[left],
				       *b = &f->loops[right];
	int order = PT_ORDER(b->is_main, a->is_main);

	if (order == 0)
		order = PT_ORDER(a->times.count == 1, b->times.count == 1);
	if (order == 0)
		order = PT_ORDER(b->times.sum, a->times.sum);
	if (order == 0)
		order = pt_thread_table_order(
		    &f->thread_table, a->thread_row, b->thread_row);
	if (order == 0)
		order =
		    pt_thread_table_compare(&f->thread_table, a->name, b->name);
	return order;
}

void
pt_frametimes_heading(struct pt_table *t, const struct pt_frametimes *f)
{
	const struct pt_thread_table *names = &f->thread_table;
	const struct pt_metric_choice *choice = &f->input.choice;
	struct pt_loop_heading heading = {.frames = f->total};

	for (uint32_t id = 1; id <= f->nloops; id++) {
		const struct pt_frametime_loop *loop = &f->loops[id];
		const struct pt_str name =
		    pt_thread_table_name(names, loop->name);

		if (!loop->is_main)
			continue;
		if (heading.captures++ == 0) {
			heading.kind = loop->kind;
			heading.name = name;
			heading.thread = pt_thread_table_name(
			    names, names->at[loop->thread_row].name);
		}
		heading.names_differ |= !pt_str_equal(name, heading.name);
	}
	pt_table_loop_heading(t, &heading);
	/* Each capture has its own frames, so several are not a sum here. */
	if (f->total > 0)
		pt_table_notes(t, &choice->overview, pt_buf_str(&choice->name),
		    heading.captures > 1 ? PT_HEADING_NO_EXTENT : 0);
	else if (f->other_loops > 0 && f->opts.loop.frame == NULL)
		pt_table_line(t, PT_PLAIN,
		    "no top-level span repeats as a frame does; name one with --frame");
}

static void
write_loop(struct writer *w, const struct pt_frametime_loop *loop)
{
	const struct pt_thread_table *r = &w->frames->thread_table;
	const struct pt_summary *s = &loop->times;
	const int64_t times[] = {
	    s->min, s->mean, s->median, s->p90, s->p99, s->max};

	pt_table_text(
	    w->table, pt_thread_table_name(r, r->at[loop->thread_row].name));
	pt_thread_label(&w->text, r, loop->thread_row);
	pt_buf_add(&w->text, PT_STR(": "));
	if (!pt_report_is_human(w->report))
		w->text.len = 0;
	pt_buf_add(&w->text, pt_thread_table_name(r, loop->name));
	pt_table_text(w->table, pt_buf_str(&w->text));
	pt_table_count(w->table, (int64_t)s->count);
	pt_table_amount(w->table, s->sum, PT_UNIT_TIME);
	for (size_t i = 0; i < PT_COUNT(times); i++)
		pt_table_time(w->table, times[i]);
	pt_table_color(w->table, loop->over_budget > 0 ? PT_RED : PT_GREEN);
	if (w->frames->opts.budget == PT_NO_TIME)
		pt_table_blank(w->table);
	else
		pt_table_count(w->table, (int64_t)loop->over_budget);
	pt_table_origin(w->table, r, loop->thread_row);
	if (w->report->style != PT_HTML) /* a page has charts instead */
		pt_frametime_sparkline(w->table, loop, w->frames->opts.budget);
}

static void
write_recurrence(struct writer *w, const struct pt_recurrence *r)
{
	const struct pt_frametimes *f = w->frames;
	const struct pt_thread_table *names = &f->thread_table;

	w->text.len = 0;
	if (names->sections > 1) {
		pt_buf_add(&w->text,
		    pt_thread_table_name(
			names, names->at[f->loops[r->loop].thread_row].source));
		pt_buf_add(&w->text, PT_STR(": "));
	}
	pt_buf_add(
	    &w->text, pt_thread_table_name(names, f->paths[r->path].name));
	pt_table_title(w->table, "", pt_buf_str(&w->text),
	    ": %severy %s%s, %s times", r->is_exact ? "" : "about ",
	    (r->frames > 0 ? pt_human_count(r->frames) : pt_human_time(r->time))
		.text,
	    r->frames > 0 ? " frames" : "", pt_human_count(r->count).text);
}

static void
write_overview(struct writer *w, const uint32_t *order)
{
	const struct pt_frametimes *f = w->frames;
	const size_t shown = PT_MIN(f->nloops, OVERVIEW_ROWS);
	const uint64_t rest = f->nloops - shown + f->other_loops;

	for (size_t i = 0; i < shown; i++)
		write_loop(w, &f->loops[order[i]]);
	if (rest > 0)
		pt_table_line(w->table, PT_DIM,
		    "%s other loop%s; --summary shows all",
		    pt_human_count(rest).text, pt_plural(rest));
	if (f->nrecurrences > 0)
		pt_table_break(w->table);
	for (size_t i = 0; i < PT_MIN(f->nrecurrences, OVERVIEW_ROWS); i++)
		write_recurrence(w, &f->recurrences[i]);
	if (f->nrecurrences > OVERVIEW_ROWS)
		pt_table_line(w->table, PT_DIM, "and %s more that recur",
		    pt_human_count(f->nrecurrences - OVERVIEW_ROWS).text);
}

static void
write_summary(struct writer *w, const uint32_t *order, uint64_t limit)
{
	const struct pt_frametimes *f = w->frames;

	for (size_t i = 0; i < pt_rows_shown(f->nloops, limit); i++)
		write_loop(w, &f->loops[order[i]]);
	if (f->nloops > 0)
		pt_table_rest(w->table, f->nloops, limit, "row");
}

static int
write_loops(const struct pt_report *report, const struct pt_frametimes *f,
    bool overview, uint64_t limit, struct pt_error *e)
{
	const bool budgeted = f->opts.budget != PT_NO_TIME;
	struct pt_short over;
	const struct pt_column columns[] = {
	    {"thread", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"name", "thread: frame", PT_COLUMN_STRETCH},
	    {"frames", NULL, 0},
	    {"sum", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"min", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"mean", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"median", NULL, 0},
	    {"p90", NULL, 0},
	    {"p99", NULL, 0},
	    {"max", NULL, 0},
	    {"over_budget", over.text, budgeted ? 0 : PT_COLUMN_MACHINE_ONLY},
	    PT_ORIGIN_COLUMNS(&f->thread_table),
	};
	uint32_t *order = pt_sorted_ids(f->nloops, compare_loops, f, e);
	struct writer w = {.report = report, .frames = f};

	if (order == NULL)
		return -1;
	snprintf(over.text, sizeof(over.text), ">%.20s",
	    pt_human_time(budgeted ? f->opts.budget : 0).text);
	w.table = pt_table_new(report, columns, PT_COUNT(columns), e);
	if (w.table != NULL)
		pt_frametimes_heading(w.table, f);
	if (w.table != NULL && overview)
		write_overview(&w, order);
	else if (w.table != NULL)
		write_summary(&w, order, limit);
	free(order);
	return w.table == NULL ? -1 : pt_table_end_with(w.table, &w.text, e);
}

int
pt_frametimes_write_summary(const struct pt_report *report,
    const struct pt_frametimes *f, uint64_t limit, struct pt_error *e)
{
	return write_loops(report, f, false, limit, e);
}

int
pt_frametimes_write_overview(const struct pt_report *report,
    const struct pt_frametimes *f, struct pt_error *e)
{
	return write_loops(report, f, true, 0, e);
}

int
pt_frametimes_write_list(const struct pt_report *report,
    const struct pt_frametimes *f, uint64_t limit, struct pt_error *e)
{
	const struct pt_column columns[] = {
	    PT_THREAD_COLUMNS(PT_COLUMN_LEFT),
	    {"frame", NULL, 0},
	    {"start", NULL, 0},
	    {"duration", NULL, 0},
	    {"name", NULL, PT_COLUMN_STRETCH},
	    PT_ORIGIN_COLUMNS(&f->thread_table),
	};
	struct pt_table *t =
	    pt_table_new(report, columns, PT_COUNT(columns), e);
	struct pt_buf label = {0};

	if (t == NULL)
		return -1;
	pt_frametimes_heading(t, f);
	for (size_t i = 0; i < pt_rows_shown(f->nkept, limit); i++) {
		const struct pt_frametime *frame = &f->kept[i];
		const struct pt_frametime_loop *loop = &f->loops[frame->loop];

		pt_table_thread(t, &f->thread_table, loop->thread_row, &label);
		pt_table_count(t, (int64_t)frame->number);
		pt_table_moment(t, frame->start);
		if (f->opts.budget != PT_NO_TIME &&
		    frame->duration > f->opts.budget)
			pt_table_color(t, PT_RED);
		pt_table_time(t, frame->duration);
		pt_table_text(
		    t, pt_thread_table_name(&f->thread_table, loop->name));
		pt_table_origin(t, &f->thread_table, loop->thread_row);
	}
	if (f->nkept > 0)
		pt_table_rest(t, f->nkept, limit, "frame");
	return pt_table_end_with(t, &label, e);
}
