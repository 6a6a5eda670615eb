/* The fields of a sample, and those that end the kernel's other records. */
#ifndef PT_FORMAT_PERFDATA_FIELDS_H
#define PT_FORMAT_PERFDATA_FIELDS_H

#include "format/perfdata/header.h"

#define PT_PERFDATA_BRANCH_BYTES 24

/* Its bytes are borrowed from the record, in the file's byte order. */
struct pt_perfdata_sample {
	struct pt_perfdata_event *event;
	unsigned mode; /* MODE_KERNEL, MODE_USER or another */
	uint32_t pid, tid, cpu;
	uint64_t ip, time, period;

	/* Running totals: each starts with its value, and has its id at id_at.
	 */
	struct pt_str counters;
	size_t counter_size, id_at;

	struct pt_str chain;
	struct pt_str calls; /* the processor's own record of the open calls */
	bool is_32_bit;
	struct pt_str registers, stack;
};

/* The event that a record is from, or NULL if the header has no such event. */
struct pt_perfdata_event *pt_perfdata_event_of(
    const struct pt_perfdata_header *, uint32_t type, struct pt_str body);

/* The time of one of the kernel's records, or 0 if it has none. */
uint64_t pt_perfdata_time_of(
    const struct pt_perfdata_header *, uint32_t type, struct pt_str body);

int pt_perfdata_parse_sample(struct pt_perfdata_event *,
    struct pt_perfdata_record *, struct pt_perfdata_sample *);

#endif
