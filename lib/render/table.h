/*
 * A table in any report style. Give it cells in the order of its columns; a
 * row ends with its last cell. It remembers failure until pt_table_end.
 */
#ifndef PT_RENDER_TABLE_H
#define PT_RENDER_TABLE_H

#include "base/unit.h"
#include "render/report.h"

enum {
	PT_COLUMN_LEFT = 1 << 0, /* it holds words, not numbers */
	/* In text it comes last, and is what gets cut to fit the terminal. */
	PT_COLUMN_STRETCH = 1 << 1 | PT_COLUMN_LEFT,
	/*
	 * The caller still gives its cells, but they are dropped in some or all
	 * styles.
	 */
	PT_COLUMN_HUMAN_ONLY = 1 << 2,
	PT_COLUMN_MACHINE_ONLY = 1 << 3,
	PT_COLUMN_ABSENT = PT_COLUMN_HUMAN_ONLY | PT_COLUMN_MACHINE_ONLY,
};

struct pt_column {
	const char *name;
	const char *title; /* for people; NULL to use the name */
	unsigned flags;
};

enum pt_color {
	PT_PLAIN,
	PT_BOLD,
	PT_DIM,
	PT_RED,
	PT_GREEN,
	PT_YELLOW
};

struct pt_table;

/* How many rows a limit leaves; a limit of 0 is none. */
static inline uint64_t
pt_rows_shown(uint64_t count, uint64_t limit)
{
	return limit == 0 || count < limit ? count : limit;
}

/* The colour that highlights a large percentage. */
static inline enum pt_color
pt_heat(double percent)
{
	return percent >= 20 ? PT_RED : percent >= 5 ? PT_YELLOW : PT_PLAIN;
}

/* The report and the columns must outlive the table. */
struct pt_table *pt_table_new(const struct pt_report *,
    const struct pt_column *, size_t count, struct pt_error *);
/*
 * The same, but machine formats get two more columns at the end, metric and
 * unit, which the table fills itself.
 */
struct pt_table *pt_table_of_metric(const struct pt_report *,
    const struct pt_column *, size_t count, struct pt_str metric, enum pt_unit,
    struct pt_error *);
/* Free a buffer that text was made in. If it had failed, so does the table. */
void pt_table_free_text(struct pt_table *, struct pt_buf *);
/* Write what is held back, and free the table. */
int pt_table_end(struct pt_table *, struct pt_error *);
/* The same, and free the buffer that its text was made in, and check that. */
int pt_table_end_with(struct pt_table *, struct pt_buf *, struct pt_error *);
/* Free a table that is not to be ended. */
void pt_table_free(struct pt_table *);

/* Any bytes. */
void pt_table_text(struct pt_table *, struct pt_str);
/* Past 64 bits, an amount is an error. */
void pt_table_amount(struct pt_table *, pt_weight, enum pt_unit);
void pt_table_count(struct pt_table *, int64_t);
void pt_table_time(struct pt_table *, int64_t nanoseconds);
/* A time that people can give to pt-filter; blank for PT_NO_TIME. */
void pt_table_moment(struct pt_table *, int64_t);
void pt_table_percent(struct pt_table *, double);
/* One text for people, and a number as JSON spells it for machines. */
void pt_table_number(struct pt_table *, const char *human, const char *bare);
/* A bar that is so many columns long. Any length above 0 shows. */
void pt_table_bar(struct pt_table *, double columns);
/* No value: empty, or null. */
void pt_table_blank(struct pt_table *);

const struct pt_report *pt_table_report(const struct pt_table *);

/* The rest is for people; the machine styles ignore it. */

/* A line of prose, which may hold names. The titles go above the first row. */
void pt_table_line(struct pt_table *, enum pt_color, const char *format, ...)
    PT_PRINTF(3, 4);
/* A bold line: the lead, the name cut so that all fits, then the rest. */
void pt_table_title(struct pt_table *, const char *lead, struct pt_str name,
    const char *format, ...) PT_PRINTF(4, 5);
/* Unless count is 0: "3 more NOUNs", then the rest, and how to see them. */
void pt_table_more(struct pt_table *, uint64_t count, const char *noun,
    const char *format, ...) PT_PRINTF(4, 5);
/* "no NOUNs", or "3 more NOUNs" if the limit left some out. */
void pt_table_rest(
    struct pt_table *, uint64_t count, uint64_t limit, const char *noun);
/* A blank line, after which the titles come again above the next row. */
void pt_table_break(struct pt_table *);
/* The colour of the next cell. */
void pt_table_color(struct pt_table *, enum pt_color);
/* Our own text, such as a tree's branches, to go before the next cell's. */
void pt_table_prefix(struct pt_table *, struct pt_str);

#endif
