/* Cells and lines of prose, held until it is known how wide the columns are. */
#ifndef PT_RENDER_GRID_H
#define PT_RENDER_GRID_H

#include "render/table.h"

/* {0} is empty. Failure is remembered in text. */
struct pt_grid {
	struct pt_buf text; /* append an entry's safe text, then pt_grid_add */
	struct pt_grid_entry {
		size_t end;    /* of its text, which follows the last one's */
		size_t prefix; /* bytes at its start that are never cut */
		enum pt_color color;
		bool prose;
	} * entries;
	size_t count, cap;
};

void pt_grid_add(struct pt_grid *, enum pt_color, size_t prefix, bool prose);

/* Each row must have a cell for each of the columns. */
void pt_grid_write(const struct pt_grid *, const struct pt_report *,
    const struct pt_column *, size_t count);

void pt_grid_free(struct pt_grid *);

#endif
