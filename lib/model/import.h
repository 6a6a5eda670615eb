/* Copying rows from one section's tables to another's, each once, on demand. */
#ifndef PT_MODEL_IMPORT_H
#define PT_MODEL_IMPORT_H

#include "base/array.h"
#include "model/record.h"

/*
 * Set from and to; the rest starts as zeros. Failure is remembered by the
 * section `to`. To have rows match in some way other than being equal, set
 * map_frame: it is asked once for each frame of `from`, and gives one of `to`.
 */
struct pt_import {
	const struct pt_section *from;
	struct pt_section *to;
	uint32_t (*map_frame)(struct pt_import *, uint32_t frame);

	struct pt_ids strings, frames, nodes, threads, labels;
	struct pt_ids path, path_frames; /* of one stack, by depth */

	struct pt_ids
	    columns; /* for each column of `from` so far, that of `to` */
	uint32_t ncolumns;
	bool columns_move;
	pt_weight *values;
	size_t values_cap;
};

uint32_t pt_import_string(struct pt_import *, uint32_t);
uint32_t pt_import_module(struct pt_import *, uint32_t);
uint32_t pt_import_node(struct pt_import *, uint32_t);
uint32_t pt_import_thread(struct pt_import *, uint32_t);
uint32_t pt_import_labels(struct pt_import *, uint32_t);

/* pt_import_node on each sample's node, in place, and faster. */
void pt_import_stacks(struct pt_import *, struct pt_sample *, size_t count);

/*
 * Map the next column of `from` to the column of `to` that has its name, adding
 * one if need be. Fails if their units are of different kinds.
 */
int pt_import_next_metric(struct pt_import *, struct pt_error *);
/* The same for all columns that are not mapped yet. */
int pt_import_metrics(struct pt_import *, struct pt_error *);

/* After that, move the samples' values to the columns of `to`, until the next
 * call. */
int pt_import_values(
    struct pt_import *, struct pt_sample *, size_t count, struct pt_error *);
/* When `from` has ended, add its metrics' totals to those of `to`. */
void pt_import_totals(struct pt_import *);

/* Forget `from`, so that it can be set to another section. */
void pt_import_free(struct pt_import *);

#endif
