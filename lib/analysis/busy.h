/* How much of a capture's weight is work, and not threads that wait. */
#ifndef PT_ANALYSIS_BUSY_H
#define PT_ANALYSIS_BUSY_H

#include "model/stack_totals.h"

/*
 * A thread that waits spends much of its time in one stack, whatever that is
 * called. So this leaves out each stack that holds over a quarter of its
 * thread, except on the one thread whose work is most varied. A capture of one
 * thread keeps its whole weight. The cells must be separated by thread.
 */
int pt_busy_weight(const struct pt_section *, const struct pt_cells *,
    pt_weight *busy, struct pt_error *);

#endif
