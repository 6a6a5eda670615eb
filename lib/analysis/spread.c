#include "analysis/spread.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"

static int
compare_weights(const void *left, const void *right)
{
	const pt_weight *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

static int
compare_reals(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

pt_weight
pt_median(pt_weight *values, size_t count)
{
	if (count == 0)
		return 0;
	qsort(values, count, sizeof(*values), compare_weights);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double
pt_median_real(double *values, size_t count)
{
	if (count == 0)
		return 0;
	qsort(values, count, sizeof(*values), compare_reals);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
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
