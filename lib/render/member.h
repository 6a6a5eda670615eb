/* How reports name a thread of a roster. */
#ifndef PT_RENDER_MEMBER_H
#define PT_RENDER_MEMBER_H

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

/* For people: "Main", "Job (31782)" or "a.prof: Main". It replaces the text. */
void pt_member_label(
    struct pt_buf *, const struct pt_roster *, uint32_t member);

#endif
