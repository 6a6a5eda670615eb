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
		/*
		 * Repair the overlap: end it where the next begins, or where
		 * its parent ends.
		 */
		if (__builtin_expect(
			x->end > top->limit || x->begin > x->end, 0)) {
			x->end = PT_MAX(PT_MIN(x->end, top->limit), top->begin);
			x->begin = PT_MIN(x->begin, x->end);
			w->repaired++;
		}
		x->self = x->end - x->begin;
		x->limit = x->end;
		x->depth = top->depth + 1;
		x->has_child = false;
		top->self -= x->self;
		top->limit = x->begin;
		top->has_child = true;
		if (x->self > 0)
			top = stack[++height] = x;
		else
			*closed++ = x;
	}
	w->nclosed = (size_t)(closed - w->closed);
	w->height = height;
}
