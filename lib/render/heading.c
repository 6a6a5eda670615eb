#include "render/heading.h"

#include <stdio.h>

static bool
is_partial(const struct pt_metric_choice *choice)
{
	return choice->filtered || choice->seen != choice->capture;
}

struct pt_metric_total
pt_metric_total(const struct pt_metric_choice *choice)
{
	const struct pt_short seen = pt_human(choice->seen, choice->kind);
	struct pt_metric_total extent;

	if (is_partial(choice))
		snprintf(extent.text, sizeof(extent.text),
		    "%s, %.1f%% of the capture's %s", seen.text,
		    pt_percent(choice->seen, choice->capture),
		    pt_human(choice->capture, choice->kind).text);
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
    struct pt_table *t, const struct pt_metric_choice *choice, bool of_capture)
{
	if (!choice->found)
		pt_table_line(t, PT_BOLD, "no records");
	else
		pt_table_title(t, "", pt_buf_str(&choice->name), ": %s",
		    pt_metric_total(choice).text);
	if (of_capture && is_partial(choice))
		pt_table_line(t, PT_DIM, "percentages are of the capture");
}
