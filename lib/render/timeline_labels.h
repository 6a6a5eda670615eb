/* The words, ticks and colours that all drawings of a timeline share. */
#ifndef PT_RENDER_TIMELINE_LABELS_H
#define PT_RENDER_TIMELINE_LABELS_H

#include "analysis/timeline.h"

/* The time of the first tick of the axis, and that between ticks. */
struct pt_timeline_ticks {
	int64_t first, step;
	size_t count;
};

/* Round times, about as many as asked for and never more. */
struct pt_timeline_ticks pt_timeline_ticks(
    const struct pt_timeline *, size_t most);

/* A time with as many places as tell steps apart: "4.012 s". */
struct pt_short pt_timeline_time_label(
    const struct pt_timeline *, int64_t time, int64_t step);

/* Append the window, and its frames: "4.012 s to 4.042 s (30.4 ms), ...". */
void pt_timeline_heading(struct pt_buf *, const struct pt_timeline *);

/* Append what was left out, if anything: "3 more tracks (-n)". */
void pt_timeline_left_out(struct pt_buf *, const struct pt_timeline *);

/* Whether the row is the first of its thread. */
bool pt_timeline_starts_thread(const struct pt_timeline *, size_t row);

/* Append the name of the row's thread, with its tid if another has that name.
 */
void pt_timeline_thread_label(
    struct pt_buf *, const struct pt_timeline *, size_t row);

/* Append what the row is within its thread. Most lanes need no label. */
void pt_timeline_row_label(
    struct pt_buf *, const struct pt_timeline *, size_t row);

/* Append a box's name as it is shown. A frame's is "#" and its number. */
void pt_timeline_box_label(struct pt_buf *, const struct pt_timeline *,
    const struct pt_timeline_row *, const struct pt_timeline_box *);

/* A counter's value, and its range in the window: "14", "1 to 14". */
struct pt_short pt_timeline_value(double);
void pt_timeline_range(struct pt_buf *, const struct pt_timeline_row *);

/* Where a value lies in the counter's range, from 0 to 1. */
double pt_timeline_level(const struct pt_timeline_row *, double value);

/* The value that stands for a counter's cell: the one that moved furthest. */
double pt_timeline_extreme(const struct pt_timeline_box *, double before);

/* From 0 to 1: how much of a mark is busy, or how long its longest frame is. */
double pt_timeline_density(const struct pt_timeline *,
    const struct pt_timeline_row *, const struct pt_timeline_box *);

/* The first cell of the box after this one, or else the end of the row. */
static inline uint32_t
pt_timeline_next_cell(const struct pt_timeline *t,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	return box + 1 < row->boxes + row->count ? box[1].first : t->cells;
}

/* The end of the run of adjacent marks with one name that starts at a box. */
size_t pt_timeline_run_end(
    const struct pt_timeline *, const struct pt_timeline_row *, size_t box);

/* A light colour, for dark text. A name always has the same one. */
struct pt_timeline_color {
	uint32_t rgb;
	uint8_t of_256, of_8; /* the nearest that terminals have */
};

struct pt_timeline_color pt_timeline_color(const struct pt_timeline *,
    const struct pt_timeline_row *, const struct pt_timeline_box *);

#endif
