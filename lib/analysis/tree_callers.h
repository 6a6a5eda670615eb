/* The chain of calls through which a function gets most of its self weight. */
#ifndef PT_ANALYSIS_TREE_CALLERS_H
#define PT_ANALYSIS_TREE_CALLERS_H

#include "analysis/tree.h"

#define PT_MAIN_CALLERS 4

struct pt_main_callers {
	uint32_t names[PT_MAIN_CALLERS]; /* innermost first */
	size_t count;
	bool has_all; /* all of the weight comes through the chain */
};

/*
 * The longest chain that has more than half of the weight. Direct recursion
 * counts as one call. The tree may be inverted.
 */
struct pt_main_callers pt_tree_main_callers(
    const struct pt_tree *, struct pt_str function);

#endif
