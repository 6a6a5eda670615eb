#include "analysis/order.h"

#include <stdlib.h>

struct rule {
	int (*compare)(const void *, uint32_t, uint32_t);
	const void *context;
};

static int
compare_ids(const void *left, const void *right, void *rule)
{
	const struct rule *r = rule;

	return r->compare(
	    r->context, *(const uint32_t *)left, *(const uint32_t *)right);
}

uint32_t *
pt_sorted_ids(size_t count, int (*compare)(const void *, uint32_t, uint32_t),
    const void *context, struct pt_error *e)
{
	struct rule rule = {compare, context};
	uint32_t *ids = calloc(count + 1, sizeof(*ids));

	if (ids == NULL) {
		pt_nomem(e);
		return NULL;
	}
	for (uint32_t i = 0; i < count; i++)
		ids[i] = i + 1;
	qsort_r(ids, count, sizeof(*ids), compare_ids, &rule);
	return ids;
}
