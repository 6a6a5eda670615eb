/* How to replay a capture in memory through a filter. */
#ifndef PT_TRANSFORM_REPLAY_H
#define PT_TRANSFORM_REPLAY_H

#include "model/capture.h"
#include "transform/filter_opts.h"

/*
 * The cheapest replay that gives the filter, and the sink after it, what they
 * need. A sink needs times if it looks at spans one by one: for frames, the
 * durations of calls, a timeline, or totals by label.
 */
struct pt_replay pt_replay_for(
    const struct pt_filter_opts *, bool sink_needs_times);

#endif
