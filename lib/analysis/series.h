/* Many integers, all kept, so that their percentiles are exact. */
#ifndef PT_ANALYSIS_SERIES_H
#define PT_ANALYSIS_SERIES_H

#include "base/array.h"
#include "base/number.h"

/* {0} is empty. The values are in no order. */
struct pt_series {
	uint16_t *small; /* most of a large capture's calls are under 65 us */
	size_t nsmall, small_cap;
	uint32_t *narrow; /* 32 bits of nanoseconds are 4 seconds */
	size_t nnarrow, narrow_cap;
	int64_t *wide; /* the rest, negative ones among them */
	size_t nwide, wide_cap;
	uint64_t zeros; /* so many more values of 0, which take no room */
};

/*
 * The median of an even count is the mean of the middle two. Means are rounded
 * down. A percentile is the least value that so many in 100 do not exceed.
 */
struct pt_summary {
	uint64_t count; /* if it is 0, so is the rest */
	pt_weight sum;
	int64_t min, mean, median, p90, p99, max;
};

/* Returns -1 if memory runs out. */
static inline int
pt_series_add(struct pt_series *s, int64_t value)
{
	if (value == (uint16_t)value) {
		if (PT_GROW(s->small, s->small_cap, s->nsmall + 1) == -1)
			return -1;
		s->small[s->nsmall++] = (uint16_t)value;
	} else if (value == (uint32_t)value) {
		if (PT_GROW(s->narrow, s->narrow_cap, s->nnarrow + 1) == -1)
			return -1;
		s->narrow[s->nnarrow++] = (uint32_t)value;
	} else {
		if (PT_GROW(s->wide, s->wide_cap, s->nwide + 1) == -1)
			return -1;
		s->wide[s->nwide++] = value;
	}
	return 0;
}

static inline uint64_t
pt_series_count(const struct pt_series *s)
{
	return s->nsmall + s->nnarrow + s->nwide + s->zeros;
}

/* This moves the values about. */
struct pt_summary pt_series_summarize(struct pt_series *);

void pt_series_free(struct pt_series *);

#endif
