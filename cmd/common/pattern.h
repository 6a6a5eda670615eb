/* Patterns from the command line. */
#ifndef CMD_COMMON_PATTERN_H
#define CMD_COMMON_PATTERN_H

#include "base/pattern.h"
#include "tool.h"

/* Compile it as -E, -i and --exact say, or fail. NULL gives NULL. */
struct pt_pattern *tool_pattern(struct run *, const char *text);

/* Those of -f, which also names the functions to list. The caller frees all. */
struct pt_pattern **tool_function_patterns(struct run *, size_t *count);

#endif
