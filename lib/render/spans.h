/* The cells and lines that the reports of pt-stat and pt-frames share. */
#ifndef PT_RENDER_SPANS_H
#define PT_RENDER_SPANS_H

#include "analysis/roster.h"
#include "render/table.h"

/* The columns of pt_table_thread: a name for scripts, a label for people. */
#define PT_THREAD_COLUMNS(flags) \
	{"thread", NULL, PT_COLUMN_MACHINE_ONLY}, \
	{ \
		"thread", NULL, PT_COLUMN_HUMAN_ONLY | (flags) \
	}

/* Those of pt_table_origin. Only several captures need a source. */
#define PT_ORIGIN_COLUMNS(roster) \
	{"tid", NULL, PT_COLUMN_MACHINE_ONLY}, \
	{ \
		"source", NULL, \
		    (roster)->sections > 1 ? PT_COLUMN_MACHINE_ONLY : \
					     PT_COLUMN_ABSENT \
	}

void pt_table_thread(struct pt_table *, const struct pt_roster *,
    uint32_t member, struct pt_buf *scratch);
void pt_table_origin(
    struct pt_table *, const struct pt_roster *, uint32_t member);

/* A time that people can give to pt-filter; blank for PT_NO_TIME. */
void pt_table_moment(struct pt_table *, int64_t);

/* For people: "Main", "Job (31782)" or "a.prof: Main". It replaces the text. */
void pt_member_label(
    struct pt_buf *, const struct pt_roster *, uint32_t member);

/* A bold line: the name, cut so that all fits the terminal, then the rest. */
void pt_table_title(struct pt_table *, const struct pt_report *,
    struct pt_str name, const char *format, ...) PT_PRINTF(4, 5);

/* How many rows a limit leaves; a limit of 0 is none. */
static inline uint64_t
pt_rows_shown(uint64_t count, uint64_t limit)
{
	return limit == 0 ? count : PT_MIN(count, limit);
}

/* "no NOUNs", or "3 more NOUNs" if the limit left some out. */
void pt_table_rest(
    struct pt_table *, uint64_t count, uint64_t limit, const char *noun);

/* End the table, free the buffer that its text was made in, and check both. */
int pt_table_end_with(struct pt_table *, struct pt_buf *, struct pt_error *);

#endif
