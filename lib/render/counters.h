/* The report of pt-stat --counters. */
#ifndef PT_RENDER_COUNTERS_H
#define PT_RENDER_COUNTERS_H

#include "analysis/counters.h"
#include "render/report.h"

/* The limit is on rows; 0 for all. */
int pt_counters_write(const struct pt_report *, const struct pt_counters *,
    uint64_t limit, struct pt_error *);

#endif
