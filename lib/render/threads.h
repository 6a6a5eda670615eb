/* The report of pt-stat --threads. */
#ifndef PT_RENDER_THREADS_H
#define PT_RENDER_THREADS_H

#include "analysis/stat.h"
#include "render/report.h"

/* The limit is on rows; 0 for all. */
int pt_threads_write(const struct pt_report *, const struct pt_stat *,
    uint64_t limit, struct pt_error *);

#endif
