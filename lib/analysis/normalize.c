#include "analysis/normalize.h"

#include <stdlib.h>

#include "base/array.h"

struct root {
	pt_weight weight, calls;
};

/* Sum the cells under each outermost function, by the id of its name. */
static int
sum_roots(const struct pt_section *s, const struct pt_cells *cells,
    struct root *roots)
{
	uint32_t *names = calloc((size_t)s->nnodes + 1, sizeof(*names));

	if (names == NULL)
		return -1;
	for (uint32_t id = 1; id <= s->nnodes; id++)
		names[id] = s->nodes[id].depth == 1 ?
		    pt_node_frame(s, id)->name :
		    names[s->nodes[id].caller];
	for (size_t i = 0; i < cells->count; i++) {
		const struct pt_cell *cell = &cells->at[i];

		roots[names[cell->node]].weight += pt_weight_abs(cell->weight);
		if (s->nodes[cell->node].depth == 1)
			roots[names[cell->node]].calls += cell->calls;
	}
	free(names);
	return 0;
}

/* Prefer a span that repeats to one long span around a whole thread. */
static bool
is_better_frame(const struct root *a, const struct root *b)
{
	if (PT_MIN(a->calls, 2) != PT_MIN(b->calls, 2))
		return a->calls > b->calls;
	return a->weight > b->weight;
}

static int
count_top_level(struct pt_normalize *d, const struct pt_section *s,
    const struct pt_cells *cells, pt_weight *frames, struct pt_error *e)
{
	struct root *roots =
	    calloc((size_t)s->strings.count + 1, sizeof(*roots));
	uint32_t name = 0;

	if (roots == NULL || sum_roots(s, cells, roots) == -1) {
		free(roots);
		return pt_nomem(e);
	}
	roots[0] = (struct root){0};
	for (uint32_t id = 1; id <= s->strings.count && d->frame_name.len == 0;
	     id++)
		if (roots[id].calls > 0 &&
		    is_better_frame(&roots[id], &roots[name]))
			name = id;
	pt_buf_add(&d->frame_name, pt_string(s, name));
	*frames =
	    roots[pt_strings_find(&s->strings, pt_buf_str(&d->frame_name))]
		.calls;
	free(roots);
	return d->frame_name.failed ? pt_nomem(e) : 0;
}

/* The calls of matching functions that are inside no other match. */
static int
count_matches(struct pt_normalize *d, const struct pt_section *s,
    const struct pt_cells *cells, pt_weight *frames, struct pt_error *e)
{
	enum {
		OUTSIDE,
		FRAME,
		INSIDE
	};
	uint8_t *state = calloc((size_t)s->nnodes + 1, sizeof(*state));
	int found = 0;

	if (state == NULL)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= s->nnodes && found != -1; id++) {
		if (state[s->nodes[id].caller] != OUTSIDE)
			state[id] = INSIDE;
		else if ((found = pt_pattern_match(
			      d->frame, pt_node_name(s, id), e)) == 1)
			state[id] = FRAME;
	}
	for (size_t i = 0; i < cells->count; i++)
		if (state[cells->at[i].node] == FRAME)
			*frames += cells->at[i].calls;
	free(state);
	return found == -1 ? -1 : 0;
}

int
pt_normalize_factor(struct pt_normalize *d, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_ratio *r, struct pt_error *e)
{
	*r = (struct pt_ratio){1, 0};
	switch (d->per) {
	case PT_OVER_RUNS:
		r->over = PT_MAX(pt_section_get_int(s, PT_ATTR_RUNS, 1), 1);
		break;
	case PT_OVER_SECONDS:
		*r = (struct pt_ratio){
		    1000000000, pt_section_get_int(s, PT_ATTR_DURATION, 0)};
		if (r->over <= 0)
			return pt_fatal(e,
			    "--per second needs a duration, and it records none");
		break;
	case PT_OVER_WHOLE:
		r->times = pt_weight_of(100);
		for (size_t i = 0; i < cells->count; i++)
			r->over += pt_weight_abs(cells->at[i].weight);
		r->over += r->over == 0;
		break;
	case PT_OVER_FRAMES:
		if ((d->frame != NULL ? count_matches : count_top_level)(
			d, s, cells, &r->over, e) == -1)
			return -1;
		if (r->over <= 0)
			return pt_fatal(e,
			    "--per frame finds no frames: they are the calls of a span, which --frame can name");
		break;
	}
	return 0;
}

void
pt_normalize_free(struct pt_normalize *d)
{
	pt_pattern_free(d->frame);
	pt_buf_free(&d->frame_name);
}
