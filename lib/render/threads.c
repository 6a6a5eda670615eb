#include "render/threads.h"

#include <stdlib.h>

#include "render/heading.h"
#include "render/thread_name.h"

static int
compare_threads(const void *stat, uint32_t a, uint32_t b)
{
	const struct pt_stat *st = stat;
	int order =
	    PT_ORDER(st->thread_rows[b].profiled, st->thread_rows[a].profiled);

	return order != 0 ? order :
			    pt_thread_table_order(&st->thread_table, a, b);
}

static void
write_row(struct pt_table *t, const struct pt_stat *st, uint32_t thread_row,
    struct pt_buf *label)
{
	const struct pt_stat_thread *totals = &st->thread_rows[thread_row];

	pt_table_thread(t, &st->thread_table, thread_row, label);
	pt_table_amount(t, totals->profiled, PT_UNIT_TIME);
	pt_table_count(t, (int64_t)totals->frames);
	pt_table_count(t, (int64_t)totals->calls);
	pt_table_count(t, (int64_t)totals->waits);
	pt_table_amount(t, totals->switched_out, PT_UNIT_TIME);
	pt_table_origin(t, &st->thread_table, thread_row);
}

int
pt_threads_write(const struct pt_report *report, const struct pt_stat *st,
    uint64_t limit, struct pt_error *e)
{
	const struct pt_column columns[] = {
	    PT_THREAD_COLUMNS(PT_COLUMN_STRETCH),
	    {"profiled", NULL, 0},
	    {"frames", NULL, 0},
	    {"calls", NULL, 0},
	    {"waits", NULL, 0},
	    {"switched_out", "switched out", 0},
	    PT_ORIGIN_COLUMNS(&st->thread_table),
	};
	const uint32_t count = st->thread_table.count;
	uint32_t *order = pt_sorted_ids(count, compare_threads, st, e);
	struct pt_buf label = {0};
	struct pt_table *t;

	if (order == NULL)
		return -1;
	if ((t = pt_table_new(report, columns, PT_COUNT(columns), e)) != NULL) {
		pt_table_incomplete(t, st->input.choice.overview.incomplete);
		for (uint32_t i = 0; i < pt_rows_shown(count, limit); i++)
			write_row(t, st, order[i], &label);
		pt_table_rest(t, count, limit, "thread");
	}
	free(order);
	return t == NULL ? -1 : pt_table_end_with(t, &label, e);
}
