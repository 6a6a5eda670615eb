/* Where a report goes, and in what form. */
#ifndef PT_RENDER_REPORT_H
#define PT_RENDER_REPORT_H

#include "io/output.h"

enum pt_style {
	PT_TEXT,
	PT_TSV,
	PT_CSV,
	PT_JSON,
	PT_MARKDOWN,
	PT_HTML, /* tables and paragraphs, as a part of a page */
};

struct pt_report {
	struct pt_output *out;
	enum pt_style style;
	size_t width; /* columns that text has to fit, or 0 for any */
	bool color;
	const struct pt_diag *diag; /* for what a machine format cannot show */
	/* If not NULL, it counts the losses that have had their own warning. */
	const uint64_t *damaged;
};

/* Whether the report is for people: with prose, units and a limit on rows. */
static inline bool
pt_report_is_human(const struct pt_report *report)
{
	return report->style == PT_TEXT || report->style == PT_MARKDOWN ||
	    report->style == PT_HTML;
}

#endif
