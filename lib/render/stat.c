#include "render/stat.h"

#include <stdio.h>
#include <stdlib.h>

#include "render/heading.h"
#include "render/histogram.h"
#include "render/loop_heading.h"

/* What text keeps of a terminal's width for names, and gives each number. */
#define NAME_WIDTH 20
#define NUMBER_WIDTH 9

enum column {
	THREAD,
	PARENT,
	NAME,
	CALLS,
	SUM,
	SELF,
	MIN,
	MEAN,
	MEDIAN,
	P90,
	P99,
	MAX,
	MAX_AT,
	FRAMES,
	MEAN_CALLS,
	MAX_CALLS,
	COLUMNS
};

struct writer {
	const struct pt_report *report;
	const struct pt_stat *stat;
	const struct pt_stat_view *view;
	struct pt_stat_order order;
	struct pt_column columns[COLUMNS];
	struct pt_buf dropped; /* the columns that there is no room for */
	struct pt_table *table;
};

static void
list_columns(struct writer *w)
{
	const enum pt_stat_rows rows = w->stat->opts.rows;
	const unsigned framed = rows == PT_PER_FRAME ? 0 : PT_COLUMN_ABSENT;
	const bool waits = rows == PT_OF_WAITS;
	const struct pt_column columns[COLUMNS] = {
	    {"thread", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"parent", NULL,
		rows == PT_PER_PARENT ? PT_COLUMN_MACHINE_ONLY :
					PT_COLUMN_ABSENT},
	    {"name", waits ? "switched to" : NULL, PT_COLUMN_STRETCH},
	    {waits ? "waits" : "calls", NULL, 0},
	    {"sum", NULL, 0},
	    {"self", NULL, waits ? PT_COLUMN_ABSENT : 0},
	    {"min", NULL, 0},
	    {"mean", NULL, 0},
	    {"median", NULL, 0},
	    {"p90", NULL, 0},
	    {"p99", NULL, 0},
	    {"max", NULL, 0},
	    {"max_at", NULL, 0},
	    {"frames", NULL, framed},
	    {"mean_calls", NULL, framed},
	    {"max_calls", NULL, framed},
	};

	memcpy(w->columns, columns, sizeof(columns));
}

static size_t
width_of(const struct writer *w, enum column column)
{
	uint64_t most = 0;

	if (w->columns[column].flags & PT_COLUMN_MACHINE_ONLY)
		return 0;
	if (column != CALLS && column != MAX_AT)
		return PT_MAX(
		    NUMBER_WIDTH, strlen(w->columns[column].name) + 2);
	for (size_t i = 0; i < w->order.count; i++) {
		const struct pt_stat_row *row = w->order.entries[i].row;
		const struct pt_short cell = column == CALLS ?
		    pt_human_count(row->calls) :
		    pt_exact_time(row->max_at);

		most = PT_MAX(most, strlen(cell.text));
	}
	return PT_MAX(most, strlen(w->columns[column].name)) + 2;
}

/* Drop columns, least useful first, until the names have room. */
static void
fit_terminal(struct writer *w)
{
	static const enum column sorted[] = {
	    SUM, SELF, CALLS, MIN, MEAN, MEDIAN, P90, P99, MAX, NAME};
	static const enum column of_calls[] = {
	    MIN, P90, MEAN, MAX_AT, P99, SELF, MEDIAN, COLUMNS};
	static const enum column of_frames[] = {MIN, P90, SELF, CALLS, MAX_AT,
	    SUM, MAX_CALLS, FRAMES, P99, MEDIAN, COLUMNS};
	const enum column *next =
	    w->stat->opts.rows == PT_PER_FRAME ? of_frames : of_calls;
	size_t used = NAME_WIDTH;

	for (enum column c = CALLS; c < COLUMNS; c++)
		used += width_of(w, c);
	for (; *next != COLUMNS && used > w->report->width; next++) {
		if (*next == sorted[w->view->sort] || width_of(w, *next) == 0)
			continue;
		used -= width_of(w, *next);
		w->columns[*next].flags = PT_COLUMN_ABSENT;
		pt_buf_printf(&w->dropped, " %s", w->columns[*next].name);
	}
}

static void
write_row(struct writer *w, const struct pt_stat_row *row)
{
	const struct pt_thread_table *names = &w->stat->thread_table;
	const struct pt_summary *s = &row->summary;
	const int64_t times[] = {
	    s->min, s->mean, s->median, s->p90, s->p99, s->max};
	struct pt_table *t = w->table;

	pt_table_text(t, pt_thread_table_name(names, row->key.thread));
	pt_table_text(t, pt_thread_table_name(names, row->key.parent));
	pt_table_text(t, pt_thread_table_name(names, row->key.name));
	pt_table_count(t, (int64_t)row->calls);
	pt_table_amount(t, s->sum, PT_UNIT_TIME);
	pt_table_amount(t, row->self, w->stat->input.choice.kind);
	for (size_t i = 0; i < PT_COUNT(times); i++) {
		if (s->count == 0)
			pt_table_blank(t);
		else
			pt_table_time(t, times[i]);
	}
	pt_table_moment(t, s->count == 0 ? PT_NO_TIME : row->max_at);
	pt_table_count(t, (int64_t)row->frames);
	/* To two places. */
	pt_table_amount(t,
	    ((pt_weight)row->calls * 100 + s->count / 2) / PT_MAX(s->count, 1) *
		(PT_WEIGHT_ONE / 100),
	    PT_UNIT_COUNT);
	pt_table_count(t, (int64_t)row->max_calls);
}

static void
write_thread_title(struct writer *w, uint32_t name)
{
	const struct pt_stat_thread *t = &w->stat->named[name];
	struct pt_short frames = {""}, waits = {""}, lead = {"thread "};

	if (t->waits > 0)
		snprintf(waits.text, sizeof(waits.text), ", %.20s switched out",
		    pt_human(t->switched_out, PT_UNIT_TIME).text);
	if (t->threads > 1)
		snprintf(lead.text, sizeof(lead.text), "%.20s threads ",
		    pt_human_count(t->threads).text);
	if (t->frames > 0 && !w->stat->opts.merge_threads &&
	    w->stat->opts.rows != PT_PER_FRAME)
		snprintf(frames.text, sizeof(frames.text), ", %.30s frame%s",
		    pt_human_count(t->frames).text, pt_plural(t->frames));
	pt_table_title(w->table, lead.text,
	    pt_thread_table_name(&w->stat->thread_table, name),
	    ": %s profiled%s%s", pt_human(t->profiled, PT_UNIT_TIME).text,
	    frames.text, waits.text);
}

static bool
starts_thread(const struct writer *w, size_t i)
{
	return i == 0 ||
	    w->order.entries[i - 1].row->key.thread !=
	    w->order.entries[i].row->key.thread;
}

static void
write_group(struct writer *w, size_t first, size_t end)
{
	const struct pt_stat_key key = w->order.entries[first].row->key;
	const size_t stop = first + pt_rows_shown(end - first, w->view->limit);

	pt_table_break(w->table);
	if (starts_thread(w, first))
		write_thread_title(w, key.thread);
	if (w->stat->opts.rows == PT_PER_PARENT)
		pt_table_title(w->table, "in ",
		    pt_thread_table_name(&w->stat->thread_table, key.parent),
		    ":");
	for (size_t i = first; i < stop; i++)
		write_row(w, w->order.entries[i].row);
	pt_table_more(w->table, end - stop, "row", " with a sum of %s",
	    pt_human(pt_stat_sum_between(&w->order, stop, end), PT_UNIT_TIME)
		.text);
}

static void
write_groups(struct writer *w)
{
	uint64_t threads = 0, rest = 0;

	for (size_t i = 0, end; i < w->order.count; i = end) {
		end = pt_stat_group_end(&w->order, i);
		threads += starts_thread(w, i);
		rest = threads - pt_rows_shown(threads, w->view->threads);
		if (rest == 0)
			write_group(w, i, end);
	}
	if (rest > 0)
		pt_table_break(w->table);
	pt_table_more(w->table, rest, "thread", "%s", "");
}

void
pt_stat_loop_heading(struct pt_table *t, const struct pt_stat *st)
{
	const struct pt_thread_table *names = &st->thread_table;
	struct pt_loop_heading heading = {.kind = st->loop_kind,
	    .name = pt_thread_table_name(names, st->loop_name),
	    .frames = st->frames,
	    .captures = st->loops,
	    .names_differ = st->loops_differ};

	if (st->loops > 0)
		heading.thread = pt_thread_table_name(
		    names, names->at[st->loop_thread_row].name);
	pt_table_loop_heading(t, &heading);
}

static void
write_heading(struct writer *w)
{
	const enum pt_stat_rows rows = w->stat->opts.rows;

	if (w->order.count == 0)
		pt_table_line(w->table, PT_BOLD, "no %s",
		    rows == PT_OF_WAITS      ? "waits" :
			rows == PT_PER_FRAME ? "frames" :
					       "spans");
	else if (rows == PT_OF_WAITS)
		pt_table_line(w->table, PT_BOLD, "context switches");
	else
		pt_table_heading(w->table, &w->stat->input.choice, false);
	if (w->order.count == 0 || rows == PT_OF_WAITS)
		pt_table_incomplete(
		    w->table, w->stat->input.choice.overview.incomplete);
	if (w->order.count == 0 || rows != PT_PER_FRAME)
		return;
	pt_stat_loop_heading(w->table, w->stat);
	pt_table_line(w->table, PT_DIM,
	    "min to max are of the time in each frame, 0 where there is no call");
}

static int
write_table(struct writer *w, struct pt_error *e)
{
	list_columns(w);
	if (w->report->style == PT_TEXT && w->report->width > 0 &&
	    w->order.count > 0)
		fit_terminal(w);
	if (w->stat->opts.rows == PT_OF_WAITS)
		w->table = pt_table_new(w->report, w->columns, COLUMNS, e);
	else
		w->table = pt_table_of_choice(
		    w->report, w->columns, COLUMNS, &w->stat->input.choice, e);
	if (w->table == NULL)
		return -1;
	write_heading(w);
	write_groups(w);
	if (w->dropped.len > 0) {
		pt_table_break(w->table);
		pt_table_line(w->table, PT_DIM, "no room for:%s",
		    pt_buf_cstr(&w->dropped));
		pt_table_line(w->table, PT_DIM,
		    "a wider terminal, or | less -S, shows all columns");
	}
	return pt_table_end(w->table, e);
}

static int
write_histograms(struct writer *w, struct pt_error *e)
{
	struct pt_histograms h = {.report = w->report, .stat = w->stat};

	if (pt_histograms_start(&h, e) == -1)
		return -1;
	pt_table_incomplete(h.table, w->stat->input.choice.overview.incomplete);
	for (size_t i = 0; i < pt_rows_shown(w->order.count, w->view->limit);
	     i++)
		pt_histograms_add(&h, w->order.entries[i].row);
	return pt_histograms_end(&h, w->order.count, e);
}

int
pt_stat_write(const struct pt_report *report, const struct pt_stat *stat,
    const struct pt_stat_view *view, struct pt_error *e)
{
	struct writer w = {.report = report,
	    .stat = stat,
	    .view = view,
	    .order = {
		.stat = stat, .sort = view->sort, .names = view->histogram}};
	int status = pt_stat_order_make(&w.order, e);

	if (status == 0)
		status = view->histogram != NULL ? write_histograms(&w, e) :
						   write_table(&w, e);
	if (w.dropped.failed)
		status = pt_nomem(e);
	free(w.order.entries);
	pt_buf_free(&w.dropped);
	return status;
}
