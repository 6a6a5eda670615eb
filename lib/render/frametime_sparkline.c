#include "render/frametime_sparkline.h"

#include "render/spark.h"

#define INDENT 2
/* Where there is no terminal, and the most for any terminal. */
#define DEFAULT_WIDTH 80
#define MAX_WIDTH 1000
/* The scale ends at this many times the median frame. */
#define SCALE_MEDIANS 3

size_t
pt_frametime_sparkline_steps(const struct pt_report *report)
{
	const size_t width = report->width == 0 ?
	    DEFAULT_WIDTH :
	    PT_MIN(report->width, MAX_WIDTH);

	if (!pt_report_is_human(report))
		return 0;
	return PT_MAX(width, INDENT + 1) - INDENT;
}

/*
 * The top of the scale, which one hitch must not decide. In a long run, every
 * step holds a slow frame, so it is at least twice the lowest step.
 */
static pt_weight
scale_top(const struct pt_frametime_loop *loop)
{
	int64_t lowest = INT64_MAX;
	pt_weight top = (pt_weight)loop->times.median * SCALE_MEDIANS;

	for (size_t i = 0; i < loop->steps; i++)
		lowest = PT_MIN(lowest, loop->outline[i]);
	top = PT_MAX(top, (pt_weight)lowest * 2);
	return PT_MIN(top, loop->times.max);
}

void
pt_frametime_sparkline(
    struct pt_table *t, const struct pt_frametime_loop *loop, int64_t budget)
{
	const pt_weight top = scale_top(loop);
	/* If the scale is cut, the full block is for what is beyond it. */
	const int levels =
	    top < loop->times.max ? PT_SPARK_TOP : PT_SPARK_TOP + 1;
	struct pt_buf line = {0}, marks = {0};

	if (loop->steps < 2)
		return;
	pt_buf_repeat(&line, ' ', INDENT);
	for (size_t i = 0; i < loop->steps; i++) {
		const pt_weight time = loop->outline[i];

		pt_buf_add(&line,
		    pt_cstr(pt_spark_block(time > top ?
			    PT_SPARK_TOP :
			    (size_t)(time * levels / (top + 1)))));
		if (budget != PT_NO_TIME && time > budget) {
			pt_buf_repeat(&marks, ' ', INDENT + i - marks.len);
			pt_buf_char(&marks, '^');
		}
	}
	pt_table_line(t, PT_YELLOW, "%s", pt_buf_cstr(&line));
	if (marks.len > 0)
		pt_table_line(t, PT_RED, "%s", pt_buf_cstr(&marks));
	pt_table_free_text(t, &line);
	pt_table_free_text(t, &marks);
}
