#include "render/threads.h"

#include <stdlib.h>

#include "render/member.h"

static int
compare_members(const void *stat, uint32_t a, uint32_t b)
{
	const struct pt_stat *st = stat;
	int order = PT_ORDER(st->members[b].profiled, st->members[a].profiled);

	return order != 0 ? order : pt_roster_order(&st->roster, a, b);
}

static void
write_row(struct pt_table *t, const struct pt_stat *st, uint32_t member,
    struct pt_buf *label)
{
	const struct pt_stat_thread *totals = &st->members[member];

	pt_table_thread(t, &st->roster, member, label);
	pt_table_amount(t, totals->profiled, PT_UNIT_TIME);
	pt_table_count(t, (int64_t)totals->frames);
	pt_table_count(t, (int64_t)totals->calls);
	pt_table_count(t, (int64_t)totals->waits);
	pt_table_amount(t, totals->switched_out, PT_UNIT_TIME);
	pt_table_origin(t, &st->roster, member);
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
	    PT_ORIGIN_COLUMNS(&st->roster),
	};
	const uint32_t count = st->roster.count;
	uint32_t *order = pt_sorted_ids(count, compare_members, st, e);
	struct pt_buf label = {0};
	struct pt_table *t;

	if (order == NULL)
		return -1;
	if ((t = pt_table_new(report, columns, PT_COUNT(columns), e)) != NULL) {
		for (uint32_t i = 0; i < pt_rows_shown(count, limit); i++)
			write_row(t, st, order[i], &label);
		pt_table_rest(t, count, limit, "thread");
	}
	free(order);
	return t == NULL ? -1 : pt_table_end_with(t, &label, e);
}
