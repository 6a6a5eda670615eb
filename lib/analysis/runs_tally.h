/* Turning one capture's stacks, spans or frames into values of a pt_runs. */
#ifndef PT_ANALYSIS_RUNS_TALLY_H
#define PT_ANALYSIS_RUNS_TALLY_H

#include "analysis/flat.h"
#include "analysis/runs.h"
#include "analysis/series.h"
#include "model/loop_cutter.h"

/* Set runs; the rest starts as zeros. */
struct pt_runs_tally {
	struct pt_runs *runs;

	/* It is kept between captures, since most have the same rows. */
	struct pt_flat flat;
	struct pt_ids rows_by_flat_row;
	struct pt_buf scratch[PT_MAX_KEYS];

	/* For the current section. */
	struct pt_keys contexts;
	struct pt_context last_context;
	uint32_t last_context_id;
	struct pt_map rows_by_frame; /* by stack frame and context */
	struct pt_runs_sum *sums;    /* by row, for durations and for frames */
	size_t sums_cap;
	struct pt_ids touched; /* the rows that have a sum */
	uint32_t ntouched;
	uint64_t climbs;
};

/* Call this before each section. */
void pt_runs_tally_begin(struct pt_runs_tally *);
void pt_runs_tally_free(struct pt_runs_tally *);

/*
 * Record the rows of the cells under this measure, and their totals under the
 * next. With a run, also fill its whole and busy, and record the calls.
 */
int pt_runs_tally_cells(struct pt_runs_tally *, const struct pt_section *,
    const struct pt_cells *, enum pt_measure, struct pt_run *,
    struct pt_error *);

/* Keep the durations of the spans; at the section's end, record the statistic.
 */
int pt_runs_tally_spans(struct pt_runs_tally *, struct pt_section *,
    const struct pt_sample *, size_t count, struct pt_error *);
int pt_runs_tally_statistic(struct pt_runs_tally *, const struct pt_section *,
    struct pt_run *, struct pt_error *);

/* Add up the pieces of a frame; at its end, record the sums. */
int pt_runs_tally_pieces(struct pt_runs_tally *, const struct pt_section *,
    const struct pt_piece *, size_t count, struct pt_error *);
int pt_runs_tally_frame(struct pt_runs_tally *, const struct pt_section *,
    struct pt_run *, struct pt_error *);

#endif
