/*
 * The lines that join the rows of a tree in text. They take few columns however
 * deep the tree is: an only child of an only child is not indented again, and
 * when indents run out they start over, after a count of those dropped.
 */
#ifndef PT_RENDER_TREE_LINES_H
#define PT_RENDER_TREE_LINES_H

#include "base/buf.h"

/* Set width; the rest starts as zeros. Failure is remembered in text. */
struct pt_tree_lines {
	size_t width;       /* of the report, or 0 for any */
	struct pt_buf text; /* what goes before the current row's name */

	struct pt_tree_lines_level {
		size_t indent;
		bool only;
	} * levels; /* of the current row and its ancestors, by depth */
	size_t cap;
	struct pt_buf open; /* for each indent, whether a sibling is to come */
};

/* Move to the next row, depth first. Depths count from 1. */
void pt_tree_lines_step(
    struct pt_tree_lines *, size_t depth, bool first, bool last);
void pt_tree_lines_free(struct pt_tree_lines *);

#endif
