#include "format/easyprof/sum.h"

#include <stdlib.h>

#define RECENT_BITS 10

/* The blocks that the walk left open hold the chunk's first records. */
static bool
inherit(struct pt_easyprof_sums *s, const struct pt_easyprof_walk *w)
{
	const size_t room = w->height + 1 + w->nclosed;

	if (PT_GROW(s->at, s->cap, room) == -1 ||
	    PT_GROW(s->path, s->path_cap, room) == -1)
		return false;
	s->base = w->stack[0]->depth;
	s->height = w->height;
	s->count = s->ninherited = w->height + 1;
	for (uint32_t i = 0; i < s->count; i++) {
		s->at[i] = (struct pt_easyprof_sum){0};
		s->path[i] = (struct pt_easyprof_open_sum){i, i};
	}
	return true;
}

/* What names a block whose frame is 0: its descriptor and its run-time name. */
static inline struct pt_str
name_bytes(const uint8_t *bytes, uint32_t at)
{
	return pt_str(bytes + at + PT_EASYPROF_ID,
	    pt_load16(bytes + at - 2) - (size_t)PT_EASYPROF_ID);
}

static inline uint32_t
hash_name(const uint8_t *bytes, const struct pt_easyprof_record *x)
{
	struct pt_str name;

	if (x->frame != 0)
		return x->frame * 0x9e3779b1;
	name = name_bytes(bytes, x->at);
	return (uint32_t)pt_hash(name.p, name.len);
}

/* An inherited sum has no name. */
static inline bool
has_name_of(const struct pt_easyprof_sum *sum, const uint8_t *bytes,
    const struct pt_easyprof_record *x)
{
	return sum->frame == x->frame &&
	    (x->frame != 0 ||
		(sum->calls > 0 &&
		    pt_str_equal(
			name_bytes(bytes, sum->at), name_bytes(bytes, x->at))));
}

bool
pt_easyprof_sum(struct pt_easyprof_sums *s, const struct pt_easyprof_reader *r,
    const uint8_t *bytes, const struct pt_easyprof_walk *w)
{
	/* Indexes of sums, by the hash of their names from the outermost. */
	uint32_t recent[1 << RECENT_BITS] = {0};
	/* Locals, which the compiler need not load again after each store. */
	struct pt_easyprof_record *const *const closed = w->closed;
	struct pt_easyprof_sums local;

	if (!inherit(s, w))
		return false;
	local = *s;
	for (size_t i = w->nclosed; i-- > 0;) {
		const struct pt_easyprof_record *x = closed[i];
		struct pt_easyprof_open_sum open;
		struct pt_easyprof_sum *sum;
		uint32_t *slot;

		if (x->overlaps)
			return false;
		if (pt_easyprof_is_value(r, bytes, x))
			continue;
		local.height = x->depth - local.base;
		open = local.path[local.height - 1];
		open.hash = open.hash * 9 + hash_name(bytes, x);
		slot = &recent[open.hash >> (32 - RECENT_BITS)];
		sum = &local.at[*slot];
		if (sum->caller != open.index || !has_name_of(sum, bytes, x)) {
			sum = &local.at[ *slot = (uint32_t)local.count++];
			*sum = (struct pt_easyprof_sum){.caller = open.index,
			    .frame = x->frame,
			    .at = x->at};
		}
		open.index = *slot;
		sum->self += (uint64_t)x->self;
		sum->calls++;
		local.path[local.height] = open;
	}
	*s = local;
	return true;
}

void
pt_easyprof_sums_free(struct pt_easyprof_sums *s)
{
	free(s->at);
	free(s->path);
}
