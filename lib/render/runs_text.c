#include "render/runs_text.h"

#include <math.h>
#include <stdio.h>

#include "analysis/spread.h"
#include "render/heading.h"

static bool
has_merge(const struct pt_runs *r)
{
	return r->choice.overview.runs > r->count;
}

void
pt_runs_describe(struct pt_buf *text, const struct pt_runs *r)
{
	const struct pt_runs_opts *o = &r->opts;

	pt_buf_printf(text, "%s %.*s",
	    o->stat != PT_STAT_NONE ? pt_span_stat_name(o->stat) :
		o->total            ? "total" :
				      "self",
	    PT_STR_ARG(pt_runs_metric(r)));
	if (o->stat != PT_STAT_NONE)
		pt_buf_printf(text, " of spans");
	else if (o->per == PT_OVER_SECONDS)
		pt_buf_printf(text, " per second");
	else if (o->per == PT_OVER_WHOLE)
		pt_buf_printf(text, " as a share");
	else if (o->per == PT_OVER_FRAMES || o->group_by == PT_GROUP_BY_FRAME)
		pt_buf_printf(text, " per frame");
	else if (has_merge(r))
		pt_buf_printf(text, " per run");
}

static struct pt_short
human_count(const struct pt_runs *r, pt_weight w)
{
	const bool small =
	    pt_runs_busy(r, 0, r->opts.per) < pt_weight_of(100) &&
	    (r->opts.per != PT_OVER_RUNS || has_merge(r) ||
		w % (PT_WEIGHT_ONE / 10) != 0);
	const pt_weight step = PT_WEIGHT_ONE / (small ? 1000 : 10);
	struct pt_short s;

	if (r->count == 2 && !has_merge(r) && r->opts.per == PT_OVER_RUNS)
		return pt_human(w, PT_UNIT_COUNT);
	/* A last digit keeps the zeros before it, and is then cut off. */
	w = pt_scale(w, (struct pt_ratio){1, step}) * step;
	s = pt_human(w + (w < 0 ? -1 : 1), PT_UNIT_COUNT);
	s.text[strlen(s.text) - (small ? 3 : 5)] = '\0';
	return s;
}

struct pt_short
pt_runs_amount(const struct pt_runs *r, pt_weight w, bool sign)
{
	struct pt_short s;

	if (r->opts.per == PT_OVER_WHOLE)
		snprintf(s.text, sizeof(s.text), "%.2f%%", pt_weight_real(w));
	else if (pt_runs_unit(r) == PT_UNIT_COUNT && pt_weight_fits(w))
		s = human_count(r, w);
	else
		s = pt_human(w, pt_runs_unit(r));
	if (sign && w > 0) {
		memmove(s.text + 1, s.text, sizeof(s.text) - 1);
		s.text[0] = '+';
	}
	return s;
}

struct pt_short
pt_human_change(pt_weight before, pt_weight after)
{
	const double change = pt_change_percent(before, after);
	struct pt_short s = {"from 0"};

	if (isfinite(change))
		snprintf(s.text, sizeof(s.text),
		    change == 0 ? "%.0f%%" : "%+.1f%%", change);
	return s;
}

struct pt_table *
pt_runs_table(const struct pt_report *report, const struct pt_runs *r,
    const struct pt_column *fixed, size_t count, struct pt_column *room,
    struct pt_error *e)
{
	const struct pt_by *by = r->opts.by;

	for (size_t i = 0; i < by->count; i++)
		room[i] =
		    (struct pt_column){by->at[i].name, NULL, PT_COLUMN_LEFT};
	room[by->count - 1] = (struct pt_column){
	    "name", by->at[by->count - 1].name, PT_COLUMN_STRETCH};
	memcpy(room + by->count, fixed, count * sizeof(*fixed));
	return pt_table_of_metric(report, room, by->count + count,
	    pt_runs_metric(r), pt_runs_unit(r), e);
}

void
pt_runs_notes(struct pt_table *t, const struct pt_runs *r)
{
	if (r->by_event)
		pt_table_line(t, PT_DIM,
		    "the captures were sampled at different rates, so this is %.*s and not samples",
		    PT_STR_ARG(pt_runs_metric(r)));
	if (r->ignore != NULL && r->opts.stat == PT_STAT_NONE)
		pt_table_line(t, PT_DIM,
		    "the whole leaves out the ignored rows: %s",
		    r->opts.ignore);
	pt_table_notes(
	    t, &r->choice.overview, pt_runs_metric(r), PT_HEADING_NO_EXTENT);
}

void
pt_runs_more(struct pt_table *t, const struct pt_report *report, size_t count,
    const char *noun, const char *rest)
{
	if (report->style != PT_MARKDOWN)
		pt_table_more(t, count, noun, "%s", rest);
	else if (count > 0)
		pt_table_line(t, PT_DIM, "%s more %s%s%s",
		    pt_human_count(count).text, noun, pt_plural(count), rest);
}

void
pt_table_lines(struct pt_table *t, enum pt_color color, struct pt_buf *text)
{
	struct pt_str rest = pt_buf_str(text), line;

	while (pt_str_split(&rest, '\n', &line) && line.len > 0)
		pt_table_line(t, color, "%.*s", (int)line.len, line.p);
	pt_table_free_text(t, text);
}

void
pt_runs_key_cells(
    struct pt_table *t, const struct pt_runs *r, size_t row, bool bold)
{
	for (size_t key = 0; key < r->opts.by->count; key++) {
		pt_table_color(t, bold ? PT_BOLD : PT_PLAIN);
		pt_table_text(t, pt_runs_key(r, row, key));
	}
}

void
pt_runs_amount_cell(
    struct pt_table *t, const struct pt_runs *r, pt_weight w, bool sign)
{
	char bare[PT_NUMBER_MAX];

	if (!pt_weight_fits(w)) {
		pt_table_amount(t, w, PT_UNIT_COUNT);
		return;
	}
	*pt_put_weight(bare, w) = '\0';
	pt_table_number(t, pt_runs_amount(r, w, sign).text, bare);
}

void
pt_change_cell(struct pt_table *t, const struct pt_report *report,
    pt_weight before, pt_weight after)
{
	const double change = pt_change_percent(before, after);
	char bare[64];

	snprintf(bare, sizeof(bare), "%.2f", change);
	if (pt_report_is_human(report) || isfinite(change))
		pt_table_number(t, pt_human_change(before, after).text, bare);
	else
		pt_table_blank(t);
}

void
pt_chance_cell(struct pt_table *t, double p)
{
	char human[32] = "<0.001", bare[32];

	if (p >= 0.001)
		snprintf(human, sizeof(human), "%.3f", p);
	snprintf(bare, sizeof(bare), "%.6g", p);
	pt_table_number(t, human, bare);
}

int
pt_trouble_comment_write(
    const struct pt_report *report, const char *trouble, struct pt_error *e)
{
	static const struct pt_column none = {"name", NULL, 0};
	struct pt_table *t = pt_table_new(report, &none, 1, e);

	if (t == NULL)
		return -1;
	pt_table_line(t, PT_BOLD, "The gate could not decide.");
	pt_table_line(t, PT_PLAIN, "%s", trouble);
	return pt_table_end(t, e);
}
