/*
 * A span's labels cover the spans inside it, although those do not carry them.
 * This finds the weight that each labelled span adds in that way to the total
 * of its labels. A value that is open more than once on a thread counts once,
 * as a recursive function does.
 */
#ifndef PT_MODEL_LABEL_COVER_H
#define PT_MODEL_LABEL_COVER_H

#include "model/label_keys.h"
#include "model/record.h"

/* Set the first group; the rest starts as zeros. */
struct pt_label_cover {
	struct pt_label_keys *keys; /* a span covers only if it has them all */
	/* Called when a span has closed, with the weight of other labels in it.
	 */
	int (*closed)(struct pt_label_cover *, const struct pt_sample *span,
	    pt_weight, struct pt_error *);

	struct pt_open_covers *threads;
	size_t threads_cap;
	struct pt_strings values; /* of all the keys together */
	struct pt_ids value_of;   /* by label set, plus 1 */
	struct pt_map
	    depth_of; /* by thread and value: where it was last open */
	struct pt_buf scratch;
};

int pt_label_cover_samples(struct pt_label_cover *, struct pt_section *,
    const struct pt_sample *, size_t count, int column, struct pt_error *);

/* Close all open spans. */
int pt_label_cover_flush(struct pt_label_cover *, struct pt_error *);

/* Forget the section. */
void pt_label_cover_clear(struct pt_label_cover *);

#endif
