/* A sink that sums up what each capture holds. */
#ifndef PT_ANALYSIS_INFO_H
#define PT_ANALYSIS_INFO_H

#include "analysis/thread_table.h"
#include "model/budget.h"
#include "model/capture_stats.h"

struct pt_capture_info {
	const struct pt_section *section;
	struct pt_capture_stats stats;
	int64_t duration; /* -1 if it is unknown */
	/* Whether one metric was asked for, and its column or -1. */
	bool one_metric;
	int column;
	uint64_t functions; /* distinct names that records use */

	/* The threads that have records. */
	struct pt_thread_table threads;
	uint64_t *records;      /* by row of that table */
	uint32_t *thread_order; /* its rows, most records first */

	/* Label items and module paths in use. Sorted, so good only as arrays.
	 */
	struct pt_strings labels, modules;

	/* In order of time, and without the frame marks. */
	struct pt_info_bookmark {
		int64_t time;
		uint32_t text; /* in bookmark_texts */
	} * bookmarks;
	size_t nbookmarks, bookmarks_cap;
	struct pt_strings bookmark_texts;
	struct pt_budget budget;
};

struct pt_info_opts {
	const char *metric; /* -m, or NULL */
	/* Called at the end of each capture. The info is borrowed. */
	int (*done)(
	    void *context, const struct pt_capture_info *, struct pt_error *);
	void *context;
};

struct pt_sink *pt_info_new(const struct pt_info_opts *, struct pt_error *);

#endif
