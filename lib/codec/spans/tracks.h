/* Placing slices that overlap on tracks, so that each track nests. */
#ifndef PT_CODEC_SPANS_TRACKS_H
#define PT_CODEC_SPANS_TRACKS_H

#include "codec/decoder.h"
#include "codec/spans/list.h"

/* Tracks in a heap, by the time at which each becomes idle. {0} is empty. */
struct pt_track_heap {
	struct pt_busy_track {
		int64_t until;
		uint32_t track;
	} * at;
	size_t count, cap;
};

/* Whether some track is idle at this time. If so, it is at[0]. */
static inline bool
pt_track_heap_has_idle(const struct pt_track_heap *heap, int64_t time)
{
	return heap->count > 0 && heap->at[0].until <= time;
}

/* Make at[0] busy until then. */
void pt_track_heap_reuse(struct pt_track_heap *, int64_t until);
int pt_track_heap_add(struct pt_decoder *, struct pt_track_heap *,
    struct pt_busy_track, struct pt_error *);

/* {0} is ready. It can be used again. */
struct pt_span_placement {
	/* The result: the items of track k end at index ends[k] of placed. */
	struct pt_span_item *placed;
	uint32_t *ends;
	uint32_t ntracks;

	struct pt_slice_place *places; /* by item */
	uint32_t *innermost;           /* by track: an item's index, plus 1 */
	uint32_t *candidates;
	size_t ncandidates;
	size_t placed_cap, ends_cap, places_cap, innermost_cap, candidates_cap;
	struct pt_track_heap later_tracks;
};

/*
 * Place items that are sorted with parents first. A slice goes on the track
 * whose innermost open slice contains it and started last; else on an idle
 * track; else on a new one. Counters and bookmarks stay on track 0.
 */
int pt_span_place(struct pt_decoder *, struct pt_span_placement *,
    const struct pt_span_item *, size_t count, struct pt_error *);
void pt_span_placement_free(struct pt_span_placement *);

#endif
