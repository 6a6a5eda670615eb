/*
 * The reader shares the section, and may still look up a metric by its old
 * name. So until the section ends, the new names are in place only during each
 * call of the next sink.
 */
#include "transform/rename_metric.h"

#include <stdlib.h>

#include "transform/stage.h"

struct rename_metric {
	struct pt_stage stage;
	struct pt_metric_renames *renames;
	size_t known_metrics;
	struct pt_str old_default; /* p is NULL unless the attr was changed */
};

int
pt_metric_renames_init(struct pt_metric_renames *r,
    const struct pt_texts *texts, struct pt_error *e)
{
	if ((r->at = calloc(texts->count + 1, sizeof(*r->at))) == NULL)
		return pt_nomem(e);
	for (; r->count < texts->count; r->count++) {
		struct pt_metric_rename *rename = &r->at[r->count];

		rename->to = pt_cstr(texts->at[r->count]);
		pt_str_split(&rename->to, '=', &rename->from);
		if (rename->from.len == 0 || rename->to.len == 0)
			return pt_fatal(e,
			    "--rename-metric: '%s' is not OLD=NEW",
			    texts->at[r->count]);
		for (size_t i = 0; i < r->count; i++)
			if (pt_str_equal(r->at[i].from, rename->from))
				return pt_fatal(e,
				    "--rename-metric: %.*s is given two names",
				    PT_STR_ARG(rename->from));
	}
	return 0;
}

void
pt_metric_renames_warn(
    const struct pt_metric_renames *r, const struct pt_diag *diag)
{
	for (size_t i = 0; i < r->count; i++)
		if (!r->at[i].used)
			pt_warn(diag,
			    "--rename-metric: no input has the metric '%.*s'",
			    PT_STR_ARG(r->at[i].from));
}

static void
find_columns(struct pt_metric_renames *r, struct pt_section *s)
{
	for (struct pt_metric_rename *at = r->at; at < r->at + r->count; at++) {
		if ((at->column = pt_find_metric(s, at->from)) == -1)
			continue;
		at->used = true;
		at->from_id = s->metrics[at->column].name;
		at->to_id = pt_add_string(s, at->to);
	}
}

/* Fail if two columns would have one name. */
static int
check_distinct(const struct pt_metric_renames *r, const struct pt_section *s,
    struct pt_error *e)
{
	for (const struct pt_metric_rename *at = r->at; at < r->at + r->count;
	     at++)
		for (int i = 0; at->column != -1 && i < (int)s->nmetrics; i++)
			if (i != at->column && s->metrics[i].name == at->to_id)
				return pt_fatal(e,
				    "%s: cannot rename %.*s: it has a metric %.*s already",
				    pt_section_source(s), PT_STR_ARG(at->from),
				    PT_STR_ARG(at->to));
	return pt_stage_check(s, e);
}

/* If the attr names a renamed metric, change it and return the old value. */
static struct pt_str
rename_attr(
    const struct pt_metric_renames *r, struct pt_section *s, const char *key)
{
	const struct pt_str old = pt_section_get(s, key);

	for (size_t i = 0; i < r->count; i++) {
		if (r->at[i].column != -1 && pt_str_equal(old, r->at[i].from)) {
			pt_section_set(s, key, r->at[i].to);
			return old;
		}
	}
	return pt_str(NULL, 0);
}

static int
apply_names(struct rename_metric *m, struct pt_section *s, struct pt_error *e)
{
	struct pt_metric_renames *r = m->renames;
	const bool changed = m->known_metrics != s->nmetrics;

	if (changed)
		find_columns(r, s);
	m->known_metrics = s->nmetrics;
	for (size_t i = 0; i < r->count; i++)
		if (r->at[i].column != -1)
			s->metrics[r->at[i].column].name = r->at[i].to_id;
	m->old_default = rename_attr(r, s, PT_ATTR_DEFAULT);
	return changed ? check_distinct(r, s, e) : 0;
}

/* Put the old names back, and return the status. */
static int
restore_names(struct rename_metric *m, struct pt_section *s, int status)
{
	const struct pt_metric_renames *r = m->renames;

	for (size_t i = 0; i < r->count; i++)
		if (r->at[i].column != -1)
			s->metrics[r->at[i].column].name = r->at[i].from_id;
	if (m->old_default.p != NULL)
		pt_section_set(s, PT_ATTR_DEFAULT, m->old_default);
	return status;
}

static int
metric_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct rename_metric *m = (struct rename_metric *)sink;

	m->known_metrics = SIZE_MAX;
	if (apply_names(m, s, e) == -1)
		return -1;
	return restore_names(m, s, pt_stage_begin(sink, s, e));
}

static int
metric_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct rename_metric *m = (struct rename_metric *)sink;

	if (apply_names(m, s, e) == -1)
		return -1;
	return restore_names(
	    m, s, pt_sink_samples(m->stage.next, s, samples, count, e));
}

static int
metric_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct rename_metric *m = (struct rename_metric *)sink;

	if (apply_names(m, s, e) == -1)
		return -1;
	return restore_names(m, s, pt_stage_event(sink, s, event, e));
}

static int
metric_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct rename_metric *m = (struct rename_metric *)sink;

	if (apply_names(m, s, e) == -1)
		return -1;
	rename_attr(m->renames, s, PT_ATTR_PERIOD_TYPE);
	return pt_stage_end(sink, s, e);
}

struct pt_sink *
pt_rename_metric_stage(
    struct pt_metric_renames *renames, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = metric_begin,
	    .samples = metric_samples,
	    .event = metric_event,
	    .end = metric_end,
	    .finish = pt_stage_finish,
	    .free = pt_stage_free};
	struct rename_metric *m = pt_stage_new(&ops, sizeof(*m), next, e);

	if (m == NULL)
		return NULL;
	m->renames = renames;
	return &m->stage.sink;
}
