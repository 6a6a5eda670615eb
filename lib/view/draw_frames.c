/* The strip of frame times above the timeline, and a frame's explanation. */
#include <math.h>

#include "analysis/frametime_paths.h"
#include "render/frametime_meanwhile.h"
#include "view/draw_parts.h"

#define LOWEST_BLOCK 0x2581 /* the next seven characters are ever higher */

/* A frame is marked as slow, and as very slow, at so many times the usual. */
#define SLOW 1.5
#define VERY_SLOW 2.0

/* A path or another thread's work is mentioned if it has this part of the
 * first. */
#define LEAST_PART 20

static uint32_t
ink_of(const struct pt_timeline *whole, int64_t duration)
{
	const double ratio =
	    (double)duration / (double)PT_MAX(whole->usual_frame, 1);

	return ratio >= VERY_SLOW ? PT_INK_RED :
	    ratio >= SLOW         ? PT_INK_YELLOW :
				    PT_INK_GREEN;
}

static bool
is_on_screen(const struct pt_timeline_view *t, uint32_t cell)
{
	return pt_timeline_time(t->whole, cell + 1) > t->window.since &&
	    pt_timeline_time(t->whole, cell) < t->window.until;
}

/* When zoomed in, the columns that the timeline shows have a background. */
static void
draw_bar(
    const struct pt_view *v, struct pt_canvas *c, uint32_t cell, uint32_t frame)
{
	const struct pt_timeline_view *t = &v->timeline;
	const struct pt_loop *loop = &t->frames.loop;
	const int64_t duration = loop->frames[frame].duration;
	const bool zoomed = t->window.since != t->whole->since ||
	    t->window.until != t->whole->until;
	const int height = (int)ceil((double)duration * 8 * t->strip_rows /
	    (double)PT_MAX(loop->frames[loop->worst].duration, 1));

	for (int i = 0; i < t->strip_rows; i++) {
		const int eighths = PT_MIN(height - 8 * i, 8);
		struct pt_pen pen = pt_view_pen(v, c, t->strip_rows - 1 - i);

		pt_pen_take(&pen, t->margin + (int)cell);
		pen = pt_pen_take(&pen, 1);
		pen.target = (struct pt_target){PT_TARGET_FRAMES, frame};
		pen.look.ink = ink_of(t->whole, duration);
		if (zoomed && is_on_screen(t, cell))
			pen.look.paper = PT_LOOK_CURSOR.paper;
		else if (zoomed)
			pen.look.attributes = PT_LOOK_DIM;
		pt_pen_fill(&pen,
		    eighths <= 0 ? ' ' :
				   (uint32_t)(LOWEST_BLOCK - 1 + eighths));
	}
}

void
pt_draw_frame_strip(const struct pt_view *v, struct pt_canvas *c)
{
	const struct pt_timeline_view *t = &v->timeline;
	const struct pt_loop *loop = &t->frames.loop;
	struct pt_pen pen = pt_view_pen(v, c, 0);

	if (t->strip_rows == 0 || t->whole->count == 0 ||
	    t->whole->rows[0].kind != PT_ROW_FRAMES)
		return;
	pt_pen_cell(&pen, t->margin - 1,
	    pt_human_time(loop->frames[loop->worst].duration).text,
	    PT_INK_DEFAULT, PT_LOOK_DIM);
	pen = pt_view_pen(v, c, t->strip_rows - 1);
	pt_pen_cell(&pen, t->margin - 1, "frames", PT_INK_DEFAULT, PT_LOOK_DIM);
	for (uint32_t cell = 0; cell < t->whole->cells; cell++) {
		const struct pt_timeline_box *box =
		    pt_timeline_box_at(&t->whole->rows[0], cell);

		if (box != NULL)
			draw_bar(v, c, cell, box->id);
	}
}

static void
draw_title(const struct pt_timeline_view *t, struct pt_pen pen,
    const struct pt_frametime *why)
{
	const struct pt_view_frames *f = &t->frames;
	const int64_t duration = f->loop.frames[t->frame].duration;

	pen.look = PT_LOOK_FAINT;
	pt_pen_fill(&pen, L'─');
	pt_pen_take(&pen, 1);
	pen.look = PT_LOOK_STRONG;
	pt_pen_printf(
	    &pen, " frame %zu: %s", t->frame, pt_human_time(duration).text);
	if (why != NULL && pt_frametime_excess(f->worst, why) > 0)
		pt_pen_printf(&pen, ", %s over the median",
		    pt_human_time(pt_frametime_excess(f->worst, why)).text);
	pen.look = PT_LOOK_FAINT;
	if (t->rank > 0 && f->by_duration[t->rank - 1] - 1 == t->frame)
		pt_pen_printf(&pen, " · worst %s of %s",
		    pt_human_count(t->rank).text,
		    pt_human_count(f->loop.count).text);
	pt_pen_printf(&pen, " ");
}

static void
draw_path(struct pt_pen pen, const struct pt_frametimes *f,
    const struct pt_frametime_part *part)
{
	struct pt_buf path = {0};

	pt_call_path_spell(f, part->path, 0, PT_STR(" > "), &path);
	pt_pen_cell(&pen, PT_AMOUNT_WIDTH + 1,
	    pt_signed_amount(pt_part_excess(f, part), f->input.choice.kind)
		.text,
	    PT_INK_RED, 0);
	pt_pen_take(&pen, 2);
	pt_pen_name(&pen, pt_buf_str(&path));
	pen.canvas->failed |= path.failed;
	pt_buf_free(&path);
}

static void
draw_meanwhile(struct pt_pen pen, const struct pt_frametimes *f,
    const struct pt_meanwhile *row)
{
	struct pt_buf subject = {0};
	const struct pt_meanwhile_amount amount =
	    pt_meanwhile_spell(f, row, &subject);

	pt_pen_cell(&pen, PT_AMOUNT_WIDTH + 1, "meanwhile", PT_INK_DEFAULT,
	    PT_LOOK_DIM);
	pt_pen_take(&pen, 2);
	pt_buf_printf(&subject, "%s", amount.text);
	pt_pen_name(&pen, pt_buf_str(&subject));
	pen.canvas->failed |= subject.failed;
	pt_buf_free(&subject);
}

/* What else went on gets up to half of the rows. */
static void
draw_causes(const struct pt_view *v, struct pt_canvas *c, int row,
    const struct pt_frametime *why)
{
	const struct pt_frametimes *f = v->timeline.frames.worst;
	const struct pt_frametime_part *parts = f->parts + why->first_part;
	const uint32_t rows = (uint32_t)PT_MAX(v->height - row, 0);
	const uint32_t paths =
	    PT_MIN(why->nparts, rows - PT_MIN(why->nmeanwhile, rows / 2));

	for (uint32_t i = 0; i < paths &&
	     pt_part_excess(f, &parts[i]) * LEAST_PART >=
		 pt_part_excess(f, parts);
	     i++)
		draw_path(pt_view_pen(v, c, row++), f, &parts[i]);
	for (uint32_t i = 0; i < why->nmeanwhile && row < v->height; i++)
		draw_meanwhile(pt_view_pen(v, c, row++), f,
		    &f->meanwhile[why->first_meanwhile + i]);
}

void
pt_draw_frame_causes(const struct pt_view *v, struct pt_canvas *c, int row)
{
	const struct pt_timeline_view *t = &v->timeline;
	const struct pt_view_frames *f = &t->frames;
	struct pt_pen pen = pt_view_pen(v, c, row + 1);
	const struct pt_frametime *why;

	if (t->frame_rows == 0)
		return;
	why = pt_view_frames_why(f, t->frame);
	draw_title(t, pt_view_pen(v, c, row), why);
	pen.look = PT_LOOK_FAINT;
	if (f->explaining != PT_EXPLAINING_DONE)
		pt_pen_printf(&pen, "  comparing it with the other frames…");
	else if (f->worst == NULL)
		pt_pen_printf(&pen, "  no explanation: %s", f->error.text);
	else if (why == NULL)
		pt_pen_printf(&pen, "  only the %d worst frames are explained",
		    PT_EXPLAINED_FRAMES);
	else if (pt_frametime_excess(f->worst, why) <= 0)
		pt_pen_printf(&pen, "  it is no slower than the median");
	else
		draw_causes(v, c, row + 1, why);
}
