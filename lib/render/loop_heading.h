/* The heading that says which frames a report is about. */
#ifndef PT_RENDER_LOOP_HEADING_H
#define PT_RENDER_LOOP_HEADING_H

#include "model/loop.h"
#include "render/table.h"

/* The main loops of all captures. The names are those of the first. */
struct pt_loop_heading {
	enum pt_loop_kind kind;
	struct pt_str name, thread;
	uint64_t frames, captures;
	bool names_differ;
};

/* "main loop: Frame on Main, 600 frames", or "no frames". */
void pt_table_loop_heading(struct pt_table *, const struct pt_loop_heading *);

#endif
