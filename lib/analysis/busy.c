#include "analysis/busy.h"

#include <stdlib.h>

struct thread {
	pt_weight whole, varied; /* varied: in stacks of at most a quarter */
	size_t stacks;
};

static bool
is_more_varied(const struct thread *a, const struct thread *b)
{
	const double x = pt_percent(a->varied, a->whole);
	const double y = pt_percent(b->varied, b->whole);

	if (x != y)
		return x > y;
	return a->stacks != b->stacks ? a->stacks > b->stacks :
					a->whole > b->whole;
}

static uint32_t
thread_of(const struct pt_section *s, const struct pt_cells *cells, size_t i)
{
	return pt_thread_owner(s, cells->contexts[cells->at[i].context].thread);
}

int
pt_busy_weight(const struct pt_section *s, const struct pt_cells *cells,
    pt_weight *busy, struct pt_error *e)
{
	struct thread *threads =
	    calloc((size_t)s->nthreads + 1, sizeof(*threads));
	const struct thread *most_varied = threads;

	if (threads == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < cells->count; i++)
		threads[thread_of(s, cells, i)].whole +=
		    pt_weight_abs(cells->at[i].weight);
	*busy = 0;
	for (size_t i = 0; i < cells->count; i++) {
		struct thread *t = &threads[thread_of(s, cells, i)];
		const pt_weight weight = pt_weight_abs(cells->at[i].weight);

		t->stacks += weight > 0;
		if (4 * weight <= t->whole) {
			t->varied += weight;
			*busy += weight;
		}
	}
	for (uint32_t id = 1; id <= s->nthreads; id++)
		if (is_more_varied(&threads[id], most_varied))
			most_varied = &threads[id];
	*busy += most_varied->whole - most_varied->varied;
	free(threads);
	return 0;
}
