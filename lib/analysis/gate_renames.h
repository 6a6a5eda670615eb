/* Which new rows of a comparison have taken the place of gone ones. */
#ifndef PT_ANALYSIS_GATE_RENAMES_H
#define PT_ANALYSIS_GATE_RENAMES_H

#include "analysis/gate.h"

/* A new row is a gone one renamed if it is within this factor of its size. */
#define PT_RENAMED_SIZE 1.25

/*
 * Once the rows to test are marked, pair each new one with a gone one of nearly
 * its size under the same caller. No row is paired twice, so the weight that
 * went pays for only one row that came.
 */
int pt_gate_find_renamed(struct pt_gate *, struct pt_error *);

/* After the verdict, pair the new rows that failed, allowing a wider gap. */
int pt_gate_find_replaced(struct pt_gate *, struct pt_error *);

#endif
