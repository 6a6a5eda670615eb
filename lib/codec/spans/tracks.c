#include "codec/spans/tracks.h"

#include <stdlib.h>

/*
 * Only this many tracks are searched one by one, so that the time stays linear
 * with thousands of requests in flight. The others are kept in a heap.
 */
#define SEARCHED_TRACKS 64

struct pt_slice_place {
	uint32_t track;
	uint32_t parent; /* an item's index, plus 1; 0 for none */
};

void
pt_track_heap_reuse(struct pt_track_heap *heap, int64_t until)
{
	const struct pt_busy_track first = {until, heap->at[0].track};
	size_t i = 0, child;

	while ((child = 2 * i + 1) < heap->count) {
		child += child + 1 < heap->count &&
		    heap->at[child + 1].until < heap->at[child].until;
		if (heap->at[child].until >= until)
			break;
		heap->at[i] = heap->at[child];
		i = child;
	}
	heap->at[i] = first;
}

int
pt_track_heap_add(struct pt_decoder *d, struct pt_track_heap *heap,
    struct pt_busy_track track, struct pt_error *e)
{
	size_t i = heap->count;

	if (PT_DECODER_GROW(d, heap->at, heap->cap, i + 1, e) == -1)
		return -1;
	for (; i > 0 && heap->at[(i - 1) / 2].until > track.until;
	     i = (i - 1) / 2)
		heap->at[i] = heap->at[(i - 1) / 2];
	heap->at[i] = track;
	heap->count++;
	return 0;
}

/* The track's innermost slice that is open at this time, plus 1; or 0. */
static uint32_t
innermost_at(struct pt_span_placement *p, const struct pt_span_item *items,
    uint32_t track, int64_t time)
{
	uint32_t top = p->innermost[track];

	while (top != 0 && items[top - 1].end <= time)
		top = p->places[top - 1].parent;
	return p->innermost[track] = top;
}

/*
 * The slice that contains x and started last, plus 1; or 0. A candidate that
 * does not contain x is dropped, since x will contain all that it could.
 */
static uint32_t
last_container(struct pt_span_placement *p, const struct pt_span_item *items,
    const struct pt_span_item *x)
{
	for (; p->ncandidates > 0; p->ncandidates--) {
		const uint32_t at = p->candidates[p->ncandidates - 1];

		if (items[at].end >= x->end && items[at].end > x->time)
			return at + 1;
	}
	return 0;
}

static int
add_track(struct pt_decoder *d, struct pt_span_placement *p, struct pt_error *e)
{
	const size_t need = (size_t)p->ntracks + 1;

	if (PT_DECODER_GROW(d, p->innermost, p->innermost_cap, need, e) == -1 ||
	    PT_DECODER_GROW(d, p->ends, p->ends_cap, need, e) == -1)
		return -1;
	p->innermost[p->ntracks] = p->ends[p->ntracks] = 0;
	p->ntracks++;
	return 0;
}

static int
find_place(struct pt_decoder *d, struct pt_span_placement *p,
    const struct pt_span_item *items, size_t at, struct pt_error *e)
{
	const struct pt_span_item *x = &items[at];
	const uint32_t last = last_container(p, items, x);
	struct pt_slice_place *place = &p->places[at];
	bool found = false;

	if (last != 0 &&
	    innermost_at(p, items, p->places[last - 1].track, x->time) ==
		last) {
		*place =
		    (struct pt_slice_place){p->places[last - 1].track, last};
		return 0;
	}
	for (uint32_t k = 0; k < PT_MIN(p->ntracks, SEARCHED_TRACKS); k++) {
		const uint32_t top = innermost_at(p, items, k, x->time);

		if ((top == 0 || items[top - 1].end >= x->end) &&
		    (!found || top > place->parent)) {
			*place = (struct pt_slice_place){k, top};
			found = true;
		}
	}
	if (found)
		return 0;
	if (pt_track_heap_has_idle(&p->later_tracks, x->time)) {
		place->track = p->later_tracks.at[0].track;
		pt_track_heap_reuse(&p->later_tracks, x->end);
		return 0;
	}
	place->track = p->ntracks;
	if (place->track >= SEARCHED_TRACKS &&
	    pt_track_heap_add(d, &p->later_tracks,
		(struct pt_busy_track){x->end, place->track}, e) == -1)
		return -1;
	return add_track(d, p, e);
}

/* Copy the items in order of track. Until now, `ends` has held counts. */
static void
gather(
    struct pt_span_placement *p, const struct pt_span_item *items, size_t count)
{
	uint32_t start = 0;

	for (uint32_t k = 0; k < p->ntracks; k++) {
		const uint32_t size = p->ends[k];

		p->ends[k] = start;
		start += size;
	}
	for (size_t i = 0; i < count; i++)
		p->placed[p->ends[p->places[i].track]++] = items[i];
}

int
pt_span_place(struct pt_decoder *d, struct pt_span_placement *p,
    const struct pt_span_item *items, size_t count, struct pt_error *e)
{
	if (count >= UINT32_MAX)
		return pt_fail(
		    e, "%s: a thread has too many slices", d->in->name);
	p->ntracks = 0;
	p->ncandidates = p->later_tracks.count = 0;
	if (PT_DECODER_GROW(d, p->places, p->places_cap, count, e) == -1 ||
	    PT_DECODER_GROW(d, p->placed, p->placed_cap, count, e) == -1 ||
	    add_track(d, p, e) == -1)
		return -1;
	for (size_t i = 0; i < count; i++) {
		p->places[i] = (struct pt_slice_place){0};
		if (items[i].kind <= PT_ITEM_INSTANT &&
		    find_place(d, p, items, i, e) == -1)
			return -1;
		p->ends[p->places[i].track]++;
		if (items[i].kind != PT_ITEM_SLICE)
			continue;
		if (PT_DECODER_GROW(d, p->candidates, p->candidates_cap,
			p->ncandidates + 1, e) == -1)
			return -1;
		p->candidates[p->ncandidates++] = (uint32_t)i;
		p->innermost[p->places[i].track] = (uint32_t)i + 1;
	}
	gather(p, items, count);
	return 0;
}

void
pt_span_placement_free(struct pt_span_placement *p)
{
	free(p->placed);
	free(p->ends);
	free(p->places);
	free(p->innermost);
	free(p->candidates);
	free(p->later_tracks.at);
}
