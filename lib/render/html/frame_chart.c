/*
 * Charts of frame times. The bars are an SVG that stretches to any width, and
 * the labels are HTML, so that they keep their size.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/order.h"
#include "model/loop_names.h"
#include "render/frametime.h"
#include "render/html/sections.h"

/* Of several captures, the first charts are in sight and the rest folded away.
 */
#define OPEN_CHARTS 3
#define MOST_CHARTS 32
/* In percent of a chart: links to frames closer than this would overlap. */
#define LINK_WIDTH 2
#define LINK_HEIGHT 11
/* A loop that is only guessed must fill one in so many parts of the capture. */
#define LEAST_LOOP_PARTS 4
#define TABLE_ROWS 20
/* One very long frame must not flatten the rest, so the scale may end lower. */
#define MOST_HEADROOM 4
/* Without a budget, the chart shows the time of a frame at these rates. */
static const unsigned usual_rates[] = {60, 30};

struct chart {
	struct pt_page *page;
	const struct pt_frametimes *frames;
	const struct pt_frametime_loop *loop;
	double top; /* of the scale, in nanoseconds */
};

static double
choose_top(const struct pt_frametime_loop *loop, int64_t budget)
{
	const double limit = budget == PT_NO_TIME ? 0 : (double)budget;
	double mean_bar = 0, usual;

	for (size_t i = 0; i < loop->steps; i++)
		mean_bar += (double)loop->outline[i] / (double)loop->steps;
	usual = fmax(fmax(mean_bar, (double)loop->times.p99), limit);
	return fmax(fmin((double)loop->times.max, MOST_HEADROOM * usual),
	    fmax(1.1 * limit, 1));
}

/* In percent of the chart's height. */
static double
height_of(const struct chart *c, int64_t time)
{
	return fmin(100, 100 * (double)time / c->top);
}

static void
put_bar(const struct chart *c, size_t step)
{
	const uint64_t count = c->loop->times.count, steps = c->loop->steps;
	const uint64_t first = step * count / steps,
		       last = (step + 1) * count / steps - 1;
	const int64_t time = c->loop->outline[step],
		      budget = c->frames->opts.budget;

	PT_PUT(c->page,
	    "<rect%s x=\"%zu\" y=\"%.1f\" width=\"%s\" height=\"100\"><title>",
	    budget != PT_NO_TIME && time > budget ? " class=\"over\"" : "",
	    step, 100 - height_of(c, time), steps > 200 ? "1" : ".8");
	if (first == last)
		PT_PUT(c->page, "Frame %" PRIu64, first);
	else
		PT_PUT(c->page, "The longest of frames %" PRIu64 " to %" PRIu64,
		    first, last);
	PT_PUT(c->page, ": %s</title></rect>\n", pt_human_time(time).text);
}

static void
put_line(
    const struct chart *c, const char *kind, const char *name, int64_t time)
{
	PT_PUT(c->page,
	    "<div class=\"line %s\" style=\"bottom:%.1f%%\"><span>%s %s</span></div>\n",
	    kind, height_of(c, time), name, pt_human_time(time).text);
}

static void
put_lines(const struct chart *c)
{
	const int64_t budget = c->frames->opts.budget;
	/* One, two or five times a power of ten, for two to five lines. */
	const double power = pow(10, floor(log10(fmax(c->top / 2, 1)))),
		     ratio = c->top / 2 / power;
	const double tick = power * (ratio >= 5 ? 5 : ratio >= 2 ? 2 : 1);

	for (int64_t i = 0; (double)i * tick < c->top; i++)
		put_line(c, "axis", "", (int64_t)((double)i * tick));
	/* Where each bar is the longest of many frames, none is typical. */
	if (c->loop->steps < c->loop->times.count)
		put_line(c, "typical", "typical", c->loop->times.median);
	if (budget != PT_NO_TIME) {
		put_line(c, "budget", "budget", budget);
		return;
	}
	for (size_t i = 0; i < PT_COUNT(usual_rates); i++) {
		const int64_t time = 1000000000 / usual_rates[i];
		struct pt_short name;

		snprintf(
		    name.text, sizeof(name.text), "%u fps,", usual_rates[i]);
		if ((double)time < c->top && height_of(c, time) > 15)
			put_line(c, "rate", name.text, time);
	}
}

struct point {
	double x, y; /* in percent */
};

static struct point
top_of_bar(const struct chart *c, const struct pt_frametime *frame)
{
	return (struct point){
	    100 * ((double)frame->number + 0.5) / (double)c->loop->times.count,
	    height_of(c, frame->duration)};
}

/* A link from each of the worst frames to its explanation. */
static void
put_links(const struct chart *c)
{
	const struct pt_frametimes *f = c->frames;

	for (size_t i = 0; i < pt_page_slow_frames(c->page); i++) {
		const struct point at = top_of_bar(c, &f->kept[i]);
		int steps =
		    0; /* toward the middle, to clear the links before */

		if (&f->loops[f->kept[i].loop] != c->loop)
			continue;
		for (size_t k = 0; k < i; k++) {
			const struct point other = top_of_bar(c, &f->kept[k]);

			steps += f->kept[k].loop == f->kept[i].loop &&
			    fabs(at.x - other.x) < LINK_WIDTH &&
			    fabs(at.y - other.y) < LINK_HEIGHT;
		}
		PT_PUT(c->page,
		    "<a class=\"rank\" href=\"#worst-%zu\" style=\"left:%.2f%%;bottom:%.1f%%;--steps:%d\" title=\"Frame %" PRIu64
		    "\">%zu</a>\n",
		    i + 1, at.x, at.y, at.x < 50 ? steps : -steps,
		    f->kept[i].number, i + 1);
	}
}

static void
put_figure(struct pt_page *p, const char *name, struct pt_short value)
{
	PT_PUT(p, "<div><dt>%s<dd>%s</div>\n", name, value.text);
}

static void
put_figures(const struct chart *c)
{
	const struct pt_summary *times = &c->loop->times;
	struct pt_page *p = c->page;

	PT_PUT(p, "<dl class=\"figures\">\n");
	put_figure(p, "frames", pt_human_count(times->count));
	put_figure(p, "typical (median)", pt_human_time(times->median));
	put_figure(p, "9 in 10 within", pt_human_time(times->p90));
	put_figure(p, "99 in 100 within", pt_human_time(times->p99));
	put_figure(p, "longest", pt_human_time(times->max));
	if (c->frames->opts.budget != PT_NO_TIME)
		put_figure(
		    p, "over budget", pt_human_count(c->loop->over_budget));
	PT_PUT(p, "</dl>\n");
}

static void
put_caption(const struct chart *c)
{
	const struct pt_thread_table *names = &c->frames->thread_table;
	const struct pt_thread_info *thread = &names->at[c->loop->thread_row];
	struct pt_page *p = c->page;

	PT_PUT(p, "<figcaption>");
	PT_PUT(p, "A frame is %s ",
	    c->loop->kind == PT_LOOP_OF_SPANS ? "one call of" :
						"the time between two marks");
	pt_page_name(p, pt_thread_table_name(names, c->loop->name));
	if (c->loop->kind != PT_LOOP_OF_MARKS) {
		PT_PUT(p, " on the thread ");
		pt_page_name(p, pt_thread_table_name(names, thread->name));
	}
	PT_PUT(p, ".");
	if (c->loop->steps < c->loop->times.count)
		PT_PUT(p, " Each bar is the longest of up to %s frames.",
		    pt_human_count(
			(c->loop->times.count - 1) / c->loop->steps + 1)
			.text);
	if (c->top < (double)c->loop->times.max)
		PT_PUT(p, " The longest bars are cut off.");
	PT_PUT(p, "</figcaption>\n");
}

static void
put_chart(struct pt_page *p, const struct pt_frametime_loop *loop)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct chart c = {p, f, loop, choose_top(loop, f->opts.budget)};

	if (f->nloops > 1) {
		pt_page_capture(
		    p, "<h4 class=\"capture\">", (uint32_t)(loop - f->loops));
		PT_PUT(p, "</h4>\n");
	}
	put_figures(&c);
	PT_PUT(p,
	    "<figure class=\"frames\">\n<div class=\"plot\">\n"
	    "<svg viewBox=\"0 0 %zu 100\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"The time of each frame\">\n",
	    loop->steps);
	for (size_t step = 0; step < loop->steps; step++)
		put_bar(&c, step);
	PT_PUT(p, "</svg>\n");
	put_lines(&c);
	put_links(&c);
	PT_PUT(p,
	    "</div>\n<p class=\"ends\"><span>frame 0</span><span>frame %" PRIu64
	    "</span></p>\n",
	    loop->times.count - 1);
	put_caption(&c);
	PT_PUT(p, "</figure>\n");
}

/* The order of the worst frames, so that each of those has a chart to link
 * from. */
static int
worst_first(const void *frames, uint32_t left, uint32_t right)
{
	const struct pt_frametimes *f = frames;
	const struct pt_summary *a = &f->loops[left].times,
				*b = &f->loops[right].times;
	const int order = PT_ORDER(b->max - b->median, a->max - a->median);

	return order != 0 ? order : PT_ORDER(left, right);
}

static int
put_charts(struct pt_page *p)
{
	const struct pt_frametimes *f = p->digest->frames;
	const size_t count = PT_MIN(f->nloops, pt_page_limit(p, MOST_CHARTS));
	uint32_t *order = pt_sorted_ids(f->nloops, worst_first, f, p->e);

	if (order == NULL)
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (i == OPEN_CHARTS)
			PT_PUT(p,
			    "<details><summary>%zu more chart%s</summary>\n",
			    count - i, pt_plural(count - i));
		put_chart(p, &f->loops[order[i]]);
	}
	free(order);
	if (count > OPEN_CHARTS)
		PT_PUT(p, "</details>\n");
	if (count < f->nloops)
		PT_PUT(p,
		    "<p class=\"dim\">To keep this file small, only %zu of the %s captures have a chart: those with the worst frames.</p>\n",
		    count, pt_human_count(f->nloops).text);
	return 0;
}

/*
 * Any span that repeats can be guessed to be a frame, such as a compiler's
 * pass. Unless it is named as one, it has to fill much of the capture.
 */
bool
pt_page_has_frames(const struct pt_digest *d)
{
	const struct pt_frametimes *f = d->frames;
	const struct pt_overview *capture = &d->choice.overview;
	pt_weight in_frames = 0;

	if (f->total == 0)
		return false;
	if (f->opts.loop.frame != NULL || f->opts.budget != PT_NO_TIME ||
	    d->choice.filtered)
		return true;
	for (const struct pt_frametime_loop *loop = f->loops + 1;
	     loop <= f->loops + f->nloops; loop++) {
		if (loop->kind != PT_LOOP_OF_SPANS ||
		    pt_name_hint(pt_thread_table_name(
			&f->thread_table, loop->name)) > PT_HINT_NONE)
			return true;
		in_frames += loop->times.sum;
	}
	return in_frames * LEAST_LOOP_PARTS >= pt_weight_of(capture->duration);
}

int
pt_page_frame_times(struct pt_page *p)
{
	const struct pt_frametimes *f = p->digest->frames;
	struct pt_buf line;

	PT_PUT(p,
	    "<p class=\"lead\">How long each turn of the program's main loop took, from first to last. A tall bar is a hitch that a user may notice.%s</p>\n",
	    f->nloops > 1 ?
		" The chart of the capture with the worst frame comes first." :
		"");
	if (f->nloops > 1 &&
	    pt_frametimes_write_summary(
		pt_page_report(p), f, TABLE_ROWS, p->e) == -1)
		return -1;
	if (put_charts(p) == -1)
		return -1;
	line = pt_page_start_command(
	    p, "pt-frames --summary", &p->content->words->loop);
	pt_words_add(&line, &p->content->words->inputs);
	pt_page_command(p, &line);
	return 0;
}
