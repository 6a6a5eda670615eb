#include "analysis/trend_renames.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/gate_renames.h"

/* A row's level at each end of its life is the median of so many points. */
#define LEVEL_POINTS 5

/* The points from first to before end are those at which a row occurs. */
struct life {
	size_t first, end;
	pt_weight first_level, last_level;
	bool replaced;
};

/* The level from this point on, or 0 if it is so low that it may be chance. */
static pt_weight
level_at(const struct pt_trend *t, size_t point, size_t count)
{
	pt_weight medians[LEVEL_POINTS], level;

	for (size_t i = 0; i < count; i++)
		medians[i] = t->series[point + i].median;
	level = pt_median(medians, count);
	if (pt_percent(level, t->points[point].busy) <= t->policy.min_share)
		return 0;
	return level;
}

static struct life
life_of(const struct pt_trend *t, uint32_t row)
{
	const struct pt_spread *series =
	    pt_trend_series(t, row, PT_MEASURE_VALUE);
	struct life life = {.end = t->npoints};
	size_t count;

	while (life.first < life.end && series[life.first].max <= 0)
		life.first++;
	while (life.first < life.end && series[life.end - 1].max <= 0)
		life.end--;
	if ((count = PT_MIN(life.end - life.first, LEVEL_POINTS)) > 0) {
		life.first_level = level_at(t, life.first, count);
		life.last_level = level_at(t, life.end - count, count);
	}
	return life;
}

/* Of the lives that end where this one begins, the nearest in size, or NULL. */
static struct life *
find_former(struct life *lives, size_t count, const struct life *next)
{
	double best = log(PT_RENAMED_SIZE);
	struct life *found = NULL;

	if (next->first == 0 || next->first_level == 0)
		return NULL;
	for (struct life *life = lives; life < lives + count; life++) {
		double distance;

		if (life->end != next->first || life->replaced ||
		    life->last_level == 0)
			continue;
		distance = fabs(
		    log((double)next->first_level / (double)life->last_level));
		if (distance < best) {
			best = distance;
			found = life;
		}
	}
	return found;
}

int
pt_trend_join_renamed(struct pt_trend *t, struct pt_error *e)
{
	const size_t count = t->ntested;
	struct life *lives = calloc(count + 1, sizeof(*lives)), *former;

	if (lives == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++)
		if (t->tested[i] != PT_WHOLE_ROW)
			lives[i] = life_of(t, t->tested[i]);
	for (size_t i = 0; i < count; i++) {
		if ((former = find_former(lives, count, &lives[i])) == NULL)
			continue;
		former->replaced = true;
		if (pt_ids_set(&t->former, t->tested[i],
			t->tested[former - lives]) == -1) {
			free(lives);
			return pt_nomem(e);
		}
	}
	t->ntested = 0;
	for (size_t i = 0; i < count; i++)
		if (!lives[i].replaced)
			t->tested[t->ntested++] = t->tested[i];
	free(lives);
	return 0;
}
