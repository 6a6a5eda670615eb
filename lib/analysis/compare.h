/* The flat tables of two sets of runs, joined by their keys. */
#ifndef PT_ANALYSIS_COMPARE_H
#define PT_ANALYSIS_COMPARE_H

#include "analysis/flat.h"
#include "analysis/normalize.h"
#include "analysis/side.h"

struct pt_compare_row {
	pt_weight mean[PT_SIDES]; /* by side; a sum until pt_compare_end */
	bool present[PT_SIDES];
	uint32_t last; /* its newest observation, or 0 */

	/* For analysis/gate.h to fill. */
	bool tested, failed;
	double p, p_holm;
};

/* Set the first group; the rest starts as zeros. Read all of the base first. */
struct pt_compare {
	const struct pt_by *by;
	struct pt_normalize normalize;
	bool total;        /* compare total, not self */
	enum pt_side side; /* of the sections now being read */

	size_t runs[PT_SIDES];       /* sections, by side */
	bool merged;                 /* whether one stood for several runs */
	struct pt_compare_row *rows; /* row 0 is the whole */
	size_t count, cap;

	struct pt_strings names;
	struct pt_keys keys;
	struct pt_observation {
		pt_weight value;
		uint32_t run, earlier; /* the same row's previous observation */
	} * observations;
	size_t nobservations, observations_cap;
	struct pt_metric_choice *choice;
};

/* Options for a pt_stack_totals sink that feeds the comparison. */
struct pt_stack_totals_opts pt_compare_totals_opts(
    struct pt_compare *, struct pt_metric_choice *);
/* Fails if a side has no runs. */
int pt_compare_end(struct pt_compare *, struct pt_error *);
void pt_compare_free(struct pt_compare *);

/* The text of key by->at[i], with a NUL after it; the whole is "[whole]". */
struct pt_str pt_compare_key(const struct pt_compare *, size_t row, size_t i);

/* The row's value in each run, the base's first; 0 where it is absent. */
void pt_compare_values(const struct pt_compare *, size_t row, pt_weight *);

static inline pt_weight
pt_compare_delta(const struct pt_compare_row *row)
{
	return row->mean[PT_NEW] - row->mean[PT_BASE];
}

/* The change from the row's base value; infinite if a row grew from 0. */
double pt_compare_change(const struct pt_compare_row *);

#endif
