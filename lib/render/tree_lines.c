#include "render/tree_lines.h"

#include <stdlib.h>

#include "base/array.h"

/* Columns that the numbers, the bar and a name worth reading need. */
#define TAKEN 64

static size_t
most_indents(size_t width)
{
	return width == 0 ? 16 : (PT_MAX(width, TAKEN + 8) - TAKEN) / 2;
}

static void
draw(struct pt_tree_lines *g, size_t indent, const char *joint)
{
	const size_t dropped =
	    indent - 1 - (indent - 1) % most_indents(g->width);

	if (dropped > 0)
		pt_buf_printf(&g->text, "+%zu ", dropped);
	for (size_t i = dropped; i + 1 < indent; i++)
		pt_buf_add(
		    &g->text, g->open.p[i] ? PT_STR("│ ") : PT_STR("  "));
	pt_buf_add(&g->text, pt_cstr(joint));
}

void
pt_tree_lines_step(struct pt_tree_lines *g, size_t depth, bool first, bool last)
{
	struct pt_tree_lines_level *level;
	bool chained;

	g->text.len = 0;
	g->text.failed |= PT_GROW_ZERO(g->levels, g->cap, depth + 1) == -1;
	if (depth == 1 || g->text.failed)
		return;
	level = &g->levels[depth];
	level->only = first && last;
	chained = level->only && level[-1].only;
	level->indent = level[-1].indent + !chained;
	g->open.len = level->indent - 1;
	pt_buf_char(&g->open, (char)!last);
	if (g->open.failed)
		g->text.failed = true;
	else
		draw(g, level->indent, chained ? "↳ " : last ? "└ " : "├ ");
}

void
pt_tree_lines_free(struct pt_tree_lines *g)
{
	pt_buf_free(&g->text);
	pt_buf_free(&g->open);
	free(g->levels);
}
