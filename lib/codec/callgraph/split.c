#include "codec/callgraph/split.h"

#include <stdlib.h>

int
pt_weighted_add(struct pt_decoder *d, struct pt_weighted_ids *list, uint32_t id,
    int64_t weight, struct pt_error *e)
{
	if (weight <= 0)
		return 0;
	if (PT_DECODER_GROW(d, list->at, list->cap, list->count + 1, e) == -1)
		return -1;
	list->at[list->count++] = (struct pt_weighted_id){weight, id};
	return 0;
}

static int
heavier_first(const void *left, const void *right)
{
	const struct pt_weighted_id *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return PT_ORDER(a->id, b->id);
}

void
pt_weighted_sort(struct pt_weighted_ids *list)
{
	if (list->count > 1)
		qsort(list->at, list->count, sizeof(*list->at), heavier_first);
}

/* Here a share's target is an index of targets; pt_split_run makes it an id. */
static int
give(struct pt_split *s, struct pt_weighted_id *source, size_t target,
    int64_t weight, struct pt_error *e)
{
	if (PT_DECODER_GROW(
		s->d, s->shares, s->shares_cap, s->nshares + 1, e) == -1)
		return -1;
	s->shares[s->nshares++] =
	    (struct pt_split_share){weight, source->id, (uint32_t)target};
	s->room[target] -= weight;
	source->weight -= weight;
	return 0;
}

/* Give the shares that reach a grain, and add a small remainder to them. */
static int
give_proportions(struct pt_split *s, struct pt_weighted_id *source,
    pt_uint128 all_room, struct pt_error *e)
{
	const int64_t weight = source->weight;
	const size_t first = s->nshares;

	for (size_t i = 0; i < s->targets.count &&
	     pt_proportion(weight, s->targets.at[i].weight, all_room) >=
		 s->grain;
	     i++) {
		const int64_t share =
		    pt_proportion(weight, s->room[i], all_room);

		if (share >= s->grain && give(s, source, i, share, e) == -1)
			return -1;
	}
	for (size_t i = first; i < s->nshares && source->weight < s->grain;
	     i++) {
		struct pt_split_share *share = &s->shares[i];
		const int64_t more =
		    PT_MIN(source->weight, s->room[share->target]);

		share->weight += more;
		s->room[share->target] -= more;
		source->weight -= more;
	}
	return 0;
}

int
pt_split_run(struct pt_split *s, struct pt_error *e)
{
	size_t unfilled = s->targets.count;
	pt_uint128 all_room = 0;

	s->nshares = 0;
	pt_weighted_sort(&s->sources);
	pt_weighted_sort(&s->targets);
	if (PT_DECODER_GROW(s->d, s->room, s->room_cap, unfilled, e) == -1)
		return -1;
	for (size_t i = 0; i < unfilled; i++) {
		s->room[i] = s->targets.at[i].weight;
		all_room += (uint64_t)s->room[i];
	}
	for (size_t i = 0; i < s->sources.count; i++) {
		struct pt_weighted_id source = s->sources.at[i];

		if (give_proportions(s, &source, all_room, e) == -1)
			return -1;
		while (source.weight > 0 && unfilled > 0) {
			const int64_t room = s->room[unfilled - 1];

			if (room == 0)
				unfilled--;
			else if (give(s, &source, unfilled - 1,
				     PT_MIN(room, source.weight), e) == -1)
				return -1;
		}
		all_room -= (uint64_t)s->sources.at[i].weight;
	}
	for (size_t i = 0; i < s->nshares; i++)
		s->shares[i].target = s->targets.at[s->shares[i].target].id;
	s->sources.count = s->targets.count = 0;
	return 0;
}

void
pt_split_free(struct pt_split *s)
{
	free(s->sources.at);
	free(s->targets.at);
	free(s->shares);
	free(s->room);
}
