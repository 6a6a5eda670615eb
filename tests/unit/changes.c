/* Steps and drifts in series of known shape, over many seeded draws of noise.
 */
#include "analysis/changes.h"

#include <math.h>
#include <stdio.h>

#include "analysis/spread.h"
#include "support/check.h"

#define MOST 600
/* As if ten rows shared the usual significance level. */
#define ALPHA 0.005

struct shape {
	const char *name;
	size_t points, runs;
	double noise, night_noise; /* of a run, and shared by a point's runs */
	/* The level is 100 times the sum of these ramps, from 1. */
	struct {
		size_t from, to;
		double rise;
	} ramps[2];
	/* A letter for each change, and the least percentage of draws with
	 * those. */
	const char *want;
	double least;
};

static double
normal(void)
{
	double sum = -6;

	for (int i = 0; i < 12; i++)
		sum += random_below(1 << 20) / (double)(1 << 20);
	return sum;
}

static double
level_at(const struct shape *s, size_t point)
{
	double level = 1;

	for (size_t i = 0; i < 2; i++)
		if (point >= s->ramps[i].from)
			level += s->ramps[i].rise *
			    fmin(1,
				(double)(point + 1 - s->ramps[i].from) /
				    (double)(s->ramps[i].to + 1 -
					s->ramps[i].from));
	return 100 * level;
}

static bool
finds_the_shape(const struct shape *s)
{
	static pt_weight values[MOST];
	static size_t first[MOST + 1];
	static double medians[MOST], scratch[MOST];
	struct pt_points points = {s->points, values, first, medians, 0, false};
	struct pt_change found[PT_MAX_CHANGES];
	struct pt_error e;
	size_t count = 0;

	for (size_t i = 0; i < s->points; i++) {
		const double night = s->night_noise * normal();

		first[i + 1] = first[i] + s->runs;
		for (size_t k = first[i]; k < first[i + 1]; k++)
			values[k] = llround(1000 * level_at(s, i) *
			    (1 + night + s->noise * normal()));
		medians[i] = (double)pt_median(values + first[i], s->runs);
	}
	pt_points_measure_noise(&points, scratch);
	CHECK(pt_find_changes(&points, ALPHA, found, &count, &e) == 0);
	for (size_t i = 0; i < count && count == strlen(s->want); i++) {
		const double rise = (found[i].after - found[i].before) / 1e5;

		if (found[i].kind != (s->want[i] == 'd' ? PT_DRIFT : PT_STEP) ||
		    fabs(rise / s->ramps[i].rise - 1) > 0.4 ||
		    (found[i].kind == PT_STEP &&
			fabs((double)found[i].at - (double)s->ramps[i].from) >
			    1))
			return false;
	}
	return count == strlen(s->want);
}

static void
each_shape_is_described_as_it_was_made(void)
{
	static const struct shape shapes[] = {
	    {"flat", 60, 1, 0.03, 0, {{0}}, "", 97},
	    {"flat, with good and bad nights", 30, 10, 0.01, 0.05, {{0}}, "",
		95},
	    {"step", 30, 1, 0.03, 0, {{20, 20, 0.2}}, "s", 85},
	    {"exact counts", 20, 1, 0, 0, {{12, 12, 0.001}}, "s", 100},
	    {"step in few points", 6, 10, 0.03, 0, {{3, 3, 0.2}}, "s", 85},
	    {"step at the last point", 30, 10, 0.03, 0.01, {{29, 29, 0.2}}, "s",
		85},
	    {"step among bad nights", 30, 10, 0.01, 0.03, {{15, 15, 0.2}}, "s",
		85},
	    {"two steps up", 30, 3, 0.03, 0, {{10, 10, 0.3}, {20, 20, 0.3}},
		"ss", 85},
	    {"two steps up, one run", 30, 1, 0.02, 0,
		{{10, 10, 0.3}, {20, 20, 0.3}}, "ss", 85},
	    {"up and back", 30, 1, 0.03, 0, {{10, 10, 0.3}, {20, 20, -0.3}},
		"ss", 85},
	    {"a bad week in a year", 365, 1, 0.03, 0,
		{{200, 200, 0.3}, {207, 207, -0.3}}, "ss", 85},
	    {"drift", 30, 3, 0.03, 0, {{0, 29, 0.5}}, "d", 85},
	    {"drift, one run", 30, 1, 0.03, 0, {{0, 29, 0.5}}, "d", 85},
	    {"exact drift", 40, 1, 0, 0, {{0, 39, 0.5}}, "d", 100},
	    {"leak", 600, 1, 0.03, 0, {{0, 599, 12}}, "d", 85},
	    {"leak that starts late", 200, 1, 0.02, 0, {{100, 199, 1}}, "d",
		85},
	    {"drift, then a step", 100, 3, 0.02, 0,
		{{0, 49, 0.5}, {75, 75, 0.5}}, "ds", 85},
	};

	random_seed(1);
	for (const struct shape *s = shapes;
	     s < shapes + sizeof(shapes) / sizeof(*shapes); s++) {
		const uint64_t draws = s->points > 100 ? 20 : 100;
		double right = 0;

		for (uint64_t draw = 0; draw < draws; draw++)
			right += finds_the_shape(s);
		if (!CHECK(100 * right >= s->least * (double)draws))
			printf("# %s: right in %g of %d draws\n", s->name,
			    right, (int)draws);
	}
}

static void
selecting_a_median_gives_what_sorting_gives(void)
{
	double reals[] = {9, 1, 4, 2};
	double values[40];
	pt_weight weights[40];

	CHECK(pt_median_real(reals, 4) == 3);
	for (int round = 0; round < 2000; round++) {
		const size_t count = 1 + random_below(40);

		for (size_t i = 0; i < count; i++) {
			weights[i] = (pt_weight)random_below(12) * 2;
			values[i] = (double)weights[i];
		}
		CHECK(pt_median_real(values, count) ==
		    (double)pt_median(weights, count));
	}
}

int
main(void)
{
	RUN(selecting_a_median_gives_what_sorting_gives);
	RUN(each_shape_is_described_as_it_was_made);
	return 0;
}
