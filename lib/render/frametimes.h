/* The reports of pt-frames on how long frames took. */
#ifndef PT_RENDER_FRAMETIMES_H
#define PT_RENDER_FRAMETIMES_H

#include "analysis/frames.h"
#include "render/report.h"

/* Each limit is on rows; 0 for all. */

/* The distribution of each kind of frame. */
int pt_frames_write_summary(const struct pt_report *, const struct pt_frames *,
    uint64_t limit, struct pt_error *);

/* The part of that which heads the text on the worst frames. */
int pt_frames_write_overview(
    const struct pt_report *, const struct pt_frames *, struct pt_error *);

/* A row for each frame. */
int pt_frames_write_list(const struct pt_report *, const struct pt_frames *,
    uint64_t limit, struct pt_error *);

#endif
