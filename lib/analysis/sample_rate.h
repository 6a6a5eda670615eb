/*
 * Counts of samples compare only if one sample stands for the same amount in
 * every capture. This follows that amount across the captures of a comparison.
 */
#ifndef PT_ANALYSIS_SAMPLE_RATE_H
#define PT_ANALYSIS_SAMPLE_RATE_H

#include "model/stack_totals.h"

/* What a capture's samples were taken of, such as cpu-clock or cycles. */
struct pt_sampled_event {
	struct pt_str name; /* borrowed from the section */
	enum pt_unit kind;
	/* The event's own metric, or -1 if only the period is recorded. */
	int column;
	/*
	 * How much of the event one sample stands for, on average, or 0 if that
	 * is unknown. It is final once the section has ended.
	 */
	double period;
};

/* False unless the chosen metric counts samples of an event that is known. */
bool pt_sampled_event(const struct pt_section *,
    const struct pt_metric_choice *, struct pt_sampled_event *);

/*
 * A report that shows no calls can sum the event in their place: give this as
 * the calls_column of its stack totals.
 */
int pt_sampled_event_column(
    const struct pt_section *, const struct pt_metric_choice *);

/* How much of the event a cell of such totals stands for. */
pt_weight pt_sampled_event_weight(
    const struct pt_sampled_event *, const struct pt_cell *);

/* {0} is empty. */
struct pt_sample_rates {
	struct pt_buf event; /* the name of the first capture's event */
	enum pt_unit kind;
	double least, most; /* of the periods */
	bool unknown;       /* some capture does not record its event */
	bool mixed;         /* the captures sampled different events */
	bool ambiguous;     /* some capture sampled several events at once */
};

/* Call this for each section of both sides, when it has ended. */
void pt_sample_rates_add(struct pt_sample_rates *, const struct pt_section *,
    const struct pt_metric_choice *);

/*
 * 0 if the counts may be compared. 1, with a warning, if the rates differ and
 * the event must be compared in their place: its own metric, or else each
 * capture's counts times its period. -1 if the rates differ and that cannot be
 * done, or -m asked for the counts.
 */
int pt_sample_rates_check(struct pt_sample_rates *,
    const struct pt_metric_choice *, struct pt_error *);

void pt_sample_rates_free(struct pt_sample_rates *);

#endif
