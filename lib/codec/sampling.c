#include "codec/sampling.h"

int64_t
pt_time_period(const struct pt_section *s)
{
	const struct pt_str unit = pt_section_get(s, PT_ATTR_PERIOD_UNIT);
	int64_t period = pt_section_get_int(s, PT_ATTR_PERIOD, 0), factor;

	if (period <= 0 || unit.p == NULL ||
	    pt_unit_parse(unit, &factor) != PT_UNIT_TIME ||
	    __builtin_mul_overflow(period, factor, &period))
		return 0;
	return period;
}

bool
pt_measures_spans(const struct pt_section *s, int column)
{
	const int wall = pt_find_metric(s, PT_STR("wall"));

	if (column != -1 && column == pt_find_metric(s, PT_STR("async")))
		return true;
	return wall != -1 ? column == wall :
			    column != pt_find_metric(s, PT_STR("calls"));
}

uint32_t
pt_nonempty_stack(struct pt_section *s, uint32_t node)
{
	if (node != 0)
		return node;
	return pt_add_node(s, 0, pt_add_function(s, pt_node_name(s, 0)));
}
