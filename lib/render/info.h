/* The report of pt-info: what each capture holds. */
#ifndef PT_RENDER_INFO_H
#define PT_RENDER_INFO_H

#include "analysis/info.h"
#include "render/table.h"

/* Set report and limit; the rest starts as zeros. */
struct pt_info_writer {
	const struct pt_report *report;
	uint64_t limit; /* on rows of threads, labels and modules; 0 for all */

	struct pt_table *table;
	uint64_t captures;
	const struct pt_capture_info *info;
	const char *kind; /* of the rows being written */
	uint64_t rows;    /* of that kind so far, shown or not */
	bool limited;
	struct pt_buf name, value;
};

/* This sets the options so that the sink feeds the report. */
int pt_info_writer_start(
    struct pt_info_writer *, struct pt_info_opts *, struct pt_error *);
int pt_info_writer_end(struct pt_info_writer *, struct pt_error *);

#endif
