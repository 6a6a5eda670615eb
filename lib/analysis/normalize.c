#include "analysis/normalize.h"

#include <stdlib.h>

#include "model/loop_names.h"

/* A function whose outermost calls could be the frames. */
struct candidate {
	pt_weight weight, calls;
};

/*
 * For each node, find its outermost caller that could be a frame, or itself:
 * one that matches the pattern, or without a pattern one at the top level.
 */
static int
find_outermost(const struct pt_frame_count *f, const struct pt_section *s,
    uint32_t *outermost, struct pt_error *e)
{
	struct pt_pattern *pattern = NULL;
	int found = 1;

	if (f->pattern != NULL &&
	    (pattern = pt_pattern_new(f->pattern, f->pattern_flags, e)) == NULL)
		return -1;
	for (uint32_t id = 1; id <= s->nnodes && found != -1; id++) {
		if ((outermost[id] = outermost[s->nodes[id].caller]) != 0)
			continue;
		if (pattern != NULL)
			found =
			    pt_pattern_match(pattern, pt_node_name(s, id), e);
		outermost[id] = found == 1 ? id : 0;
	}
	if (pattern != NULL && found != -1)
		pt_pattern_warn_unmatched(pattern, "span", f->diag);
	pt_pattern_free(pattern);
	return found == -1 ? -1 : 0;
}

/* The higher, the more like a frame; -1 if it cannot be one. */
static int
score(const struct pt_frame_count *f, struct pt_str name,
    const struct candidate *c)
{
	const enum pt_name_hint hint = pt_name_hint(name);

	if (c->calls <= 0 || (hint == PT_HINT_IDLE && f->pattern == NULL))
		return -1;
	if (pt_str_equal(name, f->likely) ||
	    (f->pattern != NULL && pt_str_is(name, f->pattern)))
		return 2 * (PT_HINT_FRAME + 1);
	/* Prefer a span that repeats to one long span around a whole thread. */
	return (c->calls > 1 ? PT_HINT_FRAME + 1 : 0) + (int)hint;
}

static void
choose(struct pt_frame_count *f, const struct pt_section *s,
    const struct candidate *by_name)
{
	uint32_t best = 0;
	int best_score = -1;

	for (uint32_t id = 1; id <= s->strings.count; id++) {
		const int own = score(f, pt_string(s, id), &by_name[id]);

		if (own > best_score ||
		    (own >= 0 && own == best_score &&
			by_name[id].weight > by_name[best].weight)) {
			best = id;
			best_score = own;
		}
	}
	f->name = pt_string(s, best);
	f->count =
	    best == 0 ? 0 : (int64_t)PT_MIN(by_name[best].calls, INT64_MAX);
}

int
pt_count_frames(struct pt_frame_count *f, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_error *e)
{
	struct candidate *by_name =
	    calloc((size_t)s->strings.count + 1, sizeof(*by_name));
	uint32_t *outermost = calloc((size_t)s->nnodes + 1, sizeof(*outermost));
	const int status = by_name == NULL || outermost == NULL ?
	    pt_nomem(e) :
	    find_outermost(f, s, outermost, e);

	for (size_t i = 0; i < cells->count && status == 0; i++) {
		const struct pt_cell *cell = &cells->at[i];
		struct candidate *c =
		    &by_name[pt_node_frame(s, outermost[cell->node])->name];

		c->weight += pt_weight_abs(cell->weight);
		if (outermost[cell->node] == cell->node)
			c->calls += cell->calls;
	}
	if (status == 0)
		choose(f, s, by_name);
	free(by_name);
	free(outermost);
	return status;
}
