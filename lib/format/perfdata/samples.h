/* Turning perf's samples into pt's: metrics, weights, times and labels. */
#ifndef PT_FORMAT_PERFDATA_SAMPLES_H
#define PT_FORMAT_PERFDATA_SAMPLES_H

#include "format/perfdata/stack.h"

/* Set h and start, and prepare the stacks; the rest starts as zeros. */
struct pt_perfdata_samples {
	struct pt_perfdata_header *h;
	int64_t start, duration; /* start is PT_NO_TIME until a time comes */
	uint64_t count, of_unknown_events;

	struct pt_map cpu_labels;
	/* The last total of each counter, by its id and perhaps its thread. */
	struct pt_keys counters;
	uint64_t *totals;
	size_t totals_cap;
	/* Samples that wait for the user part of their chains, by thread. */
	struct pt_map waiting_of_thread;
	struct pt_perfdata_waiting *waiting;
	size_t nwaiting, waiting_cap;

	/* Plain samples whose stacks will be found together, and their chains.
	 */
	struct pt_perfdata_sample batch[PT_PERFDATA_BATCH];
	size_t nbatched, chain_bytes;
	char chains[UINT16_MAX];

	struct pt_perfdata_stacks stacks;
};

/* Take a sample, or the deferred part of a chain. */
int pt_perfdata_samples_record(
    struct pt_perfdata_samples *, struct pt_perfdata_record *);
/* Push the batch. Call this before the tasks or the events change. */
int pt_perfdata_samples_flush(struct pt_perfdata_samples *, struct pt_error *);
/* Push the samples that still wait. */
int pt_perfdata_samples_finish(struct pt_perfdata_samples *, struct pt_error *);
void pt_perfdata_samples_free(struct pt_perfdata_samples *);

#endif
