/* The colours of a flame graph, as 0xRRGGBB. All are light, for dark text. */
#ifndef PT_RENDER_PALETTE_H
#define PT_RENDER_PALETTE_H

#include "analysis/tree_flame.h"

#define PT_PALETTE_HUES 10

/* A module has a hue, and each of its functions a shade of that. */
struct pt_palette {
	const struct pt_tree *tree;
	/* The heaviest modules, in order. No two of these share a hue. */
	struct pt_palette_module {
		uint32_t name;
		unsigned hue;
	} modules[PT_PALETTE_HUES];
	size_t count;
};

int pt_palette_choose(struct pt_palette *, const struct pt_tree *,
    const struct pt_boxes *, struct pt_error *);

uint32_t pt_palette_function(const struct pt_palette *, uint32_t name);
uint32_t pt_palette_module(const struct pt_palette_module *);

/* Red for more and blue for less; deepest for what is new or gone. */
uint32_t pt_palette_change(pt_weight base, pt_weight now);

#endif
