#include "model/line_advice.h"

const char *
pt_line_advice(const struct pt_section *s)
{
	static const struct {
		const char *format, *advice;
	} known[] = {
	    {"perf",
		"build with -g, and read perf.data itself or run perf script -F +srcline"},
	    {"perfdata",
		"build with -g, and pass --symbols DIR if the debug files are elsewhere"},
	    {"pprof",
		"build with debug information, and pass the binary with --symbols"},
	    {"folded",
		"folded stacks hold only names, so read the profiler's own file"},
	    {"callgrind", "build with -g"},
	};

	for (uint32_t id = 1; id <= s->frames.count; id++)
		if (pt_frame(s, id)->line != 0)
			return NULL;
	for (size_t i = 0; i < PT_COUNT(known); i++)
		if (pt_str_is(
			pt_section_get(s, PT_ATTR_FORMAT), known[i].format))
			return known[i].advice;
	return "record with a profiler that keeps them, such as perf on a build with -g";
}
