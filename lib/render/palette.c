#include "render/palette.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

/* In degrees. Functions of no module take the warm ones, and a wide range. */
static const unsigned hues[PT_PALETTE_HUES] = {
    25, 205, 130, 340, 44, 265, 172, 4, 82, 302};
#define WARM 27

static uint32_t
from_hsl(double hue, double saturation, double lightness)
{
	const double reach = saturation * fmin(lightness, 1 - lightness);
	uint32_t rgb = 0;

	for (int channel = 0; channel < 3; channel++) {
		double k = fmod(24 - 4 * channel + hue / 30, 12);
		double level =
		    lightness - reach * fmax(-1, fmin(fmin(k - 3, 9 - k), 1));

		rgb = rgb << 8 | (uint32_t)lround(level * 255);
	}
	return rgb;
}

/* Greens and purples need less saturation than reds and yellows. */
static double
saturation_of(unsigned hue)
{
	if (hue <= 60)
		return 0.88;
	return hue < 190 || (hue > 250 && hue < 320) ? 0.50 : 0.72;
}

static uint64_t
hash_name(const struct pt_tree *t, uint32_t name)
{
	struct pt_str text = pt_utf8_cut(pt_tree_name(t, name), 1024);

	return pt_hash(text.p, text.len);
}

/* The hue that the name asks for, or if that is taken the next free one. */
static unsigned
free_hue(const struct pt_palette *p, uint32_t module, bool *taken)
{
	size_t i = hash_name(p->tree, module) % PT_PALETTE_HUES;

	while (taken[i])
		i = (i + 1) % PT_PALETTE_HUES;
	taken[i] = true;
	return hues[i];
}

/* The name with the most area, which this then clears; 0 if none is left. */
static uint32_t
take_largest(const struct pt_tree *t, pt_weight *areas)
{
	uint32_t best = 0;

	for (uint32_t id = 1; id <= t->names.count; id++)
		if (areas[id] > areas[best] ||
		    (areas[id] == areas[best] && best != 0 &&
			pt_str_compare(
			    pt_tree_name(t, id), pt_tree_name(t, best)) < 0))
			best = id;
	areas[best] = 0;
	return best;
}

int
pt_palette_choose(struct pt_palette *p, const struct pt_tree *t,
    const struct pt_boxes *boxes, struct pt_error *e)
{
	pt_weight *areas = calloc((size_t)t->names.count + 1, sizeof(*areas));
	bool taken[PT_PALETTE_HUES] = {false};
	size_t room = PT_PALETTE_HUES;
	uint32_t module;

	*p = (struct pt_palette){.tree = t};
	if (areas == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < boxes->count; i++)
		if (boxes->at[i].name != 0 && !boxes->at[i].thread)
			areas[pt_ids_get(&t->modules, boxes->at[i].name)] +=
			    pt_box_width(&boxes->at[i]);
	for (size_t i = 0; i < PT_PALETTE_HUES && areas[0] > 0; i++)
		room -= taken[i] = hues[i] <= 60;
	areas[0] = 0;
	while (p->count < room && (module = take_largest(t, areas)) != 0)
		p->modules[p->count++] = (struct pt_palette_module){
		    module, free_hue(p, module, taken)};
	free(areas);
	return 0;
}

uint32_t
pt_palette_function(const struct pt_palette *p, uint32_t name)
{
	const uint32_t module = pt_ids_get(&p->tree->modules, name);
	const uint64_t hash = hash_name(p->tree, name);
	/* Two numbers from -1 to 1. */
	const double turn = (double)(hash & 0xff) / 127.5 - 1;
	const double shade = (double)(hash >> 8 & 0xff) / 127.5 - 1;

	if (module == 0)
		return from_hsl(WARM + 21 * turn, 0.92, 0.69 + 0.05 * shade);
	for (size_t i = 0; i < p->count; i++)
		if (p->modules[i].name == module)
			return from_hsl(p->modules[i].hue + 8 * turn,
			    saturation_of(p->modules[i].hue),
			    0.71 + 0.07 * shade);
	/* Minor modules are muted, so that none is mistaken for a major one. */
	return from_hsl((double)(hash_name(p->tree, module) % 360), 0.2,
	    0.74 + 0.04 * shade);
}

uint32_t
pt_palette_module(const struct pt_palette_module *module)
{
	return from_hsl(module->hue, saturation_of(module->hue), 0.72);
}

uint32_t
pt_palette_change(pt_weight base, pt_weight now)
{
	const pt_weight larger =
	    PT_MAX(pt_weight_abs(base), pt_weight_abs(now));
	const double change =
	    fmin(1, fabs(pt_percent(now - base, larger)) / 100);
	const double strength =
	    change > 0 && (base == 0 || now == 0) ? 1 : 0.8 * sqrt(change);

	return from_hsl(now > base ? 6 : 212, fmin(0.88, 2.5 * strength),
	    0.91 - 0.27 * strength);
}
