/* Which rows of a comparison have grown significantly. */
#ifndef PT_ANALYSIS_GATE_H
#define PT_ANALYSIS_GATE_H

#include "analysis/compare.h"

struct pt_gate {
	double fail_above; /* percent; negative for no gate, only the tests */
	double alpha;      /* above 0 */
	double min_share;  /* percent of the whole */

	bool statistical; /* there are several runs, and tested rows have p */
	size_t tested, failed;
};

static inline bool
pt_gate_is_set(const struct pt_gate *gate)
{
	return gate->fail_above >= 0;
}

/* Test the rows. A gate that could not fail, whatever the data, is an error. */
int pt_gate_judge(struct pt_gate *, struct pt_compare *, struct pt_error *);

#endif
