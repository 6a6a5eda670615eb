#include "render/frametime.h"

#include <stdio.h>
#include <stdlib.h>

#include "render/thread_name.h"

/*
 * The overview shows the series of the worst frames, and others up to this
 * many.
 */
#define OVERVIEW_KINDS 3
#define INDENT 8

struct writer {
	const struct pt_report *report;
	const struct pt_frametimes *frames;
	struct pt_table *table;
	struct pt_buf text;
};

/* Series that repeat come first, by their total time. */
static int
compare_kinds(const void *frames, uint32_t left, uint32_t right)
{
	const struct pt_frametimes *f = frames;
	const struct pt_frametime_series *a = &f->kinds[left],
					 *b = &f->kinds[right];
	int order = PT_ORDER(a->count == 1, b->count == 1);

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

static void
write_sparkline(struct writer *w, const struct pt_frametime_series *kind)
{
	static const char *const blocks[] = {
	    "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
	size_t cells = kind->steps;

	if (kind->count == 1)
		return;
	if (w->report->width > 0)
		cells = PT_MIN(cells,
		    PT_MAX(w->report->width, 2 * (size_t)INDENT) - INDENT);
	w->text.len = 0;
	pt_buf_repeat(&w->text, ' ', INDENT);
	for (size_t cell = 0, i = 0; cell < cells; cell++) {
		uint8_t level = 0;

		for (; i < (cell + 1) * kind->steps / cells; i++)
			level = PT_MAX(level, kind->outline[i]);
		pt_buf_add(&w->text, pt_cstr(blocks[level]));
	}
	pt_table_line(w->table, PT_YELLOW, "%s", pt_buf_cstr(&w->text));
}

static void
write_kind(struct writer *w, const struct pt_frametime_series *kind)
{
	const struct pt_thread_table *r = &w->frames->thread_table;
	const struct pt_summary *s = &kind->times;
	const int64_t times[] = {
	    s->min, s->mean, s->median, s->p90, s->p99, s->max};

	pt_table_text(
	    w->table, pt_thread_table_name(r, r->at[kind->thread_row].name));
	pt_thread_label(&w->text, r, kind->thread_row);
	pt_buf_add(&w->text, PT_STR(": "));
	if (!pt_report_is_human(w->report))
		w->text.len = 0;
	pt_buf_add(&w->text, pt_thread_table_name(r, kind->name));
	pt_table_text(w->table, pt_buf_str(&w->text));
	pt_table_count(w->table, (int64_t)s->count);
	pt_table_amount(w->table, s->sum, PT_UNIT_TIME);
	for (size_t i = 0; i < PT_COUNT(times); i++)
		pt_table_time(w->table, times[i]);
	pt_table_color(w->table, kind->over_budget > 0 ? PT_RED : PT_GREEN);
	if (w->frames->opts.budget == PT_NO_TIME)
		pt_table_blank(w->table);
	else
		pt_table_count(w->table, (int64_t)kind->over_budget);
	pt_table_origin(w->table, r, kind->thread_row);
}

static void
write_overview(struct writer *w, const uint32_t *order)
{
	const struct pt_frametimes *f = w->frames;
	size_t rest = f->nkinds;

	for (size_t i = 0; i < f->nkinds; i++) {
		const struct pt_frametime_series *kind = &f->kinds[order[i]];
		const bool blamed =
		    kind->kept && kind->times.max > kind->times.median;

		if (i >= OVERVIEW_KINDS && !blamed)
			continue;
		write_kind(w, kind);
		if (i == 0 || blamed)
			write_sparkline(w, kind);
		rest--;
	}
	if (rest > 0)
		pt_table_line(w->table, PT_DIM,
		    "%s more kind%s of frame; --summary shows all",
		    pt_human_count(rest).text, pt_plural(rest));
}

static void
write_summary(struct writer *w, const uint32_t *order, uint64_t limit)
{
	const struct pt_frametimes *f = w->frames;

	for (size_t i = 0; i < pt_rows_shown(f->nkinds, limit); i++) {
		write_kind(w, &f->kinds[order[i]]);
		write_sparkline(w, &f->kinds[order[i]]);
	}
	pt_table_rest(w->table, f->nkinds, limit, f->nkinds ? "row" : "frame");
}

static int
write_kinds(const struct pt_report *report, const struct pt_frametimes *f,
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
	uint32_t *order = pt_sorted_ids(f->nkinds, compare_kinds, f, e);
	struct writer w = {.report = report, .frames = f};

	if (order == NULL)
		return -1;
	snprintf(over.text, sizeof(over.text), ">%.20s",
	    pt_human_time(budgeted ? f->opts.budget : 0).text);
	w.table = pt_table_new(report, columns, PT_COUNT(columns), e);
	if (w.table != NULL && overview && f->nkinds > 0)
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
	return write_kinds(report, f, false, limit, e);
}

int
pt_frametimes_write_overview(const struct pt_report *report,
    const struct pt_frametimes *f, struct pt_error *e)
{
	return write_kinds(report, f, true, 0, e);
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
	for (size_t i = 0; i < pt_rows_shown(f->nkept, limit); i++) {
		const struct pt_frametime *frame = &f->kept[i];
		const struct pt_frametime_series *kind = &f->kinds[frame->kind];

		pt_table_thread(t, &f->thread_table, kind->thread_row, &label);
		pt_table_count(t, (int64_t)frame->index);
		pt_table_moment(t, frame->start);
		if (f->opts.budget != PT_NO_TIME &&
		    frame->duration > f->opts.budget)
			pt_table_color(t, PT_RED);
		pt_table_time(t, frame->duration);
		pt_table_text(
		    t, pt_thread_table_name(&f->thread_table, kind->name));
		pt_table_origin(t, &f->thread_table, kind->thread_row);
	}
	pt_table_rest(t, f->nkept, limit, "frame");
	return pt_table_end_with(t, &label, e);
}
