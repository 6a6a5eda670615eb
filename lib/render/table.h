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
	/* Its cells are given and dropped: always, or in some styles. */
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

/* The report and the columns must outlive the table. */
struct pt_table *pt_table_new(const struct pt_report *,
    const struct pt_column *, size_t count, struct pt_error *);
/* Write what is held back, and free the table. */
int pt_table_end(struct pt_table *, struct pt_error *);
/* Free a table that is not to be ended. */
void pt_table_free(struct pt_table *);

/* Any bytes. */
void pt_table_text(struct pt_table *, struct pt_str);
/* Past 64 bits, an amount is an error. */
void pt_table_amount(struct pt_table *, pt_weight, enum pt_unit);
void pt_table_count(struct pt_table *, int64_t);
void pt_table_time(struct pt_table *, int64_t nanoseconds);
void pt_table_percent(struct pt_table *, double);
/* One text for people, and a number as JSON spells it for machines. */
void pt_table_number(struct pt_table *, const char *human, const char *bare);
/* No value: empty, or null. */
void pt_table_blank(struct pt_table *);

/* The rest is for people; the machine styles ignore it. */

/* A line of prose, which may hold names. The titles go above the first row. */
void pt_table_line(struct pt_table *, enum pt_color, const char *format, ...)
    PT_PRINTF(3, 4);
/* A blank line, after which the titles come again above the next row. */
void pt_table_break(struct pt_table *);
/* The colour of the next cell. */
void pt_table_color(struct pt_table *, enum pt_color);
/* Our own text, such as a tree's branches, to go before the next cell's. */
void pt_table_prefix(struct pt_table *, struct pt_str);

#endif
