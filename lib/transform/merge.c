#include "transform/merge.h"

#include <stdlib.h>

#include "model/aggregate.h"
#include "model/merge_attrs.h"
#include "transform/merge_match.h"

struct pt_merge {
	struct pt_sink sink;
	struct pt_section *section;
	struct pt_merge_match match;
	struct pt_merge_attrs attrs;
	struct pt_aggregate aggregate;
	struct pt_strings extras; /* lowercase lines, each once */
	struct pt_ids origins;    /* by column: the first input that had it */
};

static int
merge_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_merge *m = (struct pt_merge *)sink;

	(void)e;
	pt_merge_match_begin(&m->match, s);
	return 0;
}

static int
match_column(struct pt_merge *m, const struct pt_section *s, struct pt_error *e)
{
	const uint32_t known = (uint32_t)m->section->nmetrics;

	if (pt_import_next_metric(&m->match.import, e) == -1)
		return -1;
	if (m->section->nmetrics > known &&
	    pt_ids_set(&m->origins, known,
		pt_add_string(m->section, pt_cstr(pt_section_source(s)))) == -1)
		return pt_nomem(e);
	return 0;
}

static int
match_columns(
    struct pt_merge *m, const struct pt_section *s, struct pt_error *e)
{
	while (m->match.import.ncolumns < s->nmetrics)
		if (match_column(m, s, e) == -1)
			return -1;
	return 0;
}

static int
fail_in_merging(const struct pt_section *s, struct pt_error *e)
{
	return pt_fail_in(e, "%s: the merge so far", pt_section_source(s));
}

static int
merge_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_merge *m = (struct pt_merge *)sink;

	if (match_columns(m, s, e) == -1 ||
	    pt_import_values(&m->match.import, samples, count, e) == -1)
		return -1;
	pt_merge_match_samples(&m->match, samples, count);
	if (pt_aggregate_add(
		&m->aggregate, m->section, samples, count, false, e) == -1)
		return fail_in_merging(s, e);
	return 0;
}

static int
merge_forget_nodes(
    struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	(void)s, (void)e;
	pt_ids_free(&((struct pt_merge *)sink)->match.import.nodes);
	return 0;
}

static int
merge_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_merge *m = (struct pt_merge *)sink;
	uint32_t known = m->extras.count, id;

	if (event->kind != PT_EXTRA)
		return 0;
	if (pt_strings_add(&m->extras, event->text, &id) == -1)
		return pt_nomem(e);
	if (id > known)
		pt_section_charge(m->section, event->text.len + sizeof(*event));
	return pt_section_check(m->section, e) == -1 ? fail_in_merging(s, e) :
						       0;
}

static int
merge_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_merge *m = (struct pt_merge *)sink;

	if (match_columns(m, s, e) == -1)
		return -1;
	pt_import_totals(&m->match.import);
	pt_merge_match_begin(&m->match, NULL);
	if (pt_merge_attrs_add(&m->attrs, s, e) == -1)
		return fail_in_merging(s, e);
	return 0;
}

static int
settle(struct pt_merge *m, struct pt_error *e)
{
	pt_merge_match_finish(&m->match);
	m->section->summed = true;
	pt_merge_attrs_put(&m->attrs, m->section);
	if (pt_aggregate_close(&m->aggregate, m->section, e) == -1 ||
	    pt_section_check(m->section, e) == -1)
		return pt_fail_in(e, "the merge");
	return 0;
}

/* All that comes between the section's begin and its end. */
static int
push_records(struct pt_merge *m, struct pt_sink *to, struct pt_error *e)
{
	struct pt_event event = {
	    .kind = PT_EXTRA, .time = PT_NO_TIME, .duration = PT_NO_TIME};
	struct pt_sample batch[PT_BATCH];

	for (uint32_t id = 1; id <= m->extras.count; id++) {
		event.text = m->extras.at[id];
		if (pt_sink_event(to, m->section, &event, e) == -1)
			return -1;
	}
	for (uint32_t row = 1; row <= m->aggregate.count;) {
		size_t count = 0;

		while (count < PT_BATCH && row <= m->aggregate.count)
			batch[count++] =
			    pt_aggregate_sample(&m->aggregate, row++);
		if (pt_sink_samples(to, m->section, batch, count, e) == -1)
			return -1;
	}
	pt_aggregate_free(&m->aggregate);
	return 0;
}

/* An error about a metric names the input that brought it. */
static int
absorb_columns(struct pt_merge *m, struct pt_merge *later, struct pt_error *e)
{
	struct pt_section *s = later->section;
	const struct pt_str source = pt_section_get(s, PT_ATTR_SOURCE);

	while (m->match.import.ncolumns < s->nmetrics) {
		pt_section_set(s, PT_ATTR_SOURCE,
		    pt_string(s, later->origins.at[m->match.import.ncolumns]));
		if (match_column(m, s, e) == -1)
			return -1;
	}
	pt_section_set(s, PT_ATTR_SOURCE, source);
	return 0;
}

int
pt_merge_absorb(struct pt_merge *m, struct pt_merge *later, struct pt_error *e)
{
	const struct pt_strings *defaults = &later->attrs.defaults;
	uint32_t id;

	if (settle(later, e) == -1 ||
	    merge_begin(&m->sink, later->section, e) == -1 ||
	    absorb_columns(m, later, e) == -1 ||
	    push_records(later, &m->sink, e) == -1 ||
	    (later->attrs.any && merge_end(&m->sink, later->section, e) == -1))
		return -1;
	for (uint32_t i = 1; i <= defaults->count; i++)
		if (pt_strings_add(&m->attrs.defaults, defaults->at[i], &id) ==
		    -1)
			return pt_nomem(e);
	return 0;
}

int
pt_merge_write(struct pt_merge *m, struct pt_sink *to, struct pt_error *e)
{
	if (settle(m, e) == -1 ||
	    pt_aggregate_check(&m->aggregate, m->section, e) == -1 ||
	    pt_sink_begin(to, m->section, e) == -1 ||
	    push_records(m, to, e) == -1 ||
	    pt_sink_end(to, m->section, e) == -1)
		return -1;
	return pt_sink_finish(to, e);
}

void
pt_merge_mark_incomplete(struct pt_merge *m)
{
	m->attrs.incomplete = true;
}

size_t
pt_merge_bytes(const struct pt_merge *m)
{
	return m->section->bytes;
}

void
pt_merge_warn_defaults(const struct pt_merge *m, const struct pt_diag *diag)
{
	const struct pt_strings *names = &m->attrs.defaults;

	if (names->count > 1)
		pt_warn(diag,
		    "the inputs' default metrics differ (%.*s, %.*s%s); all are kept, and the first is the default unless -m names another",
		    PT_STR_ARG(names->at[1]), PT_STR_ARG(names->at[2]),
		    names->count > 2 ? ", ..." : "");
}

struct pt_sink *
pt_merge_sink(struct pt_merge *m)
{
	return &m->sink;
}

const struct pt_merge_opts *
pt_merge_opts_of(const struct pt_merge *m)
{
	return m->match.opts;
}

static void
merge_free(struct pt_sink *sink)
{
	struct pt_merge *m = (struct pt_merge *)sink;

	pt_merge_match_close(&m->match);
	pt_merge_attrs_free(&m->attrs);
	pt_aggregate_free(&m->aggregate);
	pt_strings_free(&m->extras);
	pt_ids_free(&m->origins);
	pt_section_free(m->section);
	free(m);
}

void
pt_merge_free(struct pt_merge *m)
{
	if (m != NULL)
		merge_free(&m->sink);
}

struct pt_merge *
pt_merge_new(const struct pt_merge_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = merge_begin,
	    .samples = merge_samples,
	    .event = merge_event,
	    .end = merge_end,
	    .free = merge_free,
	    .forget_nodes = merge_forget_nodes,
	    .accepts_equal_frames = true};
	struct pt_merge *m = pt_sink_new(&ops, sizeof(*m), e);

	if (m == NULL)
		return NULL;
	if ((m->section = pt_section_new(opts->max_memory, e)) == NULL) {
		free(m);
		return NULL;
	}
	pt_merge_match_open(&m->match, opts, m->section);
	return m;
}
