/* The sink that fills a table of runs. */
#ifndef PT_ANALYSIS_RUNS_READ_H
#define PT_ANALYSIS_RUNS_READ_H

#include "analysis/runs.h"

/*
 * A capture that a filter deselected by its labels is not a run. The table can
 * be read once the sink is finished, and must outlive it.
 */
struct pt_sink *pt_runs_sink(struct pt_runs *, struct pt_error *);

/*
 * The sink to read the captures into, given a filter that feeds the sink above,
 * or that sink itself. It must be used if the options need frames.
 */
struct pt_sink *pt_runs_before_filter(struct pt_sink *, struct pt_sink *filter);

#endif
