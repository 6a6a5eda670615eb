/* The one metric that a report is about, followed across its inputs. */
#ifndef PT_MODEL_METRIC_CHOICE_H
#define PT_MODEL_METRIC_CHOICE_H

#include "model/overview.h"

/* Set wanted and diag; the rest starts as zeros. */
struct pt_metric_choice {
	const char *wanted; /* -m, or NULL for the inputs' own default */
	const struct pt_diag *diag;

	/* In the current section; -1 while it has no such metric. */
	int column, calls_column;

	struct pt_buf name; /* of the metric, once known */
	enum pt_unit kind;
	bool named, found, has_calls;
	/*
	 * Sums of absolute values. Whoever reads the values adds them to seen.
	 */
	pt_weight seen, capture;
	/* In a profile that pprof -diff_base made, the part of seen that is the
	 * base. */
	pt_weight diff_base;
	bool filtered;
	struct pt_overview overview; /* of the inputs that have the metric */

	struct pt_strings choices, left_out;
	size_t known_metrics;
	bool must_be_empty; /* the section's own default is another metric */
};

void pt_metric_choice_begin(struct pt_metric_choice *);
/* Bring the columns up to date. Call it for each batch: it is quick. */
int pt_metric_choice_update(
    struct pt_metric_choice *, const struct pt_section *, struct pt_error *);
int pt_metric_choice_end(
    struct pt_metric_choice *, const struct pt_section *, struct pt_error *);
/* Fails if no input had the metric, and warns of those that lacked it. */
int pt_metric_choice_finish(struct pt_metric_choice *, struct pt_error *);
void pt_metric_choice_free(struct pt_metric_choice *);

#endif
