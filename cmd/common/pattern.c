#include "pattern.h"

struct pt_pattern *
tool_pattern(struct run *run, const char *text)
{
	struct pt_pattern *pattern;

	if (text == NULL)
		return NULL;
	pattern = pt_pattern_new(text, run->pattern_flags, &run->e);
	if (pattern == NULL)
		tool_fail(run);
	return pattern;
}
