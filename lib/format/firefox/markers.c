/*
 * Markers are paired here and not by the span builder, since an end closes only
 * the latest start of its own name and leaves the others open.
 */
#include "format/firefox/markers.h"

#include <stdlib.h>

#include "format/firefox/stacks.h"
#include "model/attrs.h"

struct marker {
	int64_t phase;
	int64_t start, end; /* the one that the phase does not use is null */
	uint32_t name, labels;
	uint32_t outer; /* the open start of the same name: an index plus 1 */
};

struct pairing {
	struct pt_firefox_profile *profile;
	struct pt_decoder *d;
	struct pt_firefox_stacks tables;
	int64_t shift;
	struct pt_ids *open; /* by name, an index of starts plus 1 */
	struct marker *starts;
	size_t nstarts, starts_cap;
	struct pt_span_list *list;
	struct pt_firefox_period period;
};

static int64_t
value_at(const struct pairing *p, enum pt_firefox_column_id id, size_t row)
{
	return pt_firefox_value(p->tables.columns[id], row);
}

/* An old marker has one time, and its payload says what that is. */
static struct marker
old_marker(int64_t time, const struct pt_firefox_payload *payload)
{
	struct marker m = {.phase = FF_INSTANT, .start = time, .end = time};

	if (payload == NULL)
		return m;
	m.phase = payload->phase;
	if (m.phase == FF_INSTANT && payload->start != PT_FIREFOX_NULL &&
	    payload->end != PT_FIREFOX_NULL)
		m = (struct marker){.phase = FF_INTERVAL,
		    .start = payload->start,
		    .end = payload->end};
	return m;
}

/* False if the marker lacks a time that its phase needs. */
static bool
read_times(const struct pairing *p, size_t row,
    const struct pt_firefox_payload *payload, struct marker *m)
{
	if (p->tables.columns[FF_MARKER_PHASE]->count == 0)
		*m = old_marker(value_at(p, FF_MARKER_TIME, row), payload);
	else
		*m = (struct marker){.phase = value_at(p, FF_MARKER_PHASE, row),
		    .start = value_at(p, FF_MARKER_START, row),
		    .end = value_at(p, FF_MARKER_END, row)};
	switch (m->phase) {
	case FF_INSTANT:
	case FF_INTERVAL_START:
		m->end = PT_FIREFOX_NULL;
		return m->start != PT_FIREFOX_NULL;
	case FF_INTERVAL_END:
		m->start = PT_FIREFOX_NULL;
		return m->end != PT_FIREFOX_NULL;
	case FF_INTERVAL:
		return m->start != PT_FIREFOX_NULL && m->end != PT_FIREFOX_NULL;
	default:
		return false;
	}
}

static uint32_t
labels_of(
    const struct pairing *p, size_t row, const struct pt_firefox_payload *x)
{
	const uint32_t category = pt_firefox_category(
	    &p->tables, value_at(p, FF_MARKER_CATEGORY, row));
	struct pt_str detail;

	if (x == NULL)
		return category;
	detail = pt_firefox_text(p->profile,
	    x->detail != PT_FIREFOX_NULL ?
		x->detail :
		value_at(p, FF_STRINGS, (size_t)x->detail_index));
	if (detail.len == 0)
		return category;
	pt_attrs_append(&p->d->scratch, pt_labels(p->d->section, category));
	pt_label_add(&p->d->scratch, PT_STR("name"), detail);
	return pt_add_labels(p->d->section, &p->d->scratch);
}

/* A slice whose start is null gets it when the thread's period is known. */
static int
add_item(struct pairing *p, const struct marker *m)
{
	const bool is_instant = m->phase == FF_INSTANT;

	if (!is_instant && m->end < m->start) {
		p->profile->left_out[FF_BAD_MARKERS]++;
		return 0;
	}
	return pt_span_list_add(p->d, p->list,
	    (struct pt_span_item){.time = m->start,
		.end = is_instant ? m->start : m->end,
		.name = m->name & PT_SPAN_MAX_NAME,
		.kind = is_instant ? PT_ITEM_INSTANT : PT_ITEM_SLICE,
		.labels = m->labels},
	    p->tables.e);
}

static int
open_marker(struct pairing *p, struct marker m)
{
	if (PT_DECODER_GROW(p->d, p->starts, p->starts_cap, p->nstarts + 1,
		p->tables.e) == -1)
		return -1;
	m.outer = pt_ids_get(p->open, m.name);
	if (pt_ids_set(p->open, m.name, (uint32_t)p->nstarts + 1) == -1)
		return pt_nomem(p->tables.e);
	p->starts[p->nstarts++] = m;
	return 0;
}

static int
close_marker(struct pairing *p, const struct marker *end)
{
	const uint32_t at = pt_ids_get(p->open, end->name);
	struct marker *start;

	if (at == 0 || at > p->nstarts)
		return add_item(p, end);
	start = &p->starts[at - 1];
	p->open->at[end->name] = start->outer;
	start->end = end->end;
	return add_item(p, start);
}

static int
add_marker(struct pairing *p, size_t row)
{
	const int64_t index = value_at(p, FF_MARKER_PAYLOAD, row);
	const struct pt_firefox_payload *payload =
	    index == PT_FIREFOX_NULL ? NULL : &p->profile->payloads[index];
	struct pt_error *e = p->tables.e;
	struct pt_str name;
	struct marker m;

	if (payload != NULL && payload->is_not_call) {
		p->profile->left_out[FF_OTHER_MARKERS]++;
		return 0;
	}
	if (!read_times(p, row, payload, &m)) {
		p->profile->left_out[FF_BAD_MARKERS]++;
		return 0;
	}
	if (pt_firefox_string(&p->tables, FF_MARKER_NAME, row, &name) == -1 ||
	    pt_firefox_shift(p->profile, p->shift, &m.start, e) == -1 ||
	    pt_firefox_shift(p->profile, p->shift, &m.end, e) == -1)
		return -1;
	m.name = pt_add_string(p->d->section, name);
	if (m.name > PT_SPAN_MAX_NAME)
		return pt_fail(e, "%s: too many names", p->d->in->name);
	m.labels = labels_of(p, row, payload);
	if (m.start != PT_FIREFOX_NULL)
		pt_firefox_widen(&p->period, m.start);
	if (m.end != PT_FIREFOX_NULL)
		pt_firefox_widen(&p->period, m.end);
	if (m.phase == FF_INTERVAL_START)
		return open_marker(p, m);
	return m.phase == FF_INTERVAL_END ? close_marker(p, &m) :
					    add_item(p, &m);
}

/* Give the markers that lack a start or an end that of the period. */
static int
complete(struct pairing *p, struct pt_firefox_period period)
{
	for (size_t i = p->nstarts; i-- > 0;) {
		struct marker *m = &p->starts[i];

		p->open->at[m->name] = 0;
		if (m->end != PT_FIREFOX_NULL)
			continue;
		m->end = PT_MAX(m->start, period.last);
		if (add_item(p, m) == -1)
			return -1;
	}
	for (size_t i = 0; i < p->list->count; i++) {
		struct pt_span_item *x = &p->list->items[i];

		if (x->time == PT_FIREFOX_NULL)
			x->time = PT_MIN(x->end, period.first);
	}
	return 0;
}

int
pt_firefox_pair_markers(struct pt_firefox_profile *profile,
    struct pt_firefox_thread *thread, struct pt_firefox_period sampled,
    struct pt_ids *open, struct pt_span_list *list, struct pt_error *e)
{
	const size_t count = thread->tables.columns[FF_MARKER_NAME].count;
	struct pairing p = {.profile = profile,
	    .d = profile->j.d,
	    .shift = thread->shift,
	    .open = open,
	    .list = list,
	    .period = PT_FIREFOX_NO_PERIOD};
	int status = 0;

	/* DevTools moved the samples to a new origin, but not the markers. */
	if (profile->from_devtools) {
		profile->left_out[FF_DEVTOOLS_MARKERS] += count;
		return 0;
	}
	pt_firefox_stacks_open(&p.tables, profile, thread, e);
	for (size_t row = 0; row < count && status == 0; row++)
		status = add_marker(&p, row);
	if (status == 0)
		status = complete(
		    &p, sampled.first <= sampled.last ? sampled : p.period);
	pt_span_list_reverse(list);
	pt_firefox_stacks_close(&p.tables);
	free(p.starts);
	return status;
}
