/* The sections of a report. Each writes what goes under its heading. */
#ifndef PT_RENDER_HTML_SECTIONS_H
#define PT_RENDER_HTML_SECTIONS_H

#include "render/html/page.h"

int pt_page_findings(struct pt_page *);

/* In hottest.c: the finding on the functions that cost the most. */
void pt_page_hottest(struct pt_page *);

/* In runs.c. */
int pt_page_comparison(struct pt_page *);
int pt_page_trends(struct pt_page *);

/* In functions.c. */
int pt_page_functions(struct pt_page *);

/* In source.c. */
int pt_page_source(struct pt_page *);

/* In flame.c. */
int pt_page_flame(struct pt_page *);
int pt_page_change(struct pt_page *);

/* In frame_chart.c. */
int pt_page_frame_times(struct pt_page *);
/* Whether there is a loop that a reader would take for the main loop. */
bool pt_page_has_frames(const struct pt_digest *);

/* In worst_frames.c. */
int pt_page_worst_frames(struct pt_page *);
/* How many of the kept frames took longer than the median. */
size_t pt_page_slow_frames(const struct pt_page *);
/* The name of the function that added most to a frame, or 0 if none did. */
uint32_t pt_page_frame_culprit(
    const struct pt_page *, const struct pt_frametime *);
/* A sentence on the function that added most to a frame, if there is one. */
void pt_page_frame_cause(struct pt_page *, const struct pt_frametime *);
/* If there are several captures: the words, and the name of the loop's. */
void pt_page_capture(struct pt_page *, const char *words, uint32_t loop);
/* The rest of a sentence that starts with "The ". */
void pt_page_meanwhile(struct pt_page *, const struct pt_meanwhile *);

#endif
