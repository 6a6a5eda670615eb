/* What the drawings of all views share. */
#ifndef PT_VIEW_DRAW_PARTS_H
#define PT_VIEW_DRAW_PARTS_H

#include "view/canvas.h"
#include "view/state.h"

/* Each background has its own ink, so it suits light and dark terminals. */
#define PT_LOOK_PLAIN ((struct pt_look){0})
#define PT_LOOK_FAINT ((struct pt_look){.attributes = PT_LOOK_DIM})
#define PT_LOOK_STRONG ((struct pt_look){.attributes = PT_LOOK_BOLD})
#define PT_LOOK_BAR \
	((struct pt_look){ \
	    PT_RGB(0xd0d0d0), PT_RGB(0x303030), 0, PT_LOOK_REVERSE})
#define PT_LOOK_CURSOR \
	((struct pt_look){PT_RGB(0xffffff), PT_RGB(0x005faf), PT_LOOK_BOLD, \
	    PT_LOOK_REVERSE})
/* The cursor of a list that does not have the keys. */
#define PT_LOOK_IDLE_CURSOR \
	((struct pt_look){PT_RGB(0xffffff), PT_RGB(0x444444), 0, PT_LOOK_BOLD})
#define PT_LOOK_MATCH \
	((struct pt_look){PT_RGB(0x000000), PT_RGB(0xff87ff), 0, \
	    PT_LOOK_UNDERLINE | PT_LOOK_BOLD})

/* The columns of an amount and of a percentage, with the gap before each. */
#define PT_AMOUNT_WIDTH 10
#define PT_PERCENT_WIDTH 8

/* A pen for a whole row of the view, whose first row is 0. */
struct pt_pen pt_view_pen(const struct pt_view *, struct pt_canvas *, int row);

/* Fill a list's row with a look, and make all of it a target. */
void pt_pen_start_row(struct pt_pen *, struct pt_look, struct pt_target);

/* The pen's look with another ink or more attributes, unless it has a
 * background. */
struct pt_look pt_pen_tinted(
    const struct pt_pen *, uint32_t ink, uint8_t attributes);
/* Write at the right of a column in such a look. */
void pt_pen_cell(struct pt_pen *, int width, const char *text, uint32_t ink,
    uint8_t attributes);

/* The ink of a large percentage, and that of a change. */
uint32_t pt_heat_ink(double percent);
uint32_t pt_change_ink(pt_weight change);

/* The width of a column for amounts up to this one. */
int pt_amount_width(pt_weight largest, enum pt_unit);
struct pt_short pt_signed_amount(pt_weight, enum pt_unit);
void pt_pen_percent(struct pt_pen *, double percent, bool heat);

/* A bar that fills this part of a column, after a gap. */
void pt_pen_meter(struct pt_pen *, int width, double part, uint32_t ink);

/* A function's name, marked if the search matches it. */
void pt_pen_function(struct pt_pen *, const struct pt_view *, struct pt_str);

/* A name in a box. Where few columns are left, its end says the most. */
void pt_pen_label(struct pt_pen *, struct pt_str);

/* Fill a row with a name in bold and then the details, which this frees. */
void pt_pen_subject(
    struct pt_pen *, struct pt_str name, struct pt_buf *details);

/* Any text in the middle of the view, in as many lines as it takes. */
void pt_draw_notice(const struct pt_view *, struct pt_canvas *, const char *);
/* The notice for a view that has no rows. */
void pt_draw_nothing(const struct pt_view *, struct pt_canvas *);

void pt_draw_top(const struct pt_view *, struct pt_canvas *);
void pt_draw_tree(const struct pt_view *, struct pt_canvas *);
void pt_draw_flame(const struct pt_view *, struct pt_canvas *);
void pt_draw_source(const struct pt_view *, struct pt_canvas *);
void pt_draw_timeline(const struct pt_view *, struct pt_canvas *);
/* The strip of frame times, and from this row on why the frame was slow. */
void pt_draw_frame_strip(const struct pt_view *, struct pt_canvas *);
void pt_draw_frame_causes(const struct pt_view *, struct pt_canvas *, int row);
void pt_draw_menu(const struct pt_view *, struct pt_canvas *);
void pt_draw_page(const struct pt_view *, struct pt_canvas *);

#endif
