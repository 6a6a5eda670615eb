#include "transform/rules.h"

/* Bring `found` up to date with this frame. */
static int
search(const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	int found = step->result.found ?
	    1 :
	    pt_match(rule->match, step->section, step->frame, e);

	step->result.found = found == 1;
	return found == -1 ? -1 : 0;
}

static int
remove_if(struct pt_step *step, bool remove)
{
	if (remove)
		step->result.lost_frame = true;
	else
		pt_step_keep(step, step->frame);
	return 0;
}

int
pt_rule_exclude(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	if (search(rule, step, e) == -1)
		return -1;
	step->result.dropped = step->result.found;
	step->result.node = step->node;
	return 0;
}

int
pt_rule_require(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	if (pt_rule_exclude(rule, step, e) == -1)
		return -1;
	step->result.dropped = !step->result.found;
	return 0;
}

int
pt_rule_subtree(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	if (search(rule, step, e) == -1)
		return -1;
	step->result.dropped = !step->result.found;
	return remove_if(step, !step->result.found);
}

int
pt_rule_hide(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	int found = pt_match(rule->match, step->section, step->frame, e);

	return found == -1 ? -1 : remove_if(step, found == 1);
}

int
pt_rule_only(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	int found = pt_match(rule->match, step->section, step->frame, e);

	return found == -1 ? -1 : remove_if(step, found == 0);
}

int
pt_rule_prune(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	remove_if(step, step->result.found);
	return search(rule, step, e);
}

int
pt_rule_collapse(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	const struct pt_section *s = step->section;
	const uint32_t caller = step->result.node;

	(void)rule, (void)e;
	return remove_if(step,
	    caller != 0 &&
		pt_node_frame(s, caller)->name ==
		    pt_frame(s, step->frame)->name);
}

int
pt_rule_truncate(
    const struct pt_rule *rule, struct pt_step *step, struct pt_error *e)
{
	(void)e;
	return remove_if(
	    step, step->section->nodes[step->node].depth > rule->depth);
}
