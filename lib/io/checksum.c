#include "io/checksum.h"

#include <stdio.h>
#include <xxhash.h>

#include "base/number.h"

int
pt_checksummer_start(struct pt_checksummer *s, struct pt_error *e)
{
	if (s->state == NULL && (s->state = XXH3_createState()) == NULL)
		return pt_nomem(e);
	XXH3_128bits_reset(s->state);
	s->size = 0;
	return 0;
}

void
pt_checksummer_add(struct pt_checksummer *s, struct pt_str bytes)
{
	XXH3_128bits_update(s->state, bytes.p, bytes.len);
	s->size += bytes.len;
}

struct pt_checksum
pt_checksummer_result(const struct pt_checksummer *s)
{
	XXH128_hash_t hash = XXH3_128bits_digest(s->state);

	return (struct pt_checksum){s->size, hash.high64, hash.low64};
}

void
pt_checksummer_free(struct pt_checksummer *s)
{
	XXH3_freeState(s->state);
	s->state = NULL;
}

struct pt_checksum
pt_checksum_of(struct pt_str bytes)
{
	XXH128_hash_t hash = XXH3_128bits(bytes.p, bytes.len);

	return (struct pt_checksum){bytes.len, hash.high64, hash.low64};
}

int
pt_checksum_input(
    struct pt_input *in, struct pt_checksum *sum, struct pt_error *e)
{
	struct pt_checksummer checksummer = {0};
	struct pt_str block;
	int status;

	if (pt_checksummer_start(&checksummer, e) == -1)
		return -1;
	while ((status = pt_input_block(in, &block, e)) == 1)
		pt_checksummer_add(&checksummer, block);
	*sum = pt_checksummer_result(&checksummer);
	pt_checksummer_free(&checksummer);
	return status;
}

void
pt_checksum_format(struct pt_checksum sum, char text[PT_CHECKSUM_DIGITS + 1])
{
	snprintf(text, PT_CHECKSUM_DIGITS + 1, "%016" PRIx64 "%016" PRIx64,
	    sum.high, sum.low);
}

bool
pt_checksum_parse(struct pt_str text, struct pt_checksum *sum)
{
	const size_t half = PT_CHECKSUM_DIGITS / 2;

	return text.len == PT_CHECKSUM_DIGITS &&
	    pt_parse_hex(pt_str(text.p, half), &sum->high) &&
	    pt_parse_hex(pt_str_from(text, half), &sum->low);
}
