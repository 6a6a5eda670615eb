/* The form of the output, from the ending of -o. */
#ifndef CMD_COMMON_ENDING_H
#define CMD_COMMON_ENDING_H

#include "tool.h"

/*
 * Set run->report.style, or fail if the ending names a kind of file that the
 * tool cannot write. An unknown ending, such as .log, leaves the style as it
 * is.
 */
void ending_choose_style(struct run *, const struct tool *);

/* For a tool about to write the stream: fail if -o names another format. */
void ending_check_stream(struct run *);

/* Whether the path, which may be NULL, names an SVG file. */
bool ending_is_svg(const char *path);

#endif
