#include "format/pprof/reader.h"

int
pt_pprof_check_string(
    struct pt_pprof_reader *r, const void *at, const char *what, uint64_t index)
{
	size_t count = r->lists[PROFILE_STRING].count;

	if (index < count)
		return 0;
	return pt_pprof_fail(r, at,
	    "%s names string %" PRId64 ", but the table has %zu", what,
	    (int64_t)index, count);
}

int
pt_pprof_any_numbers(struct pt_pprof_reader *r, struct pt_str message,
    const char *what, uint64_t *fields, size_t count, unsigned strings)
{
	struct pt_wire w = pt_wire(message);

	if (!pt_wire_numbers(&w, fields, count))
		return pt_pprof_check(r, w, what);
	for (; strings != 0; strings &= strings - 1)
		if (pt_pprof_check_string(r, message.p, what,
			fields[__builtin_ctz(strings)]) == -1)
			return -1;
	return 0;
}
