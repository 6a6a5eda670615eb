#include "base/nearest.h"

#include <stdint.h>

#include "base/array.h"
#include "base/text.h"

static uint8_t
fold(char c)
{
	return (uint8_t)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/*
 * The fewest edits that make wanted, of 1 to 64 bytes, a part of the name,
 * ignoring case. This is Myers's bit-parallel algorithm: every name of a
 * capture may come through here.
 */
static size_t
edits_to_fit(struct pt_str wanted, struct pt_str name)
{
	const uint64_t last = (uint64_t)1 << (wanted.len - 1);
	uint64_t places[256] = {0}, up = UINT64_MAX, down = 0;
	size_t edits = wanted.len, fewest = edits;

	for (size_t i = 0; i < wanted.len; i++)
		places[fold(wanted.p[i])] |= (uint64_t)1 << i;
	for (size_t i = 0; i < name.len; i++) {
		uint64_t equal = places[fold(name.p[i])] | down;
		uint64_t same = (((equal & up) + up) ^ up) | equal;
		uint64_t more = down | ~(same | up), less = up & same;

		edits = edits + ((more & last) != 0) - ((less & last) != 0);
		fewest = PT_MIN(fewest, edits);
		up = less << 1 | ~(same | more << 1);
		down = more << 1 & same;
	}
	return fewest;
}

static int
compare(const struct pt_nearest_name *a, const struct pt_nearest_name *b)
{
	if (a->edits != b->edits)
		return a->edits < b->edits ? -1 : 1;
	if (a->len != b->len)
		return a->len < b->len ? -1 : 1;
	return strcmp(a->name, b->name);
}

void
pt_nearest_offer(struct pt_nearest *n, struct pt_str wanted, struct pt_str name)
{
	struct pt_nearest_name offer = {.len = name.len};
	size_t at = 0;

	wanted.len = PT_MIN(wanted.len, 64);
	if (wanted.len == 0 || name.len == 0)
		return;
	offer.edits = edits_to_fit(wanted, name);
	if (offer.edits > (wanted.len < 3 ? 0 : (wanted.len + 1) / 3))
		return;
	name = pt_utf8_cut(name, sizeof(offer.name) - 1);
	memcpy(offer.name, name.p, name.len);
	while (at < n->count && compare(&n->best[at], &offer) < 0)
		at++;
	if (at == PT_NEAREST_COUNT ||
	    (at < n->count && compare(&n->best[at], &offer) == 0))
		return;
	n->count = PT_MIN(n->count + 1, PT_NEAREST_COUNT);
	memmove(&n->best[at + 1], &n->best[at],
	    (n->count - 1 - at) * sizeof(offer));
	n->best[at] = offer;
}

void
pt_nearest_join(
    struct pt_nearest *n, struct pt_str wanted, const struct pt_nearest *other)
{
	for (size_t i = 0; i < other->count; i++)
		pt_nearest_offer(n, wanted, pt_cstr(other->best[i].name));
}
