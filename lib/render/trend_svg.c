#include "render/trend_svg.h"

#include <math.h>
#include <stdlib.h>

#include "render/runs_text.h"
#include "render/svg.h"
#include "render/trend_text.h"

/* Sizes, in pixels. */
#define WIDTH 1000
#define MARGIN 16
#define LEFT 92
#define PLOT_WIDTH (WIDTH - LEFT - 2 * MARGIN)
#define HEAD_HEIGHT 76
#define CHART_HEIGHT 216
#define PLOT_TOP 46
#define PLOT_HEIGHT 132
#define CHAR_WIDTH 7
/* More points than this share their dots. */
#define MAX_DOTS 434

static const char style[] =
    "<style>\n"
    ".trend text { font: 12px system-ui, \"Segoe UI\", Helvetica, Arial, sans-serif; fill: #636c76; }\n"
    ".trend .title { font-size: 17px; font-weight: 600; fill: #1f2328; }\n"
    ".trend .name { font-size: 14px; font-weight: 600; fill: #1f2328; }\n"
    ".trend .grid { stroke: #e4e8ec; }\n"
    ".trend .spread { fill: #0969da; fill-opacity: 0.15; }\n"
    ".trend .median { fill: none; stroke: #0969da; stroke-width: 1.2; stroke-linejoin: round; }\n"
    ".trend circle { fill: #0969da; stroke: transparent; stroke-width: 8; }\n"
    ".trend circle:hover { stroke: #0969da66; }\n"
    ".trend .level { stroke: #1f2328; stroke-width: 1.6; fill: none; }\n"
    ".trend .step { stroke-width: 1.6; stroke-dasharray: 4 3; }\n"
    ".trend path.up { stroke: #cf222e; } .trend text.up { fill: #cf222e; font-weight: 600; }\n"
    ".trend path.down { stroke: #1a7f37; } .trend text.down { fill: #1a7f37; font-weight: 600; }\n"
    "</style>\n";

struct dot {
	size_t start, end; /* its points */
	struct pt_spread spread;
};

struct chart {
	struct pt_buf *out, text;
	const struct pt_trend *t;
	uint32_t row;
	struct dot dots[MAX_DOTS];
	size_t ndots;
	double low, high, tick; /* of the vertical axis */
};

/* Move the chart's text, less its last newline, to the picture. */
static void
flush_text(struct chart *c, size_t columns)
{
	c->text.len -= pt_str_ends(pt_buf_str(&c->text), "\n");
	pt_svg_text(c->out, pt_buf_str(&c->text), columns);
	c->out->failed |= c->text.failed;
	c->text.len = 0;
}

/* The left edge of a point's slot; its middle is half a point further. */
static double
x_of(const struct chart *c, double point)
{
	return LEFT + PLOT_WIDTH * point / (double)c->t->npoints;
}

static double
x_of_dot(const struct chart *c, const struct dot *d)
{
	return x_of(c, (double)(d->start + d->end) / 2);
}

static double
y_of(const struct chart *c, pt_weight value)
{
	const double height = ((double)value - c->low) / (c->high - c->low);

	return PLOT_TOP + PLOT_HEIGHT * (1 - fmax(0, fmin(height, 1)));
}

static void
make_dots(struct chart *c)
{
	const struct pt_trend *t = c->t;
	const struct pt_spread *series =
	    pt_trend_series(t, c->row, PT_MEASURE_VALUE);
	const size_t slots = PT_MIN(t->npoints, MAX_DOTS);

	c->ndots = 0;
	for (size_t slot = 0; slot < slots; slot++) {
		struct dot d = {.start = slot * t->npoints / slots,
		    .end = (slot + 1) * t->npoints / slots};
		size_t count = 0;

		for (const struct pt_spread *s = series + d.start;
		     s < series + d.end; s++) {
			if (s->count == 0)
				continue;
			d.spread.min =
			    count == 0 ? s->min : PT_MIN(d.spread.min, s->min);
			d.spread.max =
			    count == 0 ? s->max : PT_MAX(d.spread.max, s->max);
			d.spread.count += s->count;
			t->by_run[count++] = s->median;
		}
		d.spread.median = pt_median(t->by_run, count);
		if (count > 0)
			c->dots[c->ndots++] = d;
	}
}

/* A wild value may not flatten the chart: it is cut off at the edge. */
static void
choose_axis(struct chart *c)
{
	const size_t wild = c->ndots / 20;
	pt_weight medians[MAX_DOTS];
	double low, high, least = INFINITY, most = -INFINITY, reach, unit;

	for (size_t i = 0; i < c->ndots; i++) {
		medians[i] = c->dots[i].spread.median;
		least = fmin(least, (double)c->dots[i].spread.min);
		most = fmax(most, (double)c->dots[i].spread.max);
	}
	pt_median(medians, c->ndots);
	low = (double)medians[wild];
	high = (double)medians[c->ndots - 1 - wild];
	for (const struct pt_trend_change *k = c->t->changes;
	     k < c->t->changes + c->t->nchanges; k++) {
		if (k->row == c->row) {
			low = fmin(low, (double)PT_MIN(k->before, k->after));
			high = fmax(high, (double)PT_MAX(k->before, k->after));
		}
	}
	reach = fmax(high - low, fabs(high) / 5);
	if (reach > 0) {
		least = fmax(least, low - reach);
		most = fmin(most, high + reach);
	}
	/* Ticks of 1, 2 or 5, far enough apart to differ in three digits. */
	reach = fmax(
	    fmax((most - least) / 4, fabs(most) / 100), PT_WEIGHT_ONE / 100.0);
	unit = pow(10, floor(log10(reach)));
	c->tick = unit *
	    (reach <= unit            ? 1 :
		    reach <= 2 * unit ? 2 :
		    reach <= 5 * unit ? 5 :
					10);
	c->low = floor(least / c->tick) * c->tick;
	c->high = fmax(ceil(most / c->tick) * c->tick, c->low + c->tick);
}

static void
draw_axes(struct chart *c)
{
	const struct pt_trend *t = c->t;
	const long ticks = lround((c->high - c->low) / c->tick);
	size_t widest = 3, stride;
	struct pt_short room;

	for (long i = 0; i <= ticks; i++) {
		const pt_weight value =
		    (pt_weight)round(c->low + (double)i * c->tick);

		pt_buf_printf(c->out,
		    "<path class=\"grid\" d=\"M%d %.1fh%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
		    LEFT, y_of(c, value), PLOT_WIDTH, LEFT - 8,
		    y_of(c, value) + 4,
		    pt_runs_amount(t->runs, value, false).text);
	}
	for (size_t i = 0; i < t->npoints; i++)
		widest = PT_MAX(
		    widest, PT_MIN(pt_trend_point_name(t, i, &room).len, 20));
	stride =
	    1 + (t->npoints - 1) / (PLOT_WIDTH / (CHAR_WIDTH * (widest + 3)));
	if (stride > 5)
		stride = (stride + 9) / 10 * 10;
	for (size_t i = 0; i < t->npoints; i += stride) {
		const double half = (double)widest * CHAR_WIDTH / 2;

		pt_buf_printf(c->out,
		    "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">",
		    fmin(x_of(c, (double)i + 0.5), WIDTH - half),
		    PLOT_TOP + PLOT_HEIGHT + 17);
		pt_svg_text(c->out, pt_trend_point_name(t, i, &room), widest);
		pt_buf_printf(c->out, "</text>\n");
	}
}

static void
draw_dot(struct chart *c, const struct dot *d)
{
	const struct pt_runs *r = c->t->runs;
	struct pt_short room;

	pt_buf_printf(c->out,
	    "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%s\"><title>", x_of_dot(c, d),
	    y_of(c, d->spread.median), c->ndots > 100 ? "0.6" : "2.5");
	pt_buf_printf(&c->text, "%s ", pt_trend_axis(c->t));
	pt_buf_add(&c->text, pt_trend_point_name(c->t, d->start, &room));
	if (d->end - d->start > 1) {
		pt_buf_add(&c->text, PT_STR(" to "));
		pt_buf_add(
		    &c->text, pt_trend_point_name(c->t, d->end - 1, &room));
	}
	flush_text(c, PT_SVG_NAME);
	pt_buf_printf(
	    c->out, ": %s", pt_runs_amount(r, d->spread.median, false).text);
	if (d->spread.count > 1)
		pt_buf_printf(c->out, ", the median of %zu from %s to %s",
		    d->spread.count,
		    pt_runs_amount(r, d->spread.min, false).text,
		    pt_runs_amount(r, d->spread.max, false).text);
	pt_buf_printf(c->out, "</title></circle>\n");
}

static void
draw_series(struct chart *c)
{
	const struct dot *end = c->dots + c->ndots;

	pt_buf_printf(c->out, "<polygon class=\"spread\" points=\"");
	for (const struct dot *d = c->dots; d < end; d++)
		pt_buf_printf(c->out, "%.1f,%.1f ", x_of_dot(c, d),
		    y_of(c, d->spread.max));
	for (const struct dot *d = end; d > c->dots; d--)
		pt_buf_printf(c->out, "%.1f,%.1f ", x_of_dot(c, d - 1),
		    y_of(c, d[-1].spread.min));
	pt_buf_printf(c->out, "\"/>\n<polyline class=\"median\" points=\"");
	for (const struct dot *d = c->dots; d < end; d++)
		pt_buf_printf(c->out, "%.1f,%.1f ", x_of_dot(c, d),
		    y_of(c, d->spread.median));
	pt_buf_printf(c->out, "\"/>\n");
	for (const struct dot *d = c->dots; d < end; d++)
		draw_dot(c, d);
}

/* Whether the row drifts at this point, where a step must then draw no level.
 */
static bool
drifts_at(const struct chart *c, size_t point)
{
	for (const struct pt_trend_change *k = c->t->changes;
	     k < c->t->changes + c->t->nchanges; k++)
		if (k->row == c->row && k->kind == PT_DRIFT && k->at <= point &&
		    point < k->end)
			return true;
	return false;
}

/* Larger changes come first, so a label that would overlap one is left out. */
static bool
claim_label(bool *taken, double x)
{
	const size_t slot = (size_t)x / 10;

	if (taken[slot])
		return false;
	for (size_t i = PT_MAX(slot, 6) - 6; i <= slot + 6; i++)
		taken[i] = true;
	return true;
}

static void
draw_change(struct chart *c, const struct pt_trend_change *k, bool *taken)
{
	const char *way = k->after > k->before ? "up" : "down";
	const double x = x_of(c, (double)k->at), end = x_of(c, (double)k->end);
	const double label = k->kind == PT_STEP ? x : (x + end) / 2;

	pt_buf_printf(c->out, "<g><title>");
	pt_trend_change_text(&c->text, c->t, k);
	flush_text(c, PT_SVG_NAME);
	pt_buf_printf(c->out, "</title>");
	if (k->kind == PT_DRIFT)
		pt_buf_printf(c->out,
		    "<path class=\"level drift %s\" d=\"M%.1f %.1fL%.1f %.1f\"/>",
		    way, x_of(c, (double)k->at + 0.5), y_of(c, k->before),
		    x_of(c, (double)k->end - 0.5), y_of(c, k->after));
	else
		pt_buf_printf(c->out,
		    "<path class=\"level\" d=\"M%.1f %.1fH%.1fM%.1f %.1fH%.1f\"/><path class=\"step %s\" d=\"M%.1f %dv%d\"/>",
		    drifts_at(c, k->at - 1) ? x : x_of(c, (double)k->from),
		    y_of(c, k->before), x, x, y_of(c, k->after),
		    drifts_at(c, k->at) ? x : end, way, x, PLOT_TOP - 3,
		    PLOT_HEIGHT + 3);
	if (claim_label(taken, label))
		pt_buf_printf(c->out,
		    "<text class=\"%s\" x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
		    way, label, PLOT_TOP - 7,
		    pt_human_change(k->before, k->after).text);
	pt_buf_printf(c->out, "</g>\n");
}

static void
draw_name(struct chart *c)
{
	const struct pt_trend_change *largest = NULL;
	size_t count = 0;

	for (size_t i = c->t->nchanges; i-- > 0;) {
		if (c->t->changes[i].row == c->row) {
			largest = &c->t->changes[i];
			count++;
		}
	}
	pt_buf_printf(
	    c->out, "<text x=\"%d\" y=\"18\"><tspan class=\"name\">", MARGIN);
	pt_runs_row_name(c->t->runs, c->row, &c->text);
	flush_text(c, 55);
	pt_buf_printf(c->out, "</tspan><tspan dx=\"12\">");
	if (largest != NULL)
		pt_trend_change_text(&c->text, c->t, largest);
	flush_text(c, 70);
	if (count > 1)
		pt_buf_printf(c->out, ", and %zu more", count - 1);
	pt_buf_printf(c->out, "</tspan></text>\n");
}

static void
draw_chart(struct chart *c, uint32_t row, size_t position)
{
	bool taken[WIDTH / 10 + 8] = {0};

	c->row = row;
	make_dots(c);
	choose_axis(c);
	pt_buf_printf(c->out,
	    "<g class=\"chart\" transform=\"translate(0 %zu)\">\n",
	    HEAD_HEIGHT + position * CHART_HEIGHT);
	draw_name(c);
	draw_axes(c);
	draw_series(c);
	for (size_t i = 0; i < c->t->nchanges; i++)
		if (c->t->changes[i].row == row)
			draw_change(c, &c->t->changes[i], taken);
	pt_buf_printf(c->out, "</g>\n");
}

/* Fill the rows to draw, and return how many there are. */
static size_t
choose_rows(const struct pt_trend *t, uint32_t *rows)
{
	size_t count = 0;

	for (size_t i = 0; i < t->nchanges; i++) {
		size_t k = 0;

		while (k < count && rows[k] != t->changes[i].row)
			k++;
		if (k == count)
			rows[count++] = t->changes[i].row;
	}
	for (; t->nchanges == 0 && count < t->ntested; count++)
		rows[count] = t->tested[count];
	return count;
}

static void
draw_head(struct chart *c, size_t shown, size_t count)
{
	const size_t height = HEAD_HEIGHT + shown * CHART_HEIGHT;

	pt_buf_printf(c->out,
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"trend\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\">\n%s"
	    "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text class=\"title\" x=\"%d\" y=\"28\">",
	    WIDTH, height, WIDTH, height, style, MARGIN);
	pt_trend_title(&c->text, c->t);
	flush_text(c, 100);
	pt_buf_printf(c->out, "</text>\n<text x=\"%d\" y=\"48\">", MARGIN);
	pt_buf_printf(c->out,
	    "Blue is each point's median, with the range around it; straight lines are the levels between steps. Outliers are cut off.");
	if (shown < count)
		pt_buf_printf(c->out, " Rows shown: %zu of %zu.", shown, count);
	pt_buf_printf(c->out, "</text>\n<text x=\"%d\" y=\"65\">", MARGIN);
	pt_trend_headline(&c->text, c->t);
	pt_trend_caveat(&c->text, c->t);
	for (size_t i = 0; i + 1 < c->text.len; i++)
		if (c->text.p[i] == '\n')
			c->text.p[i] = ' ';
	flush_text(c, 170);
	pt_buf_printf(c->out, "</text>\n");
}

void
pt_trend_svg(struct pt_buf *out, const struct pt_trend *t, uint64_t limit)
{
	struct chart c = {.out = out, .t = t};
	uint32_t *rows = calloc(t->ntested + 1, sizeof(*rows));
	size_t count, shown;

	if (rows == NULL) {
		out->failed = true;
		return;
	}
	count = choose_rows(t, rows);
	shown = pt_rows_shown(count, limit);
	draw_head(&c, shown, count);
	for (size_t i = 0; i < shown; i++)
		draw_chart(&c, rows[i], i);
	pt_buf_printf(out, "</svg>\n");
	pt_buf_free(&c.text);
	free(rows);
}
