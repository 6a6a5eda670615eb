/* A flame graph, as one SVG file with its style and script inside. */
#ifndef PT_RENDER_FLAME_H
#define PT_RENDER_FLAME_H

#include "io/output.h"
#include "render/flame_boxes.h"

int pt_flame_write(struct pt_output *, struct pt_tree *,
    const struct pt_flame_opts *, struct pt_error *);

#endif
