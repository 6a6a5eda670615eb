/*
 * Flame graphs as HTML, so that they fit any width without a script. The boxes
 * come depth first, each with its row, left edge and width in its style.
 */
#include "render/flame_boxes.h"
#include "render/html/sections.h"
#include "render/svg.h"
#include "render/table_markup.h"

/* A graph has fewer boxes if these would take more bytes than this. */
#define MOST_BOXES 4000
#define MOST_BYTES ((size_t)600 << 10)
#define FEW_BOXES 16

#define ROW_PIXELS 21 /* as in report.css */

/* As fractions of the width. The script works these out from pixels. */
#define LEAST_DRAWN 0.0008
#define LEAST_LABELLED 0.025

/* The style drops a name's packages and classes if the box is too narrow. */
static void
add_label(struct pt_buf *to, struct pt_str name, bool is_function)
{
	const size_t stem = is_function ? pt_name_stem(name) : 0;

	if (stem > 0) {
		pt_buf_printf(to, "<i>");
		pt_svg_text(to, pt_str(name.p, stem), PT_HTML_NAME / 2);
		pt_buf_printf(to, "</i>");
	}
	pt_buf_printf(to, "<span>");
	pt_svg_text(to, pt_str_from(name, stem), PT_HTML_NAME / 2);
	pt_buf_printf(to, "</span>");
}

static void
add_box(struct pt_buf *to, struct pt_flame *f, const struct pt_box *box)
{
	const double width = pt_flame_width(f, box);

	pt_buf_printf(to,
	    "<div%s%s%s style=\"--row:%u;--x:%.8f;--w:%.8f;--c:#%06x\" title=\"",
	    pt_flame_class(box), width < LEAST_DRAWN ? " hidden" : "",
	    width < LEAST_LABELLED ? " data-narrow" : "", box->row,
	    pt_flame_share(f, box->x), width, pt_flame_color(f, box));
	pt_flame_tooltip(to, f, box, PT_HTML_NAME);
	pt_buf_printf(to, "\">");
	add_label(to, pt_flame_name(f, box), !box->thread);
	pt_buf_printf(to, "</div>\n");
}

static void
put_legend(struct pt_page *p, const struct pt_flame *f)
{
	struct pt_flame_key keys[PT_PALETTE_HUES];
	const size_t count = pt_flame_legend(f, keys);
	bool merged = false;

	PT_PUT(p, "<p class=\"legend\">");
	for (size_t i = 0; i < count; i++) {
		PT_PUT(p, "<span style=\"--c:#%06x\">", keys[i].color);
		pt_svg_text(&p->html, keys[i].name, 40);
		PT_PUT(p, "</span> ");
	}
	PT_PUT(p, "</p>\n");
	for (size_t i = 0; i < f->boxes.count; i++)
		merged |= f->boxes.at[i].merged > 0;
	if (merged)
		PT_PUT(p,
		    "<p class=\"dim\">To keep this file small, the narrowest boxes are joined into ones named “[… more]”. The command below draws more of them.</p>\n");
}

static void
put_figure(struct pt_page *p, struct pt_flame *f, struct pt_buf *boxes)
{
	PT_PUT(p, "<figure class=\"flame%s\">\n<figcaption>",
	    f->differential ? " differential" : "");
	pt_flame_summary(&p->html, f);
	PT_PUT(p,
	    "</figcaption>\n<div class=\"pane\"><div class=\"boxes\" style=\"height:%upx\">\n",
	    ROW_PIXELS * pt_flame_rows(f, LEAST_DRAWN));
	pt_output_drain(pt_page_report(p)->out, boxes);
	PT_PUT(p, "</div></div>\n</figure>\n");
	put_legend(p, f);
}

static int
put_graph(
    struct pt_page *p, struct pt_tree *tree, const struct pt_flame_opts *opts)
{
	struct pt_buf boxes = {0};
	struct pt_flame flame;
	int status;

	for (size_t most = pt_page_limit(p, MOST_BOXES);
	     (status = pt_flame_init(&flame, tree, opts, most, p->e)) == 0;
	     most = most * 2 / 3) {
		boxes.len = 0;
		for (size_t i = 0; i < flame.boxes.count; i++)
			add_box(&boxes, &flame, &flame.boxes.at[i]);
		if (boxes.len <= pt_page_limit(p, MOST_BYTES) ||
		    most <= FEW_BOXES) {
			put_figure(p, &flame, &boxes);
			break;
		}
		pt_flame_free(&flame);
	}
	pt_flame_free(&flame);
	pt_buf_free(&boxes);
	return status;
}

static void
put_command(struct pt_page *p, const char *tool, const struct pt_buf *own)
{
	struct pt_buf line = pt_page_start_command(p, tool, own);

	pt_words_add(&line, &p->content->words->filter_frame);
	pt_words_add(&line, &p->content->words->inputs);
	pt_buf_printf(&line, " -o %s.svg", own != NULL ? "change" : "flame");
	pt_page_command(p, &line);
}

int
pt_page_flame(struct pt_page *p)
{
	struct pt_digest *d = p->digest;
	const struct pt_flame_opts opts = {.choices = {[PT_NEW] = &d->choice}};

	PT_PUT(p,
	    "<p class=\"lead\">Each box is a function, as wide as its share of the ");
	pt_page_metric(p);
	PT_PUT(p,
	    ", with the functions that it calls below it.%s The order from left to right means nothing.</p>\n",
	    d->tree.by_thread ? " The second row has the threads." : "");
	if (put_graph(p, &d->tree, &opts) == -1)
		return -1;
	put_command(
	    p, d->tree.by_thread ? "pt-flame --threads" : "pt-flame", NULL);
	return 0;
}

int
pt_page_change(struct pt_page *p)
{
	struct pt_digest *d = p->digest;
	const struct pt_flame_opts opts = {.per_run = true,
	    .choices = {[PT_NEW] = &d->change_choices[PT_NEW],
		[PT_BASE] = &d->change_choices[PT_BASE]}};

	PT_PUT(p,
	    "<p class=\"lead\">Each box is a function, with the functions that it calls below it. <b class=\"red\">Red</b> costs more in the mean new run than in the mean base run, and <b class=\"blue\">blue</b> costs less. A box is as wide as both costs together.%s</p>\n",
	    pt_compare_has_several(p->content->gate->compare) ?
		" The table above has medians, so small changes may differ from it." :
		"");
	if (put_graph(p, &d->change, &opts) == -1)
		return -1;
	put_command(p, "pt-flame --per-run", &p->content->words->base_options);
	return 0;
}
