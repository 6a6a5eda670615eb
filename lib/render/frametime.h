/* The reports of pt-frames on how long frames took. */
#ifndef PT_RENDER_FRAMETIME_H
#define PT_RENDER_FRAMETIME_H

#include "analysis/frametime.h"
#include "render/table.h"

/* Each limit is on rows; 0 for all. */

/* The distribution of each loop's frames. */
int pt_frametimes_write_summary(const struct pt_report *,
    const struct pt_frametimes *, uint64_t limit, struct pt_error *);

/* The main loops and what recurs in them, to head the text on the worst. */
int pt_frametimes_write_overview(
    const struct pt_report *, const struct pt_frametimes *, struct pt_error *);

/* A row for each frame of the main loops. */
int pt_frametimes_write_list(const struct pt_report *,
    const struct pt_frametimes *, uint64_t limit, struct pt_error *);

/* Which loop was taken and how many frames it has, or that there is none. */
void pt_frametimes_heading(struct pt_table *, const struct pt_frametimes *);

#endif
