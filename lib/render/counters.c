#include "render/counters.h"

#include <math.h>
#include <stdio.h>

#include "render/heading.h"

/* From this size on, a whole number is too long to read. */
#define LONG_NUMBER 1e9

static void
write_number(struct pt_table *t, long double v)
{
	char human[PT_NUMBER_MAX], bare[PT_NUMBER_MAX];
	const bool whole = v == floorl(v) && fabsl(v) <= 0x1p64L;

	if (whole)
		snprintf(bare, sizeof(bare), "%.0Lf", v);
	else
		*pt_put_real(bare, (double)v, false) = '\0';
	if (fabsl(v) < LONG_NUMBER && (whole || fabsl(v) >= 1000))
		snprintf(human, sizeof(human), "%.*s", PT_NUMBER_MAX - 1,
		    pt_human(pt_weight_of(llroundl(v)), PT_UNIT_COUNT).text);
	else
		snprintf(human, sizeof(human), "%.4Lg", v);
	pt_table_number(t, human, bare);
}

static void
write_row(struct pt_table *t, const struct pt_thread_table *r,
    const struct pt_counter *c)
{
	pt_table_text(t, pt_thread_table_name(r, c->thread));
	pt_table_text(t, pt_thread_table_name(r, c->name));
	pt_table_text(t, pt_buf_str(&c->type));
	pt_table_count(t, (int64_t)c->count);
	if (c->numbers > 0) {
		write_number(t, c->min);
		/* Rounding must not take the mean past either of these. */
		write_number(t,
		    fminl(fmaxl(c->sum / (long double)c->numbers, c->min),
			c->max));
		write_number(t, c->max);
	}
	for (int i = 0; i < 3 && c->numbers == 0; i++)
		pt_table_blank(t);
	if (isnan(c->last_number))
		pt_table_text(t, pt_buf_str(&c->last));
	else
		write_number(t, c->last_number);
}

int
pt_counters_write(const struct pt_report *report, const struct pt_counters *c,
    uint64_t limit, struct pt_error *e)
{
	static const struct pt_column columns[] = {
	    {"thread", NULL, PT_COLUMN_LEFT},
	    {"name", NULL, PT_COLUMN_STRETCH},
	    {"type", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"count", NULL, 0},
	    {"min", NULL, 0},
	    {"mean", NULL, 0},
	    {"max", NULL, 0},
	    {"last", NULL, PT_COLUMN_LEFT},
	};
	struct pt_table *t =
	    pt_table_new(report, columns, PT_COUNT(columns), e);

	if (t == NULL)
		return -1;
	pt_table_incomplete(t, c->incomplete);
	for (size_t i = 0; i < pt_rows_shown(c->count, limit); i++)
		write_row(t, &c->thread_table, &c->at[i]);
	pt_table_rest(t, c->count, limit, "counter");
	return pt_table_end(t, e);
}
