/* What pt-frames says went on during the worst frames. */
#ifndef PT_RENDER_FRAMETIME_MEANWHILE_H
#define PT_RENDER_FRAMETIME_MEANWHILE_H

#include "analysis/frametime.h"
#include "render/table.h"

/* A few lines of prose for one frame. */
void pt_table_meanwhile(struct pt_table *, const struct pt_frametimes *,
    const struct pt_frametime *);

/* The report of --meanwhile: all of it, as rows. */
int pt_meanwhile_write(
    const struct pt_report *, const struct pt_frametimes *, struct pt_error *);

#endif
