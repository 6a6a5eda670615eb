#include <stdlib.h>

#include "analysis/timeline_sink.h"
#include "analysis/timeline_trim.h"
#include "base/text.h"
#include "common/ending.h"
#include "common/message.h"
#include "common/tool.h"
#include "model/metric_choice.h"
#include "render/timeline_svg.h"
#include "render/timeline_text.h"
#include "transform/loop_stage.h"

#define UNSET UINT64_MAX
#define TEXT_WIDTH 80
#define TEXT_DEPTH 16
#define SVG_DEPTH 64
#define TEXT_TRACKS 24
#define SVG_TRACKS 100
#define INCOMPLETE "incomplete: part of the input could not be read"

static uint64_t depth = UNSET, width = UNSET, tracks = UNSET;
static struct pt_loop_opts loop_opts;
static bool svg;

static const struct flag flags[] = {
    {0, "depth", "N", take_count, &depth,
	"lanes of a thread; 0 is all (16; 64 in SVG)"},
    {0, "width", "N", take_count, &width,
	"columns (the terminal's), or pixels of SVG (1200)"},
    {'n', "rows", "N", take_count, &tracks,
	"how many threads and counters; 0 is all (24)"},
    {0, "frame", "PAT", take_text, &loop_opts.frame,
	"use this span or mark as the frames"},
    {0, "svg", NULL, take_switch, &svg, "write SVG, as -o FILE.svg does"},
    {0},
};

static const struct tool tool = {
    .name = "pt-timeline",
    .usage = "[options] [FILE...]\n",
    .about =
	"Draw what each thread did and when: threads down, time across, and nested spans\n"
	"in lanes. Zoom in with --frame-no, or with --since and --until.\n",
    .examples = "  pt-timeline --frame-no worst game.prof\n"
		"  pt-timeline --since 4s --until 4.1s -t Main game.prof\n"
		"  pt-timeline trace.json -o timeline.svg\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_DRAWS | TOOL_FILTERS,
};

struct drawing {
	struct pt_timeline_style style;
	struct pt_timeline_picture picture;
	struct pt_buf text, first_source;
	struct pt_metric_choice choice;
	size_t count;
	bool incomplete;
};

static const char *
env(const char *name)
{
	const char *value = getenv(name);

	return value == NULL ? "" : value;
}

static struct pt_timeline_style
terminal_style(const struct pt_report *report)
{
	const char *locale = env("LC_ALL"), *term = env("TERM");
	struct pt_timeline_style style = {0};

	locale = *locale != '\0' ? locale : env("LC_CTYPE");
	locale = *locale != '\0' ? locale : env("LANG");
	style.blocks = report->out->terminal && strcmp(term, "dumb") != 0 &&
	    (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"));
	if (report->color)
		style.colors =
		    strstr(term, "256") || *env("COLORTERM") != '\0' ? 256 : 8;
	return style;
}

/* Fill in the sizes that were not given, and give the cells across. */
static uint32_t
choose_sizes(struct run *run)
{
	const unsigned least =
	    svg ? PT_TIMELINE_SVG_MIN_WIDTH : PT_TIMELINE_MIN_WIDTH;

	if (depth == UNSET)
		depth = svg ? SVG_DEPTH : TEXT_DEPTH;
	if (tracks == UNSET)
		tracks = svg ? SVG_TRACKS : TEXT_TRACKS;
	if (width == UNSET && svg)
		width = PT_TIMELINE_SVG_WIDTH;
	else if (width == UNSET && run->report.width == 0)
		width = TEXT_WIDTH;
	else if (width == UNSET)
		width = PT_MIN(
		    PT_MAX(run->report.width, least), PT_TIMELINE_MAX_CELLS);
	if (width < least || width > PT_TIMELINE_MAX_CELLS)
		tool_misuse(run, "--width must be from %u to %d %s", least,
		    PT_TIMELINE_MAX_CELLS, svg ? "pixels" : "columns");
	return svg ? pt_timeline_svg_cells((unsigned)width) :
		     (uint32_t)(width - pt_timeline_margin(width));
}

/* Captures are named only if there are several, so the first one's name waits.
 */
static int
add_text(struct drawing *d, const struct pt_timeline *t, struct pt_error *e)
{
	struct pt_buf *to = d->count == 1 ? &d->first_source : &d->text;

	pt_buf_repeat(to, '\n', d->count > 1);
	pt_sanitize(to, pt_cstr(pt_section_source(t->section)));
	pt_buf_char(to, '\n');
	return pt_timeline_text(
	    &d->text, t, pt_timeline_margin(width), d->style, e);
}

/* The frames alone are not worth drawing: a filter has left nothing else. */
static int
draw(void *context, struct pt_timeline *t, struct pt_error *e)
{
	struct drawing *d = context;
	int status = pt_timeline_trim(t, tracks, tracks, e);

	d->incomplete |=
	    pt_section_get_int(t->section, PT_ATTR_INCOMPLETE, 0) != 0;
	pt_metric_choice_begin(&d->choice);
	if (status == 0 && d->choice.wanted != NULL)
		status = pt_metric_choice_end(&d->choice, t->section, e);
	if (status == 0 && t->count > 0 &&
	    t->rows[t->count - 1].kind != PT_ROW_FRAMES) {
		d->count++;
		status = svg ? pt_timeline_picture_add(&d->picture, t, e) :
			       add_text(d, t, e);
	}
	pt_timeline_free(t);
	return status;
}

/* The loop is found before the filter, so frames keep their numbers. Returns
 * false if --frame matched nothing. */
static bool
read_input(struct run *run, struct pt_timeline_sink_opts opts)
{
	const struct pt_filter_opts *filter = &run->filter_opts;
	struct pt_loop loop = {0};
	struct pt_sink *sink, *first;
	bool matched;

	/* With a known window, the records need not wait for the end. */
	if (filter->frame_no == PT_NO_FRAME &&
	    filter->patterns[PT_FILTER_DURING].count == 0) {
		opts.layout.since = filter->since;
		opts.layout.until = filter->until;
		opts.window_is_filter = true;
	}
	opts.layout.loop = &loop;
	loop_opts.pattern_flags = run->pattern_flags;
	sink = pt_timeline_sink_new(&opts, &run->e);
	/* With --frame-no, the filter warns of a pattern that matches nothing.
	 */
	first = pt_loop_stage(&loop_opts, &loop,
	    filter->frame_no == PT_NO_FRAME ? run->diag : NULL,
	    tool_filter(run, sink), &run->e);
	if (first == NULL)
		tool_fail(run);
	tool_check(run,
	    pt_source_read(
		&run->source, &run->paths, first, &run->count, &run->e));
	message_erase_progress();
	tool_check(run, pt_sink_finish(first, &run->e));
	matched = !pt_loop_stage_unmatched(first);
	pt_sink_free(first);
	pt_sink_free(sink);
	return matched;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct drawing d = {
	    .choice = {.wanted = run->metric, .diag = run->diag}};
	struct pt_timeline_sink_opts opts = {
	    .layout = {.since = PT_NO_TIME, .until = PT_NO_TIME},
	    .metric = run->metric,
	    .done = draw,
	    .context = &d};
	bool matched;

	svg |= ending_is_svg(run->output_path);
	tool_paths(run, run->operands.at, run->operands.count);
	if (tool_output(run, NULL)->terminal && svg)
		tool_misuse(
		    run, "cannot show SVG on a terminal; add -o FILE.svg");
	opts.layout.cells = choose_sizes(run);
	opts.layout.depth = (uint32_t)PT_MIN(depth, UINT32_MAX);
	d.style = terminal_style(&run->report);
	d.picture.width = (unsigned)width;
	matched = read_input(run, opts);
	if (run->metric != NULL)
		tool_check(run, pt_metric_choice_finish(&d.choice, &run->e));
	if (d.incomplete && svg)
		pt_timeline_picture_note(&d.picture, INCOMPLETE);
	else if (d.incomplete)
		pt_buf_add(&d.text, PT_STR(INCOMPLETE "\n"));
	if (svg)
		pt_timeline_picture_end(&d.picture, &d.text);
	if (d.text.failed || d.first_source.failed)
		tool_check(run, pt_nomem(&run->e));
	if (d.count == 0 && tool_filter_matched(run))
		pt_warn(run->diag, "the input has no records to draw");
	if (d.count > 1)
		pt_output_write(run->report.out, pt_buf_str(&d.first_source));
	pt_output_write(run->report.out, pt_buf_str(&d.text));
	pt_buf_free(&d.text);
	pt_buf_free(&d.first_source);
	pt_metric_choice_free(&d.choice);
	return tool_finish(run, matched && d.count > 0);
}
