/* The report of pt-info: what each capture holds. */
#ifndef PT_RENDER_INFO_H
#define PT_RENDER_INFO_H

#include "model/record.h"
#include "render/report.h"

/*
 * limit is the most rows of threads, labels and modules, or 0 for all. A metric
 * other than NULL leaves out the rest. The report and it must outlive the sink.
 */
struct pt_sink *pt_info_new(const struct pt_report *, uint64_t limit,
    const char *metric, struct pt_error *);

#endif
