#include "render/histogram.h"

#include "analysis/histogram.h"

#define BAR_WIDTH 40
/* The most that the three numbers before a bar take. */
#define NUMBERS_WIDTH 32

/* What the series counts, such as calls or waits. */
static const char *
noun(const struct pt_histograms *h)
{
	const enum pt_stat_rows rows = h->stat->opts.rows;

	return rows == PT_OF_WAITS ? "waits" :
	    rows == PT_PER_FRAME   ? "frames" :
				     "calls";
}

int
pt_histograms_start(struct pt_histograms *h, struct pt_error *e)
{
	const struct pt_column columns[PT_COUNT(h->columns)] = {
	    {"thread", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"parent", NULL,
		h->stat->opts.rows == PT_PER_PARENT ? PT_COLUMN_MACHINE_ONLY :
						      PT_COLUMN_ABSENT},
	    {"name", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"from", NULL, 0},
	    {"to", "below", 0},
	    {"count", noun(h), 0},
	    {"bar", "", PT_COLUMN_HUMAN_ONLY | PT_COLUMN_LEFT},
	};

	memcpy(h->columns, columns, sizeof(columns));
	h->table = pt_table_new(h->report, h->columns, PT_COUNT(columns), e);
	return h->table == NULL ? -1 : 0;
}

static void
write_title(struct pt_histograms *h, const struct pt_stat_row *row)
{
	const struct pt_thread_table *names = &h->stat->thread_table;
	const struct pt_summary *s = &row->summary;

	h->text.len = 0;
	pt_buf_add(&h->text, pt_thread_table_name(names, row->key.thread));
	pt_buf_add(&h->text, PT_STR(": "));
	if (row->key.parent != 0) {
		pt_buf_add(
		    &h->text, pt_thread_table_name(names, row->key.parent));
		pt_buf_add(&h->text, PT_STR(" > "));
	}
	pt_buf_add(&h->text, pt_thread_table_name(names, row->key.name));
	if (h->count > 0)
		pt_table_break(h->table);
	pt_table_title(h->table, "", pt_buf_str(&h->text), "%s", "");
	pt_table_line(h->table, PT_PLAIN,
	    "%s %.*s: min %s, median %s, p99 %s, max %s",
	    pt_human_count(s->count).text,
	    (int)strlen(noun(h)) - (s->count == 1), noun(h),
	    pt_human_time(s->min).text, pt_human_time(s->median).text,
	    pt_human_time(s->p99).text, pt_human_time(s->max).text);
}

static void
write_bar(struct pt_histograms *h, uint64_t count, uint64_t tallest)
{
	size_t room = BAR_WIDTH;

	if (h->report->width > 0)
		room = PT_MIN(room,
		    PT_MAX(h->report->width, NUMBERS_WIDTH + 8) -
			NUMBERS_WIDTH);
	pt_table_bar(h->table, (double)room * (double)count / (double)tallest);
}

void
pt_histograms_add(struct pt_histograms *h, const struct pt_stat_row *row)
{
	const struct pt_thread_table *names = &h->stat->thread_table;
	struct pt_histogram bins;

	pt_histogram_fill(&bins, &row->times, &row->summary);
	write_title(h, row);
	for (const struct pt_bin *b = bins.bins; b < bins.bins + bins.count;
	     b++) {
		pt_table_text(
		    h->table, pt_thread_table_name(names, row->key.thread));
		pt_table_text(
		    h->table, pt_thread_table_name(names, row->key.parent));
		pt_table_text(
		    h->table, pt_thread_table_name(names, row->key.name));
		pt_table_time(h->table, b->from);
		pt_table_time(h->table, b->to);
		pt_table_count(h->table, (int64_t)b->count);
		write_bar(h, b->count, bins.tallest);
	}
	h->count++;
}

int
pt_histograms_end(struct pt_histograms *h, size_t matched, struct pt_error *e)
{
	pt_table_rest(h->table, matched, h->count, "histogram");
	return pt_table_end_with(h->table, &h->text, e);
}
