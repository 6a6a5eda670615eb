/* Words and numbers that all reports on a table of runs share. */
#ifndef PT_RENDER_RUNS_TEXT_H
#define PT_RENDER_RUNS_TEXT_H

#include "analysis/runs.h"
#include "render/table.h"

/* Append what the values are: "self wall per Frame", "p99 duration". */
void pt_runs_describe(struct pt_buf *, const struct pt_runs *);

/* A value, with a plus sign if asked. Counts all get the same decimal places.
 */
struct pt_short pt_runs_amount(const struct pt_runs *, pt_weight, bool sign);
/* "+19.3%", or "from 0". */
struct pt_short pt_human_change(pt_weight before, pt_weight after);

/* Start a table whose columns are the row's keys and then these. */
struct pt_table *pt_runs_table(const struct pt_report *, const struct pt_runs *,
    const struct pt_column *fixed, size_t count, struct pt_column *room,
    struct pt_error *);
/* The lines of a heading that say what was read, and why this metric. */
void pt_runs_notes(struct pt_table *, const struct pt_runs *);
/* As pt_table_more, but a Markdown comment gets no hint about -n. */
void pt_runs_more(struct pt_table *, const struct pt_report *, size_t count,
    const char *noun, const char *rest);
/* Each line of the text as a line of the table. This empties the buffer. */
void pt_table_lines(struct pt_table *, enum pt_color, struct pt_buf *);

/* Cells. */
void pt_runs_key_cells(
    struct pt_table *, const struct pt_runs *, size_t row, bool bold);
void pt_runs_amount_cell(
    struct pt_table *, const struct pt_runs *, pt_weight, bool sign);
void pt_change_cell(struct pt_table *, const struct pt_report *,
    pt_weight before, pt_weight after);
void pt_chance_cell(struct pt_table *, double p);

static inline enum pt_color
pt_change_color(pt_weight before, pt_weight after)
{
	return after > before ? PT_RED : after < before ? PT_GREEN : PT_PLAIN;
}

/* What a gate writes in Markdown when it ends in trouble. */
int pt_trouble_comment_write(
    const struct pt_report *, const char *trouble, struct pt_error *);

#endif
