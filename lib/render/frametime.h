/* The reports of pt-frames on how long frames took. */
#ifndef PT_RENDER_FRAMETIME_H
#define PT_RENDER_FRAMETIME_H

#include "analysis/frametime.h"
#include "render/report.h"

/* Each limit is on rows; 0 for all. */

/* The distribution of each series of frames. */
int pt_frametimes_write_summary(const struct pt_report *,
    const struct pt_frametimes *, uint64_t limit, struct pt_error *);

/* The part of that which heads the text on the worst frames. */
int pt_frametimes_write_overview(
    const struct pt_report *, const struct pt_frametimes *, struct pt_error *);

/* A row for each frame. */
int pt_frametimes_write_list(const struct pt_report *,
    const struct pt_frametimes *, uint64_t limit, struct pt_error *);

#endif
