/* From a thread's markers to whole slices and instants. */
#ifndef PT_FORMAT_FIREFOX_MARKERS_H
#define PT_FORMAT_FIREFOX_MARKERS_H

#include "codec/spans/build.h"
#include "format/firefox/profile.h"

/* It is empty while first is above last. */
struct pt_firefox_period {
	int64_t first, last;
};

#define PT_FIREFOX_NO_PERIOD ((struct pt_firefox_period){INT64_MAX, INT64_MIN})

static inline void
pt_firefox_widen(struct pt_firefox_period *period, int64_t time)
{
	period->first = PT_MIN(period->first, time);
	period->last = PT_MAX(period->last, time);
}

/* Move a time of the thread to the capture's clock, unless it is null. */
static inline int
pt_firefox_shift(const struct pt_firefox_profile *p, int64_t shift,
    int64_t *time, struct pt_error *e)
{
	if (*time == PT_FIREFOX_NULL)
		return 0;
	if (pt_weight_abs((pt_weight)*time + shift) > PT_JSON_MAX_TIME)
		return pt_fail(e, "%s: times add up to more than 146 years",
		    p->j.in->name);
	*time += shift;
	return 0;
}

/*
 * Fill the list. A marker that lacks its start or end reaches to that of the
 * sampled period or, if that is empty, of the markers. `open` is room for the
 * pairing, which all threads may share.
 */
int pt_firefox_pair_markers(struct pt_firefox_profile *,
    struct pt_firefox_thread *, struct pt_firefox_period sampled,
    struct pt_ids *open, struct pt_span_list *, struct pt_error *);

#endif
