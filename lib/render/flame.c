/*
 * The picture is whole without its script, as in an <img>. The script reads
 * each box's data- attributes and the lines of its <title>, and draws it again.
 */
#include "render/flame.h"

#include <math.h>

#include "render/embed.h"
#include "render/heading.h"
#include "render/svg.h"

extern const char pt_flame_style[], pt_flame_script[];
PT_EMBED("pt_flame_style", "lib/render/flame.css");
PT_EMBED("pt_flame_script", "lib/render/flame.js");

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
	struct pt_flame flame;
	uint32_t rows;
	struct pt_buf notes; /* lines for the heading */
	unsigned header;     /* its height */
};

#define PUT(p, ...) pt_buf_printf(&(p)->text, __VA_ARGS__)

/* Rows count from the root's, which is at 0: upward, or down if inverted. */
static void
put_box(struct picture *p, const struct pt_box *box)
{
	struct pt_flame *f = &p->flame;
	const double part = pt_flame_width(f, box);
	const double x = MARGIN + SPAN * pt_flame_share(f, box->x),
		     width = SPAN * part;
	const double columns = (width - 2 * PADDING) / GLYPH;
	const int y = (int)box->row * (p->flame.tree->inverted ? ROW : -ROW);

	PUT(p, "<g%s data-row=\"%u\" data-x=\"%.0f\" data-w=\"%.0f\"",
	    pt_flame_class(box), box->row, PARTS * pt_flame_share(f, box->x),
	    PARTS * part);
	if (p->flame.differential)
		PUT(p, " data-base=\"%.0f\"",
		    PARTS * pt_flame_share(f, box->size[PT_BASE]));
	PUT(p, "%s><title>", box->row < p->rows ? "" : " display=\"none\"");
	pt_flame_tooltip(&p->text, f, box, PT_SVG_NAME);
	PUT(p,
	    "</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>",
	    x, y, width - fmin(1, width / 4), ROW - 1, pt_flame_color(f, box));
	if (columns >= LEAST_LABEL) {
		PUT(p, "<text x=\"%.2f\" y=\"%d\">", x + PADDING, y + 13);
		pt_svg_label(&p->text, pt_flame_name(f, box), (size_t)columns);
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
	const char *title = p->flame.opts->title;

	if (title == NULL)
		title = kinds[p->flame.differential][p->flame.tree->inverted];
	pt_svg_text(&p->text, pt_cstr(title), 90);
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
		    p->flame.opts->choices[order[i]];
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
			    p->flame.differential ? leads[order[i]] : "",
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
	struct pt_flame_key keys[PT_PALETTE_HUES];
	const size_t count = pt_flame_legend(&p->flame, keys);
	double x = MARGIN;

	for (size_t i = 0; i < count; i++)
		x = put_key(p, x, keys[i].color, keys[i].name);
	if (p->flame.differential)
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
	    pt_flame_style,
	    p->flame.tree->inverted ? " class=\"inverted\"" : "",
	    p->flame.tree->inverted ? p->header : bottom - ROW);
	for (size_t i = 0; i < p->flame.boxes.count; i++)
		put_box(p, &p->flame.boxes.at[i]);
	PUT(p, "</g>\n<g id=\"legend\" transform=\"translate(0 %u)\">\n",
	    bottom);
	put_legend(p);
	PUT(p,
	    "</g>\n<g id=\"header\" data-height=\"%u\">\n<text id=\"title\" x=\"%d\" y=\"28\">",
	    p->header, MARGIN);
	put_title(p);
	PUT(p, "</text>\n<text id=\"summary\" x=\"%d\" y=\"47\">", MARGIN);
	pt_flame_summary(&p->text, &p->flame);
	PUT(p, "</text>\n");
	put_notes(p);
	PUT(p, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n",
	    pt_flame_script);
	pt_output_drain(p->out, &p->text);
}

int
pt_flame_write(struct pt_output *out, struct pt_tree *tree,
    const struct pt_flame_opts *opts, struct pt_error *e)
{
	struct picture p = {.out = out};
	int status = pt_flame_init(&p.flame, tree, opts, PT_FLAME_BOXES, e);

	if (status == 0) {
		p.rows = pt_flame_rows(&p.flame, (double)FAINT / SPAN);
		gather_notes(&p);
		put_picture(&p);
		status = pt_output_check(out, e);
	}
	pt_flame_free(&p.flame);
	pt_buf_free(&p.text);
	pt_buf_free(&p.notes);
	return status;
}
