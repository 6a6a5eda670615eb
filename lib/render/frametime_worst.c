#include "render/frametime_worst.h"

#include <inttypes.h>

#include "analysis/frametime_paths.h"
#include "base/text.h"
#include "render/frametime.h"
#include "render/frametime_meanwhile.h"
#include "render/heading.h"
#include "render/thread_name.h"

/* Show at most this many paths, and stop at this fraction of the excess. */
#define MAIN_PATHS 5
#define MAIN_PERCENT 90

#define ARROW " > "
/* What the three numbers before a path take. */
#define NUMBERS_WIDTH 27

struct writer {
	const struct pt_report *report;
	const struct pt_frametimes *frames;
	const struct pt_command_line *given;
	uint64_t paths;
	struct pt_table *table;
	struct pt_buf text;
};

static pt_weight
sum_excess(const struct pt_frametimes *f, size_t first, size_t count)
{
	pt_weight sum = 0;

	for (size_t i = first; i < first + count; i++)
		sum += pt_part_excess(f, &f->parts[i]);
	return sum;
}

size_t
pt_worst_main_paths(
    const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const pt_weight goal = sum_excess(f, frame->first_part, frame->nparts) *
	    MAIN_PERCENT / 100;
	size_t count = 0;

	while (count < PT_MIN(frame->nparts, MAIN_PATHS) &&
	    sum_excess(f, frame->first_part, count) < goal)
		count++;
	return count;
}

/* The innermost caller that the terminal has no room for, or 0. */
static uint32_t
first_unseen(const struct writer *w, uint32_t path)
{
	const struct pt_frametimes *f = w->frames;
	size_t used = NUMBERS_WIDTH;

	if (w->report->style != PT_TEXT || w->report->width == 0)
		return 0;
	for (uint32_t id = path; id != 0; id = f->paths[id].caller) {
		used += pt_text_width(
		    pt_thread_table_name(&f->thread_table, f->paths[id].name));
		/* One that has a caller needs room for an ellipsis too. */
		used += f->paths[id].caller == 0 ? 0 : strlen(ARROW);
		if (id != path &&
		    used + (f->paths[id].caller != 0) > w->report->width)
			return id;
	}
	return 0;
}

/* Its inner end says the most, so a long path loses its start. */
static void
write_path(struct writer *w, uint32_t path)
{
	const uint32_t unseen = first_unseen(w, path);

	w->text.len = 0;
	if (unseen != 0)
		pt_buf_add(&w->text, PT_STR(PT_ELLIPSIS ARROW));
	pt_call_path_spell(w->frames, path, unseen,
	    pt_report_is_human(w->report) ? PT_STR(ARROW) : PT_STR(";"),
	    &w->text);
	pt_table_text(w->table, pt_buf_str(&w->text));
}

/* Without a part, the row has only the frame. */
static void
write_row(struct writer *w, const struct pt_frametime *frame,
    const struct pt_frametime_part *part)
{
	const struct pt_frametimes *f = w->frames;
	const uint32_t thread_row = f->loops[frame->loop].thread_row;
	const enum pt_unit unit = f->input.choice.kind;
	struct pt_table *t = w->table;

	pt_table_text(t,
	    pt_thread_table_name(
		&f->thread_table, f->thread_table.at[thread_row].name));
	pt_table_count(t, (int64_t)frame->number);
	pt_table_time(t, frame->start);
	pt_table_time(t, frame->duration);
	if (part != NULL) {
		write_path(w, part->path);
		pt_table_amount(t, pt_weight_of(part->self), unit);
		pt_table_amount(
		    t, pt_weight_of(f->paths[part->path].median), unit);
		pt_table_color(t, PT_RED);
		pt_table_amount(t, pt_part_excess(f, part), unit);
	}
	for (int i = 0; i < 4 && part == NULL; i++)
		pt_table_blank(t);
	pt_table_origin(t, &f->thread_table, thread_row);
}

static void
write_title(struct writer *w, const struct pt_frametime *frame)
{
	const struct pt_frametimes *f = w->frames;

	pt_thread_label(
	    &w->text, &f->thread_table, f->loops[frame->loop].thread_row);
	pt_table_title(w->table, "", pt_buf_str(&w->text),
	    " frame %" PRIu64 ": %s, %s over the median", frame->number,
	    pt_human_time(frame->duration).text,
	    pt_human_time(pt_frametime_excess(f, frame)).text);
}

/* Give the sum of the paths that are not shown, unless it is small. */
static void
write_rest(struct writer *w, const struct pt_frametime *frame, size_t shown,
    size_t causes)
{
	const struct pt_frametimes *f = w->frames;
	const pt_weight all = sum_excess(f, frame->first_part, causes);
	const pt_weight rest = all - sum_excess(f, frame->first_part, shown);

	if (rest * 100 > all * (100 - MAIN_PERCENT))
		pt_table_line(w->table, PT_DIM,
		    "  and %s of excess in %s more path%s",
		    pt_human(rest, f->input.choice.kind).text,
		    pt_human_count(causes - shown).text,
		    pt_plural(causes - shown));
}

static void
write_frame(struct writer *w, const struct pt_frametime *frame)
{
	const bool human = pt_report_is_human(w->report);
	const size_t causes = frame->nparts;
	const size_t shown = w->paths == PT_MAIN_PATHS ?
	    pt_worst_main_paths(w->frames, frame) :
	    pt_rows_shown(causes, w->paths);

	if (human)
		write_title(w, frame);
	for (size_t i = 0; i < shown; i++)
		write_row(w, frame, &w->frames->parts[frame->first_part + i]);
	if (human) {
		write_rest(w, frame, shown, causes);
		pt_table_meanwhile(w->table, w->frames, frame);
		w->text.len = 0;
		pt_frametime_command(&w->text, w->frames, frame, w->given);
		pt_table_line(w->table, PT_DIM, "  %s", pt_buf_cstr(&w->text));
	} else if (shown == 0) {
		write_row(w, frame, NULL);
	}
}

/* Text leaves out frames that have no excess to explain. */
static void
write_frames(struct writer *w)
{
	const struct pt_frametimes *f = w->frames;
	size_t shown = 0;

	if (f->total > 0)
		pt_table_break(w->table);
	for (; shown < f->nkept; shown++) {
		if (pt_report_is_human(w->report) &&
		    pt_frametime_excess(f, &f->kept[shown]) <= 0)
			break;
		write_frame(w, &f->kept[shown]);
	}
	if (shown > 0)
		pt_table_line(w->table, PT_DIM,
		    "the worst %s of %s frames; -n and --paths show more",
		    pt_human_count(shown).text, pt_human_count(f->total).text);
	else if (f->total > 0)
		pt_table_line(
		    w->table, PT_PLAIN, "no frame is slower than the median");
}

int
pt_worst_write(const struct pt_report *report, const struct pt_frametimes *f,
    uint64_t paths, const struct pt_command_line *given, struct pt_error *e)
{
	const struct pt_column columns[] = {
	    {"thread", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"frame", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"start", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"duration", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"path", NULL, PT_COLUMN_STRETCH},
	    {"self", NULL, 0},
	    {"median", NULL, 0},
	    {"excess", NULL, 0},
	    PT_ORIGIN_COLUMNS(&f->thread_table),
	};
	struct writer w = {
	    .report = report, .frames = f, .given = given, .paths = paths};

	if (pt_report_is_human(report) &&
	    pt_frametimes_write_overview(report, f, e) == -1)
		return -1;
	w.table = pt_table_of_choice(
	    report, columns, PT_COUNT(columns), &f->input.choice, e);
	if (w.table == NULL)
		return -1;
	if (!pt_report_is_human(report))
		pt_table_incomplete(
		    w.table, f->input.choice.overview.incomplete);
	write_frames(&w);
	return pt_table_end_with(w.table, &w.text, e);
}
