/* How reports name a thread of a thread table. */
#ifndef PT_RENDER_THREAD_NAME_H
#define PT_RENDER_THREAD_NAME_H

#include "analysis/thread_table.h"
#include "render/table.h"

/* The columns of pt_table_thread: a name for scripts, a label for people. */
#define PT_THREAD_COLUMNS(flags) \
	{"thread", NULL, PT_COLUMN_MACHINE_ONLY}, \
	{ \
		"thread", NULL, PT_COLUMN_HUMAN_ONLY | (flags) \
	}

/* Those of pt_table_origin. Only several captures need a source. */
#define PT_ORIGIN_COLUMNS(thread_table) \
	{"tid", NULL, PT_COLUMN_MACHINE_ONLY}, \
	{ \
		"source", NULL, \
		    (thread_table)->sections > 1 ? PT_COLUMN_MACHINE_ONLY : \
						   PT_COLUMN_ABSENT \
	}

void pt_table_thread(struct pt_table *, const struct pt_thread_table *,
    uint32_t thread_row, struct pt_buf *scratch);
void pt_table_origin(
    struct pt_table *, const struct pt_thread_table *, uint32_t thread_row);

/* For people: "Main", "Job (31782)" or "a.prof: Main". It replaces the text. */
void pt_thread_label(
    struct pt_buf *, const struct pt_thread_table *, uint32_t thread_row);
/* Append the same, but never with the capture's name. */
void pt_thread_label_in_capture(
    struct pt_buf *, const struct pt_thread_table *, uint32_t thread_row);

#endif
