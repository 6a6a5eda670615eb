/* What pt-frames says went on during the worst frames. */
#ifndef PT_RENDER_FRAMETIME_MEANWHILE_H
#define PT_RENDER_FRAMETIME_MEANWHILE_H

#include "analysis/frametime.h"
#include "render/table.h"

/*
 * One row as a phrase in two parts. This appends the first, which says who did
 * what and may be cut to fit, and returns the second, which has the numbers.
 */
struct pt_meanwhile_amount {
	char text[2 * sizeof(struct pt_short)];
} pt_meanwhile_spell(const struct pt_frametimes *, const struct pt_meanwhile *,
    struct pt_buf *subject);

/* A few lines of prose for one frame. */
void pt_table_meanwhile(struct pt_table *, const struct pt_frametimes *,
    const struct pt_frametime *);

/* The report of --meanwhile: all of it, as rows. */
int pt_meanwhile_write(
    const struct pt_report *, const struct pt_frametimes *, struct pt_error *);

/* The row's value or its usual one, for people. */
struct pt_short pt_meanwhile_value(const struct pt_meanwhile *, double);

#endif
