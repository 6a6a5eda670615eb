#include "analysis/rank.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"
#include "base/array.h"

/* Steps of the exact test: a few milliseconds. */
#define MAX_EXACT_WORK 2e7
/* The same for pt_rank_tail, and its largest u. */
#define MAX_TAIL_WORK 50000
#define MAX_TAIL 4000

struct observation {
	pt_weight value;
	size_t rank; /* doubled, so that the mean rank of a tie is whole */
	bool counted;
};

static int
compare_values(const void *left, const void *right)
{
	const struct observation *a = left, *b = right;

	return PT_ORDER(a->value, b->value);
}

/*
 * Rank the values. Returns the tie correction: the sum of t^3 - t over ties of
 * size t.
 */
static double
rank(struct observation *all, size_t n)
{
	double ties = 0;

	qsort(all, n, sizeof(*all), compare_values);
	for (size_t first = 0, end = 0; first < n; first = end) {
		double t;

		while (end < n && all[end].value == all[first].value)
			end++;
		for (size_t i = first; i < end; i++)
			all[i].rank = first + 1 + end;
		t = (double)(end - first);
		ties += t * t * t - t;
	}
	return ties;
}

/*
 * The fraction of all choices of m values out of n whose ranks reach this sum.
 */
static int
exact_tail(
    const struct observation *all, size_t n, size_t m, size_t sum, double *p)
{
	const size_t width = 2 * n * m + 1;
	double *ways = calloc((m + 1) * width, sizeof(*ways)), tail = 0,
	       total = 0;

	if (ways == NULL)
		return -1;
	/*
	 * ways[k * width + s] counts the choices of k values so far with rank
	 * sum s.
	 */
	ways[0] = 1;
	for (size_t i = 0; i < n; i++)
		for (size_t k = PT_MIN(i + 1, m); k > 0; k--)
			for (size_t s = all[i].rank; s <= k * all[i].rank; s++)
				ways[k * width + s] +=
				    ways[(k - 1) * width + s - all[i].rank];
	for (size_t s = 0; s < width; s++) {
		total += ways[m * width + s];
		tail += s >= sum ? ways[m * width + s] : 0;
	}
	free(ways);
	*p = tail / total;
	return 0;
}

static double
normal_tail(double n, double m, double sum, double ties)
{
	double variance = m * (n - m) / 12 * (n + 1 - ties / (n * (n - 1)));
	double excess = sum / 2 - m * (n + 1) / 2 - 0.5;

	return variance <= 0 ? 1 : erfc(excess / sqrt(2 * variance)) / 2;
}

int
pt_rank_test(const pt_weight *values, size_t nbase, size_t nnew, double *p,
    struct pt_error *e)
{
	/* The test is symmetric, so enumerate the smaller sample. */
	const bool of_new = nnew <= nbase;
	const size_t n = nbase + nnew, m = of_new ? nnew : nbase;
	struct observation *all = calloc(n, sizeof(*all));
	size_t sum = 0;
	int status = 0;
	double ties;

	if (all == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < n; i++) {
		all[i].value = of_new ? values[i] : -values[i];
		all[i].counted = (i >= nbase) == of_new;
	}
	ties = rank(all, n);
	for (size_t i = 0; i < n; i++)
		sum += all[i].counted ? all[i].rank : 0;
	if (2 * pow((double)n * (double)m, 2) <= MAX_EXACT_WORK)
		status = exact_tail(all, n, m, sum, p);
	else
		*p = normal_tail((double)n, (double)m, (double)sum, ties);
	free(all);
	return status == -1 ? pt_nomem(e) : 0;
}

/* The counts of U are the coefficients of a Gaussian binomial. */
double
pt_rank_tail(size_t m, size_t n, size_t u)
{
	const size_t fewer = PT_MIN(m, n), more = PT_MAX(m, n);
	double ways[MAX_TAIL + 1] = {1}, tail = 0, share = 1;

	if (u > MAX_TAIL || fewer * u > MAX_TAIL_WORK)
		return -1;

	for (size_t i = 1; i <= fewer; i++) {
		for (size_t s = u; s >= more + i; s--)
			ways[s] -= ways[s - more - i];
		for (size_t s = i; s <= u; s++)
			ways[s] += ways[s - i];
		share *= (double)i / (double)(more + i);
	}
	for (size_t s = 0; s <= u; s++)
		tail += ways[s];
	return tail * share;
}

int
pt_rank_least(size_t nbase, size_t nnew, double *p, struct pt_error *e)
{
	pt_weight *values = calloc(nbase + nnew, sizeof(*values));
	int status;

	if (values == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < nbase + nnew; i++)
		values[i] = (pt_weight)i;
	status = pt_rank_test(values, nbase, nnew, p, e);
	free(values);
	return status;
}

static int
compare_chances(const void *chances, uint32_t a, uint32_t b)
{
	const double *p = chances;

	return PT_ORDER(p[a - 1], p[b - 1]);
}

int
pt_holm(double *p, size_t count, struct pt_error *e)
{
	uint32_t *order = pt_sorted_ids(count, compare_chances, p, e);
	double highest = 0;

	if (order == NULL)
		return -1;
	for (size_t i = 0; i < count; i++) {
		double *chance = &p[order[i] - 1];

		highest = fmax(highest, *chance * (double)(count - i));
		*chance = fmin(highest, 1);
	}
	free(order);
	return 0;
}
