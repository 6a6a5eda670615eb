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

/* The least p that the test can give with these counts. */
int pt_rank_least(size_t nbase, size_t nnew, double *p, struct pt_error *);

/* Adjust each p for multiple comparisons. */
int pt_holm(double *p, size_t count, struct pt_error *);

#endif
