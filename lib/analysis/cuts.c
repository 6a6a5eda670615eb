#include "analysis/cuts.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/order.h"
#include "analysis/rank.h"
#include "analysis/spread.h"
#include "base/array.h"

/* The part of alpha that single cuts get. Intervals get the rest. */
#define SINGLE_CUT_ALPHA 0.8
/* A shorter interval is a bad night or two, and not a change. */
#define LEAST_INTERVAL 3
/* In a long series, so is one under this part of it. */
#define INTERVAL_PARTS 256
/* With fewer points, the noise between them cannot be estimated. */
#define POINTS_FOR_NOISE 6
/* A smaller p says no more, and would underflow. */
#define LEAST_P 1e-100
/* Frames are searched in so many stretches, of about so many frames each. */
#define LEAST_STRETCHES 48
#define MOST_STRETCHES 128
#define STRETCH_FRAMES 24

/* The points from start up to, but without, end. */
struct range {
	size_t start, end;
};

/* The points of the inner range differ from the rest of the range searched. */
struct candidate {
	struct range inner;
	double z, p;
};

struct search {
	const struct pt_points *points;
	double alpha;
	struct observation {
		pt_weight value;
		size_t point;
	} * sorted, *spare; /* those of each range are together, by value */
	double *sums; /* of the centred ranks before each point of the range */
	double variance; /* of one rank in the range */
	double *levels;
};

static size_t
runs_in(const struct pt_points *p, struct range r)
{
	return p->first[r.end] - p->first[r.start];
}

static int
compare_observations(const void *left, const void *right)
{
	const struct observation *a = left, *b = right;

	return PT_ORDER(a->value, b->value);
}

static bool
is_in(struct range r, size_t point)
{
	return point >= r.start && point < r.end;
}

/* Rank the runs of a range among themselves. */
static void
rank_range(struct search *s, struct range r)
{
	const struct observation *end = s->sorted + s->points->first[r.end];
	const double n = (double)runs_in(s->points, r);
	double below = 0;

	memset(s->sums + r.start, 0, (r.end - r.start + 1) * sizeof(*s->sums));
	s->variance = 0;
	for (const struct observation *
		 o = s->sorted + s->points->first[r.start],
		*next = o;
	     o < end;) {
		double tied = 0, rank;

		for (; next < end && next->value == o->value; next++)
			tied++;
		rank = below + (tied - n) / 2;
		for (; o < next; o++)
			s->sums[o->point + 1] += rank;
		s->variance += tied * rank * rank / n;
		below += tied;
	}
	for (size_t i = r.start; i < r.end; i++)
		s->sums[i + 1] += s->sums[i];
}

/* Move the observations of each part of the range together, keeping their
 * order. */
static void
split_range(struct search *s, struct range r, struct range inner)
{
	const size_t *first = s->points->first;
	size_t to[] = {first[r.start], first[inner.start], first[inner.end]};

	for (size_t i = first[r.start]; i < first[r.end]; i++) {
		const size_t point = s->sorted[i].point;

		s->spare[to[(point >= inner.start) + (point >= inner.end)]++] =
		    s->sorted[i];
	}
	memcpy(s->sorted + first[r.start], s->spare + first[r.start],
	    runs_in(s->points, r) * sizeof(*s->sorted));
}

static void
consider(const struct search *s, struct range r, struct range inner,
    struct candidate *best)
{
	const double n = (double)runs_in(s->points, r),
		     m = (double)runs_in(s->points, inner);
	const double z = (s->sums[inner.end] - s->sums[inner.start]) /
	    sqrt(s->variance * m * (n - m) / (n - 1));

	if (fabs(z) > fabs(best->z))
		*best = (struct candidate){inner, z, 1};
}

/* Step to the next interval, or give false. Long ones are on a coarser grid. */
static bool
next_interval(struct range r, struct range *interval)
{
	size_t length = interval->end - interval->start;

	interval->start += PT_MAX(length / 8, 1);
	if (length == 0 || interval->start + length >= r.end) {
		length = length > 0 ?
		    length + PT_MAX(length / 8, 1) :
		    PT_MAX((r.end - r.start) / INTERVAL_PARTS, LEAST_INTERVAL);
		interval->start = r.start + 1;
	}
	interval->end = interval->start + length;
	return interval->end < r.end;
}

/* Whether m of n runs could give so small a p. If not, trying them is free. */
static bool
could_reach(size_t n, size_t m, double p)
{
	double least = 1;

	for (size_t i = 1; i <= PT_MIN(m, n - m) && least > p; i++)
		least *= (double)i / (double)(n + 1 - i);
	return least <= p * (1 + 1e-9);
}

/*
 * Correct a one-sided p for both directions and all cuts. Neighbouring cuts are
 * correlated, so each counts by its angle to the one before (Hunter's bound).
 */
static double
correct_for_cuts(const struct pt_points *points, struct range r, double p)
{
	const size_t n = runs_in(points, r);
	const double z = sqrt(-2 * log(p));
	double tries = 0, earlier_odds = 0;

	for (size_t at = r.start + 1; at < r.end; at++) {
		const size_t m = runs_in(points, (struct range){r.start, at});
		const double odds = (double)m / (double)(n - m);

		if (!could_reach(n, m, p))
			continue;
		tries += earlier_odds == 0 ?
		    1 :
		    fmin(1,
			acos(sqrt(earlier_odds / odds)) * z / sqrt(2 * M_PI));
		earlier_odds = odds;
	}
	return 2 * p * fmax(tries, 1) / SINGLE_CUT_ALPHA;
}

static double
correct_for_intervals(const struct pt_points *points, struct range r, double p)
{
	double tries = 0;

	for (struct range interval = {0}; next_interval(r, &interval);)
		tries += could_reach(
		    runs_in(points, r), runs_in(points, interval), p);
	return 2 * p * fmax(tries, 1) / (1 - SINGLE_CUT_ALPHA);
}

/*
 * The runs of one night share that night's machine, so they are not
 * independent, as ranks assume. This p is of the change against the noise
 * between points.
 */
static double
p_between_points(
    const struct search *s, struct range r, const struct candidate *c)
{
	const size_t inside = c->inner.end - c->inner.start,
		     outside = r.end - r.start - inside;
	const double freedom = 2 * (double)(s->points->count - 1);
	double level[2], squares = 0, noise = s->points->noise, t;

	if (s->points->count < POINTS_FOR_NOISE ||
	    runs_in(s->points, r) == r.end - r.start || s->points->noise == 0)
		return 0;
	for (size_t i = r.start, in = 0, out = inside; i < r.end; i++)
		s->levels[is_in(c->inner, i) ? in++ : out++] =
		    s->points->medians[i];
	level[0] = pt_median_real(s->levels, inside);
	level[1] = pt_median_real(s->levels + inside, outside);
	/* In a short series the change itself inflates the differences of
	 * neighbours. */
	for (size_t i = 0; i < inside + outside; i++)
		squares += pow(s->levels[i] - level[i >= inside], 2);
	if (inside + outside >= POINTS_FOR_NOISE)
		noise =
		    fmin(noise, sqrt(squares / (double)(inside + outside - 2)));
	if (noise == 0)
		return 0;
	t = (level[0] - level[1]) / noise /
	    sqrt(1 / (double)inside + 1 / (double)outside);
	/* Wallace's approximation of Student's t. */
	return erfc(sqrt(freedom * log1p(t * t / freedom) / 2)) / 2;
}

/* Set the candidate's p, or leave it at 1 if it is not significant. */
static void
test_candidate(struct search *s, struct range r, struct candidate *c)
{
	const size_t inside = runs_in(s->points, c->inner),
		     outside = runs_in(s->points, r) - inside;
	const double excess =
	    fabs(s->sums[c->inner.end] - s->sums[c->inner.start]);
	double p;

	if (c->z == 0)
		return;
	p = pt_rank_tail(inside, outside,
	    (size_t)ceil((double)(inside * outside) / 2 - excess));
	if (p < 0)
		p = erfc(fabs(c->z) / M_SQRT2) / 2;
	if (p > s->alpha)
		return;
	p = fmax(fmax(p, p_between_points(s, r, c)), LEAST_P);
	p = (c->inner.end == r.end ? correct_for_cuts : correct_for_intervals)(
	    s->points, r, p);
	if (pt_is_significant(p, s->alpha))
		c->p = p;
}

/* The best candidate, whose p is 1 if none is significant. */
static struct candidate
search_range(struct search *s, struct range r)
{
	struct candidate cut = {.p = 1}, interval = cut;

	rank_range(s, r);
	if (s->variance == 0)
		return cut;
	for (size_t at = r.start + 1; at < r.end; at++)
		consider(s, r, (struct range){at, r.end}, &cut);
	for (struct range inner = {0}; next_interval(r, &inner);)
		consider(s, r, inner, &interval);
	test_candidate(s, r, &cut);
	test_candidate(s, r, &interval);
	return interval.p < cut.p ? interval : cut;
}

static int
compare_cuts(const void *left, const void *right)
{
	const struct pt_cut *a = left, *b = right;

	return PT_ORDER(a->at, b->at);
}

/* Breadth first, so that the limit on cuts loses only the smallest changes. */
static void
search_all(struct search *s, struct pt_cut *cuts, size_t *count)
{
	struct range queue[2 * PT_MAX_CUTS + 1] = {{0, s->points->count}};

	for (size_t i = 0, queued = 1; i < queued && *count + 2 <= PT_MAX_CUTS;
	     i++) {
		const struct candidate c = search_range(s, queue[i]);

		if (c.p == 1)
			continue;
		split_range(s, queue[i], c.inner);
		cuts[(*count)++] = (struct pt_cut){c.inner.start, c.p};
		queue[queued++] = (struct range){queue[i].start, c.inner.start};
		queue[queued++] = c.inner;
		if (c.inner.end == queue[i].end)
			continue;
		cuts[(*count)++] = (struct pt_cut){c.inner.end, c.p};
		queue[queued++] = (struct range){c.inner.end, queue[i].end};
	}
	qsort(cuts, *count, sizeof(*cuts), compare_cuts);
}

static int
find_cuts(const struct pt_points *points, double alpha, struct pt_cut *cuts,
    size_t *count, struct pt_error *e)
{
	const size_t runs = points->first[points->count];
	struct search s = {.points = points,
	    .alpha = alpha,
	    .sorted = calloc(2 * runs + 1, sizeof(*s.sorted)),
	    .sums = calloc(points->count + 1, sizeof(*s.sums)),
	    .levels = calloc(points->count + 1, sizeof(*s.levels))};
	int status = 0;

	*count = 0;
	if (s.sorted == NULL || s.sums == NULL || s.levels == NULL) {
		status = pt_nomem(e);
	} else {
		for (size_t point = 0; point < points->count; point++)
			for (size_t i = points->first[point];
			     i < points->first[point + 1]; i++)
				s.sorted[i] = (struct observation){
				    points->values[i], point};
		qsort(s.sorted, runs, sizeof(*s.sorted), compare_observations);
		s.spare = s.sorted + runs;
		search_all(&s, cuts, count);
	}
	free(s.sorted);
	free(s.sums);
	free(s.levels);
	return status;
}

static size_t
points_needed(const struct pt_points *points, double alpha)
{
	const struct range all = {0, points->count};

	for (size_t needed = 1; needed < points->count; needed++) {
		const size_t before = points->first[points->count - needed];
		const double least =
		    fmax(pt_rank_tail(before, runs_in(points, all) - before, 0),
			LEAST_P);

		if (pt_is_significant(
			correct_for_cuts(points, all, least), alpha))
			return needed;
	}
	return 0;
}

/* A series with one point, of one run, for each stretch of frames. */
struct stretches {
	struct pt_points points;
	size_t first[MOST_STRETCHES + 1];
	pt_weight values[MOST_STRETCHES];
};

/* This leaves the values unset. False if the points are searched as they are.
 */
static bool
plan_stretches(const struct pt_points *frames, struct stretches *s)
{
	const size_t count =
	    PT_MAX(PT_MIN(frames->count / STRETCH_FRAMES, MOST_STRETCHES),
		LEAST_STRETCHES);

	if (!frames->are_frames || frames->count < 2 * count)
		return false;
	for (size_t i = 0; i <= count; i++)
		s->first[i] = i;
	s->points = (struct pt_points){
	    .count = count, .values = s->values, .first = s->first};
	return true;
}

static size_t
stretch_start(
    const struct pt_points *frames, const struct stretches *s, size_t stretch)
{
	return stretch * frames->count / s->points.count;
}

static int
measure_stretches(
    const struct pt_points *frames, struct stretches *s, struct pt_error *e)
{
	double *scratch =
	    calloc(frames->count / s->points.count + 1, sizeof(*scratch));

	if (scratch == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < s->points.count; i++) {
		const size_t start = stretch_start(frames, s, i);
		const size_t count = stretch_start(frames, s, i + 1) - start;

		memcpy(
		    scratch, frames->medians + start, count * sizeof(*scratch));
		s->values[i] = (pt_weight)pt_median_real(scratch, count);
	}
	free(scratch);
	return 0;
}

int
pt_find_cuts(const struct pt_points *points, double alpha, struct pt_cut *cuts,
    size_t *count, struct pt_error *e)
{
	struct stretches s;
	size_t kept = 0;

	if (!plan_stretches(points, &s))
		return find_cuts(points, alpha, cuts, count, e);
	if (measure_stretches(points, &s, e) == -1 ||
	    find_cuts(&s.points, alpha, cuts, count, e) == -1)
		return -1;
	/* What lies outside an interval at either end may be only a burst. */
	for (size_t i = 0; i < *count; i++)
		if (cuts[i].at >= LEAST_INTERVAL &&
		    cuts[i].at + LEAST_INTERVAL <= s.points.count)
			cuts[kept++] = (struct pt_cut){
			    stretch_start(points, &s, cuts[i].at), cuts[i].p};
	*count = kept;
	return 0;
}

size_t
pt_points_needed(const struct pt_points *points, double alpha)
{
	struct stretches s;

	if (!plan_stretches(points, &s))
		return points_needed(points, alpha);
	return stretch_start(points, &s, points_needed(&s.points, alpha));
}

size_t
pt_points_stretch(const struct pt_points *points)
{
	struct stretches s;

	return plan_stretches(points, &s) ? stretch_start(points, &s, 1) : 1;
}
