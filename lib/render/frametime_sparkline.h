/* Frame times as one line of blocks. */
#ifndef PT_RENDER_FRAMETIME_SPARKLINE_H
#define PT_RENDER_FRAMETIME_SPARKLINE_H

#include "analysis/frametime.h"
#include "render/table.h"

/* The outline_steps that fill the report's width; 0 if it shows none. */
size_t pt_frametime_sparkline_steps(const struct pt_report *);

/* The blocks, and under them a mark for each that is over the budget. */
void pt_frametime_sparkline(
    struct pt_table *, const struct pt_frametime_loop *, int64_t budget);

#endif
