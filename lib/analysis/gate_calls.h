/* The parts of the gate that follow the calls between rows. */
#ifndef PT_ANALYSIS_GATE_CALLS_H
#define PT_ANALYSIS_GATE_CALLS_H

#include "analysis/gate.h"

/*
 * Once the rows whose value is to be tested are marked, mark the totals to
 * test: those that are large enough, and include a row that is too small.
 */
int pt_gate_mark_totals(struct pt_gate *, struct pt_error *);

/* A row's total on each side. A renamed row's base is that of its old name. */
void pt_gate_totals(
    const struct pt_gate *, size_t row, struct pt_spread totals[PT_SIDES]);

/*
 * These rows' totals have grown significantly. Fail those where the growth is
 * mostly in rows too small to test, and no callee has failed for it already.
 */
int pt_gate_fail_totals(
    struct pt_gate *, const uint32_t *rows, size_t count, struct pt_error *);

#endif
