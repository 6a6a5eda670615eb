#include "pattern.h"

#include <stdlib.h>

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

struct pt_pattern **
tool_function_patterns(struct run *run, size_t *count)
{
	const struct pt_texts *texts =
	    &run->filter_opts.patterns[PT_FILTER_FUNCTION];
	struct pt_pattern **patterns =
	    calloc(texts->count + 1, sizeof(struct pt_pattern *));

	if (patterns == NULL) {
		pt_nomem(&run->e);
		tool_fail(run);
	}
	for (*count = 0; *count < texts->count; ++*count)
		patterns[*count] = tool_pattern(run, texts->at[*count]);
	return patterns;
}
