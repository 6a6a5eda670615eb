#include "analysis/sample_rate.h"

#include <math.h>
#include <stdio.h>

/* Periods within this factor are one rate, as 999 Hz and 1,000 Hz are. */
#define SAME_RATE 1.01
/* If -m asks for the counts, allow for a sampler that keeps its pace badly. */
#define NEAR_RATE 1.1

static bool
counts_samples(
    const struct pt_section *s, const struct pt_metric_choice *choice)
{
	return choice->column != -1 &&
	    pt_str_is(pt_string(s, s->metrics[choice->column].name), "samples");
}

/* The column of the event: that of the period, else the next if it could be. */
static int
find_event(const struct pt_section *s, int samples)
{
	const struct pt_str type = pt_section_get(s, PT_ATTR_PERIOD_TYPE);
	struct pt_str next;

	if (type.len > 0 && !pt_str_is(type, "samples") &&
	    (pt_find_metric(s, type) != -1 ||
		pt_section_get_int(s, PT_ATTR_PERIOD, 0) > 0))
		return pt_find_metric(s, type);
	if ((size_t)samples + 1 == s->nmetrics ||
	    s->metrics[samples + 1].kind == PT_UNIT_BYTES)
		return -1;
	next = pt_string(s, s->metrics[samples + 1].name);
	return pt_str_is(next, "calls") || pt_str_ends(next, "samples") ?
	    -1 :
	    samples + 1;
}

bool
pt_sampled_event(const struct pt_section *s,
    const struct pt_metric_choice *choice, struct pt_sampled_event *event)
{
	const struct pt_str unit = pt_section_get(s, PT_ATTR_PERIOD_UNIT);
	int64_t factor = 1;

	if (!counts_samples(s, choice))
		return false;
	*event =
	    (struct pt_sampled_event){.column = find_event(s, choice->column)};
	if (event->column != -1) {
		const struct pt_metric *metric = &s->metrics[event->column];
		const pt_weight samples = s->metrics[choice->column].total;

		event->name = pt_string(s, metric->name);
		event->kind = metric->kind;
		if (samples > 0)
			event->period = (double)metric->total / (double)samples;
		return true;
	}
	event->name = pt_section_get(s, PT_ATTR_PERIOD_TYPE);
	if (event->name.len == 0)
		event->name = PT_STR("period");
	if (unit.p != NULL)
		event->kind = pt_unit_parse(unit, &factor);
	event->period =
	    (double)pt_section_get_int(s, PT_ATTR_PERIOD, 0) * (double)factor;
	return event->period > 0;
}

int
pt_sampled_event_column(
    const struct pt_section *s, const struct pt_metric_choice *choice)
{
	struct pt_sampled_event event;

	return pt_sampled_event(s, choice, &event) ? event.column : -1;
}

pt_weight
pt_sampled_event_weight(
    const struct pt_sampled_event *event, const struct pt_cell *cell)
{
	if (event->column != -1)
		return pt_weight_of(cell->calls);
	return (pt_weight)((long double)cell->weight * event->period);
}

void
pt_sample_rates_add(struct pt_sample_rates *r, const struct pt_section *s,
    const struct pt_metric_choice *choice)
{
	struct pt_sampled_event event;

	if (!counts_samples(s, choice) || s->metrics[choice->column].total == 0)
		return;
	if (!pt_sampled_event(s, choice, &event) || event.period <= 0) {
		r->unknown = true;
		return;
	}
	if (r->most == 0) {
		pt_buf_add(&r->event, event.name);
		r->kind = event.kind;
		r->least = event.period;
	}
	/* Profilers have many names for time, but it is one event. */
	r->mixed |= event.kind != r->kind ||
	    (event.kind != PT_UNIT_TIME &&
		!pt_str_equal(event.name, pt_buf_str(&r->event)));
	r->ambiguous |=
	    s->nmetrics > 2 && pt_section_get(s, PT_ATTR_PERIOD_TYPE).p == NULL;
	r->least = fmin(r->least, event.period);
	r->most = fmax(r->most, event.period);
}

static struct pt_short
human_period(const struct pt_sample_rates *r, double period)
{
	return pt_human((pt_weight)round(period) * PT_WEIGHT_ONE, r->kind);
}

int
pt_sample_rates_check(struct pt_sample_rates *r,
    const struct pt_metric_choice *choice, struct pt_error *e)
{
	const bool asked = choice->wanted != NULL;
	char fault[512];

	if (r->event.failed)
		return pt_nomem(e);
	if (r->mixed && !asked)
		return pt_fatal(e,
		    "the captures sampled different events, so their counts of samples may not be alike; if the rates were the same, add -m samples");
	if (r->mixed || r->most <= r->least * (asked ? NEAR_RATE : SAME_RATE))
		return 0;
	snprintf(fault, sizeof(fault),
	    "the captures were sampled at different rates (one sample is from %s to %s of %.*s)",
	    human_period(r, r->least).text, human_period(r, r->most).text,
	    PT_STR_ARG(pt_buf_str(&r->event)));
	if (r->unknown)
		return pt_fatal(e,
		    "%s and some record no rate, so their counts cannot be compared",
		    fault);
	if (r->ambiguous)
		return pt_fatal(e,
		    "%s, so their counts cannot be compared; choose an event with -m",
		    fault);
	if (asked)
		return pt_fatal(e,
		    "%s, so their counts cannot be compared; leave out -m samples",
		    fault);
	pt_warn(choice->diag, "%s, so %s is compared in place of samples",
	    fault, pt_buf_cstr(&r->event));
	return 1;
}

void
pt_sample_rates_free(struct pt_sample_rates *r)
{
	pt_buf_free(&r->event);
}
