#include "analysis/rank.h"

#include <math.h>

#include "support/check.h"

#define MOST 120

static double
p_of(const pt_weight *values, size_t nbase, size_t nnew)
{
	struct pt_error e;
	double p = -1;

	CHECK(pt_rank_test(values, nbase, nnew, &p, &e) == 0);
	return p;
}

/* p for distinct values in which the base beats the new in u pairs. */
static double
p_of_u(size_t nbase, size_t nnew, size_t u)
{
	pt_weight values[MOST];

	for (size_t i = 0; i < nbase; i++)
		values[i] = (pt_weight)(i + 1) * 1000;
	for (size_t i = 0; i < nnew; i++) {
		size_t above = u < nbase ? u : nbase;

		values[nbase + i] =
		    (pt_weight)(nbase - above) * 1000 + (pt_weight)i + 1;
		u -= above;
	}
	return p_of(values, nbase, nnew);
}

static void
critical_values_are_those_of_the_published_tables(void)
{
	/* The largest U that is significant, one-sided, at 0.05 and at 0.01. */
	static const size_t table[][4] = {{5, 5, 4, 1}, {5, 10, 11, 6},
	    {8, 8, 15, 9}, {10, 10, 27, 19}, {15, 10, 44, 33},
	    {20, 20, 138, 114}};

	for (size_t i = 0; i < sizeof(table) / sizeof(table[0]); i++) {
		const size_t *row = table[i];

		CHECK(p_of_u(row[0], row[1], row[2]) <= 0.05);
		CHECK(p_of_u(row[0], row[1], row[2] + 1) > 0.05);
		CHECK(p_of_u(row[0], row[1], row[3]) <= 0.01);
		CHECK(p_of_u(row[0], row[1], row[3] + 1) > 0.01);
	}
}

/* Twice the pairs that the chosen win, with a tie as half a win. */
static unsigned
wins(const pt_weight *values, size_t n, unsigned chosen)
{
	unsigned sum = 0;

	for (size_t i = 0; i < n; i++)
		for (size_t j = 0; j < n; j++)
			if ((chosen >> i & 1) && !(chosen >> j & 1))
				sum += (unsigned)(values[i] > values[j]) +
				    (values[i] >= values[j]);
	return sum;
}

static void
ties_give_what_trying_every_split_gives(void)
{
	for (int round = 0; round < 300; round++) {
		const size_t nbase = 1 + random_below(6),
			     nnew = 1 + random_below(6);
		const size_t n = nbase + nnew;
		unsigned as_high = 0, splits = 0, seen;
		pt_weight values[12];

		for (size_t i = 0; i < n; i++)
			values[i] = random_below(4);
		seen = wins(values, n, ((1U << nnew) - 1) << nbase);
		for (unsigned chosen = 0; chosen < 1U << n; chosen++) {
			if ((size_t)__builtin_popcount(chosen) != nnew)
				continue;
			splits++;
			as_high += wins(values, n, chosen) >= seen;
		}
		CHECK(fabs(p_of(values, nbase, nnew) -
			  (double)as_high / splits) < 1e-12);
	}
}

static void
many_runs_follow_the_normal_curve(void)
{
	const pt_weight same[MOST] = {0};

	/* For 50 and 50, U has the mean 1250 and the deviation 145.06. */
	CHECK(fabs(p_of_u(50, 50, 1011) - 0.05) < 0.0005);
	CHECK(fabs(p_of_u(50, 50, 912) - 0.01) < 0.0002);
	CHECK(p_of(same, 60, 60) == 1);
}

static void
the_quick_tail_is_the_exact_one_without_ties(void)
{
	for (int round = 0; round < 100; round++) {
		const size_t nbase = 1 + random_below(12),
			     nnew = 1 + random_below(12);
		const size_t u = random_below((uint32_t)(nbase * nnew));

		CHECK(
		    fabs(pt_rank_tail(nbase, nnew, u) / p_of_u(nbase, nnew, u) -
			1) < 1e-9);
	}
	CHECK(fabs(pt_rank_tail(5, 5, 0) * 252 - 1) < 1e-12);
	CHECK(pt_rank_tail(1000, 1000, 400000) == -1);
}

static void
holm_steps_down_and_keeps_the_order(void)
{
	double p[] = {0.04, 0.005, 0.03, 0.01, 0.9};
	const double want[] = {0.09, 0.025, 0.09, 0.04, 0.9};
	struct pt_error e;

	CHECK(pt_holm(p, 5, &e) == 0);
	for (size_t i = 0; i < 5; i++)
		CHECK(fabs(p[i] - want[i]) < 1e-12);
}

int
main(void)
{
	RUN(critical_values_are_those_of_the_published_tables);
	RUN(ties_give_what_trying_every_split_gives);
	RUN(many_runs_follow_the_normal_curve);
	RUN(the_quick_tail_is_the_exact_one_without_ties);
	RUN(holm_steps_down_and_keeps_the_order);
	return 0;
}
