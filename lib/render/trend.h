/* The reports of pt-trend, and their sentences for any other report. */
#ifndef PT_RENDER_TREND_H
#define PT_RENDER_TREND_H

#include "render/report.h"
#include "render/trend_command.h"

/*
 * The changes: at most limit, or 0 for all, beside any that failed. Only text
 * needs the inputs. HTML has no verdict, since a page starts with that.
 */
int pt_trend_write(const struct pt_report *, const struct pt_trend *,
    const struct pt_trend_inputs *, uint64_t limit, struct pt_error *);

/* The series of the tested rows: at most limit of them, or 0 for all. */
int pt_trend_list(const struct pt_report *, const struct pt_trend *,
    uint64_t limit, struct pt_error *);

/* Name the rises that failed, as warnings, or say that the points are too few.
 */
void pt_trend_warn(const struct pt_trend *, const struct pt_diag *);

#endif
