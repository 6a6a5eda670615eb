#include "view/colors.h"

#include <stdlib.h>

/* The palette ranks modules by the boxes of a flame graph, so rows pose as
 * such. */
static int
add_row(struct pt_tree *t, const struct pt_flat *flat,
    const struct pt_flat_row *row, struct pt_boxes *boxes)
{
	uint32_t name, module;

	if (pt_strings_add(&t->names, pt_flat_key(flat, row, 0), &name) == -1 ||
	    pt_strings_add(&t->names, pt_flat_module(flat, row), &module) ==
		-1 ||
	    pt_ids_set(&t->modules, name, module) == -1 ||
	    PT_GROW(boxes->at, boxes->cap, boxes->count + 1) == -1)
		return -1;
	boxes->at[boxes->count++] =
	    (struct pt_box){.name = name, .size = {pt_weight_abs(row->total)}};
	return 0;
}

static void
forget_main_module(struct pt_view_colors *c)
{
	const struct pt_ids *modules = &c->functions.modules;

	for (size_t name = 0; name < modules->cap; name++)
		if (modules->at[name] == c->main_module)
			modules->at[name] = 0;
}

/* The first choice only finds the heaviest module. */
static int
choose_palette(
    struct pt_view_colors *c, const struct pt_boxes *boxes, struct pt_error *e)
{
	if (pt_palette_choose(&c->palette, &c->functions, boxes, e) == -1)
		return -1;
	c->main_module = c->palette.modules[0].name;
	forget_main_module(c);
	return pt_palette_choose(&c->palette, &c->functions, boxes, e);
}

int
pt_view_colors_add(
    struct pt_view_colors *c, const struct pt_flat *flat, struct pt_error *e)
{
	struct pt_boxes boxes = {0};
	int status = 0;

	for (size_t i = 0; status == 0 && i < flat->count; i++)
		if (!pt_flat_row_is_empty(&flat->rows[i]) &&
		    add_row(&c->functions, flat, &flat->rows[i], &boxes) == -1)
			status = pt_nomem(e);
	if (status == 0 && c->palette.tree == NULL)
		status = choose_palette(c, &boxes, e);
	forget_main_module(c);
	free(boxes.at);
	return status;
}

void
pt_view_colors_free(struct pt_view_colors *c)
{
	pt_tree_free(&c->functions);
}

uint32_t
pt_view_color(const struct pt_view_colors *c, struct pt_str function)
{
	return pt_palette_function(
	    &c->palette, pt_strings_find(&c->functions.names, function));
}
