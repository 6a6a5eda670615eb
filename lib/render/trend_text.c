#include "render/trend_text.h"

#include "base/text.h"
#include "render/runs_text.h"
#include "render/verdict.h"

#define NAME_BYTES 200
#define NAMED_RENAMES 5

const char *
pt_trend_axis(const struct pt_trend *t)
{
	const struct pt_runs_opts *o = &t->runs->opts;

	return o->group_by == PT_GROUP_BY_LABEL ? o->label :
	    o->group_by == PT_GROUP_BY_FRAME    ? "frame" :
						  "file";
}

static void
add_point(struct pt_buf *text, const struct pt_trend *t, const char *lead,
    size_t point)
{
	struct pt_short room;

	pt_buf_add(text, pt_cstr(lead));
	pt_sanitize(text,
	    pt_utf8_cut(pt_trend_point_name(t, point, &room), NAME_BYTES));
}

void
pt_trend_title(struct pt_buf *text, const struct pt_trend *t)
{
	size_t least = SIZE_MAX, most = 0;

	pt_runs_describe(text, t->runs);
	if (t->runs->opts.group_by == PT_GROUP_BY_FRAME) {
		pt_buf_printf(text, ", over %s frame%s of ",
		    pt_human_count(t->npoints).text, pt_plural(t->npoints));
		pt_sanitize(
		    text, pt_utf8_cut(pt_buf_str(&t->runs->loop), NAME_BYTES));
		if (t->points[0].count > 1)
			pt_buf_printf(
			    text, ", medians of %zu runs", t->points[0].count);
		pt_buf_char(text, '\n');
		return;
	}
	for (size_t i = 0; i < t->npoints; i++) {
		least = PT_MIN(least, t->points[i].count);
		most = PT_MAX(most, t->points[i].count);
	}
	pt_buf_printf(text, " over %s: %s point%s of ", pt_trend_axis(t),
	    pt_human_count(t->npoints).text, pt_plural(t->npoints));
	if (least < most)
		pt_buf_printf(text, "%zu to ", least);
	pt_buf_printf(text, "%zu run%s", most, pt_plural(most));
	add_point(text, t, ", from ", 0);
	add_point(text, t, " to ", t->npoints - 1);
	pt_buf_char(text, '\n');
}

void
pt_trend_change_text(struct pt_buf *text, const struct pt_trend *t,
    const struct pt_trend_change *c)
{
	add_point(
	    text, t, c->kind == PT_STEP ? "step at " : "drift from ", c->at);
	if (c->kind == PT_DRIFT)
		add_point(text, t, " to ", c->end - 1);
	pt_buf_printf(text, ": %s to %s (%s)\n",
	    pt_runs_amount(t->runs, c->before, false).text,
	    pt_runs_amount(t->runs, c->after, false).text,
	    pt_human_change(c->before, c->after).text);
}

void
pt_trend_headline(struct pt_buf *text, const struct pt_trend *t)
{
	if (t->failed > 0)
		pt_buf_printf(text,
		    "The gate fails: %zu rise%s of more than %g%% still stand%s at the last point.\n",
		    t->failed, pt_plural(t->failed), t->policy.fail_above,
		    t->failed == 1 ? "s" : "");
	else if (pt_trend_is_gate(t))
		pt_buf_printf(text,
		    "The gate passes: no rise of more than %g%% stands in the %zu row%s tested.\n",
		    t->policy.fail_above, t->ntested, pt_plural(t->ntested));
	else if (t->nchanges == 0 && t->needed > 0)
		pt_buf_printf(text,
		    "No significant change in the %zu row%s tested.\n",
		    t->ntested, pt_plural(t->ntested));
}

static void
add_renames(struct pt_buf *text, const struct pt_trend *t)
{
	size_t count = 0;

	for (uint32_t row = 1; row < t->former.cap; row++) {
		if (t->former.at[row] == 0 || count++ >= NAMED_RENAMES)
			continue;
		pt_sentence_name(text, t->runs, row);
		pt_buf_printf(text, " takes the place of ");
		pt_sentence_name(text, t->runs, t->former.at[row]);
		pt_buf_printf(text, ", so they are tested as one row.\n");
	}
	if (count > NAMED_RENAMES)
		pt_buf_printf(text, "In all, %s rows seem to be renamed.\n",
		    pt_human_count(count).text);
}

void
pt_trend_caveat(struct pt_buf *text, const struct pt_trend *t)
{
	add_renames(text, t);
	if (t->needed == 0)
		pt_buf_printf(text,
		    "There are too few points to tell a change from noise: %zu, with %zu run%s in all. Add points or runs.\n",
		    t->npoints, t->runs->count, pt_plural(t->runs->count));
	else if (t->needed > 1 && t->runs->opts.group_by != PT_GROUP_BY_FRAME)
		pt_buf_printf(text,
		    "With so few runs a point, a change is found only once it has lasted %zu points.\n",
		    t->needed);
}
