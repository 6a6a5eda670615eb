/*
 * Splitting the weights of sources over targets that have the same sum, so
 * that each gets exactly its weight. Giving every target its proportion of
 * every source would make the number of stacks exponential, so only shares of
 * at least a grain are proportional. The rest fills the lightest targets.
 */
#ifndef PT_CODEC_CALLGRAPH_SPLIT_H
#define PT_CODEC_CALLGRAPH_SPLIT_H

#include "codec/decoder.h"

/* Ids with weights. Set count to 0 to empty it. */
struct pt_weighted_ids {
	struct pt_weighted_id {
		int64_t weight;
		uint32_t id;
	} * at;
	size_t count, cap;
};

/* An id whose weight is not positive is left out. */
int pt_weighted_add(struct pt_decoder *, struct pt_weighted_ids *, uint32_t id,
    int64_t weight, struct pt_error *);
/* Put the heaviest first. */
void pt_weighted_sort(struct pt_weighted_ids *);

/* Set d and grain, and fill sources and targets; the rest starts as zeros. */
struct pt_split {
	struct pt_decoder *d;
	int64_t grain;
	struct pt_weighted_ids sources, targets;

	/* The result. The shares of one source are next to each other. */
	struct pt_split_share {
		int64_t weight;
		uint32_t source, target;
	} * shares;
	size_t nshares;

	int64_t *room; /* what each target still lacks */
	size_t shares_cap, room_cap;
};

/* Replace the shares, and empty the sources and targets. */
int pt_split_run(struct pt_split *, struct pt_error *);
void pt_split_free(struct pt_split *);

/* amount * part / whole, rounded down. None is negative, and part <= whole. */
static inline int64_t
pt_proportion(int64_t amount, int64_t part, pt_uint128 whole)
{
	if (whole == 0)
		return 0;
	return (int64_t)((pt_uint128)amount * (pt_uint128)part / whole);
}

#endif
