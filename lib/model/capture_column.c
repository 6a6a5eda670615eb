#include "model/capture_column.h"

#include <stdlib.h>

#include "base/array.h"
#include "io/os.h"

static inline unsigned
width_of(pt_weight w)
{
	const int64_t whole = pt_weight_fits(w) ? pt_weight_whole(w) : 0;

	if (pt_weight_of(whole) != w)
		return sizeof(w);
	if (whole < 0 || whole > UINT32_MAX)
		return 8;
	return whole > UINT8_MAX ? 4 : 1;
}

static inline void
put(struct pt_capture_column *c, size_t i, pt_weight w)
{
	if (c->width == 1)
		((uint8_t *)c->at)[i] = (uint8_t)pt_weight_whole(w);
	else if (c->width == 4)
		((uint32_t *)c->at)[i] = (uint32_t)pt_weight_whole(w);
	else if (c->width == 8)
		((int64_t *)c->at)[i] = pt_weight_whole(w);
	else
		((pt_weight *)c->at)[i] = w;
}

static int
widen(struct pt_capture_column *c, size_t count, unsigned width)
{
	struct pt_capture_column wide = {
	    .width = PT_MAX(width, width_of(c->same))};

	if (pt_array_grow(&wide.at, &wide.cap, count + 1, wide.width, 0) == -1)
		return -1;
	for (size_t i = 0; i < count; i++)
		put(&wide, i, pt_capture_column_get(c, i));
	free(c->at);
	c->at = wide.at;
	c->cap = wide.cap;
	c->width = wide.width;
	return 0;
}

int
pt_capture_column_store(struct pt_capture_column *c, size_t count, pt_weight w)
{
	const unsigned width = width_of(w);

	if (count == 0) {
		c->same = w;
		return 0;
	}
	if (width > c->width && widen(c, count, width) == -1)
		return -1;
	if (count >= c->cap) {
		if (pt_array_grow(&c->at, &c->cap, count + 1, c->width, 0) ==
		    -1)
			return -1;
		pt_os_widen_block(c->at);
	}
	put(c, count, w);
	return 0;
}

/* Append while values are like counts of calls or durations, and count them. */
static size_t
add_common(struct pt_capture_column *c, size_t count,
    const struct pt_sample *samples, size_t nsamples, size_t metric)
{
	size_t i = 0;

	if (c->width == 0) {
		while (i < nsamples && samples[i].values[metric] == c->same)
			i++;
	} else if (c->width == 4) {
		uint32_t *const to = (uint32_t *)c->at + count;

		for (; i < PT_MIN(nsamples, c->cap - count); i++) {
			const pt_weight w = samples[i].values[metric];
			const uint32_t whole =
			    (uint32_t)((uint64_t)w / PT_WEIGHT_ONE);

			if (w != (int64_t)whole * PT_WEIGHT_ONE)
				break;
			to[i] = whole;
		}
	}
	return i;
}

int
pt_capture_column_add_metric(struct pt_capture_column *c, size_t count,
    const struct pt_sample *samples, size_t nsamples, size_t metric)
{
	for (size_t i = add_common(c, count, samples, nsamples, metric);
	     i < nsamples; i++)
		if (pt_capture_column_add(
			c, count + i, samples[i].values[metric]) == -1)
			return -1;
	return 0;
}
