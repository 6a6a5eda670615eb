#include "transform/replay.h"

struct pt_replay
pt_replay_for(const struct pt_filter_opts *o, bool sink_needs_times)
{
	/* The main loop is found before any other option applies. */
	if (o->frame_no != PT_NO_FRAME)
		return (struct pt_replay){.kind = PT_REPLAY_ALL};
	if (o->since != PT_NO_TIME || o->until != PT_NO_TIME)
		return (struct pt_replay){PT_REPLAY_WINDOW, .since = o->since,
		    .until = o->until == PT_NO_TIME ? INT64_MAX : o->until};
	if (sink_needs_times || o->patterns[PT_FILTER_DURING].count > 0 ||
	    o->slower_than != PT_NO_TIME || o->name_keys.count > 0)
		return (struct pt_replay){.kind = PT_REPLAY_ALL};
	return (struct pt_replay){.kind = PT_REPLAY_SUMS};
}
