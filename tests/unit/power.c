/*
 * How often the gate and the trend are right, over many seeded draws from the
 * real runs in tests/data/gate. In the slower ones Shadows does 20% more work.
 */
#include <stdio.h>
#include <stdlib.h>

#include "analysis/runs_read.h"
#include "analysis/trend.h"
#include "base/limits.h"
#include "source/source.h"
#include "support/check.h"

#define SAME 20
#define SLOWER 10

static const struct pt_gate_policy policy = {.fail_above = 5,
    .alpha = PT_DEFAULT_ALPHA,
    .min_share = PT_DEFAULT_MIN_SHARE};

static struct pt_by by;
static struct pt_error e;

static void
shuffle(uint32_t *values, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t k = random_below(i + 1), value = values[i];

		values[i] = values[k];
		values[k] = value;
	}
}

/* Read the runs with these numbers: the slower ones start at SAME. */
static void
read_runs(struct pt_runs *r, const uint32_t *numbers, size_t count)
{
	const struct pt_runs_opts opts = {
	    .by = &by, .stat = PT_STAT_NONE, .keep_calls = true};
	struct pt_run_state state = PT_RUN_STATE_EMPTY;
	const struct pt_source_opts source = {
	    .decode = {
		.max_memory = PT_DEFAULT_MAX_MEMORY, .run_state = &state}};
	struct pt_source_count read = {0};
	struct pt_sink *sink;
	char name[64];

	if (pt_runs_init(r, &opts, &e) == -1 ||
	    (sink = pt_runs_sink(r, &e)) == NULL)
		abort();
	for (size_t i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "tests/data/gate/%s-%02u.folded",
		    numbers[i] < SAME ? "same" : "slower",
		    numbers[i] % SAME + 1);
		r->group = i < count / 2 ? PT_BASE : PT_NEW;
		CHECK(
		    pt_source_read_path(&source,
			&(struct pt_path){.name = name}, sink, &read, &e) == 0);
	}
	CHECK(pt_sink_finish(sink, &e) == 0 && r->count == count);
	pt_sink_free(sink);
}

static bool
is_shadows(const struct pt_runs *r, size_t row)
{
	return pt_str_is(pt_runs_key(r, row, 0), "Shadows");
}

static void
count_up(uint32_t *numbers)
{
	for (uint32_t i = 0; i < SAME + SLOWER; i++)
		numbers[i] = i;
}

/* The percentage of draws in which Shadows fails, or if none is slower any row.
 */
static double
gate_rate(bool slower)
{
	const uint64_t draws = 200;
	uint32_t numbers[SAME + SLOWER];
	size_t hits = 0;

	count_up(numbers);
	for (uint64_t draw = 0; draw < draws; draw++) {
		struct pt_runs r;
		struct pt_compare c = {.runs = &r};
		struct pt_gate g = {.policy = policy, .compare = &c};
		bool hit = false;

		shuffle(numbers, SAME);
		read_runs(&r, numbers + (slower ? SLOWER : 0), SAME);
		if (pt_compare_sides(&c, &e) == -1 ||
		    pt_gate_judge(&g, &e) == -1)
			abort();
		for (size_t row = 0; row < c.count; row++)
			hit |= pt_gate_row_failed(&g.rows[row]) &&
			    (!slower || is_shadows(&r, row));
		hits += hit;
		pt_gate_free(&g);
		pt_compare_free(&c);
		pt_runs_free(&r);
	}
	return 100 * (double)hits / (double)draws;
}

/* The same for a step of Shadows within a point of its place, or for any
 * change. */
static double
trend_rate(bool slower, uint32_t runs_a_point)
{
	const uint64_t draws = 500;
	const uint32_t count = slower ? SAME + SLOWER : SAME,
		       at = SAME / runs_a_point;
	uint32_t numbers[SAME + SLOWER];
	struct pt_runs r;
	size_t hits = 0;

	count_up(numbers);
	read_runs(&r, numbers, count);
	for (uint64_t draw = 0; draw < draws; draw++) {
		struct pt_trend t = {.runs = &r, .policy = policy};
		bool hit = false;

		shuffle(numbers, SAME);
		shuffle(numbers + SAME, SLOWER);
		for (uint32_t i = 0; i < count; i++)
			r.at[i].group = numbers[i] / runs_a_point;
		t.policy.fail_above = -1;
		CHECK(pt_trend_find(&t, &e) == 0 && t.needed > 0);
		for (const struct pt_trend_change *c = t.changes;
		     c < t.changes + t.nchanges; c++)
			hit |= !slower ||
			    (is_shadows(&r, c->row) && c->kind == PT_STEP &&
				c->at + 1 >= at && c->at <= at + 1);
		hits += hit;
		pt_trend_free(&t);
	}
	pt_runs_free(&r);
	return 100 * (double)hits / (double)draws;
}

static void
check_rates(double caught, double least, double alarms)
{
	printf("# caught %.1f%%, false alarms %.1f%%\n", caught, alarms);
	CHECK(caught >= least);
	CHECK(alarms <= 5);
}

static void
ten_runs_a_side_catch_the_regression_and_pass_good_builds(void)
{
	const double caught = gate_rate(true);

	check_rates(caught, 95, gate_rate(false));
}

static void
fifteen_points_of_two_runs_find_the_step_and_nothing_else(void)
{
	const double caught = trend_rate(true, 2);

	check_rates(caught, 90, trend_rate(false, 2));
}

static void
six_points_of_five_runs_do_too(void)
{
	const double caught = trend_rate(true, 5);

	check_rates(caught, 90, trend_rate(false, 5));
}

static void
thirty_points_of_one_run_do_too(void)
{
	const double caught = trend_rate(true, 1);

	check_rates(caught, 85, trend_rate(false, 1));
}

int
main(void)
{
	if (pt_by_parse(&by, "function", &e) == -1)
		return 1;
	random_seed(1);
	RUN(ten_runs_a_side_catch_the_regression_and_pass_good_builds);
	RUN(fifteen_points_of_two_runs_find_the_step_and_nothing_else);
	RUN(six_points_of_five_runs_do_too);
	RUN(thirty_points_of_one_run_do_too);
	return 0;
}
