/* Order statistics and histograms, against sorting. */
#include <stdlib.h>

#include "analysis/histogram.h"
#include "support/check.h"
#include "support/span-model.h"

#define MOST 20000

static int64_t values[MOST];

/* Shapes that reach each way of selecting: ties, long tails, wide values. */
static int64_t
random_value(uint32_t shape)
{
	switch (shape) {
	case 0:
		return 1000000;
	case 1:
		return random_below(2) == 0 ?
		    (int64_t)random_below(4) * 100 :
		    UINT16_MAX - 300 + (int64_t)random_below(400);
	case 2:
		return 16000000 + (int64_t)random_below(1000000);
	case 3:
		return (int64_t)UINT32_MAX - 50 + random_below(100);
	case 4:
		return (int64_t)(random_bits() >> (1 + random_below(63)));
	case 5:
		return INT64_MAX - random_below(3);
	default:
		return (int64_t)random_bits() >> random_below(64);
	}
}

/* Fill the series and the array alike, and return how many values they have. */
static size_t
generate(struct pt_series *s, uint32_t shapes)
{
	static const uint32_t sizes[] = {4, 100, 1000, MOST / 2};
	const uint32_t shape = random_below(shapes);
	const uint32_t count = 1 + random_below(sizes[random_below(4)]);

	s->zeros = random_below(3) == 0 ? random_below(count) : 0;
	for (size_t i = 0; i < count + s->zeros; i++) {
		values[i] = i < count ? random_value(shape) : 0;
		if (i < count)
			CHECK(pt_series_add(s, values[i]) == 0);
	}
	return count + s->zeros;
}

static void
a_summary_is_what_sorting_gives(void)
{
	for (uint64_t seed = 0; seed < 600; seed++) {
		struct pt_series s = {0};
		struct pt_summary got;
		size_t count;

		random_seed(seed);
		count = generate(&s, 7);
		got = pt_series_summarize(&s);
		check_summary(&got, values, count);
		pt_series_free(&s);
	}
}

static void
an_even_median_is_the_middle_twos_mean_rounded_down(void)
{
	static const int64_t four[] = {9, 1, 2, 5};
	struct pt_series s = {0};

	for (size_t i = 0; i < PT_COUNT(four); i++)
		CHECK(pt_series_add(&s, four[i]) == 0);
	CHECK(pt_series_summarize(&s).median == 3);
	pt_series_free(&s);
	CHECK(pt_series_summarize(&s).count == 0);
}

static void
check_bins(const struct pt_histogram *h, size_t count)
{
	uint64_t total = 0;

	for (const struct pt_bin *b = h->bins; b < h->bins + h->count; b++) {
		uint64_t inside = 0;

		for (size_t i = 0; i < count; i++)
			inside += values[i] >= b->from &&
			    (values[i] < b->to ||
				(b->to == INT64_MAX &&
				    b == h->bins + h->count - 1));
		CHECK(b->count == inside);
		CHECK(b == h->bins ||
		    (b->from == b[-1].to && b->count + b[-1].count > 0));
		total += inside;
	}
	CHECK(total == count);
	CHECK(h->bins[0].count > 0 && h->bins[h->count - 1].count > 0);
}

static void
bins_adjoin_and_hold_each_value_once(void)
{
	for (uint64_t seed = 0; seed < 200; seed++) {
		struct pt_series s = {0};
		struct pt_summary summary;
		struct pt_histogram h;
		size_t count;

		random_seed(seed);
		count = generate(&s, 6);
		summary = pt_series_summarize(&s);
		pt_histogram_fill(&h, &s, &summary);
		check_bins(&h, count);
		pt_series_free(&s);
	}
}

int
main(void)
{
	RUN(a_summary_is_what_sorting_gives);
	RUN(an_even_median_is_the_middle_twos_mean_rounded_down);
	RUN(bins_adjoin_and_hold_each_value_once);
	return 0;
}
