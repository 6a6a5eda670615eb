#include "analysis/changes.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/spread.h"
#include "base/array.h"

/* The standard deviation of normal noise, in median absolute deviations. */
#define SIGMA_PER_MAD 1.4826
/* A value further from the median than this many deviations is an outlier. */
#define OUTLIER 3.5
/* Fewer points do not make a drift, nor fewer stairs a ramp. */
#define LEAST_DRIFT 5
/* Moving a cut may not leave fewer points, or one spike could become a level.
 */
#define LEAST_SEGMENT 3
/* A drift takes in steps and pauses that are smaller than this part of it. */
#define SMALL_PART 0.15
/* The points on each side that show whether a line jumps. */
#define JUMP_WINDOW 5

/* Sums for least squares, over the points before a boundary. */
struct sums {
	long double n, t, tt, y, ty, yy;
};

/* A level or a line, over the points between two boundaries. */
struct piece {
	size_t first, last; /* the boundaries */
	bool is_line;
	double cost;       /* of this piece and the best ones before it */
	double start, end; /* its values at its first and last point */
};

struct model {
	const struct pt_points *points;
	/* The start of the series, its cuts, and its end. */
	struct pt_cut bounds[PT_MAX_CUTS + 2];
	struct sums sums[PT_MAX_CUTS + 2];
	size_t nbounds;
	double sigma, origin;
	double *scratch;
};

/* The median of the values and their MAD. This overwrites them. */
static double
center_and_deviation(double *values, size_t count, double *deviation)
{
	const double median = pt_median_real(values, count);

	for (size_t i = 0; i < count; i++)
		values[i] = fabs(values[i] - median);
	*deviation = pt_median_real(values, count);
	return median;
}

/* The differences of neighbours do not mind a drift, and a step is an outlier.
 */
void
pt_points_measure_noise(struct pt_points *p, double *scratch)
{
	double deviation, squares = 0, kept = 0;

	p->noise = 0;
	if (p->count < 3)
		return;
	for (size_t i = 0; i + 1 < p->count; i++)
		scratch[i] = p->medians[i + 1] - p->medians[i];
	center_and_deviation(scratch, p->count - 1, &deviation);
	for (size_t i = 0; i + 1 < p->count; i++) {
		if (scratch[i] <= OUTLIER * SIGMA_PER_MAD * deviation) {
			squares += scratch[i] * scratch[i];
			kept++;
		}
	}
	p->noise = sqrt(squares / (kept - 1) / 2);
}

static double
level(const struct model *m, size_t start, size_t end)
{
	memcpy(m->scratch, m->points->medians + start,
	    (end - start) * sizeof(*m->scratch));
	return pt_median_real(m->scratch, end - start);
}

/* Ranks find that a series changes, but distances tell better where. */
static void
refine_cut(struct model *m, size_t cut)
{
	const size_t start = m->bounds[cut - 1].at, end = m->bounds[cut + 1].at;
	const double before = level(m, start, m->bounds[cut].at);
	const double after = level(m, m->bounds[cut].at, end);
	const size_t margin = LEAST_SEGMENT * pt_points_stretch(m->points);
	const size_t first = PT_MIN(start + margin, m->bounds[cut].at);
	const size_t last = PT_MAX(end, m->bounds[cut].at + margin) - margin;
	double cost = 0, least = INFINITY;

	for (size_t at = first; at <= last && before != after; at++) {
		const double y = m->points->medians[at - 1];

		cost += fabs(y - before) - fabs(y - after);
		if (cost < least) {
			least = cost;
			m->bounds[cut].at = at;
		}
	}
}

/* Counts that repeat exactly have no noise, but their ramps are staircases. */
static double
model_noise(const struct pt_points *p)
{
	double least = INFINITY, most = 0;
	size_t stairs = 0;

	for (size_t i = 1; i < p->count; i++) {
		const double stair = fabs(p->medians[i] - p->medians[i - 1]);

		if (stair > 0) {
			stairs++;
			least = fmin(least, stair);
			most = fmax(most, stair);
		}
	}
	return fmax(fmax(p->noise, stairs >= LEAST_DRIFT ? least / 2 : 0),
	    most / 1e4 + 1e-9);
}

/* Sum the points of each segment, with its outliers pulled in. */
static void
sum_segments(struct model *m)
{
	for (size_t b = 1; b < m->nbounds; b++) {
		const size_t start = m->bounds[b - 1].at, end = m->bounds[b].at;
		/* A run or two between two cuts may be outliers, so take their
		 * neighbours' level. */
		const size_t more =
		    m->points->first[end] - m->points->first[start] <
			LEAST_SEGMENT ?
		    LEAST_SEGMENT :
		    0;
		const size_t from = PT_MAX(start, more) - more,
			     to = PT_MIN(end + more, m->points->count);
		struct sums *s = &m->sums[b];
		double deviation, center, reach;

		memcpy(m->scratch, m->points->medians + from,
		    (to - from) * sizeof(*m->scratch));
		center =
		    center_and_deviation(m->scratch, to - from, &deviation);
		reach = more > 0 ?
		    0 :
		    OUTLIER * fmax(m->sigma, SIGMA_PER_MAD * deviation);
		*s = m->sums[b - 1];
		for (size_t i = start; i < end; i++) {
			const long double t = i;
			const long double y =
			    (fmax(center - reach,
				 fmin(m->points->medians[i], center + reach)) -
				m->origin) /
			    m->sigma;

			*s = (struct sums){s->n + 1, s->t + t, s->tt + t * t,
			    s->y + y, s->ty + t * y, s->yy + y * y};
		}
	}
}

/* Its cost is the squared error in units of the noise, plus Schwarz's penalty.
 */
static struct piece
fit(const struct model *m, size_t first, size_t last, bool is_line)
{
	const struct sums *a = &m->sums[first], *b = &m->sums[last];
	const long double n = b->n - a->n, t = b->t - a->t, y = b->y - a->y;
	const long double ty = b->ty - a->ty - t * y / n;
	const long double slope =
	    is_line ? ty / (b->tt - a->tt - t * t / n) : 0;
	const long double error = b->yy - a->yy - y * y / n - slope * ty;

	return (struct piece){first, last, is_line,
	    (double)error + (is_line ? 2.2 : 1) * log((double)m->points->count),
	    m->origin + m->sigma * (double)(y / n - slope * (n - 1) / 2),
	    m->origin + m->sigma * (double)(y / n + slope * (n - 1) / 2)};
}

/* Give a level the median of its points, and keep a line's ends among them. */
static void
settle_piece(const struct model *m, struct piece *p)
{
	const size_t start = m->bounds[p->first].at,
		     count = m->bounds[p->last].at - start;
	const double median = level(m, start, start + count);
	double least = median, most = median;

	for (size_t i = 0; i < count && p->is_line; i++) {
		least = fmin(least, m->scratch[i]);
		most = fmax(most, m->scratch[i]);
	}

	p->start = fmax(least, fmin(p->start, most));
	p->end = fmax(least, fmin(p->end, most));
}

/* Cover the series with the cheapest levels and lines; returns how many. */
static size_t
choose_pieces(const struct model *m, struct piece *pieces)
{
	struct piece best[PT_MAX_CUTS + 2] = {0};
	size_t count = 0;

	for (size_t last = 1; last < m->nbounds; last++) {
		best[last].cost = INFINITY;
		for (size_t first = 0; first < last; first++) {
			/* Only a cut inside it shows that a line is not level.
			 */
			const int kinds = 1 +
			    (last - first > 1 &&
				m->bounds[last].at - m->bounds[first].at >=
				    LEAST_DRIFT);

			for (int is_line = 0; is_line < kinds; is_line++) {
				struct piece p = fit(m, first, last, is_line);

				if ((p.cost += best[first].cost) <
				    best[last].cost)
					best[last] = p;
			}
		}
	}
	for (size_t b = m->nbounds - 1; b > 0; b = best[b].first)
		count++;
	for (size_t b = m->nbounds - 1, i = count; b > 0; b = best[b].first) {
		pieces[--i] = best[b];
		settle_piece(m, &pieces[i]);
	}
	return count;
}

static double
slope_of(const struct model *m, const struct piece *p)
{
	return fabs(p->end - p->start) /
	    (double)(m->bounds[p->last].at - m->bounds[p->first].at);
}

/* Where a line starts or ends, the series may only bend. */
static bool
is_step(const struct model *m, const struct piece *a, const struct piece *b)
{
	const size_t at = m->bounds[b->first].at;
	const size_t start =
	    PT_MAX(m->bounds[a->first].at + JUMP_WINDOW, at) - JUMP_WINDOW;
	const size_t end = PT_MIN(m->bounds[b->last].at, at + JUMP_WINDOW);
	const double bend =
	    fmax(slope_of(m, a), slope_of(m, b)) * (double)(end - start);
	const double jump = b->start - a->end;

	if (!a->is_line && !b->is_line)
		return jump != 0;
	return fabs(jump) > 3 * m->sigma &&
	    copysign(1, jump) * (level(m, at, end) - level(m, start, at)) >
	    bend + 3 * m->sigma;
}

static struct pt_change
drift_of(const struct model *m, const struct piece *p)
{
	const size_t at = m->bounds[p->first].at;
	struct pt_change drift = {
	    PT_DRIFT, at, at, m->bounds[p->last].at, p->start, p->end, 1};

	for (size_t b = p->first + 1; b < p->last; b++)
		drift.p = fmin(drift.p, m->bounds[b].p);
	return drift;
}

static size_t
describe(const struct model *m, const struct piece *pieces, size_t npieces,
    struct pt_change *changes)
{
	size_t count = 0;

	for (const struct piece *p = pieces; p < pieces + npieces; p++) {
		const bool steps = p > pieces && is_step(m, p - 1, p);
		const bool bends = p > pieces && !steps;
		struct pt_change *drifting =
		    bends && p[-1].is_line ? &changes[count - 1] : NULL;
		struct pt_change drift = drift_of(m, p);

		if (steps)
			changes[count++] = (struct pt_change){PT_STEP,
			    m->bounds[p[-1].first].at, drift.at, drift.end,
			    p[-1].end, p->start, m->bounds[p->first].p};
		/* The cut at a bend is evidence of the drift on either side. */
		if (bends)
			drift.p = fmin(drift.p, m->bounds[p->first].p);
		if (drifting != NULL)
			drifting->p = fmin(drifting->p, m->bounds[p->first].p);
		if (!p->is_line) {
			if (drifting != NULL)
				drifting->after = p->start;
		} else {
			drift.before = bends ? p[-1].end : p->start;
			changes[count++] = drift;
		}
	}
	return count;
}

static size_t
last_point(const struct pt_change *c)
{
	return c->kind == PT_DRIFT ? c->end - 1 : c->at;
}

/* Whether these changes go one way, with no large step or pause among them. */
static bool
is_one_drift(const struct pt_change *first, const struct pt_change *last)
{
	const double rise = last->after - first->before;
	const double length = (double)(last_point(last) - first->at);
	bool has_drift = false;

	for (const struct pt_change *c = first; c <= last; c++) {
		const double part = (c->after - c->before) / rise;

		if (c->kind == PT_STEP ? fabs(part) > SMALL_PART :
					 part < -SMALL_PART)
			return false;
		if (c > first &&
		    (double)(c->at - last_point(c - 1)) >
			fmax(SMALL_PART * length, 1))
			return false;
		has_drift |= c->kind == PT_DRIFT;
	}
	return rise != 0 && (has_drift || last - first >= LEAST_DRIFT);
}

/* Real growth curves and wobbles, so it takes several lines, but is one drift.
 */
static size_t
join_drifts(struct pt_change *changes, size_t count)
{
	size_t kept = 0;

	for (size_t first = 0, last; first < count; first = last + 1) {
		struct pt_change joined = changes[first];

		last = count - 1;
		while (last > first &&
		    !is_one_drift(&changes[first], &changes[last]))
			last--;
		for (size_t i = first + 1; i <= last; i++)
			joined =
			    (struct pt_change){PT_DRIFT, joined.at, joined.at,
				last_point(&changes[i]) + 1, joined.before,
				changes[i].after, fmin(joined.p, changes[i].p)};
		changes[kept++] = joined;
	}
	return kept;
}

int
pt_find_changes(const struct pt_points *points, double alpha,
    struct pt_change *changes, size_t *count, struct pt_error *e)
{
	struct model m = {.points = points};
	struct piece pieces[PT_MAX_CUTS + 1];
	size_t ncuts;

	*count = 0;
	if (pt_find_cuts(points, alpha, m.bounds + 1, &ncuts, e) == -1)
		return -1;
	if (ncuts == 0)
		return 0;
	if ((m.scratch = calloc(points->count, sizeof(*m.scratch))) == NULL)
		return pt_nomem(e);
	m.nbounds = ncuts + 2;
	m.bounds[ncuts + 1].at = points->count;
	for (size_t i = 0; i < 2 * ncuts; i++)
		refine_cut(&m, 1 + i % ncuts);
	m.sigma = model_noise(points);
	m.origin = level(&m, 0, points->count);
	sum_segments(&m);
	*count = describe(&m, pieces, choose_pieces(&m, pieces), changes);
	*count = join_drifts(changes, *count);
	free(m.scratch);
	return 0;
}
