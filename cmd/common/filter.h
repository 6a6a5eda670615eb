/* The filter flags. Only tool.c and shared.c need this. */
#ifndef CMD_COMMON_FILTER_H
#define CMD_COMMON_FILTER_H

#include "tool.h"

/* pt_filter_flags, as flags that set these options. */
const struct flag *filter_flags(struct pt_filter_opts *);

/* After parsing, complete run->filter_opts, or fail if they conflict. */
void filter_check_options(struct run *, const struct tool *);

#endif
