/* The first section: what the others show, in a few plain sentences. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/heading.h"
#include "render/html/sections.h"
#include "render/runs_text.h"
#include "render/trend_text.h"
#include "render/verdict.h"

/* The most failures, changes or causes that are named. */
#define NAMED 3

static void
put_row_name(struct pt_page *p, const struct pt_runs *runs, size_t row)
{
	struct pt_buf name = {0};

	pt_runs_row_name(runs, row, &name);
	if (row == PT_WHOLE_ROW)
		PT_PUT(p, "The whole profile");
	else
		pt_page_name(p, pt_buf_str(&name));
	p->html.failed |= name.failed;
	pt_buf_free(&name);
}

/* An amount, with the metric's name if that is its only unit. */
static void
put_amount(struct pt_page *p, const struct pt_runs *runs, pt_weight amount)
{
	const struct pt_runs_opts *o = &runs->opts;

	PT_PUT(p, "<b>%s</b>", pt_runs_amount(runs, amount, false).text);
	if (pt_runs_unit(runs) == PT_UNIT_COUNT && o->per != PT_OVER_WHOLE) {
		PT_PUT(p, " ");
		pt_page_text(p, pt_runs_metric(runs));
	}
	if (o->stat != PT_STAT_NONE)
		PT_PUT(
		    p, " as the %s of its calls", pt_span_stat_name(o->stat));
	else if (o->per == PT_OVER_WHOLE)
		PT_PUT(p, " of the whole");
	else if (o->per == PT_OVER_SECONDS)
		PT_PUT(p, " per second");
	else if (o->per == PT_OVER_FRAMES || o->group_by == PT_GROUP_BY_FRAME)
		PT_PUT(p, " per frame");
	else
		PT_PUT(p, " per run");
}

/* " rose from 10 ms to 12 ms per run (+20.0%)" */
static void
put_movement(struct pt_page *p, const struct pt_runs *runs, pt_weight before,
    pt_weight after)
{
	if (before == after)
		PT_PUT(p, " stayed at ");
	else
		PT_PUT(p, " %s from %s to ", after > before ? "rose" : "fell",
		    pt_runs_amount(runs, before, false).text);
	put_amount(p, runs, after);
	if (before != 0 && before != after)
		PT_PUT(p, " (%s)", pt_human_change(before, after).text);
}

static void
put_gate_verdict(struct pt_page *p)
{
	const struct pt_gate *gate = p->content->gate;
	struct pt_buf text = {0};

	if (p->content->undecided != NULL) {
		PT_PUT(p,
		    "<div class=\"verdict unsure\"><p>The gate could not decide.</p>\n");
		pt_buf_add(&text, pt_cstr(p->content->undecided));
		pt_page_sentences(p, "<p>The reason: ", &text, "</p>");
	} else {
		PT_PUT(p, "<div class=\"verdict %s\">",
		    pt_gate_failures(gate) > 0 ? "bad" : "good");
		pt_verdict_headline(&text, gate);
		pt_verdict_caveats(&text, gate);
		if (!pt_compare_has_several(gate->compare))
			pt_buf_printf(&text, PT_NO_STATISTICS "\n");
		pt_page_sentences(p, "<p>", &text, "</p>");
	}
	PT_PUT(p,
	    "<p>The gate is an automatic check: it fails if a function, or the whole program, costs more in the new runs than in the base runs.</p></div>\n");
}

static void
put_trend_verdict(struct pt_page *p)
{
	const struct pt_trend *t = p->content->trend;
	struct pt_buf text = {0};

	PT_PUT(p, "<div class=\"verdict %s\">", t->failed > 0 ? "bad" : "good");
	pt_trend_headline(&text, t);
	pt_page_sentences(p, "<p>", &text, "</p>");
	PT_PUT(p,
	    "<p>The gate is an automatic check: it fails if a cost has risen and has not come down again.</p></div>\n");
}

static void
put_compared_row(
    struct pt_page *p, size_t row, const char *tone, const char *topic)
{
	const struct pt_gate *gate = p->content->gate;
	const bool by_total = gate->rows[row].outcome == PT_FAILED_BY_TOTAL;
	struct pt_spread sides[PT_SIDES];

	pt_compare_spread(gate->compare, row,
	    by_total ? PT_MEASURE_TOTAL : PT_MEASURE_VALUE, sides, NULL);
	pt_page_start_finding(p, tone, "comparison", topic);
	put_row_name(p, gate->compare->runs, row);
	PT_PUT(p, "%s", by_total ? ", with all that it calls," : "");
	put_movement(p, gate->compare->runs, sides[PT_BASE].median,
	    sides[PT_NEW].median);
	PT_PUT(p, "%s.",
	    gate->rows[row].outcome == PT_WITHIN_NOISE ?
		", which is within the noise between runs" :
		"");
	pt_page_end_finding(p);
}

static int
put_comparison(struct pt_page *p)
{
	const struct pt_gate *gate = p->content->gate;
	const struct pt_compare *c = gate->compare;
	uint32_t *order = pt_compare_order(c, p->e);
	size_t named = 0;

	if (order == NULL)
		return -1;
	for (size_t i = 0; i + 1 < c->count && named < NAMED; i++) {
		if (pt_gate_row_failed(&gate->rows[order[i]])) {
			put_compared_row(p, order[i], "bad", "Regression");
			named++;
		}
	}
	if (named == 0 && c->count > 1 &&
	    pt_compare_delta(&c->rows[order[0]]) != 0)
		put_compared_row(p, order[0], "", "Largest change");
	if (pt_runs_can_test_whole(c->runs))
		put_compared_row(p, PT_WHOLE_ROW,
		    pt_gate_row_failed(&gate->rows[PT_WHOLE_ROW]) ? "bad" : "",
		    "Overall");
	free(order);
	return 0;
}

static void
put_point(struct pt_page *p, const char *lead, size_t point)
{
	const struct pt_trend *t = p->content->trend;
	struct pt_short room;

	PT_PUT(p, "%s", lead);
	pt_page_text(p, pt_cstr(pt_trend_axis(t)));
	PT_PUT(p, " ");
	pt_page_text(p, pt_trend_point_name(t, point, &room));
}

static void
put_trends(struct pt_page *p)
{
	const struct pt_trend *t = p->content->trend;
	struct pt_buf text = {0};

	for (size_t i = 0; i < PT_MIN(t->nchanges, NAMED); i++) {
		const struct pt_trend_change *c = &t->changes[i];
		const bool rose = c->after > c->before;

		pt_page_start_finding(p,
		    !rose         ? "good" :
			c->stands ? "bad" :
				    "",
		    "trends", "Trend");
		put_row_name(p, t->runs, c->row);
		PT_PUT(p, "%s", c->kind == PT_DRIFT ? " gradually" : "");
		put_movement(p, t->runs, c->before, c->after);
		put_point(p, c->kind == PT_STEP ? " at " : " between ", c->at);
		if (c->kind == PT_DRIFT)
			put_point(p, " and ", c->end - 1);
		PT_PUT(p, "%s.",
		    !rose         ? "" :
			c->stands ? ", and is still up" :
				    ", but came down again");
		pt_page_end_finding(p);
	}
	if (!pt_trend_is_gate(t))
		pt_trend_headline(&text, t);
	if (t->nchanges == 0)
		pt_trend_caveat(&text, t);
	pt_page_sentences(
	    p, "<li><a href=\"#trends\">Trend</a><p>", &text, "</p></li>");
}

static void
put_frame_times(struct pt_page *p)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct pt_summary *times = &f->loops[1].times;
	const bool budgeted = f->opts.budget != PT_NO_TIME;

	pt_page_start_finding(p,
	    !budgeted              ? "" :
		f->over_budget > 0 ? "bad" :
				     "good",
	    "frames", "Frames");
	if (budgeted && f->over_budget > 0)
		PT_PUT(p,
		    "<b>%s of %s frames</b> (%.1f%%) took longer than the budget of %s.",
		    pt_human_count(f->over_budget).text,
		    pt_human_count(f->total).text,
		    pt_percent(f->over_budget, f->total),
		    pt_human_time(f->opts.budget).text);
	else if (budgeted)
		PT_PUT(p, "No frame of %s took longer than the budget of %s.",
		    pt_human_count(f->total).text,
		    pt_human_time(f->opts.budget).text);
	else
		PT_PUT(p, "The program's main loop ran for %s frame%s%s.",
		    pt_human_count(f->total).text, pt_plural(f->total),
		    f->nloops > 1 ? " in all" : "");
	if (f->nloops == 1)
		PT_PUT(p, " A typical frame took %s.",
		    pt_human_time(times->median).text);
	pt_page_end_finding(p);
}

static void
put_slow_frame(struct pt_page *p, size_t index, const char *topic)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct pt_frametime *frame = &f->kept[index];
	struct pt_short id;

	snprintf(id.text, sizeof(id.text), "worst-%zu", index + 1);
	pt_page_start_finding(p, "", id.text, topic);
	PT_PUT(p, "Frame %" PRIu64 " took <b>%s</b>", frame->number,
	    pt_human_time(frame->duration).text);
	pt_page_capture(p, " in ", frame->loop);
	PT_PUT(p, ", %s more than usual. ",
	    pt_human_time(pt_frametime_excess(f, frame)).text);
	pt_page_frame_cause(p, frame);
	if (frame->nmeanwhile > 0 &&
	    f->meanwhile[frame->first_meanwhile].kind == PT_MEANWHILE_WORK) {
		PT_PUT(p, " Meanwhile, the ");
		pt_page_meanwhile(p, &f->meanwhile[frame->first_meanwhile]);
	}
	pt_page_end_finding(p);
}

/* If no function explains the worst frame, add the worst that one does. */
static void
put_slow_frames(struct pt_page *p)
{
	const size_t count = pt_page_slow_frames(p);
	size_t i = 0;

	if (count > 0)
		put_slow_frame(p, 0, "Worst frame");
	while (i < count &&
	    pt_page_frame_culprit(p, &p->digest->frames->kept[i]) == 0)
		i++;
	if (i > 0 && i < count)
		put_slow_frame(p, i, "Slow frame");
}

static void
put_recurrences(struct pt_page *p)
{
	const struct pt_frametimes *f = p->digest->frames;

	/* Of several captures, those of the first that has any stand for all.
	 */
	for (size_t i = 0; i < PT_MIN(f->nrecurrences, NAMED); i++) {
		const struct pt_recurrence *r = &f->recurrences[i];

		if (r->loop != f->recurrences->loop)
			continue;
		pt_page_start_finding(p, "", "frames", "Regular hitch");
		pt_page_name(p,
		    pt_thread_table_name(
			&f->thread_table, f->paths[r->path].name));
		PT_PUT(p, " slows a frame %s<b>every %s%s</b>, %s times in %s.",
		    r->is_exact ? "" : "about ",
		    (r->frames > 0 ? pt_human_count(r->frames) :
				     pt_human_time(r->time))
			.text,
		    r->frames > 0 ? " frames" : "",
		    pt_human_count(r->count).text,
		    f->nloops > 1 ? "one capture" : "all");
		pt_page_end_finding(p);
	}
}

static void
put_notes(struct pt_page *p)
{
	const struct pt_metric_choice *choice = &p->digest->choice;
	struct pt_buf notes = {0};

	PT_PUT(p, "<p class=\"notes\">");
	if (choice->found) {
		PT_PUT(p, "%s ",
		    p->content->gate != NULL ? "In the new runs, the metric" :
					       "The metric");
		pt_page_name(p, pt_buf_str(&choice->name));
		PT_PUT(p, "%s comes to %s.\n",
		    p->digest->tree.by_thread ? ", summed over all threads," :
						"",
		    pt_metric_total(choice).text);
	}
	pt_heading_notes(&notes, &choice->overview, pt_buf_str(&choice->name),
	    PT_HEADING_STACKS);
	pt_page_sentences(p, "<span>", &notes, "</span>");
	PT_PUT(p, "</p>\n");
}

int
pt_page_findings(struct pt_page *p)
{
	const struct pt_page_content *c = p->content;
	const struct pt_digest *d = p->digest;

	if (c->gate != NULL)
		put_gate_verdict(p);
	else if (c->trend != NULL && pt_trend_is_gate(c->trend))
		put_trend_verdict(p);
	PT_PUT(p, "<ul>\n");
	if (c->damaged > 0 || d->choice.overview.incomplete)
		PT_PUT(p,
		    "<li class=\"bad\"><span>Incomplete</span><p>Part of the input could not be read, so the numbers may be too low.</p></li>\n");
	if (c->gate != NULL && put_comparison(p) == -1)
		return -1;
	if (c->trend != NULL)
		put_trends(p);
	if (p->shows_frames) {
		put_frame_times(p);
		put_slow_frames(p);
		put_recurrences(p);
	}
	if (p->by_self.nrows > 0 && p->by_self.rows[0]->self != 0)
		pt_page_hottest(p);
	else
		PT_PUT(p,
		    "<li><span>No cost</span><p>No function has any cost%s.</p></li>\n",
		    d->choice.filtered ? " after the filters" :
					 " in the input");
	PT_PUT(p, "</ul>\n");
	put_notes(p);
	return 0;
}
