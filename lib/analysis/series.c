#include "analysis/series.h"

#include <stdlib.h>

#include "analysis/order.h"

/* Up to so many values, sorting them is the quickest way to a rank. */
#define FEW 48
/* From this many values, first discard those far from every wanted rank. */
#define MANY 4096
#define BUCKETS (32 * 128 + 1)

enum {
	LOW_MIDDLE,
	HIGH_MIDDLE,
	P90,
	P99,
	RANKS
};

static int
compare_small(const void *left, const void *right)
{
	const uint16_t *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

static int
compare_narrow(const void *left, const void *right)
{
	const uint32_t *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

static int
compare_wide(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return PT_ORDER(*a, *b);
}

/* A float's top bits serve as a logarithm, with 128 steps to each doubling. */
static inline size_t
bucket_of(uint32_t value)
{
	const float real = (float)value + 1;
	uint32_t bits;

	memcpy(&bits, &real, sizeof(bits));
	return (bits >> 16) - (127 << 7);
}

/*
 * Move to the front the values that share a bucket with a wanted rank, convert
 * the ranks to ranks among those values, and return how many there are.
 */
static size_t
shortlist(uint32_t *values, size_t count, uint64_t *ranks, size_t nranks)
{
	size_t sizes[BUCKETS] = {0}, below = 0, kept = 0, k = 0;
	bool wanted[BUCKETS] = {0};

	for (size_t i = 0; i < count; i++)
		sizes[bucket_of(values[i])]++;
	for (size_t b = 0; b < BUCKETS; below += sizes[b++]) {
		for (; k < nranks && ranks[k] < below + sizes[b]; k++) {
			ranks[k] -= below - kept;
			wanted[b] = true;
		}
		kept += wanted[b] ? sizes[b] : 0;
	}
	for (size_t i = 0, to = 0; i < count; i++) {
		const uint32_t value = values[i];

		if (wanted[bucket_of(value)]) {
			values[i] = values[to];
			values[to++] = value;
		}
	}
	return kept;
}

/* A radix selection, a byte at a time, so no input order is slow. */
static uint32_t
select_rank(const uint32_t *values, size_t count, uint64_t rank, uint32_t max)
{
	uint64_t found = 0;

	for (int shift = 24; shift >= 0; shift -= 8) {
		size_t sizes[256] = {0}, byte = 0;

		if (max >> shift == 0)
			continue;
		for (size_t i = 0; i < count; i++)
			sizes[values[i] >> shift & 0xff] +=
			    (uint64_t)values[i] >> shift >> 8 == found;
		while (rank >= sizes[byte])
			rank -= sizes[byte++];
		found = found << 8 | byte;
	}
	return (uint32_t)found;
}

/* The ranks, which ascend, are among the narrow values. */
static void
select_narrow(struct pt_series *s, uint32_t max, uint64_t *ranks, size_t nranks,
    int64_t *values)
{
	size_t count = s->nnarrow;

	if (count >= MANY)
		count = shortlist(s->narrow, count, ranks, nranks);
	if (count <= FEW)
		qsort(s->narrow, count, sizeof(*s->narrow), compare_narrow);
	for (size_t k = 0; k < nranks; k++)
		values[k] = count <= FEW ?
		    s->narrow[ranks[k]] :
		    select_rank(s->narrow, count, ranks[k], max);
}

/* As select_rank, for two bytes. */
static uint16_t
select_small(const struct pt_series *s, uint64_t rank)
{
	size_t highs[256] = {0}, lows[256] = {0}, high = 0, low = 0;

	for (size_t i = 0; i < s->nsmall; i++)
		highs[s->small[i] >> 8]++;
	while (rank >= highs[high])
		rank -= highs[high++];
	for (size_t i = 0; i < s->nsmall; i++)
		lows[s->small[i] & 0xff] += (size_t)s->small[i] >> 8 == high;
	while (rank >= lows[low])
		rank -= lows[low++];
	return (uint16_t)(high << 8 | low);
}

/* In order, the values are: negative wide, zeros, small, narrow, other wide. */
static void
select_ranks(struct pt_series *s, int64_t max, uint64_t *ranks, int64_t *values)
{
	const uint64_t low = s->zeros + s->nsmall;
	size_t negative = 0, first = 0, count = 0;

	if (s->nwide > 0)
		qsort(s->wide, s->nwide, sizeof(*s->wide), compare_wide);
	if (s->nsmall > 0 && s->nsmall <= FEW)
		qsort(s->small, s->nsmall, sizeof(*s->small), compare_small);
	while (negative < s->nwide && s->wide[negative] < 0)
		negative++;
	for (size_t k = 0; k < RANKS; k++) {
		if (ranks[k] < negative + s->zeros) {
			values[k] = ranks[k] < negative ? s->wide[ranks[k]] : 0;
			first++;
		} else if (ranks[k] < negative + low) {
			const uint64_t rank = ranks[k] - negative - s->zeros;

			values[k] = s->nsmall <= FEW ? s->small[rank] :
						       select_small(s, rank);
			first++;
		} else if (ranks[k] - negative - low < s->nnarrow) {
			ranks[k] -= negative + low;
			count++;
		} else {
			values[k] = s->wide[ranks[k] - low - s->nnarrow];
		}
	}
	if (count > 0)
		select_narrow(s, (uint32_t)PT_MIN(max, UINT32_MAX),
		    ranks + first, count, values + first);
}

static int64_t
mean_of(pt_weight sum, uint64_t count)
{
	return (int64_t)(sum / count - (sum % count < 0));
}

struct pt_summary
pt_series_summarize(struct pt_series *s)
{
	const uint64_t n = pt_series_count(s);
	uint64_t ranks[RANKS] = {
	    (n - 1) / 2, n / 2, n - 1 - n / 10, n - 1 - n / 100};
	int64_t min = s->zeros > 0 ? 0 : INT64_MAX;
	int64_t max = s->zeros > 0 ? 0 : INT64_MIN;
	int64_t at[RANKS] = {0};
	pt_weight sum = 0; /* of whole units, until the end */

	if (n == 0)
		return (struct pt_summary){0};
	for (size_t i = 0; i < s->nsmall; i++) {
		min = PT_MIN(min, s->small[i]);
		max = PT_MAX(max, s->small[i]);
		sum += s->small[i];
	}
	for (size_t i = 0; i < s->nnarrow; i++) {
		min = PT_MIN(min, s->narrow[i]);
		max = PT_MAX(max, s->narrow[i]);
		sum += s->narrow[i];
	}
	for (size_t i = 0; i < s->nwide; i++) {
		min = PT_MIN(min, s->wide[i]);
		max = PT_MAX(max, s->wide[i]);
		sum += s->wide[i];
	}
	select_ranks(s, max, ranks, at);
	return (struct pt_summary){n, sum * PT_WEIGHT_ONE, min, mean_of(sum, n),
	    mean_of((pt_weight)at[LOW_MIDDLE] + at[HIGH_MIDDLE], 2), at[P90],
	    at[P99], max};
}

void
pt_series_free(struct pt_series *s)
{
	free(s->small);
	free(s->narrow);
	free(s->wide);
	*s = (struct pt_series){0};
}
