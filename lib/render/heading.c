#include "render/heading.h"

#include <stdio.h>

static bool
is_partial(const struct pt_pick *pick)
{
	return pick->filtered || pick->seen != pick->capture;
}

struct pt_extent
pt_extent(const struct pt_pick *pick)
{
	const struct pt_short seen = pt_human(pick->seen, pick->kind);
	struct pt_extent extent;

	if (is_partial(pick))
		snprintf(extent.text, sizeof(extent.text),
		    "%s, %.1f%% of the capture's %s", seen.text,
		    pt_percent(pick->seen, pick->capture),
		    pt_human(pick->capture, pick->kind).text);
	else
		snprintf(extent.text, sizeof(extent.text), "%s", seen.text);
	return extent;
}

struct pt_short
pt_name_of_more(uint32_t count)
{
	struct pt_short name;

	snprintf(name.text, sizeof(name.text), "[%.20s more]",
	    pt_human_count(count).text);
	return name;
}

void
pt_table_heading(
    struct pt_table *t, const struct pt_pick *pick, bool of_capture)
{
	if (!pick->found)
		pt_table_line(t, PT_BOLD, "no records");
	else
		pt_table_title(t, "", pt_buf_str(&pick->name), ": %s",
		    pt_extent(pick).text);
	if (of_capture && is_partial(pick))
		pt_table_line(t, PT_DIM, "percentages are of the capture");
}
