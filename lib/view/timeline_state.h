/* The state of the timeline view. */
#ifndef PT_VIEW_TIMELINE_STATE_H
#define PT_VIEW_TIMELINE_STATE_H

#include "analysis/timeline_index.h"
#include "view/frames.h"
#include "view/list.h"

#define PT_NO_CHOSEN_FRAME SIZE_MAX

struct pt_view_window {
	int64_t since, until;
};

struct pt_timeline_view {
	size_t section; /* one capture is shown at a time */
	/* Why there is no timeline, if the index is NULL after entering. */
	struct pt_error trouble;
	struct pt_timeline_index *index;
	struct pt_stack_map map;
	struct pt_buf indexed_for; /* the filters and the metric */
	struct pt_view_frames frames;

	/* The whole capture, for the strip of frames, and what is on screen. */
	struct pt_timeline *whole, *layout;
	struct pt_view_window window;
	bool all_lanes;
	uint32_t depth; /* the most lanes of a track in the layout, or 0 */
	struct pt_view_window *earlier; /* those that Esc goes back to */
	size_t nearlier, earlier_cap;

	/* The cursor is a row of the list, and a time. */
	struct pt_ids rows; /* indexes of the layout's rows */
	struct pt_view_list list;
	int64_t time;
	size_t frame; /* the one that is explained, or PT_NO_CHOSEN_FRAME */
	size_t rank;  /* of the worst frame visited last, from 1; or 0 */

	/* Columns left of the cells, and rows above and below the list. */
	int margin, strip_rows, frame_rows;
};

/* The row that has the cursor, or NULL if there are no rows. */
static inline const struct pt_timeline_row *
pt_timeline_view_row(const struct pt_timeline_view *t)
{
	if (t->list.count == 0)
		return NULL;
	return &t->layout->rows[t->rows.at[t->list.cursor]];
}

static inline uint32_t
pt_timeline_view_cell(const struct pt_timeline_view *t)
{
	const uint32_t cell =
	    (uint32_t)pt_timeline_position(t->layout, t->time);

	return PT_MIN(cell, t->layout->cells - 1);
}

/* The box that has the cursor, or NULL. */
static inline const struct pt_timeline_box *
pt_timeline_view_box(const struct pt_timeline_view *t)
{
	const struct pt_timeline_row *row = pt_timeline_view_row(t);

	return row == NULL ? NULL :
			     pt_timeline_box_at(row, pt_timeline_view_cell(t));
}

static inline bool
pt_timeline_row_has_stacks(const struct pt_timeline_row *row)
{
	return row->kind == PT_ROW_SPANS || row->kind == PT_ROW_SAMPLES;
}

static inline bool
pt_timeline_row_is_counter(const struct pt_timeline_row *row)
{
	return row->kind == PT_ROW_COUNTER || row->kind == PT_ROW_TEXTS;
}

#endif
