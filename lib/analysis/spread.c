#include "analysis/spread.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"

/* Up to so many values, an insertion sort is the quickest. */
#define FEW 16

static int
compare_weights(const void *left, const void *right)
{
	const pt_weight *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

/* Most points have a few runs, and there may be millions of points. */
static void
sort_weights(pt_weight *values, size_t count)
{
	if (count > FEW) {
		qsort(values, count, sizeof(*values), compare_weights);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		const pt_weight value = values[i];
		size_t k = i;

		for (; k > 0 && values[k - 1] > value; k--)
			values[k] = values[k - 1];
		values[k] = value;
	}
}

/*
 * Put the value of this rank in its place, with no greater one before it:
 * Hoare's selection. The pivots follow no pattern, so that no ordinary series
 * is slow.
 */
static void
select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
	uint64_t state = 1;

	for (ptrdiff_t low = 0, high = count - 1; low < high;) {
		ptrdiff_t i = low, k = high;
		double pivot;

		state = state * 6364136223846793005 + 1;
		pivot =
		    values[low + (ptrdiff_t)(state >> 33) % (high - low + 1)];
		while (i <= k) {
			while (values[i] < pivot)
				i++;
			while (values[k] > pivot)
				k--;
			if (i <= k) {
				const double value = values[i];

				values[i++] = values[k];
				values[k--] = value;
			}
		}
		low = k < rank ? i : low;
		high = rank < i ? k : high;
	}
}

pt_weight
pt_median(pt_weight *values, size_t count)
{
	if (count == 0)
		return 0;
	sort_weights(values, count);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double
pt_median_real(double *values, size_t count)
{
	double below = -INFINITY;

	if (count == 0)
		return 0;
	select_rank(values, (ptrdiff_t)count, (ptrdiff_t)count / 2);
	for (size_t i = 0; i <= (count - 1) / 2; i++)
		below = values[i] > below ? values[i] : below;
	return (below + values[count / 2]) / 2;
}

struct pt_spread
pt_spread_of(pt_weight *values, size_t count)
{
	const size_t trim = count > 2;
	struct pt_spread s = {
	    .median = pt_median(values, count), .count = count};

	if (count == 0)
		return s;
	s.min = values[0];
	s.max = values[count - 1];
	for (size_t i = trim; i < count - trim; i++)
		s.trimmed_mean += values[i];
	if (count - 2 * trim > 1)
		s.trimmed_mean /= (pt_weight)(count - 2 * trim);
	return s;
}

pt_weight
pt_median_deviation(pt_weight *values, size_t count)
{
	const pt_weight median = pt_median(values, count);

	for (size_t i = 0; i < count; i++)
		values[i] = pt_weight_abs(values[i] - median);
	return pt_median(values, count);
}

double
pt_change_percent(pt_weight before, pt_weight after)
{
	if (before == 0 && after != 0)
		return after > 0 ? INFINITY : -INFINITY;
	return pt_percent(after - before, pt_weight_abs(before));
}
