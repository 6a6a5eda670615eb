/* The one-sided Mann-Whitney test, and Holm's correction. */
#ifndef PT_ANALYSIS_RANK_H
#define PT_ANALYSIS_RANK_H

#include "base/error.h"
#include "base/number.h"

/*
 * values has nbase observations and then nnew; neither count is 0. *p is the
 * probability that the new ones would rank this high if all came from one
 * distribution. It is exact, ties included, up to about 40 a side; beyond that
 * it uses the normal approximation.
 */
int pt_rank_test(const pt_weight *values, size_t nbase, size_t nnew, double *p,
    struct pt_error *);

/*
 * A quick p for searches that need many: that m values beat n others in at most
 * u of their pairs. It is exact without ties and errs high with them. It is -1
 * if m times u is too large for that, where the normal approximation is good.
 */
double pt_rank_tail(size_t m, size_t n, size_t u);

/* The least p that the test can give with these counts. */
int pt_rank_least(size_t nbase, size_t nnew, double *p, struct pt_error *);

/* A p equal to alpha is significant, allowing for rounding. */
static inline bool
pt_is_significant(double p, double alpha)
{
	return p <= alpha * (1 + 1e-12);
}

/* Adjust each p for multiple comparisons. */
int pt_holm(double *p, size_t count, struct pt_error *);

#endif
