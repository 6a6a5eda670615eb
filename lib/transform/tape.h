/* Records of one section, held in fixed memory to be passed on later. */
#ifndef PT_TRANSFORM_TAPE_H
#define PT_TRANSFORM_TAPE_H

#include "io/spool.h"
#include "model/record.h"

/* {0} is empty. Failure shows at pt_tape_check and pt_tape_play. */
struct pt_tape {
	/* Called on each sample whose tag is not 0, as it is played. */
	int (*revise)(struct pt_tape *, const struct pt_section *,
	    struct pt_sample *, uint64_t tag, struct pt_error *);

	struct pt_spool spool;
	struct pt_buf block; /* whole records, not yet in the spool */
	pt_weight *values;
	size_t values_cap;
};

void pt_tape_sample(
    struct pt_tape *, const struct pt_sample *, size_t nvalues, uint64_t tag);
void pt_tape_note(struct pt_tape *, const struct pt_note *);
int pt_tape_check(const struct pt_tape *, struct pt_error *);

/* Push the records to the sink in their order, and empty the tape. */
int pt_tape_play(
    struct pt_tape *, struct pt_section *, struct pt_sink *, struct pt_error *);

void pt_tape_free(struct pt_tape *);

#endif
