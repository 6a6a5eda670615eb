/* Records of one section, held in fixed memory to be passed on later. */
#ifndef PT_TRANSFORM_RECORD_QUEUE_H
#define PT_TRANSFORM_RECORD_QUEUE_H

#include "io/spool.h"
#include "model/record.h"

/* {0} is empty. Failure shows at pt_record_queue_check and
 * pt_record_queue_flush. */
struct pt_record_queue {
	/* Called on each sample whose tag is not 0, as it is flushed. */
	int (*revise)(struct pt_record_queue *, const struct pt_section *,
	    struct pt_sample *, uint64_t tag, struct pt_error *);

	struct pt_spool spool;
	struct pt_buf block; /* whole records, not yet in the spool */
	pt_weight *values;
	size_t values_cap;
};

void pt_record_queue_sample(struct pt_record_queue *, const struct pt_sample *,
    size_t nvalues, uint64_t tag);
void pt_record_queue_event(struct pt_record_queue *, const struct pt_event *);
int pt_record_queue_check(const struct pt_record_queue *, struct pt_error *);

/* Push the records to the sink in their order, and empty the queue. */
int pt_record_queue_flush(struct pt_record_queue *, struct pt_section *,
    struct pt_sink *, struct pt_error *);

void pt_record_queue_free(struct pt_record_queue *);

#endif
