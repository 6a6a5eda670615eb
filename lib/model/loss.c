#include "model/loss.h"

int
pt_send_loss(struct pt_sink *sink, struct pt_error *e)
{
	struct pt_section *s = pt_section_new(SIZE_MAX, e);
	int status = 0;

	if (s == NULL)
		return -1;
	pt_section_set(s, PT_ATTR_SOURCE, PT_STR("[lost input]"));
	pt_section_set_int(s, PT_ATTR_RUNS, 0);
	pt_section_set_int(s, PT_ATTR_INCOMPLETE, 1);
	if (pt_section_check(s, e) == -1 || pt_sink_begin(sink, s, e) == -1 ||
	    pt_sink_end(sink, s, e) == -1)
		status = -1;
	pt_section_free(s);
	return status;
}

bool
pt_section_is_loss(const struct pt_section *s)
{
	return s->nmetrics == 0 && pt_section_runs(s) == 0 &&
	    pt_section_is_incomplete(s);
}
