/* The worst frames, each with its causes, what else went on, and a timeline. */
#include <inttypes.h>

#include "analysis/frametime_paths.h"
#include "analysis/timeline_trim.h"
#include "render/frametime_meanwhile.h"
#include "render/frametime_worst.h"
#include "render/html/sections.h"
#include "render/thread_name.h"
#include "render/timeline_svg.h"

/* A timeline has fewer threads if these would take more bytes than this. */
#define MOST_TRACKS 12
#define MOST_BYTES ((size_t)150 << 10)

#define MEANWHILE_OF_A_KIND 3

size_t
pt_page_slow_frames(const struct pt_page *p)
{
	const struct pt_frametimes *f = p->digest->frames;
	size_t count = 0;

	while (p->shows_frames && count < f->nkept &&
	    pt_frametime_excess(f, &f->kept[count]) > 0)
		count++;
	return count;
}

void
pt_page_capture(struct pt_page *p, const char *words, uint32_t loop)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct pt_thread_table *names = &f->thread_table;

	if (f->nloops < 2)
		return;
	PT_PUT(p, "%s", words);
	pt_page_name(p,
	    pt_thread_table_name(
		names, names->at[f->loops[loop].thread_row].source));
}

static void
put_function(struct pt_page *p, uint32_t path)
{
	const struct pt_frametimes *f = p->digest->frames;

	pt_page_name(
	    p, pt_thread_table_name(&f->thread_table, f->paths[path].name));
}

uint32_t
pt_page_frame_culprit(const struct pt_page *p, const struct pt_frametime *frame)
{
	const struct pt_frametimes *f = p->digest->frames;
	const uint32_t name = frame->nparts == 0 ?
	    0 :
	    f->paths[f->parts[frame->first_part].path].name;

	return name == 0 ||
		pt_str_is(pt_thread_table_name(&f->thread_table, name),
		    PT_OUTSIDE_SPANS) ?
	    0 :
	    name;
}

void
pt_page_frame_cause(struct pt_page *p, const struct pt_frametime *frame)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct pt_frametime_part *part;
	uint32_t caller;

	if (frame->nparts == 0)
		return;
	part = &f->parts[frame->first_part];
	if (pt_page_frame_culprit(p, frame) == 0) {
		PT_PUT(p,
		    "The largest cause is time outside any measured function, such as waiting, which added %s.",
		    pt_human(pt_part_excess(f, part), f->input.choice.kind)
			.text);
		return;
	}
	caller = f->paths[part->path].caller;
	PT_PUT(p, "The largest cause is ");
	put_function(p, part->path);
	if (caller != 0 && f->paths[caller].caller != 0) {
		PT_PUT(p, " in ");
		put_function(p, caller);
	}
	PT_PUT(p, ", which added %s.",
	    pt_human(pt_part_excess(f, part), f->input.choice.kind).text);
}

static int
put_paths(struct pt_page *p, const struct pt_frametime *frame)
{
	static const struct pt_column columns[] = {
	    {"call path", NULL, PT_COLUMN_STRETCH}, {"here", NULL, 0},
	    {"usually", NULL, 0}, {"added", NULL, 0}};
	const struct pt_frametimes *f = p->digest->frames;
	const enum pt_unit unit = f->input.choice.kind;
	const size_t shown = pt_worst_main_paths(f, frame);
	struct pt_table *t =
	    pt_table_new(pt_page_report(p), columns, PT_COUNT(columns), p->e);
	struct pt_buf path = {0};

	if (t == NULL)
		return -1;
	for (size_t i = 0; i < shown; i++) {
		const struct pt_frametime_part *part =
		    &f->parts[frame->first_part + i];

		path.len = 0;
		pt_call_path_spell(f, part->path, 0, PT_STR(" › "), &path);
		pt_table_text(t, pt_buf_str(&path));
		pt_table_amount(t, pt_weight_of(part->self), unit);
		pt_table_amount(
		    t, pt_weight_of(f->paths[part->path].median), unit);
		pt_table_color(t, PT_RED);
		pt_table_amount(t, pt_part_excess(f, part), unit);
	}
	return pt_table_end_with(t, &path, p->e);
}

void
pt_page_meanwhile(struct pt_page *p, const struct pt_meanwhile *row)
{
	const struct pt_thread_table *names = &p->digest->frames->thread_table;
	const struct pt_str name = pt_thread_table_name(names, row->name);
	const struct pt_short value = pt_meanwhile_value(row, row->value);
	struct pt_buf thread = {0};

	if (row->kind == PT_MEANWHILE_COUNTER) {
		PT_PUT(p, "counter ");
		pt_page_name(p, name);
		PT_PUT(p, " was at %s", value.text);
	} else {
		pt_thread_label_in_capture(&thread, names, row->thread_row);
		PT_PUT(p, "thread ");
		pt_page_name(p, pt_buf_str(&thread));
		if (row->kind == PT_MEANWHILE_WORK)
			PT_PUT(p, " spent %s in ", value.text);
		else
			PT_PUT(p, " was not running for %s%s", value.text,
			    name.len > 0 ? ", and gave way to " : "");
		if (name.len > 0)
			pt_page_name(p, name);
	}
	if (row->kind == PT_MEANWHILE_COUNTER ||
	    (row->kind == PT_MEANWHILE_WORK && row->usual > 0))
		PT_PUT(p, " (usually %s)",
		    pt_meanwhile_value(row, row->usual).text);
	PT_PUT(p, ".\n");
	p->html.failed |= thread.failed;
	pt_buf_free(&thread);
}

static void
put_meanwhile(struct pt_page *p, const struct pt_frametime *frame)
{
	const struct pt_frametimes *f = p->digest->frames;
	size_t counts[PT_MEANWHILE_COUNTER + 1] = {0}, rest = 0;

	if (frame->nmeanwhile == 0)
		return;
	PT_PUT(p, "<h4>Meanwhile</h4>\n<ul>\n");
	for (size_t i = 0; i < frame->nmeanwhile; i++) {
		const struct pt_meanwhile *row =
		    &f->meanwhile[frame->first_meanwhile + i];

		if (++counts[row->kind] > MEANWHILE_OF_A_KIND) {
			rest++;
			continue;
		}
		PT_PUT(p, "<li>The ");
		pt_page_meanwhile(p, row);
	}
	if (rest > 0)
		PT_PUT(p,
		    "<li class=\"dim\">%s more, which <code>pt-frames --meanwhile</code> lists.\n",
		    pt_human_count(rest).text);
	PT_PUT(p, "</ul>\n");
}

/* This leaves the picture empty if even one track is too large. */
static int
draw_timeline(struct pt_page *p, struct pt_buf *svg, struct pt_timeline *t)
{
	for (size_t tracks = MOST_TRACKS; tracks > 0; tracks /= 2) {
		if (pt_timeline_trim(t, tracks, PT_MIN(tracks, 3), p->e) ==
			-1 ||
		    pt_timeline_svg(svg, t, p->e) == -1)
			return -1;
		if (svg->len <= pt_page_limit(p, MOST_BYTES))
			break;
		svg->len = 0;
	}
	return 0;
}

static int
put_timeline(struct pt_page *p, const struct pt_frametime *frame)
{
	const struct pt_page_words *words = p->content->words;
	struct pt_timeline *timeline = pt_digest_timeline(p->digest, frame);
	struct pt_buf svg = {0}, line = {0};

	if (timeline != NULL && draw_timeline(p, &svg, timeline) == -1) {
		pt_buf_free(&svg);
		return -1;
	}
	if (timeline == NULL && !p->digest->lacks_memory)
		return 0; /* the capture has only the marks of its frames */
	if (svg.len > 0)
		PT_PUT(p,
		    "<h4>What each thread did, from left to right</h4>\n<div class=\"picture\">%s</div>\n",
		    pt_buf_cstr(&svg));
	else
		PT_PUT(p,
		    "<p class=\"dim\">The timeline is left out, because %s. The command below draws it.</p>\n",
		    timeline == NULL ?
			"the capture is too large to keep in memory" :
			"it is too detailed for this file");
	pt_buf_free(&svg);
	pt_buf_printf(&line, "pt-timeline --since %s --until %s",
	    pt_exact_time(frame->start).text,
	    pt_exact_time(frame->start + frame->duration).text);
	pt_words_add(&line, &words->options_of_any_window);
	pt_frametime_input(&line, p->digest->frames, frame, words->paths);
	pt_page_command(p, &line);
	return 0;
}

/* Only the first starts open, so that the others read as a list. */
static int
put_frame(struct pt_page *p, size_t rank)
{
	const struct pt_frametimes *f = p->digest->frames;
	const struct pt_frametime *frame = &f->kept[rank - 1];

	PT_PUT(p,
	    "<details%s><summary id=\"worst-%zu\"><span class=\"rank\">%zu</span> <span><b>Frame %" PRIu64
	    " took %s</b>",
	    rank == 1 ? " open" : "", rank, rank, frame->number,
	    pt_human_time(frame->duration).text);
	pt_page_capture(p, " in ", frame->loop);
	PT_PUT(p, ", %s more than usual. ",
	    pt_human_time(pt_frametime_excess(f, frame)).text);
	pt_page_frame_cause(p, frame);
	PT_PUT(p, "</span></summary>\n");
	if (put_paths(p, frame) == -1)
		return -1;
	put_meanwhile(p, frame);
	if (put_timeline(p, frame) == -1)
		return -1;
	PT_PUT(p, "</details>\n");
	return 0;
}

int
pt_page_worst_frames(struct pt_page *p)
{
	struct pt_buf line;

	PT_PUT(p,
	    "<p class=\"lead\">The frames that were furthest above the typical one, and the calls that took longer in them than they usually do.</p>\n");
	for (size_t rank = 1; rank <= pt_page_slow_frames(p); rank++)
		if (put_frame(p, rank) == -1)
			return -1;
	line = pt_page_start_command(p, "pt-frames", &p->content->words->loop);
	pt_words_add(&line, &p->content->words->inputs);
	pt_page_command(p, &line);
	return 0;
}
