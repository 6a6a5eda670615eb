/* The reports of pt-frames on the worst frames and their causes. */
#ifndef PT_RENDER_FRAMETIME_WORST_H
#define PT_RENDER_FRAMETIME_WORST_H

#include "render/frametime_command.h"
#include "render/report.h"

/* As many paths as it takes to account for most of a frame's excess. */
#define PT_MAIN_PATHS UINT64_MAX
size_t pt_worst_main_paths(
    const struct pt_frametimes *, const struct pt_frametime *);

/* With up to so many paths for each frame; 0 for all. */
int pt_worst_write(const struct pt_report *, const struct pt_frametimes *,
    uint64_t paths, const struct pt_command_line *, struct pt_error *);

#endif
