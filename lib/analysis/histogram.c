#include "analysis/histogram.h"

#define EVEN_BINS 16
/* If the values differ by this factor, the bins are logarithmic. */
#define WIDE_SPREAD 5

static void
add_bin(struct pt_histogram *h, pt_weight from, pt_weight to)
{
	h->bins[h->count++] =
	    (struct pt_bin){(int64_t)from, (int64_t)PT_MIN(to, INT64_MAX), 0};
}

/* Bins of one width: 1, 2 or 5 times a power of ten. */
static void
make_even_bins(struct pt_histogram *h, int64_t min, int64_t max)
{
	int64_t width = 1;

	for (int step = 0; max / width - min / width >= EVEN_BINS; step++)
		width = step % 3 == 1 ? width / 2 * 5 : width * 2;
	for (pt_weight from = min - min % width; from <= max; from += width)
		add_bin(h, from, from + width);
}

static void
make_growing_bins(struct pt_histogram *h, int64_t min, int64_t max)
{
	static const int tenths[] = {10, 15, 20, 30, 50, 70};
	pt_weight from = 0;

	for (pt_weight decade = 1; from <= max; decade *= 10) {
		for (size_t i = 0; i < PT_COUNT(tenths) && from <= max; i++) {
			const pt_weight to = decade * tenths[i] / 10;

			if (to > from && to > min)
				add_bin(h, from, to);
			from = to;
		}
	}
}

static struct pt_bin *
bin_of(struct pt_histogram *h, int64_t value)
{
	struct pt_bin *bin = h->bins;

	for (size_t left = h->count; left > 1; left -= left / 2)
		bin += bin[left / 2].from <= value ? left / 2 : 0;
	return bin;
}

static void
join_empty_bins(struct pt_histogram *h)
{
	size_t kept = 1;

	for (size_t i = 1; i < h->count; i++) {
		if (h->bins[i].count == 0 && h->bins[kept - 1].count == 0)
			h->bins[kept - 1].to = h->bins[i].to;
		else
			h->bins[kept++] = h->bins[i];
	}
	h->count = kept;
}

void
pt_histogram_fill(struct pt_histogram *h, const struct pt_series *s,
    const struct pt_summary *summary)
{
	*h = (struct pt_histogram){0};
	if (summary->max / WIDE_SPREAD < summary->min)
		make_even_bins(h, summary->min, summary->max);
	else
		make_growing_bins(h, summary->min, summary->max);
	h->bins[0].count = s->zeros;
	for (size_t i = 0; i < s->nsmall; i++)
		bin_of(h, s->small[i])->count++;
	for (size_t i = 0; i < s->nnarrow; i++)
		bin_of(h, s->narrow[i])->count++;
	for (size_t i = 0; i < s->nwide; i++)
		bin_of(h, s->wide[i])->count++;
	join_empty_bins(h);
	for (size_t i = 0; i < h->count; i++)
		h->tallest = PT_MAX(h->tallest, h->bins[i].count);
}
