/* From the events of a recording's chunks to samples. */
#ifndef PT_FORMAT_JFR_EVENTS_H
#define PT_FORMAT_JFR_EVENTS_H

#include "format/jfr/stack_cache.h"
#include "io/spool.h"

/* The first of these that has events is the default. */
enum pt_jfr_metric {
	PT_JFR_SAMPLES,
	PT_JFR_CPU,
	PT_JFR_DATADOG_SAMPLES, /* its sampler may run beside the JDK's */
	PT_JFR_WALL_SAMPLES,
	PT_JFR_NATIVE_SAMPLES,
	PT_JFR_ALLOC_SPACE,
	PT_JFR_TLAB_SPACE,
	PT_JFR_LIVE_SPACE,
	PT_JFR_MALLOC_SPACE,
	PT_JFR_MONITOR_ENTER,
	PT_JFR_MONITOR_WAIT,
	PT_JFR_PARK,
	PT_JFR_SLEEP,
	PT_JFR_NATIVE_LOCK,
	PT_JFR_METRICS
};

/* How often a metric was sampled. */
struct pt_jfr_period {
	int64_t value; /* 0 if unknown */
	uint32_t type; /* a string: cpu, wall, or an event that is counted */
	bool varies;
};

/* {0} is ready, once constants has its chunk. */
struct pt_jfr_events {
	struct pt_jfr_constants constants;
	struct pt_jfr_stack_cache stacks;
	int64_t origin; /* the start of the first chunk */

	bool seen[PT_JFR_METRICS], declared[PT_JFR_METRICS];
	int columns[PT_JFR_METRICS];
	struct pt_jfr_period periods[PT_JFR_METRICS];
	/* Samples wait here while a later chunk could change the default. */
	struct pt_spool held;

	/* The types of the events that were left out, and a count for each. */
	struct pt_strings skipped;
	uint64_t *skipped_counts;
	size_t skipped_counts_cap;
	uint64_t undescribed; /* events of types that the metadata lacks */
};

/* Read the chunk's checkpoints and then its events, after its metadata. */
int pt_jfr_read_events(struct pt_jfr_events *, struct pt_error *);
/* Push the samples that are still held. Also for use after a failure. */
int pt_jfr_release_samples(struct pt_jfr_events *, struct pt_error *);
/* Say what was left out, and whether the sampling period changed. */
void pt_jfr_warn_of_events(const struct pt_jfr_events *);
void pt_jfr_events_free(struct pt_jfr_events *);

#endif
