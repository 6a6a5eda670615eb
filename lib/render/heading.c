#include "render/heading.h"

void
pt_table_heading(
    struct pt_table *t, const struct pt_pick *pick, bool of_capture)
{
	struct pt_str name = pt_buf_str(&pick->name);
	struct pt_short seen = pt_human(pick->seen, pick->kind);

	if (!pick->found)
		pt_table_line(t, PT_BOLD, "no records");
	else if (!pick->filtered && pick->seen == pick->capture)
		pt_table_line(
		    t, PT_BOLD, "%.*s: %s", PT_STR_ARG(name), seen.text);
	else
		pt_table_line(t, PT_BOLD,
		    "%.*s: %s, %.1f%% of the capture's %s%s", PT_STR_ARG(name),
		    seen.text, pt_percent(pick->seen, pick->capture),
		    pt_human(pick->capture, pick->kind).text,
		    of_capture ? " (the base of the percentages)" : "");
}
