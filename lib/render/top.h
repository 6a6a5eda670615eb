/* The report of pt-top. */
#ifndef PT_RENDER_TOP_H
#define PT_RENDER_TOP_H

#include "analysis/flat_order.h"
#include "render/report.h"

struct pt_top_opts {
	enum pt_flat_sort sort;
	uint64_t limit; /* rows for each value of the earlier keys; 0 for all */
	bool of_capture;
	uint64_t tables; /* such values; 0 for all */
};

int pt_top_write(const struct pt_report *, const struct pt_flat *,
    const struct pt_metric_choice *, const struct pt_top_opts *,
    struct pt_error *);

#endif
