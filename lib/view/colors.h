/* The colour of each function, which no filter or zoom changes. */
#ifndef PT_VIEW_COLORS_H
#define PT_VIEW_COLORS_H

#include "analysis/flat.h"
#include "render/palette.h"

/* {0} is empty. */
struct pt_view_colors {
	struct pt_tree functions; /* only its names and modules */
	struct pt_palette palette;
	uint32_t main_module; /* it gets the warm colours, as no module does */
};

/* Learn a table's functions. The first table decides the modules' hues. */
int pt_view_colors_add(
    struct pt_view_colors *, const struct pt_flat *, struct pt_error *);
void pt_view_colors_free(struct pt_view_colors *);

/* As 0xRRGGBB. */
uint32_t pt_view_color(const struct pt_view_colors *, struct pt_str function);

#endif
