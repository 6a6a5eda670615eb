/* pt-list's report: source code, with weights in the margin. */
#ifndef PT_RENDER_LISTING_H
#define PT_RENDER_LISTING_H

#include "analysis/listing.h"
#include "render/report.h"

struct pt_listing_opts {
	uint64_t limit;   /* of functions; 0 is none */
	uint64_t context; /* lines around each one that has weight */
	struct pt_source_files *sources;
	const struct pt_diag *diag; /* for missing and outdated sources */
};

int pt_listing_write(const struct pt_report *, const struct pt_listing *,
    const struct pt_metric_choice *, const struct pt_listing_opts *,
    struct pt_error *);

#endif
