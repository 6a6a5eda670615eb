/* Which rows of a comparison have grown significantly, and the verdict. */
#ifndef PT_ANALYSIS_GATE_H
#define PT_ANALYSIS_GATE_H

#include "analysis/compare.h"

#define PT_DEFAULT_ALPHA 0.05
#define PT_DEFAULT_MIN_SHARE 0.5

struct pt_gate_policy {
	double fail_above; /* percent; negative for no gate, only the tests */
	double alpha;      /* above 0 */
	double min_share;  /* percent of the busy weight */
	pt_weight min_delta;
	uint64_t expect_runs; /* on each side; 0 for any number */
	bool per_given; /* the user has said what the numbers are divided by */
};

/* What became of a row. All but the first have grown past the threshold. */
enum pt_outcome {
	PT_NO_GROWTH,
	PT_FAILED,
	PT_FAILED_BY_TOTAL, /* it grew through callees too small to test */
	PT_WITHIN_NOISE,
	PT_TOO_SMALL_TO_TEST,
	PT_UNDER_MIN_DELTA,
	PT_IGNORED,
	PT_RENAMED, /* it is new, but no larger than the row that it replaces */
	PT_OUTCOMES
};

struct pt_gate_test {
	bool done;
	double p, p_holm; /* only if there are several runs */
};

struct pt_gate_row {
	struct pt_gate_test
	    tests[2]; /* of its value and its total: pt_measure */
	enum pt_outcome outcome;
	uint32_t replaces; /* for a new row, the gone one in its place, or 0 */
	/* Of a new or gone row: its value, or its total if only that is tested.
	 */
	pt_weight size;
	bool renamed;  /* it is tested against the row that it replaces */
	bool replaced; /* it is gone, and a new row has taken its place */
};

/* Set the policy and the comparison; the rest starts as zeros. */
struct pt_gate {
	struct pt_gate_policy policy;
	const struct pt_compare *compare;

	struct pt_gate_row *rows;     /* as in the comparison */
	size_t tested;                /* rows, by their value or their total */
	size_t outcomes[PT_OUTCOMES]; /* how many rows have each */
};

static inline bool
pt_gate_is_set(const struct pt_gate *gate)
{
	return gate->policy.fail_above >= 0;
}

static inline bool
pt_gate_row_failed(const struct pt_gate_row *row)
{
	return row->outcome == PT_FAILED || row->outcome == PT_FAILED_BY_TOTAL;
}

static inline bool
pt_gate_row_is_tested(const struct pt_gate_row *row)
{
	return row->tests[PT_MEASURE_VALUE].done ||
	    row->tests[PT_MEASURE_TOTAL].done;
}

/* The row whose base side this one is tested against. */
static inline size_t
pt_gate_base_row(const struct pt_gate *gate, size_t row)
{
	return gate->rows[row].renamed ? gate->rows[row].replaces : row;
}

static inline size_t
pt_gate_failures(const struct pt_gate *gate)
{
	return gate->outcomes[PT_FAILED] + gate->outcomes[PT_FAILED_BY_TOTAL];
}

/*
 * Test the rows. Totals are tested only if the table of runs kept its calls. A
 * gate that cannot be trusted to fail is an error: one with a dead or
 * incomplete run, too few runs, or new runs that may pass only by being
 * shorter.
 */
int pt_gate_judge(struct pt_gate *, struct pt_error *);
void pt_gate_free(struct pt_gate *);

#endif
