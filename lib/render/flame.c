/*
 * The picture is whole without its script, as in an <img>. The script reads
 * each box's data- attributes and the lines of its <title>, and draws it again.
 */
#include "render/flame.h"

#include <math.h>
#include <stdlib.h>

#include "render/heading.h"
#include "render/palette.h"
#include "render/svg.h"

/* Define a C string that holds a file, named from the top of the tree. */
#define EMBED(name, path) \
	__asm__(".pushsection .rodata\n.globl " name "\n" name \
		":\n.incbin \"" path "\"\n.byte 0\n.popsection")

extern const char pt_flame_style[], pt_flame_script[];
EMBED("pt_flame_style", "lib/render/flame.css");
EMBED("pt_flame_script", "lib/render/flame.js");

/* In pixels. The script has those that it needs under the same names. */
#define WIDTH 1200
#define MARGIN 16
#define SPAN (WIDTH - 2 * MARGIN)
#define HEADER 64
#define NOTE 16 /* each line of notes adds this to it */
#define FOOTER 40
#define ROW 19
#define PADDING 4
#define GLYPH 6.65 /* a column of the labels' font */
#define FAINT 1    /* narrower boxes do not make the picture taller */

#define LEAST_LABEL 3 /* columns */
#define PARTS 1e9 /* data- attributes count in this many parts of the whole */

struct picture {
	struct pt_output *out;
	struct pt_buf text;
	const struct pt_tree *tree;
	const struct pt_flame_opts *opts;
	const struct pt_metric_choice
	    *choice; /* of a side that has the metric, if any */
	bool differential;
	struct pt_boxes boxes;
	struct pt_palette palette;
	pt_weight whole;
	uint32_t rows;
	struct pt_short more;
	struct pt_buf notes; /* lines for the heading */
	unsigned header;     /* its height */
};

#define PUT(p, ...) pt_buf_printf(&(p)->text, __VA_ARGS__)

static double
share(const struct picture *p, pt_weight w)
{
	return p->whole == 0 ? 0 : (double)w / (double)p->whole;
}

static struct pt_short
amount(const struct picture *p, pt_weight w)
{
	return pt_human(w, p->choice->kind);
}

/* It lasts until the next call. */
static struct pt_str
name_of(struct picture *p, const struct pt_box *box)
{
	if (box->row == 0)
		return PT_STR("all");
	if (box->merged == 0)
		return pt_tree_name(p->tree, box->name);
	p->more = pt_name_of_more(box->merged);
	return pt_cstr(p->more.text);
}

static void
put_change(struct picture *p, const pt_weight *sides)
{
	const pt_weight base = sides[PT_BASE], now = sides[PT_NEW];

	PUT(p, "%s → %s", amount(p, base).text, amount(p, now).text);
	if (base == now)
		return;
	PUT(p, " (%s%s, ", now > base ? "+" : "", amount(p, now - base).text);
	if (base == 0 || now == 0)
		PUT(p, "%s)", base == 0 ? "new" : "gone");
	else
		PUT(p, "%+.1f%%)", pt_percent(now - base, pt_weight_abs(base)));
}

static void
put_weights(struct picture *p, const char *what, const pt_weight *sides)
{
	const pt_weight w = sides[PT_NEW];

	PUT(p, "\n%s: ", what);
	if (p->differential)
		put_change(p, sides);
	else
		PUT(p, "%s (%.2f%%)", amount(p, w).text,
		    pt_percent(
			w, pt_percent_base(p->choice, p->opts->of_capture)));
}

static void
put_tooltip(struct picture *p, const struct pt_box *box)
{
	const uint32_t module = pt_ids_get(&p->tree->modules, box->name);

	PUT(p, "<title>");
	pt_svg_text(&p->text, name_of(p, box), PT_SVG_NAME);
	put_weights(p, "total", box->total);
	if (box->merged > 0) {
		PUT(p, "\ntoo %s to draw",
		    box->row > PT_FLAME_ROWS ? "deep" : "narrow");
	} else if (box->name != 0 && !box->thread) {
		if (!p->tree->inverted || box->row == 1U + p->tree->by_thread)
			put_weights(p, "self", box->self);
		if (module != 0) {
			PUT(p, "\nmodule: ");
			pt_svg_text(
			    &p->text, pt_tree_name(p->tree, module), 80);
		}
	}
	PUT(p, "</title>");
}

static const char *
kind_of(const struct pt_box *box)
{
	if (box->merged > 0)
		return " class=\"merged\"";
	if (box->row == 0)
		return " class=\"root\"";
	return box->thread ? " class=\"thread\"" : "";
}

static uint32_t
color_of(const struct picture *p, const struct pt_box *box)
{
	if (p->differential)
		return pt_palette_change(
		    box->total[PT_BASE], box->total[PT_NEW]);
	if (box->merged > 0)
		return 0xe2ded8;
	if (box->row == 0 || box->thread)
		return 0xd3d9e0;
	if (box->total[PT_NEW] < 0)
		return pt_palette_change(0, box->total[PT_NEW]);
	return pt_palette_function(&p->palette, box->name);
}

/* Rows count from the root's, which is at 0: upward, or down if inverted. */
static void
put_box(struct picture *p, const struct pt_box *box)
{
	const double part = p->whole == 0 ? 1 : share(p, pt_box_width(box));
	const double x = MARGIN + SPAN * share(p, box->x), width = SPAN * part;
	const double columns = (width - 2 * PADDING) / GLYPH;
	const int y = (int)box->row * (p->tree->inverted ? ROW : -ROW);

	PUT(p, "<g%s data-row=\"%u\" data-x=\"%.0f\" data-w=\"%.0f\"",
	    kind_of(box), box->row, PARTS * share(p, box->x), PARTS * part);
	if (p->differential)
		PUT(p, " data-base=\"%.0f\"",
		    PARTS * share(p, box->size[PT_BASE]));
	PUT(p, "%s>", box->row < p->rows ? "" : " display=\"none\"");
	put_tooltip(p, box);
	PUT(p,
	    "<rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>",
	    x, y, width - fmin(1, width / 4), ROW - 1, color_of(p, box));
	if (columns >= LEAST_LABEL) {
		PUT(p, "<text x=\"%.2f\" y=\"%d\">", x + PADDING, y + 13);
		pt_svg_label(&p->text, name_of(p, box), (size_t)columns);
		PUT(p, "</text>");
	}
	PUT(p, "</g>\n");
	pt_output_drain(p->out, &p->text);
}

static void
put_title(struct picture *p)
{
	static const char *const kinds[2][2] = {
	    {"Flame graph", "Inverted flame graph"},
	    {"Differential flame graph", "Inverted differential flame graph"}};
	const char *title = p->opts->title;

	if (title == NULL)
		title = kinds[p->differential][p->tree->inverted];
	pt_svg_text(&p->text, pt_cstr(title), 90);
}

static void
put_summary(struct picture *p)
{
	const struct pt_metric_choice *choice = p->choice;

	if (!choice->found) {
		PUT(p, "no records");
		return;
	}
	pt_svg_text(&p->text, pt_buf_str(&choice->name), 40);
	PUT(p, ": ");
	if (p->differential)
		put_change(p, p->boxes.at[0].total);
	else
		PUT(p, "%s", pt_metric_total(choice).text);
}

/* Each side of a comparison has its own notes. */
static void
gather_notes(struct picture *p)
{
	static const char *const leads[PT_SIDES] = {
	    [PT_BASE] = "base: ", [PT_NEW] = "new: "};
	static const enum pt_side order[] = {PT_BASE, PT_NEW};

	p->header = HEADER;
	for (size_t i = 0; i < PT_COUNT(order); i++) {
		const struct pt_metric_choice *choice =
		    p->opts->choices[order[i]];
		struct pt_buf lines = {0};
		struct pt_str rest, line;

		if (choice == NULL)
			continue;
		pt_heading_notes(&lines, &choice->overview,
		    pt_buf_str(&choice->name), PT_HEADING_STACKS);
		for (rest = pt_buf_str(&lines);
		     pt_str_split(&rest, '\n', &line) && line.len > 0;
		     p->header += NOTE)
			pt_buf_printf(&p->notes, "%s%.*s\n",
			    p->differential ? leads[order[i]] : "",
			    (int)line.len, line.p);
		p->text.failed |= lines.failed || p->notes.failed;
		pt_buf_free(&lines);
	}
}

static void
put_notes(struct picture *p)
{
	struct pt_str rest = pt_buf_str(&p->notes), line;

	for (int y = 47 + NOTE;
	     pt_str_split(&rest, '\n', &line) && line.len > 0; y += NOTE) {
		PUT(p, "<text class=\"note\" x=\"%d\" y=\"%d\">", MARGIN, y);
		pt_svg_text(&p->text, line, 170);
		PUT(p, "</text>\n");
	}
}

/* Add to the legend at x, if there is room, and return the next x. */
static double
put_key(struct picture *p, double x, uint32_t color, struct pt_str name)
{
	const size_t most = 28;
	size_t columns;

	if (x + 14 + GLYPH * (double)PT_MIN(name.len, most) > WIDTH - MARGIN)
		return WIDTH;
	PUT(p,
	    "<rect x=\"%.0f\" y=\"15\" width=\"10\" height=\"10\" rx=\"2\" fill=\"#%06x\"/><text x=\"%.0f\" y=\"24\">",
	    x, color, x + 14);
	columns = pt_svg_text(&p->text, name, most);
	PUT(p, "</text>\n");
	return x + 30 + GLYPH * (double)columns;
}

static void
put_legend(struct picture *p)
{
	static const struct {
		const char *name;
		int base, now;
	} changes[] = {{"gone", 1, 0}, {"less", 4, 3}, {"same", 1, 1},
	    {"more", 3, 4}, {"new", 0, 1}};
	double x = MARGIN;

	if (!p->differential) {
		for (size_t i = 0; i < p->palette.count; i++)
			x = put_key(p, x,
			    pt_palette_module(&p->palette.modules[i]),
			    pt_tree_name(p->tree, p->palette.modules[i].name));
		return;
	}
	for (size_t i = 0; i < PT_COUNT(changes); i++)
		x = put_key(p, x,
		    pt_palette_change(changes[i].base, changes[i].now),
		    pt_cstr(changes[i].name));
	PUT(p,
	    "<text x=\"%.0f\" y=\"24\">a box is as wide as its base and new totals together</text>\n",
	    x + 16);
}

static void
put_picture(struct picture *p)
{
	const unsigned bottom = p->header + ROW * p->rows,
		       height = bottom + FOOTER;

	PUT(p,
	    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n<title>",
	    WIDTH, height, WIDTH, height);
	put_title(p);
	PUT(p,
	    "</title>\n<style>\n%s</style>\n"
	    "<rect id=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fdfcfa\"/>\n"
	    "<g id=\"boxes\"%s transform=\"translate(0 %u)\">\n",
	    pt_flame_style, p->tree->inverted ? " class=\"inverted\"" : "",
	    p->tree->inverted ? p->header : bottom - ROW);
	for (size_t i = 0; i < p->boxes.count; i++)
		put_box(p, &p->boxes.at[i]);
	PUT(p, "</g>\n<g id=\"legend\" transform=\"translate(0 %u)\">\n",
	    bottom);
	put_legend(p);
	PUT(p,
	    "</g>\n<g id=\"header\" data-height=\"%u\">\n<text id=\"title\" x=\"%d\" y=\"28\">",
	    p->header, MARGIN);
	put_title(p);
	PUT(p, "</text>\n<text id=\"summary\" x=\"%d\" y=\"47\">", MARGIN);
	put_summary(p);
	PUT(p, "</text>\n");
	put_notes(p);
	PUT(p, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n",
	    pt_flame_script);
	pt_output_drain(p->out, &p->text);
}

static int
measure(struct picture *p, struct pt_error *e)
{
	p->whole = pt_box_width(&p->boxes.at[0]);
	p->rows = 1;
	for (size_t i = 0; i < p->boxes.count; i++) {
		const struct pt_box *box = &p->boxes.at[i];

		if (!pt_weight_fits(box->total[PT_NEW]) ||
		    !pt_weight_fits(box->total[PT_BASE]))
			return pt_fatal(e, "a total overflows 64 bits");
		if (SPAN * share(p, pt_box_width(box)) >= FAINT)
			p->rows = PT_MAX(p->rows, box->row + 1);
	}
	return 0;
}

/* A side without records has no metric, so it matches any. */
static int
check_metrics(const struct pt_metric_choice *base,
    const struct pt_metric_choice *now, struct pt_error *e)
{
	struct pt_str ours = pt_buf_str(&now->name);
	struct pt_str theirs = pt_buf_str(&base->name);

	if (!base->found || !now->found)
		return 0;
	if (!pt_str_equal(ours, theirs))
		return pt_fatal(e,
		    "the default metric is %.*s, but the base's is %.*s; choose with -m",
		    PT_STR_ARG(ours), PT_STR_ARG(theirs));
	if (base->kind != now->kind)
		return pt_fatal(e,
		    "the unit of %.*s is %s, but in the base it is %s",
		    PT_STR_ARG(ours), pt_unit_name(now->kind),
		    pt_unit_name(base->kind));
	return 0;
}

int
pt_flame_write(struct pt_output *out, struct pt_tree *tree,
    const struct pt_flame_opts *opts, struct pt_error *e)
{
	const struct pt_metric_choice *base = opts->choices[PT_BASE];
	const struct pt_metric_choice *now = opts->choices[PT_NEW];
	struct picture p = {.out = out,
	    .tree = tree,
	    .opts = opts,
	    .choice = base != NULL && !now->found ? base : now,
	    .differential = base != NULL};
	int status = -1;

	if ((base == NULL || check_metrics(base, now, e) == 0) &&
	    pt_flame_layout(tree, &p.boxes, e) == 0 && measure(&p, e) == 0 &&
	    pt_palette_choose(&p.palette, tree, &p.boxes, e) == 0) {
		gather_notes(&p);
		put_picture(&p);
		status = pt_output_check(out, e);
	}
	free(p.boxes.at);
	pt_buf_free(&p.text);
	pt_buf_free(&p.notes);
	return status;
}
