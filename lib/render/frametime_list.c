#include "render/frametime_list.h"

#include "render/heading.h"
#include "render/stat.h"
#include "render/thread_name.h"

/* More captures may yet follow, so source is always there. */
static const struct pt_column columns[] = {
    PT_THREAD_COLUMNS(PT_COLUMN_LEFT),
    {"frame", NULL, 0},
    {"start", NULL, 0},
    {"name", NULL, PT_COLUMN_STRETCH},
    {"calls", NULL, 0},
    {"sum", NULL, 0},
    {"self", NULL, 0},
    {"tid", NULL, PT_COLUMN_MACHINE_ONLY},
    {"source", NULL, PT_COLUMN_MACHINE_ONLY},
};

/* The metric is known only once the first capture has ended. */
static int
start_table(
    struct pt_frametime_list *s, const struct pt_stat *st, struct pt_error *e)
{
	if (s->table == NULL)
		s->table = pt_table_of_choice(s->report, columns,
		    PT_COUNT(columns), &st->input.choice, e);
	return s->table == NULL ? -1 : 0;
}

static int
take_frame_row(void *shares, const struct pt_stat *st,
    const struct pt_stat_frame_row *share, struct pt_error *e)
{
	struct pt_frametime_list *s = shares;

	if (share->calls == 0 && share->self == 0 && share->time == 0)
		return 0;
	if (start_table(s, st, e) == -1)
		return -1;
	if (++s->count > s->limit && s->limit != 0)
		return 0;
	pt_table_thread(
	    s->table, &st->thread_table, share->thread_row, &s->label);
	pt_table_count(s->table, (int64_t)share->frame);
	pt_table_moment(s->table, share->start);
	pt_table_text(
	    s->table, pt_thread_table_name(&st->thread_table, share->name));
	pt_table_count(s->table, (int64_t)share->calls);
	pt_table_time(s->table, share->time);
	pt_table_amount(s->table, share->self, st->input.choice.kind);
	pt_table_origin(s->table, &st->thread_table, share->thread_row);
	return pt_output_check(s->report->out, e);
}

void
pt_frametime_list_start(struct pt_frametime_list *s, struct pt_stat_opts *opts)
{
	opts->take_frame_row = take_frame_row;
	opts->context = s;
}

int
pt_frametime_list_end(
    struct pt_frametime_list *s, const struct pt_stat *st, struct pt_error *e)
{
	if (start_table(s, st, e) == -1)
		return -1;
	if (s->count > 0)
		pt_table_rest(s->table, s->count, s->limit, "row");
	pt_stat_loop_heading(s->table, st);
	pt_table_incomplete(s->table, st->input.choice.overview.incomplete);
	return pt_table_end_with(s->table, &s->label, e);
}
