/* The stage that gives metrics new names: --rename-metric. */
#ifndef PT_TRANSFORM_RENAME_METRIC_H
#define PT_TRANSFORM_RENAME_METRIC_H

#include "model/record.h"
#include "transform/match.h"

/* {0} renames nothing. */
struct pt_metric_renames {
	struct pt_metric_rename {
		struct pt_str from, to;
		bool used;
		/* In the current section; the column is -1 until it is known.
		 */
		int column;
		uint32_t from_id, to_id;
	} * at;
	size_t count;
};

/* Each text is OLD=NEW, and is borrowed. The caller frees `at`. */
int pt_metric_renames_init(
    struct pt_metric_renames *, const struct pt_texts *, struct pt_error *);

/* Warn of each old name that no input had. */
void pt_metric_renames_warn(
    const struct pt_metric_renames *, const struct pt_diag *);

struct pt_sink *pt_rename_metric_stage(
    struct pt_metric_renames *, struct pt_sink *next, struct pt_error *);

#endif
