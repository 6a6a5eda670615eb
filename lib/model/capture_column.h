/* An array of weights that takes only as many bytes as its values need. */
#ifndef PT_MODEL_CAPTURE_COLUMN_H
#define PT_MODEL_CAPTURE_COLUMN_H

#include "model/record.h"

/* {0} has zeros at every index. Its owner knows how many values it holds. */
struct pt_capture_column {
	pt_weight same; /* every value, while the width is 0 */
	void *at;
	size_t cap;
	/* Bytes a value: 1, 4 or 8 for whole numbers, and 16 for any weight. */
	unsigned width;
};

static inline bool
pt_capture_column_is_zero(const struct pt_capture_column *c)
{
	return c->width == 0 && c->same == 0;
}

/* Append a value to `count` others. Returns -1 if memory runs out. */
int pt_capture_column_store(
    struct pt_capture_column *, size_t count, pt_weight);

static inline int
pt_capture_column_add(struct pt_capture_column *c, size_t count, pt_weight w)
{
	return c->width == 0 && w == c->same ?
	    0 :
	    pt_capture_column_store(c, count, w);
}

/* The same for one metric of each sample, which is faster. */
int pt_capture_column_add_metric(struct pt_capture_column *, size_t count,
    const struct pt_sample *, size_t nsamples, size_t metric);

static inline pt_weight
pt_capture_column_get(const struct pt_capture_column *c, size_t i)
{
	switch (c->width) {
	case 0:
		return c->same;
	case 1:
		return pt_weight_of(((const uint8_t *)c->at)[i]);
	case 4:
		return pt_weight_of(((const uint32_t *)c->at)[i]);
	case 8:
		return pt_weight_of(((const int64_t *)c->at)[i]);
	default:
		return ((const pt_weight *)c->at)[i];
	}
}

#endif
