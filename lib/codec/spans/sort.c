/*
 * A merge sort for events. Ties must keep the file's order, which qsort does
 * not promise, and a thread is mostly in order already, which this uses.
 */
#include "codec/spans/sort.h"

#include "base/array.h"

#define RUN 16

static inline bool
precedes(const struct pt_span_item *a, const struct pt_span_item *b,
    bool longer_first)
{
	return a->time < b->time ||
	    (longer_first && a->time == b->time && a->end > b->end);
}

static inline void
insertion_sort(struct pt_span_item *v, size_t count, bool longer_first)
{
	for (size_t i = 1; i < count; i++) {
		const struct pt_span_item x = v[i];
		size_t k = i;

		for (; k > 0 && precedes(&x, &v[k - 1], longer_first); k--)
			v[k] = v[k - 1];
		v[k] = x;
	}
}

/*
 * Merge backwards, moving only where the two runs overlap. The right run is
 * never the longer, so it is the one to set aside.
 */
static inline void
merge(struct pt_span_item *v, size_t left, size_t count,
    struct pt_span_item *spare, bool longer_first)
{
	size_t right = 0;

	while (left + right < count &&
	    precedes(&v[left + right], &v[left - 1], longer_first)) {
		spare[right] = v[left + right];
		right++;
	}
	while (right > 0) {
		struct pt_span_item *to = &v[left + right - 1];

		if (left > 0 &&
		    precedes(&spare[right - 1], &v[left - 1], longer_first))
			*to = v[--left];
		else
			*to = spare[--right];
	}
}

static inline void
sort(struct pt_span_item *v, size_t count, struct pt_span_item *spare,
    bool longer_first)
{
	for (size_t i = 0; i < count; i += RUN)
		insertion_sort(v + i, PT_MIN(RUN, count - i), longer_first);
	for (size_t run = RUN; run < count; run *= 2)
		for (size_t i = 0; i + run < count; i += 2 * run)
			merge(v + i, run, PT_MIN(2 * run, count - i), spare,
			    longer_first);
}

void
pt_span_sort_by_time(
    struct pt_span_item *v, size_t count, struct pt_span_item *spare)
{
	sort(v, count, spare, false);
}

void
pt_span_sort_parents_first(
    struct pt_span_item *v, size_t count, struct pt_span_item *spare)
{
	sort(v, count, spare, true);
}
