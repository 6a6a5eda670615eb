#include "model/metric_choice.h"

#include <inttypes.h>

#include "model/loss.h"

void
pt_metric_choice_begin(struct pt_metric_choice *p)
{
	p->column = p->calls_column = -1;
	p->known_metrics = 0;
	p->must_be_empty = false;
}

static int
note_choices(
    struct pt_metric_choice *p, const struct pt_section *s, struct pt_error *e)
{
	uint32_t id;

	for (size_t i = p->known_metrics; i < s->nmetrics; i++)
		if (pt_strings_add(&p->choices,
			pt_string(s, s->metrics[i].name), &id) == -1)
			return pt_nomem(e);
	p->known_metrics = s->nmetrics;
	return 0;
}

/* Add "; choose with -m from: ..." to the error. */
static int
list_choices(const struct pt_metric_choice *p, struct pt_error *e)
{
	struct pt_buf text = {0};

	pt_buf_printf(&text, "%s", e->text);
	for (uint32_t id = 1; id <= p->choices.count; id++)
		pt_buf_printf(&text, "%s%.*s",
		    id == 1 ? "; choose with -m from: " : ", ",
		    PT_STR_ARG(p->choices.at[id]));
	pt_fatal(e, "%s", pt_buf_cstr(&text));
	pt_buf_free(&text);
	return -1;
}

static int
defaults_differ(const struct pt_metric_choice *p, const struct pt_section *s,
    struct pt_error *e)
{
	pt_fatal(e,
	    "%s: its default metric is %.*s, but an earlier one is %.*s",
	    pt_section_source(s), PT_STR_ARG(pt_default_metric(s)),
	    PT_STR_ARG(pt_buf_str(&p->name)));
	return list_choices(p, e);
}

static int
settle_name(
    struct pt_metric_choice *p, const struct pt_section *s, struct pt_error *e)
{
	struct pt_str name =
	    p->wanted != NULL ? pt_cstr(p->wanted) : pt_default_metric(s);

	if (name.p == NULL)
		return 0;
	if (!p->named)
		pt_buf_add(&p->name, name);
	p->named = true;
	if (p->name.failed)
		return pt_nomem(e);
	/*
	 * A profile whose last column is empty defaults to another, but belongs
	 * with those that have data there. Its end tells whether it is empty.
	 */
	p->must_be_empty = !pt_str_equal(name, pt_buf_str(&p->name));
	if (p->must_be_empty &&
	    (s->nmetrics == 0 ||
		pt_find_metric(s, pt_buf_str(&p->name)) !=
		    (int)s->nmetrics - 1))
		return defaults_differ(p, s, e);
	return 0;
}

static int
find_columns(
    struct pt_metric_choice *p, const struct pt_section *s, struct pt_error *e)
{
	enum pt_unit kind;

	if (note_choices(p, s, e) == -1 || settle_name(p, s, e) == -1)
		return -1;
	if ((p->column = pt_find_metric(s, pt_buf_str(&p->name))) == -1)
		return 0;
	kind = s->metrics[p->column].kind;
	if (p->found && kind != p->kind)
		return pt_fatal(e,
		    "%s: the unit of %s is %s, but in an earlier input it is %s; they cannot be added",
		    pt_section_source(s), pt_buf_cstr(&p->name),
		    pt_unit_name(kind), pt_unit_name(p->kind));
	p->found = true;
	p->kind = kind;
	p->calls_column = pt_find_metric(s, PT_STR("calls"));
	p->has_calls |= p->calls_column != -1;
	return 0;
}

int
pt_metric_choice_update(
    struct pt_metric_choice *p, const struct pt_section *s, struct pt_error *e)
{
	return s->nmetrics == p->known_metrics ? 0 : find_columns(p, s, e);
}

int
pt_metric_choice_end(
    struct pt_metric_choice *p, const struct pt_section *s, struct pt_error *e)
{
	uint32_t id;

	if (pt_section_is_loss(s)) {
		p->overview.incomplete = true;
		return 0;
	}
	if (find_columns(p, s, e) == -1)
		return -1;
	if (p->must_be_empty && s->metrics[p->column].total != 0)
		return defaults_differ(p, s, e);
	if (pt_section_runs(s) == 0) {
		p->filtered = true;
		if (p->column != -1)
			p->capture += s->metrics[p->column].total;
		return 0;
	}
	if (p->column != -1) {
		p->capture += s->metrics[p->column].total;
		p->filtered |= pt_section_get(s, PT_ATTR_FILTER).p != NULL;
		return pt_overview_add(&p->overview, s, e);
	}
	if (s->nmetrics > 0 &&
	    pt_strings_add(&p->left_out, pt_cstr(pt_section_source(s)), &id) ==
		-1) {
		return pt_nomem(e);
	}
	return 0;
}

int
pt_metric_choice_finish(struct pt_metric_choice *p, struct pt_error *e)
{
	const uint32_t named = 10;
	const char *name = pt_buf_cstr(&p->name);

	if (!p->found && p->left_out.count > 0) {
		pt_fatal(e, "no input has the metric '%s'", name);
		return list_choices(p, e);
	}
	for (uint32_t id = 1; id <= p->left_out.count && id <= named; id++)
		pt_warn(p->diag, "%s: left out, as it has no metric '%s'",
		    p->left_out.at[id].p, name);
	if (p->left_out.count > named)
		pt_warn(p->diag,
		    "%" PRIu32 " more inputs were left out for the same reason",
		    p->left_out.count - named);
	return 0;
}

void
pt_metric_choice_free(struct pt_metric_choice *p)
{
	pt_buf_free(&p->name);
	pt_overview_free(&p->overview);
	pt_strings_free(&p->choices);
	pt_strings_free(&p->left_out);
}
