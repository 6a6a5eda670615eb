/*
 * V8's sampling heap profile: a call tree, in which each node has the estimated
 * bytes that it allocated and that were still in use at the end.
 */
#include "codec/v8/v8.h"

static const struct pt_json_key json_keys[] = {
    {.path = ".head.selfSize"},
    /* The inspector protocol's reply to HeapProfiler.stopSampling. */
    {.path = ".profile.head.selfSize"},
    {.path = ".result.profile.head.selfSize"},
    {0},
};

static int
push_tree(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	const struct pt_v8_target to = {.wall_column = -1,
	    .samples_column = pt_decoder_metric(
		v8->j->d, PT_STR("inuse_space"), PT_STR("bytes"), v8->j->e)};

	if (to.samples_column == -1)
		return -1;
	return pt_v8_push(v8, (struct pt_v8_profile){part, 1}, &to);
}

static int
heapprofile_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_json j;
	struct pt_v8 v8 = {.j = &j, .is_heap = true};
	struct pt_v8_part part = pt_v8_part(&v8);
	int status;

	pt_json_open(&j, d, e);
	pt_v8_read(&v8, &part);
	if (v8.count.nodes == 0)
		pt_json_fail(&j, "not a V8 heap profile: it has no head");
	status = pt_json_finish(&j);
	/* The nodes before a fault are valid. */
	if ((status == 0 || (v8.count.nodes > 0 && pt_json_may_salvage(&j))) &&
	    push_tree(&v8, &part) == -1)
		status = -1;
	pt_v8_free(&v8);
	pt_json_close(&j);
	return status;
}

const struct pt_format pt_format_heapprofile = {
    .name = "heapprofile",
    .summary = "V8 sampling heap profile (node --heap-prof, Chrome DevTools)",
    .json_keys = json_keys,
    .decode = heapprofile_decode,
};
