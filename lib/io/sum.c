#include "io/sum.h"

#include <stdio.h>
#include <xxhash.h>

#include "base/number.h"

int
pt_summer_start(struct pt_summer *s, struct pt_error *e)
{
	if (s->state == NULL && (s->state = XXH3_createState()) == NULL)
		return pt_nomem(e);
	XXH3_128bits_reset(s->state);
	s->size = 0;
	return 0;
}

void
pt_summer_add(struct pt_summer *s, struct pt_str bytes)
{
	XXH3_128bits_update(s->state, bytes.p, bytes.len);
	s->size += bytes.len;
}

struct pt_sum
pt_summer_sum(const struct pt_summer *s)
{
	XXH128_hash_t hash = XXH3_128bits_digest(s->state);

	return (struct pt_sum){s->size, hash.high64, hash.low64};
}

void
pt_summer_free(struct pt_summer *s)
{
	XXH3_freeState(s->state);
	s->state = NULL;
}

struct pt_sum
pt_sum_of(struct pt_str bytes)
{
	XXH128_hash_t hash = XXH3_128bits(bytes.p, bytes.len);

	return (struct pt_sum){bytes.len, hash.high64, hash.low64};
}

int
pt_sum_input(struct pt_input *in, struct pt_sum *sum, struct pt_error *e)
{
	struct pt_summer summer = {0};
	struct pt_str block;
	int status;

	if (pt_summer_start(&summer, e) == -1)
		return -1;
	while ((status = pt_input_block(in, &block, e)) == 1)
		pt_summer_add(&summer, block);
	*sum = pt_summer_sum(&summer);
	pt_summer_free(&summer);
	return status;
}

void
pt_sum_format(struct pt_sum sum, char text[PT_SUM_DIGITS + 1])
{
	snprintf(text, PT_SUM_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, sum.high,
	    sum.low);
}

bool
pt_sum_parse(struct pt_str text, struct pt_sum *sum)
{
	const size_t half = PT_SUM_DIGITS / 2;

	return text.len == PT_SUM_DIGITS &&
	    pt_parse_hex(pt_str(text.p, half), &sum->high) &&
	    pt_parse_hex(pt_str_from(text, half), &sum->low);
}
