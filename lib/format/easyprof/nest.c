#include "format/easyprof/nest.h"

/*
 * A block holds what was stored before it and begins no earlier, except that a
 * block with no other child leaves out an instant at its very start. That is
 * easy_profiler's rule, for records that do not overlap.
 */
static inline bool
holds(
    const struct pt_easyprof_record *parent, const struct pt_easyprof_record *x)
{
	return parent->begin <= x->begin &&
	    (parent->has_child | (parent->begin < x->end));
}

/*
 * A block that runs into the next, or past its parent, keeps its length on a
 * track. A record with no length, or less, is moved to where it fits.
 */
static void
settle_misfit(struct pt_easyprof_walk *w,
    const struct pt_easyprof_record *parent, struct pt_easyprof_record *x)
{
	if ((x->overlaps = x->begin < x->end))
		return;
	x->end = PT_MAX(PT_MIN(x->end, parent->limit), parent->begin);
	x->begin = x->end;
	w->repaired++;
}

void
pt_easyprof_walk(struct pt_easyprof_walk *w, struct pt_easyprof_record *records,
    size_t count)
{
	struct pt_easyprof_record **const stack = w->stack;
	struct pt_easyprof_record **closed = w->closed, *top = stack[w->height];
	size_t height = w->height;

	for (struct pt_easyprof_record *x = records + count; x > records;) {
		x--;
		while (!holds(top, x) && height > 0) {
			*closed++ = top;
			top = stack[--height];
		}
		x->overlaps = false;
		if (__builtin_expect(
			x->end > top->limit || x->begin > x->end, 0))
			settle_misfit(w, top, x);
		x->self = x->end - x->begin;
		x->limit = x->end;
		x->depth = top->depth + 1;
		/*
		 * A block on a track takes even an instant at its start, so
		 * that nothing inside it affects its caller: skimming relies on
		 * that.
		 */
		x->has_child = x->overlaps;
		if (!x->overlaps) {
			top->self -= x->self;
			top->limit = x->begin;
			top->has_child = true;
		}
		if (x->self > 0)
			top = stack[++height] = x;
		else
			*closed++ = x;
	}
	w->nclosed = (size_t)(closed - w->closed);
	w->height = height;
}
