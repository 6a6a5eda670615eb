/* V8's .cpuprofile: one profile, of one thread that has no name. */
#include "codec/v8/v8.h"

static const struct pt_json_key json_keys[] = {
    {.path = ".nodes[].callFrame"},
    {.path = ".head.hitCount"},
    {.path = ".timeDeltas"},
    /* The inspector protocol's reply to Profiler.stop. */
    {.path = ".profile.nodes[].callFrame"},
    {.path = ".profile.head.hitCount"},
    {.path = ".profile.timeDeltas"},
    {.path = ".result.profile.nodes[].callFrame"},
    {.path = ".result.profile.head.hitCount"},
    {.path = ".result.profile.timeDeltas"},
    {0},
};

static int
push_profile(struct pt_v8 *v8, struct pt_v8_part *part)
{
	struct pt_decoder *d = v8->j->d;
	struct pt_error *e = v8->j->e;
	const struct pt_v8_profile profile = {part, 1};
	struct pt_v8_target to = {.wall_column = -1};
	int64_t last;

	if (part->start != PT_NO_TIME) {
		pt_section_set_int(d->section, PT_ATTR_START, part->start);
	} else {
		part->start = 0;
		part->end = PT_NO_TIME;
	}
	if (pt_v8_last_time(v8, profile, &last) == -1)
		return -1;
	to.origin = part->start;
	if (last > to.origin)
		pt_section_set_int(
		    d->section, PT_ATTR_DURATION, last - to.origin);
	if ((to.samples_column = pt_decoder_metric(
		 d, PT_STR("samples"), PT_STR("count"), e)) == -1)
		return -1;
	if (v8->count.samples > 0 && v8->count.deltas > 0 &&
	    (to.wall_column = pt_decoder_metric(
		 d, PT_STR("wall"), PT_STR("nanoseconds"), e)) == -1)
		return -1;
	return pt_v8_push(v8, profile, &to);
}

static int
cpuprofile_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_json j;
	struct pt_v8 v8 = {.j = &j};
	struct pt_v8_part part = pt_v8_part(&v8);
	int status;

	pt_json_open(&j, d, e);
	pt_v8_read(&v8, &part);
	if (v8.count.nodes == 0)
		pt_json_fail(&j, "not a V8 CPU profile: it has no nodes");
	if ((status = pt_json_finish(&j)) == 0)
		status = push_profile(&v8, &part);
	pt_v8_free(&v8);
	pt_json_close(&j);
	return status;
}

const struct pt_format pt_format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8 CPU profile (node --cpu-prof, Chrome DevTools)",
    .json_keys = json_keys,
    .decode = cpuprofile_decode,
};
