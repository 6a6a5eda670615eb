/* The report of pt-diff. */
#ifndef PT_RENDER_DIFF_H
#define PT_RENDER_DIFF_H

#include "analysis/gate.h"
#include "render/report.h"

/* At most limit rows, or 0 for all, beside the whole and any that failed. */
int pt_diff_write(const struct pt_report *, const struct pt_gate *,
    uint64_t limit, struct pt_error *);

/* Name the rows that failed, as warnings, and say what the gate cannot tell. */
void pt_diff_warn(const struct pt_gate *, const struct pt_diag *);

#endif
