#include "analysis/readings.h"

#include <stdlib.h>

#include "analysis/order.h"

/* Quartiles are of the values in force at this many evenly spaced moments. */
#define MOMENTS 1021

int
pt_readings_add(struct pt_readings *r, int64_t time, double value)
{
	if (PT_GROW(r->at, r->cap, r->count + 1) == -1)
		return -1;
	r->disordered |= r->count > 0 && time < r->at[r->count - 1].time;
	r->at[r->count++] = (struct pt_reading){time, value};
	return 0;
}

static int
compare_times(const void *left, const void *right)
{
	const struct pt_reading *a = left, *b = right;

	return a->time != b->time ? PT_ORDER(a->time, b->time) :
				    PT_ORDER(a->value, b->value);
}

void
pt_readings_sort(struct pt_readings *r)
{
	if (r->disordered)
		qsort(r->at, r->count, sizeof(*r->at), compare_times);
	r->disordered = false;
}

size_t
pt_readings_search(const struct pt_readings *r, int64_t time)
{
	size_t low = 0, high = r->count;

	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		if (r->at[middle].time <= time)
			low = middle;
		else
			high = middle;
	}
	return low;
}

static int
compare_values(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

struct pt_quartiles
pt_readings_quartiles(const struct pt_readings *r, int64_t from, int64_t to)
{
	const size_t count = r->count == 1 ? 1 : MOMENTS;
	double values[MOMENTS];

	from = PT_MAX(from, r->at->time);
	to = PT_MAX(to, from);
	for (size_t i = 0; i < count; i++) {
		const pt_weight time =
		    from + ((pt_weight)to - from) * i / count;

		values[i] = r->at[pt_readings_search(r, (int64_t)time)].value;
	}
	qsort(values, count, sizeof(*values), compare_values);
	return (struct pt_quartiles){
	    values[count / 4], values[count / 2], values[count * 3 / 4]};
}
