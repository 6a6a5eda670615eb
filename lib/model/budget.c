#include "model/budget.h"

#include "io/memory_limit.h"

int
pt_budget_charge(struct pt_budget *b, const struct pt_section *s, size_t bytes,
    struct pt_error *e)
{
	if (__builtin_add_overflow(b->used, bytes, &b->used) ||
	    pt_memory_is_over(b->used - bytes, b->used, s->max_bytes))
		b->used = SIZE_MAX;
	return pt_budget_allows(s, b->used) ? 0 : pt_budget_fail(s, e);
}

int
pt_budget_check(const struct pt_section *s, size_t held, struct pt_error *e)
{
	/* Measuring takes system calls, so wait until the count is large. */
	if (pt_budget_allows(s, held) &&
	    (held < s->max_bytes / 4 || !pt_process_is_over(s->max_bytes)))
		return 0;
	return pt_budget_fail(s, e);
}

int
pt_budget_fail(const struct pt_section *s, struct pt_error *e)
{
	return pt_fatal(e,
	    "%s: the report needs more than the memory limit of %s; raise it with --max-memory",
	    pt_section_source(s),
	    pt_human((pt_weight)s->max_bytes * PT_WEIGHT_ONE, PT_UNIT_BYTES)
		.text);
}
