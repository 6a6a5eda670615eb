/* The names, colours and tooltips of a flame graph's boxes, for SVG and HTML.
 */
#ifndef PT_RENDER_FLAME_BOXES_H
#define PT_RENDER_FLAME_BOXES_H

#include "render/palette.h"

struct pt_flame_opts {
	const char *title; /* NULL for one that says what kind of graph it is */
	bool of_capture;
	bool per_run; /* each side was divided by its number of runs */
	/* The base's is NULL unless the graph is differential. */
	const struct pt_metric_choice *choices[PT_SIDES];
};

struct pt_flame {
	const struct pt_tree *tree;
	const struct pt_flame_opts *opts;
	/* Of a side that has the metric, if any. */
	const struct pt_metric_choice *choice;
	bool differential;
	struct pt_boxes boxes;
	struct pt_palette palette;
	pt_weight whole;
	struct pt_short more;
};

/* Lay the tree out in at most so many named boxes. Free it even on failure. */
int pt_flame_init(struct pt_flame *, struct pt_tree *,
    const struct pt_flame_opts *, size_t most_boxes, struct pt_error *);
void pt_flame_free(struct pt_flame *);

/* A weight as a fraction of the graph's width. */
static inline double
pt_flame_share(const struct pt_flame *f, pt_weight w)
{
	return f->whole == 0 ? 0 : (double)w / (double)f->whole;
}

static inline double
pt_flame_width(const struct pt_flame *f, const struct pt_box *box)
{
	return f->whole == 0 ? 1 : pt_flame_share(f, pt_box_width(box));
}

/* How many rows have a box of at least this fraction of the width. */
uint32_t pt_flame_rows(const struct pt_flame *, double least_width);

/* It lasts until the next call. */
struct pt_str pt_flame_name(struct pt_flame *, const struct pt_box *);
/* A class attribute with a space before it, or "" for a function. */
const char *pt_flame_class(const struct pt_box *);
uint32_t pt_flame_color(const struct pt_flame *, const struct pt_box *);

/* Append, as markup, the box's name and a line for each of its details. */
void pt_flame_tooltip(struct pt_buf *, struct pt_flame *, const struct pt_box *,
    size_t name_columns);
/* Append, as markup, the metric and its total or change. */
void pt_flame_summary(struct pt_buf *, const struct pt_flame *);

struct pt_flame_key {
	struct pt_str name;
	uint32_t color;
};

/* What the colours mean. Fills up to PT_PALETTE_HUES keys; returns how many. */
size_t pt_flame_legend(const struct pt_flame *, struct pt_flame_key *);

#endif
