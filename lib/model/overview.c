#include "model/overview.h"

#include "model/loss.h"

/* Far more names than a heading shows. */
#define MATCHED_MAX 1000

static void
add_time(int64_t *sum, int64_t time)
{
	if (__builtin_add_overflow(*sum, time, sum))
		*sum = INT64_MAX;
}

static int
add_matched(struct pt_overview *o, const struct pt_section *s)
{
	const int64_t count = pt_section_get_int(s, PT_ATTR_MATCHED_COUNT, 0);
	struct pt_str rest = pt_section_get(s, PT_ATTR_MATCHED), name;
	uint32_t id;

	while (
	    o->matched.count < MATCHED_MAX && pt_str_split(&rest, '\n', &name))
		if (pt_strings_add(&o->matched, name, &id) == -1)
			return -1;
	o->nmatched = PT_MAX(o->nmatched, (uint64_t)PT_MAX(count, 0));
	o->nmatched = PT_MAX(o->nmatched, o->matched.count);
	return 0;
}

int
pt_overview_add(
    struct pt_overview *o, const struct pt_section *s, struct pt_error *e)
{
	const int64_t duration = pt_section_get_int(s, PT_ATTR_DURATION, 0);
	const int64_t estimated = pt_section_get_int(s, PT_ATTR_ESTIMATED, 0);

	if (pt_section_runs(s) == 0)
		return 0;
	o->runs += (uint64_t)pt_section_runs(s);
	o->frame = pt_section_get_int(s, PT_ATTR_FRAME, -1);
	o->lacks_duration |= duration <= 0;
	add_time(&o->duration, PT_MAX(duration, 0));
	add_time(&o->window, pt_section_time(s));
	o->incomplete |= pt_section_is_incomplete(s);
	o->estimated |= estimated != 0;
	o->selects_stacks |=
	    estimated != 0 && pt_section_get_int(s, PT_ATTR_BY_CALLERS, 0) != 0;
	return add_matched(o, s) == -1 ? pt_nomem(e) : 0;
}

void
pt_overview_samples(struct pt_overview *o, const struct pt_section *s,
    const struct pt_sample *samples, size_t count)
{
	if (s->owners.cap == 0 && s->track_owner_by_key.count == 0)
		return;
	for (size_t i = 0; i < count && !o->overlapping; i++) {
		const uint32_t thread = samples[i].thread;

		if (i == 0 || thread != samples[i - 1].thread)
			o->overlapping = pt_thread_is_track(s, thread) &&
			    !pt_thread_is_async(s, thread);
	}
}

void
pt_overview_free(struct pt_overview *o)
{
	pt_strings_free(&o->matched);
}

bool
pt_metric_is_gauge(struct pt_str name)
{
	static const char *const gauges[] = {
	    "goroutine", "goroutines", "objects", "space", "threadcreate"};

	for (size_t i = 0; i < PT_COUNT(gauges); i++)
		if (pt_str_is(name, gauges[i]))
			return true;
	return pt_str_starts(name, "inuse_") || pt_str_starts(name, "live_");
}
